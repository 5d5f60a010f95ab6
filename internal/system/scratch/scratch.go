// Package scratch makes temporary folders that do not outlast a crash for long. Each has a lock
// file that its process holds, so that a later one can tell which are abandoned.
package scratch

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

const (
	prefix   = ".arenad-tmp-"
	lockName = ".lock"
)

// swept has the folders that New has swept. Once is enough, and keeps many writes to one folder cheap.
var swept sync.Map

// Dir is a temporary folder that only its owner can read.
type Dir struct {
	Path string
	lock *flock.Flock
}

// New makes a folder in parent, or in the system's temporary folder if parent is empty.
func New(parent string) (*Dir, error) {
	parent = cmp.Or(parent, os.TempDir())
	if _, done := swept.LoadOrStore(parent, true); !done {
		Sweep(parent)
	}
	for {
		path, err := os.MkdirTemp(parent, prefix)
		if err != nil {
			return nil, err
		}
		d := &Dir{Path: path, lock: flock.New(filepath.Join(path, lockName))}
		_ = d.lock.Lock() // where files cannot be locked, Sweep cannot lock them either
		// Another process's Sweep may have taken the folder before it was locked.
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return d, nil
		}
		d.Remove()
	}
}

// Remove deletes the folder and all in it.
func (d *Dir) Remove() {
	_ = os.RemoveAll(d.Path)
	_ = d.lock.Close()
	_ = os.RemoveAll(d.Path) // Windows deletes no file that is open
}

// Sweep deletes the folders in parent whose processes have died.
func Sweep(parent string) {
	entries, _ := os.ReadDir(parent) // then there is nothing that it could delete
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		d := Dir{Path: path, lock: flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDONLY))}
		if info, err := os.Lstat(d.lock.Path()); err != nil || !info.Mode().IsRegular() {
			_ = os.Remove(path) // only if it is empty, as it is until it has its lock
			continue
		}
		if abandoned, _ := d.lock.TryLock(); abandoned {
			d.Remove()
		}
	}
}
