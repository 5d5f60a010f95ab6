// Package disk says how full a disk is.
package disk

import (
	"errors"

	"golang.org/x/sys/windows"
)

// Space is the bytes that are free to use on a folder's disk, and its size.
func Space(dir string) (free, size uint64, err error) {
	path, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(path, &free, &size, nil)
	}
	return free, size, err
}

// IsFull reports whether the system refused a write for lack of room.
func IsFull(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL)
}
