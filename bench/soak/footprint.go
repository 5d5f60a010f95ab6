package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// sum adds up the series of a metrics page whose names and labels match a pattern.
func sum(metrics, pattern string) (total float64) {
	for _, found := range regexp.MustCompile(`(?m)^(?:`+pattern+`)\S* (\S+)$`).FindAllStringSubmatch(metrics, -1) {
		value, _ := strconv.ParseFloat(found[1], 64) // Prometheus wrote it
		total += value
	}
	return total
}

// footprint is what an empty arena holds on to, and how many players it has met.
type footprint struct{ goroutines, descriptors, objects, heapMB, residentMB, players float64 }

func (f footprint) String() string {
	return fmt.Sprintf("%.0f goroutines, %.0f descriptors, %.0f objects in %.1f MB of heap, %.0f MB resident, "+
		"after %.0f players", f.goroutines, f.descriptors, f.objects, f.heapMB, f.residentMB, f.players)
}

// An arena keeps two things that a soak is too short to fill.
const (
	objectsPerPlayer   = 8    // the matchmaker remembers a player for up to a day
	objectsPerSpriteMB = 1000 // a sprite is drawn when first seen, and then kept
)

// outgrew allows for those, for memory that Go has yet to give back, and for idle workers, which come and go with
// a few goroutines and descriptors each. Sprites are large, so a small leak shows sooner in the number of objects.
func (f footprint) outgrew(before footprint) bool {
	kept := objectsPerPlayer*(f.players-before.players) + objectsPerSpriteMB*max(0, f.heapMB-before.heapMB)
	return f.goroutines > before.goroutines+20 || f.descriptors > before.descriptors+20 ||
		f.objects > before.objects+kept+2000 || f.heapMB > before.heapMB+16 || f.residentMB > before.residentMB+48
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
		// The profile's own totals are read before it is written. The metrics would count that garbage too.
		heap, collectErr := fetch(ctx, a.metrics, "/debug/pprof/heap?gc=1&debug=1")
		metrics, err := fetch(ctx, a.metrics, "/metrics")
		if err = errors.Join(collectErr, err); err != nil {
			return footprint{}, err
		}
		stored := sum(metrics, `arenad_share_held\{resource="hosted_(?:bots|bytes)"`)
		if sum(metrics, "arenad_share_held|arenad_live_matches") == stored {
			quietLooks++
		}
		if quietLooks == 3 {
			stats, err := fetch(ctx, a.http, "/api/stats")
			return footprint{
				goroutines:  sum(metrics, "go_goroutines"),
				descriptors: sum(metrics, "process_open_fds"),
				objects:     sum(heap, "# HeapObjects ="),
				heapMB:      sum(heap, "# HeapAlloc =") / (1 << 20),
				residentMB:  sum(metrics, "process_resident_memory_bytes") / (1 << 20),
				players:     gjson.Get(stats, "players").Float(),
			}, err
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
