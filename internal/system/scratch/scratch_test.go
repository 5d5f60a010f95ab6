package scratch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSweepTakesOnlyAbandonedFolders(t *testing.T) {
	parent := t.TempDir()
	filled := func() *Dir {
		d, err := New(parent)
		if err == nil {
			err = os.WriteFile(filepath.Join(d.Path, "copy"), []byte("data"), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	inUse := filled()
	abandoned := filled()
	defer inUse.Remove()
	_ = abandoned.lock.Close() // as the death of its process does
	usersOwn := filepath.Join(parent, "backup-2025")
	if err := os.Mkdir(usersOwn, 0o700); err != nil {
		t.Fatal(err)
	}
	Sweep(parent)
	for path, kept := range map[string]bool{inUse.Path: true, usersOwn: true, abandoned.Path: false} {
		if _, err := os.Stat(path); (err == nil) != kept {
			t.Errorf("%s: %v", path, err)
		}
	}
}
