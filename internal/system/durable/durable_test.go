package durable

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestSaveKeepsEveryEarlierFileAndAFailureChangesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	for _, c := range []struct{ text, earlier string }{{"one", ""}, {"two", path + ".~1~"}, {"three", path + ".~2~"}} {
		if earlier, err := Save(path, Shared, Bytes([]byte(c.text))); err != nil || earlier != c.earlier {
			t.Errorf("%s: kept %q, %v", c.text, earlier, err)
		}
	}
	_, err := Save(path, Shared, func(io.Writer) error { return io.ErrShortWrite })
	if !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
	files := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		files[entry.Name()] = string(data)
	}
	if !maps.Equal(files, map[string]string{"out": "three", "out.~1~": "one", "out.~2~": "two"}) {
		t.Error(files)
	}
}
