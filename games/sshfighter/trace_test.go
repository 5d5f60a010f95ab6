package sshfighter

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/system/usage"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

// A trace is a whole match as the public server played it.
type trace struct {
	setup json.RawMessage
	ticks []traceTick
}

type traceTick struct {
	Inputs, States [2]json.RawMessage
}

func readTrace(t testing.TB, path string) trace {
	t.Helper()
	var tr trace
	decoder := json.NewDecoder(testenv.Gunzip(t, path))
	err := decoder.Decode(&tr.setup)
	for err == nil && decoder.More() {
		var tick traceTick
		err = decoder.Decode(&tick)
		tr.ticks = append(tr.ticks, tick)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func tracesIn(t testing.TB, dir string, want int) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.jsonl.gz"))
	if len(paths) < want {
		t.Fatalf("%s has %d traces, want %d", dir, len(paths), want)
	}
	return paths
}

func (tb *testMatch) play(tick traceTick) {
	for seat, line := range tick.Inputs {
		if string(line) != "null" {
			tb.send(seat, string(line))
		}
	}
	tb.Step()
}

func replayTraces(t *testing.T, paths []string) {
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			tr := readTrace(t, path)
			tb := newTestMatch(t, string(tr.setup))
			for i, tick := range tr.ticks {
				if tb.Status() == games.Over {
					t.Fatalf("over after frame %d of %d", i, len(tr.ticks))
				}
				tb.play(tick)
				for seat, link := range tb.links {
					link.Observe(func(got []byte) {
						if !bytes.Equal(got, tick.States[seat]) {
							t.Fatalf("frame %d, seat %d:\n got %s\nwant %s", i+1, seat, got, tick.States[seat])
						}
					})
				}
			}
			if tb.Status() != games.Over {
				t.Error("not over after the last frame")
			}
		})
	}
}

func TestOwnTracesReplayByteForByte(t *testing.T) {
	paths := tracesIn(t, "testdata", 3)
	if testing.Short() {
		paths = paths[2:]
	}
	replayTraces(t, paths)
}

func TestAllTracesReplayByteForByte(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 150 MB of JSON")
	}
	replayTraces(t, tracesIn(t, testenv.Corpus(t, "sshfighter/traces"), 44))
}

// benchmarkTicks replays the recorded inputs, so that the mix of ticks is that of real fights.
func benchmarkTicks(b *testing.B, encode bool) {
	type recording struct {
		start  games.Match
		inputs [][2][]byte
	}
	var recordings []recording
	for _, path := range tracesIn(b, "testdata", 3) {
		tr := readTrace(b, path)
		tb := newTestMatch(b, string(tr.setup))
		r := recording{start: tb.Match, inputs: make([][2][]byte, len(tr.ticks))}
		for i, tick := range tr.ticks {
			for seat, link := range tb.links {
				r.inputs[i][seat], _, _ = link.Receive(nil, tick.Inputs[seat])
			}
		}
		recordings = append(recordings, r)
	}
	discard := func([]byte) {}
	defer timeTicks(b)()
	for done, next := 0, 0; done < b.N; next++ {
		r := recordings[next%len(recordings)]
		tb := seatedAt(b, r.start.Clone())
		for i := range min(len(r.inputs), b.N-done) {
			for seat := range 2 {
				if input := r.inputs[i][seat]; len(input) > 0 {
					_ = tb.Input(seat, input)
				}
			}
			tb.Step()
			if encode {
				tb.links[0].Observe(discard)
				tb.links[1].Observe(discard)
			}
			done++
		}
	}
}

// timeTicks reports a benchmark's rate by CPU time.
func timeTicks(b *testing.B) (stop func()) {
	cpu := usage.Stopwatch()
	b.ResetTimer()
	return func() {
		b.StopTimer()
		b.ReportMetric(float64(b.N)/cpu().Seconds(), "ticks/CPU-s")
	}
}

func BenchmarkTick(b *testing.B)               { benchmarkTicks(b, false) }
func BenchmarkTickWithBothStates(b *testing.B) { benchmarkTicks(b, true) }
