package admin

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/arenad/arenad/internal/system/durable"
	"github.com/arenad/arenad/internal/system/scratch"
	"github.com/arenad/arenad/store"
)

// HostKeyFile is the SSH host key, in the data folder. A backup has it so that clients still trust a
// restored arena.
const HostKeyFile = "ssh_host_ed25519_key"

// BackupCommand saves a zip file of the data folder.
type BackupCommand struct {
	File      string `arg:"" help:"The zip file to make. It holds secrets."`
	Overwrite bool   `help:"Replace an earlier backup of that name. Without this it is kept, as FILE.~1~ and so on."`
}

// do prints the backup, since the daemon may be unable to write where the operator wants it.
func (BackupCommand) do(c *call) error {
	dir, err := scratch.New(c.Data)
	if err != nil {
		return err
	}
	defer dir.Remove()
	staged := filepath.Join(dir.Path, "backup")
	if err := os.Mkdir(staged, 0o700); err != nil {
		return err
	}
	// The journal comes first: a result that leaves it meanwhile is then in the database.
	if err := errors.Join(
		copyJournal(c.Data, staged),
		copyFile(c.Data, staged, HostKeyFile),
		c.Store.Snapshot(c.ctx, filepath.Join(staged, store.File)),
	); err != nil {
		return err
	}
	archive := zip.NewWriter(c)
	return errors.Join(archive.AddFS(os.DirFS(staged)), archive.Close())
}

// copyJournal passes over a result that is settled meanwhile, and goes on with the rest.
func copyJournal(from, to string) error {
	entries, err := os.ReadDir(filepath.Join(from, store.Journal))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	err = errors.Join(err, os.Mkdir(filepath.Join(to, store.Journal), 0o700))
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			continue
		}
		failure := copyFile(from, to, filepath.Join(store.Journal, entry.Name()))
		if !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

func copyFile(from, to, name string) error {
	data, err := os.ReadFile(filepath.Join(from, name))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, name), data, 0o600)
}

// Save is the client's side. It writes only a whole backup, and says where an earlier one is now.
func (b BackupCommand) Save(fetch func(io.Writer) error) (earlier string, err error) {
	// A slip such as the database's own name must not move that file.
	if info, err := os.Stat(b.File); err == nil && info.Size() > 0 {
		existing, err := zip.OpenReader(b.File)
		if err != nil {
			return "", fmt.Errorf("%s exists and is no backup, so choose another name: %w", b.File, err)
		}
		_ = existing.Close()
	}
	if b.Overwrite {
		return "", durable.Replace(b.File, durable.Private, fetch)
	}
	return durable.Save(b.File, durable.Private, fetch)
}

// RestoreCommand replaces a data folder's contents with a backup's.
type RestoreCommand struct {
	File string `arg:"" help:"A file that backup made."`
}

// Restore checks the backup, moves what it replaces into a folder beside it, and returns that
// folder's name. The caller holds the data folder's lock.
func (r RestoreCommand) Restore(ctx context.Context, data string) (aside string, err error) {
	dir, err := scratch.New(data)
	if err != nil {
		return "", err
	}
	defer dir.Remove()
	staged := filepath.Join(dir.Path, "restore")
	if err := unpack(ctx, r.File, staged); err != nil {
		return "", fmt.Errorf("%s is not a backup that this arenad can use: %w", r.File, err)
	}
	if aside, err = os.MkdirTemp(data, time.Now().UTC().Format("replaced-2006-01-02-")); err != nil {
		return "", err
	}
	for _, move := range [][2]string{{data, aside}, {staged, data}} {
		for _, name := range []string{
			store.File, store.File + "-wal", store.File + "-shm", store.Journal, HostKeyFile,
		} {
			err := os.Rename(filepath.Join(move[0], name), filepath.Join(move[1], name))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return aside, err
			}
		}
	}
	return aside, nil
}

func unpack(ctx context.Context, file, dir string) error {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := os.CopyFS(dir, archive); err != nil {
		return err
	}
	for _, name := range []string{store.File, HostKeyFile} {
		if err := os.Chmod(filepath.Join(dir, name), 0o600); err != nil {
			return fmt.Errorf("it has no %s", name)
		}
	}
	db, err := store.Open(ctx, dir)
	if err != nil {
		return err
	}
	return errors.Join(db.Check(ctx), db.Close())
}
