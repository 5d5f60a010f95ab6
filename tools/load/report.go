package load

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"time"
)

// Report is what a run measured.
type Report struct {
	Clients int     `json:"clients"`
	Seconds float64 `json:"seconds"`
	// MatchSeconds is counted from the observations that arrived, so a server gains nothing by
	// falling behind.
	MatchSeconds         float64 `json:"matchSeconds"`
	BytesPerClientSecond float64 `json:"bytesPerClientSecond"`
	GapP50Ms             float64 `json:"gapP50Ms"`
	GapP99Ms             float64 `json:"gapP99Ms"`
	GapMaxMs             float64 `json:"gapMaxMs"`
	CPUMsPerMatchSecond  float64 `json:"cpuMsPerMatchSecond,omitempty"`
	ResidentMB           float64 `json:"residentMB,omitempty"`
}

func newReport(meters []Meter, w window, observationsPerMatchSecond int) Report {
	var gaps []time.Duration
	count, bytes := 0, 0
	for _, m := range meters {
		gaps, count, bytes = append(gaps, m.gaps...), count+m.count, bytes+m.bytes
	}
	r := Report{Clients: len(meters), Seconds: w.length.Seconds(), ResidentMB: float64(w.ResidentBytes) / (1 << 20)}
	if len(gaps) == 0 {
		return r
	}
	slices.Sort(gaps)
	percentile := func(p int) float64 { return milliseconds(gaps[(len(gaps)-1)*p/100]) }
	r.GapP50Ms, r.GapP99Ms, r.GapMaxMs = percentile(50), percentile(99), percentile(100)
	r.MatchSeconds = float64(count) / float64(observationsPerMatchSecond)
	r.BytesPerClientSecond = float64(bytes) / float64(len(meters)) / r.Seconds
	r.CPUMsPerMatchSecond = milliseconds(w.CPU) / r.MatchSeconds
	return r
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// Print writes the report for a person, or as JSON.
func (r Report) Print(w io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(w).Encode(r)
	}
	text := fmt.Sprintf("%d clients played %.0f match-seconds in %.1f s, receiving %.1f kB/s each\n"+
		"gap between observations: p50 %.1f ms, p99 %.1f ms, longest %.1f ms\n",
		r.Clients, r.MatchSeconds, r.Seconds, r.BytesPerClientSecond/1000, r.GapP50Ms, r.GapP99Ms, r.GapMaxMs)
	if r.ResidentMB > 0 {
		text += fmt.Sprintf("server: %.2f ms of CPU per match-second, %.0f MB resident\n",
			r.CPUMsPerMatchSecond, r.ResidentMB)
	}
	_, err := io.WriteString(w, text)
	return err
}

// Command is the body of a game's load command: it measures, and prints the report.
func (o Options) Command(ctx context.Context, measure func(context.Context) (Report, error)) error {
	debug.SetGCPercent(1500) // the clients' own collections would show as the server's gaps
	report, err := measure(ctx)
	if err != nil {
		return err
	}
	return report.Print(os.Stdout, o.JSON)
}
