//go:build unix && !linux

package runner

import (
	"os"
	"syscall"
)

func executable() (string, error) { return os.Executable() }

func takePriority(claim priority) {
	if claim != normalPriority {
		_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, 19)
	}
}
