package main

import (
	"context"
	"os"
	"time"
)

// peaks is the most that an arena has used at any time.
type peaks struct{ residentMB, diskMB float64 }

// watch measures each second until ctx ends.
func (p *peaks) watch(ctx context.Context, a *arena) {
	for sleep(ctx, time.Second) {
		metrics, _ := fetch(ctx, a.metrics, "/metrics") // the honest clients notice a dead arena
		p.residentMB = max(p.residentMB, sum(metrics, "process_resident_memory_bytes")/(1<<20))
		p.diskMB = max(p.diskMB, a.databaseMB())
	}
}

func (a *arena) databaseMB() (size float64) {
	for _, name := range []string{"/arena.db", "/arena.db-wal"} {
		if file, err := os.Stat(a.dir + name); err == nil {
			size += float64(file.Size()) / (1 << 20)
		}
	}
	return size
}
