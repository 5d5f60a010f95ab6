//go:build unix

// Package disk says how full a disk is.
package disk

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Space is the bytes that are free to use on a folder's disk, and its size.
func Space(dir string) (free, size uint64, err error) {
	var stat unix.Statfs_t
	err = unix.Statfs(dir, &stat)
	blockBytes := uint64(stat.Bsize)
	return stat.Bavail * blockBytes, stat.Blocks * blockBytes, err
}

// IsFull reports whether the system refused a write for lack of room.
func IsFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }
