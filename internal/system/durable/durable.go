// Package durable writes files that a crash cannot leave half written.
package durable

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/arenad/arenad/internal/system/scratch"
)

// The permissions of a new file, before the umask.
const (
	Private fs.FileMode = 0o600
	Shared  fs.FileMode = 0o666
)

// Bytes is a fill that writes data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// WriteFile replaces one of the program's own files with a Private one. It is on disk when this returns.
func WriteFile(path string, data []byte) error { return Replace(path, Private, Bytes(data)) }

// Replace replaces a file with what fill writes. If fill fails, the file stays as it was.
func Replace(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	return stage(path, mode, fill, func(staged string) error { return os.Rename(staged, path) })
}

// Save is Replace for a user's output. An earlier file is kept beside it, under the name that Save
// returns, and the caller must tell the user. A pipe, a device or an empty file is written in place.
func Save(path string, mode fs.FileMode, fill func(io.Writer) error) (earlier string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", Replace(path, mode, fill)
	}
	// An empty file may be readable by others, so it takes no secrets.
	if !info.Mode().IsRegular() || info.Size() == 0 && mode == Shared {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return "", err
		}
		return "", errors.Join(fill(file), file.Close())
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", err
	}
	err = stage(path, mode, fill, func(staged string) error {
		name := FreeName(path)
		if err := os.Rename(path, name); err != nil {
			return err
		}
		earlier = name
		return os.Rename(staged, path)
	})
	return earlier, err
}

// FreeName is path if nothing is there, or else the first unused of path.~1~, path.~2~ and so on.
func FreeName(path string) string {
	name := path
	for number := 1; ; number++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s.~%d~", path, number)
	}
}

// stage writes and syncs a file on the same disk as path, and has place move it there.
func stage(path string, mode fs.FileMode, fill func(io.Writer) error, place func(staged string) error) error {
	dir, err := scratch.New(filepath.Dir(path))
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	defer dir.Remove()
	file, err := os.OpenFile(filepath.Join(dir.Path, "staged"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err := errors.Join(fill(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := place(file.Name()); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// SyncDir puts a folder's list of names on disk.
func SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	_ = dir.Sync() // Windows cannot sync a folder, and has no need to
	return dir.Close()
}
