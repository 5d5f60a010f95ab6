//go:build !linux

package alarm

import "time"

type kernelTimer struct{}

func newKernelTimer() *kernelTimer        { return nil }
func (*kernelTimer) sleepUntil(time.Time) {}
func (*kernelTimer) close()               {}
