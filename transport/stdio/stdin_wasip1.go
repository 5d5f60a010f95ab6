package stdio

import (
	"io"
	"runtime"
	"syscall"
)

// stdin blocks in the host and not in Go's poller, which never runs once a program has called signal.Notify.
func stdin() io.Reader {
	_ = syscall.SetNonblock(syscall.Stdin, false) // a host that cannot has not made it so either
	return blockingStdin{}
}

type blockingStdin struct{}

func (blockingStdin) Read(dst []byte) (int, error) {
	// Every goroutine stands still during the read, so those that have work go first.
	const rounds = 4
	for range rounds {
		runtime.Gosched()
	}
	count, err := syscall.Read(syscall.Stdin, dst)
	if count == 0 && err == nil {
		return 0, io.EOF
	}
	return max(count, 0), err
}
