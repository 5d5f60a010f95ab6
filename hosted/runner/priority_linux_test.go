package runner

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestAWorkerTakesOnlyIdleTime(t *testing.T) {
	worker, err := new(Pool).start(idlePriority)
	if err != nil {
		t.Fatal(err)
	}
	defer worker.kill()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		attributes, err := unix.SchedGetAttr(worker.cmd.Process.Pid, 0)
		if err != nil {
			t.Fatal(err)
		}
		if attributes.Policy == unix.SCHED_IDLE {
			return
		}
	}
	t.Error("the worker has kept its priority")
}
