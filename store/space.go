package store

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/arenad/arenad/internal/system/disk"
)

// ErrDiskFull means that the data folder's disk has no room for a long match.
var ErrDiskFull = errors.New("the disk is full")

// checkRoom returns ErrDiskFull if a data folder's disk is full. A disk that does not say has room.
func checkRoom(dir string) error {
	free, size, err := disk.Space(dir)
	if err == nil && size > 0 && free < probeBytes {
		return fmt.Errorf("%w: %d bytes are free, and a match may need %d", ErrDiskFull, free, probeBytes)
	}
	return nil
}

// IsDiskFull reports whether an error came of a data folder's disk being full.
func IsDiskFull(err error, dir string) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		// SQLite has several names for a file that it could not make.
		return failure.Code() == sqlite3.SQLITE_FULL || checkRoom(dir) != nil
	}
	return disk.IsFull(err)
}
