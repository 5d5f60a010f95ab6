package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// sum adds up the series of a metrics page whose names and labels match a pattern.
func sum(metrics, pattern string) (total float64) {
	for _, found := range regexp.MustCompile(`(?m)^(?:`+pattern+`)\S* (\S+)$`).FindAllStringSubmatch(metrics, -1) {
		value, _ := strconv.ParseFloat(found[1], 64) // Prometheus wrote it
		total += value
	}
	return total
}

// footprint is what an empty arena holds on to.
type footprint struct{ goroutines, descriptors, objects, heapMB, residentMB float64 }

func (f footprint) String() string {
	return fmt.Sprintf("%.0f goroutines, %.0f descriptors, %.0f objects in %.1f MB of heap, %.0f MB resident",
		f.goroutines, f.descriptors, f.objects, f.heapMB, f.residentMB)
}

// outgrew allows for memory that Go has yet to give back, and for sprites, which are drawn when first
// seen and then kept. They are large, so a small leak shows sooner in the number of objects. Idle workers
// come and go, each with a few goroutines and descriptors.
func (f footprint) outgrew(before footprint) bool {
	return f.goroutines > before.goroutines+20 || f.descriptors > before.descriptors+20 ||
		f.objects > before.objects*1.1+5000 || f.heapMB > before.heapMB+16 || f.residentMB > before.residentMB+48
}

// measureAtRest waits until every client and match is gone, and every share is given back but those of stored bots.
func (a *arena) measureAtRest(ctx context.Context) (_ footprint, err error) {
	// Draining pauses the contests and the rating of hosted bots.
	if err := a.admin(ctx, "drain", "--timeout", restLimit.String()); err != nil {
		return footprint{}, a.withStacks(ctx, err)
	}
	defer func() { err = errors.Join(err, a.admin(ctx, "undrain")) }()
	// Each look collects garbage, and pools are empty after the second.
	for deadline, quietLooks := time.Now().Add(restLimit), 0; ; time.Sleep(500 * time.Millisecond) {
		_, collectErr := fetch(ctx, a.metrics, "/debug/pprof/heap?gc=1")
		metrics, err := fetch(ctx, a.metrics, "/metrics")
		if err = errors.Join(collectErr, err); err != nil {
			return footprint{}, err
		}
		stored := sum(metrics, `arenad_share_held\{resource="hosted_(?:bots|bytes)"`)
		if sum(metrics, "arenad_share_held|arenad_live_matches") == stored {
			quietLooks++
		}
		if quietLooks == 3 {
			return footprint{
				sum(metrics, "go_goroutines"), sum(metrics, "process_open_fds"),
				sum(metrics, "go_memstats_heap_objects"),
				sum(metrics, "go_memstats_heap_alloc_bytes") / (1 << 20),
				sum(metrics, "process_resident_memory_bytes") / (1 << 20),
			}, nil
		}
		if time.Now().After(deadline) {
			return footprint{}, a.withStacks(ctx,
				fmt.Errorf("the arena is not empty %v after its clients left", restLimit))
		}
	}
}

// withStacks adds the arena's goroutines to a fault.
func (a *arena) withStacks(ctx context.Context, fault error) error {
	stacks, err := fetch(ctx, a.metrics, "/debug/pprof/goroutine?debug=1")
	return errors.Join(fault, errors.New(stacks), err)
}
