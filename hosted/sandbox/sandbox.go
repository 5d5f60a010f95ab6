// Package sandbox runs this same program in bubblewrap, with no network, no other processes, and of the
// machine's files only the system's, read-only. It needs Linux.
package sandbox

import (
	"io"
	"os"
)

// Limits on what runs in one sandbox.
const (
	MaxMemoryBytes = 512 << 20 // resident, in all of its processes
	MaxThreads     = 64
	homeBytes      = 192 << 20 // of its working folder
	scratchBytes   = 64 << 20  // of /tmp, and again of /dev/shm
	maxOpenFiles   = 256
)

// Config describes a sandbox.
type Config struct {
	Args   []string // for this program, which must call Confine before it runs anybody else's
	Show   []string // further folders to read. The bin of each is first on the PATH
	Hide   []string // folders that must not be seen, even within those
	Stderr io.Writer
}

// Box is a running sandbox. One goroutine at a time may use it.
type Box struct {
	Stdin, Stdout *os.File
	running
}
