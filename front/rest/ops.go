package rest

import (
	"math"
	"net/http"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/arenad/arenad/internal/system/usage"
)

const (
	opsEvery = 5 * time.Second
	opsKept  = 24 * time.Hour
)

var opsNames = [...]string{
	"cpu_pct", "heap_mb", "lounge", "matches", "players", "queued", "queued_bots", "queued_humans", "rss_mb",
	"sessions", "uptime_s",
}

// ops is the last day of the figures that the original publishes. Operators have Prometheus.
type ops struct {
	mu      sync.Mutex
	samples []opsSample // oldest first
}

type opsSample struct {
	at     int64 // Unix milliseconds
	values [len(opsNames)]int32
}

// sampleOps runs until the lobby closes.
func (a *API) sampleOps() {
	ticker := time.NewTicker(opsEvery)
	defer ticker.Stop()
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	var before usage.Usage
	for {
		metrics.Read(heap)
		used, _ := usage.Self() // zero where the system does not say
		c := a.Lobby.Census("")
		sample := opsSample{at: time.Now().UnixMilli()}
		for i, value := range [len(opsNames)]int{
			int(math.Round(100 * (used.CPU - before.CPU).Seconds() / opsEvery.Seconds())),
			int(heap[0].Value.Uint64() >> 20),
			c.Lounge, c.Matches, c.Seated + c.Queued(), c.Queued(), c.QueuedBots, c.QueuedHumans,
			int(used.ResidentBytes >> 20), c.Sessions, a.uptimeSeconds(),
		} {
			sample.values[i] = int32(value)
		}
		before = used
		a.ops.add(sample)
		select {
		case <-ticker.C:
		case <-a.Lobby.Closed():
			return
		}
	}
}

func (o *ops) add(sample opsSample) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.samples = append(o.samples[max(0, len(o.samples)-int(opsKept/opsEvery)):], sample)
}

// all is safe to read without the lock, because a sample never changes.
func (o *ops) all() []opsSample {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.samples
}

func (o *ops) latest() []Object {
	latest := []Object{}
	if samples := o.all(); len(samples) > 0 {
		for i, name := range opsNames {
			latest = append(latest, Object{"metric": name, "value": samples[len(samples)-1].values[i]})
		}
	}
	return latest
}

func (a *API) opsReport(r *http.Request) (any, error) {
	report := Object{"latest": a.ops.latest()}
	metric := r.URL.Query().Get("metric")
	if metric == "" {
		return report, nil
	}
	type point struct {
		At     int64 `json:"ts"`
		Worker int   `json:"worker"`
		Value  int32 `json:"value"`
	}
	series := []point{}
	i := slices.Index(opsNames[:], metric)
	since := time.Now().UnixMilli() - int64(number(r, "since_ms", int(time.Hour.Milliseconds()),
		int(opsKept.Milliseconds())))
	for _, sample := range a.ops.all() {
		if i >= 0 && sample.at >= since {
			series = append(series, point{At: sample.at, Value: sample.values[i]})
		}
	}
	report["series"] = series
	return report, nil
}
