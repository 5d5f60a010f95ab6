// Package usage reads what a process has cost so far.
package usage

import (
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
)

// Usage is a process's CPU time, user and system together, and its present memory.
type Usage struct {
	CPU           time.Duration
	ResidentBytes int64
}

// Self measures this process.
func Self() (Usage, error) { return Of(os.Getpid()) }

// Of measures a process. Any but this one needs Linux.
func Of(pid int) (used Usage, err error) {
	// The Prometheus collector already knows how to ask each operating system.
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{
		PidFn: func() (int, error) { return pid, nil }, ReportErrors: true,
	}))
	families, err := registry.Gather()
	for _, family := range families {
		switch metric := family.GetMetric()[0]; family.GetName() {
		case "process_cpu_seconds_total":
			used.CPU = time.Duration(metric.GetCounter().GetValue() * float64(time.Second))
			err = nil
		case "process_resident_memory_bytes":
			used.ResidentBytes = int64(metric.GetGauge().GetValue())
		}
	}
	return used, err
}

// Stopwatch times this process's CPU from now on, which a busy machine disturbs far less than it does
// the clock. It reads 0 where the system does not say.
func Stopwatch() (elapsed func() time.Duration) {
	before, _ := Self()
	return func() time.Duration {
		now, _ := Self()
		return max(0, now.CPU-before.CPU)
	}
}
