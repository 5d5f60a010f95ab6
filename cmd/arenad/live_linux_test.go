package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/arenad/arenad/internal/system/usage"
)

// BenchmarkBesideBare compares a match's cost with that of bench/bare under the same load. The two
// take turns of a second, so that a machine whose speed drifts treats them alike. An operation starts
// both afresh.
func BenchmarkBesideBare(b *testing.B) {
	bare := filepath.Join(b.TempDir(), "bare")
	if out, status := run(exec.Command("go", "build", "-o", bare, "../../bench/bare")); status != 0 {
		b.Fatal(out)
	}
	for _, c := range []struct {
		game    string
		matches int
		warmup  time.Duration // until play has begun
	}{
		{"sshfighter", 50, 4 * time.Second},
		{"crewrift", 1, 17 * time.Second},
		{"crewrift", 10, 17 * time.Second},
		{"botstrikes", 25, 14 * time.Second},
	} {
		b.Run(fmt.Sprint(c.game, "/", c.matches), func(b *testing.B) {
			var floors, costs, ratios []float64
			for b.Loop() {
				floor := startDaemon(b, exec.CommandContext(b.Context(), bare, "-ssh=127.0.0.1:0", "-http=127.0.0.1:0"))
				rivals := []*loaded{
					putLoad(floor, c.game, c.matches), putLoad(serve(b, "--house-fill=off"), c.game, c.matches),
				}
				time.Sleep(c.warmup)
				shares := takeTurns(b, rivals)
				perMatch := 1000 / float64(c.matches)
				floors = append(floors, shares[0]*perMatch)
				costs = append(costs, shares[1]*perMatch)
				ratios = append(ratios, shares[1]/shares[0])
			}
			median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
			b.ReportMetric(median(floors), "bare-ms/match-s")
			b.ReportMetric(median(costs), "ms/match-s")
			b.ReportMetric(median(ratios), "ratio")
			b.ReportMetric(slices.Min(ratios), "ratio-min")
			b.ReportMetric(slices.Max(ratios), "ratio-max")
		})
	}
}

// BenchmarkOneCore is the share of ticks that begin within 5 ms of their time, with the daemon on one
// core and the load on another. An operation is a second.
func BenchmarkOneCore(b *testing.B) {
	for _, mix := range [][3]int{
		{200, 0, 0}, {300, 0, 0}, {400, 0, 0}, {0, 60, 0}, {0, 90, 0}, {0, 120, 0}, {0, 0, 50}, {0, 0, 75}, {0, 0, 100},
		{50, 15, 15}, {75, 20, 20}, {100, 30, 25},
	} {
		b.Run(fmt.Sprintf("%d+%d+%d", mix[0], mix[1], mix[2]), func(b *testing.B) {
			args := append([]string{"serve", "--data", b.TempDir(), "--house-fill=off", "--max-matches=1000"},
				freePorts...)
			d := startDaemon(b, launchedBy(arenadCommand(b, args...), "taskset", "-c", "0"))
			var l *loaded
			for i, game := range []string{"sshfighter", "crewrift", "botstrikes"} {
				if mix[i] > 0 {
					l = putLoad(d, game, mix[i], "taskset", "-c", "1")
				}
			}
			eventually(b, "the matches", func() bool {
				return int(d.total(`arenad_live_matches\S*`)) == mix[0]+mix[1]+mix[2]
			})
			time.Sleep(16 * time.Second) // until play has begun
			const ticks = `arenad_tick_lateness_seconds_bucket\S*le="%s"}`
			prompt := fmt.Sprintf(ticks, `0\.005`)
			all := fmt.Sprintf(ticks, `\+Inf`)
			promptBefore := d.total(prompt)
			allBefore := d.total(all)
			cpuBefore := l.cpu()
			for b.Loop() {
				time.Sleep(time.Second)
			}
			b.ReportMetric(100*(d.total(prompt)-promptBefore)/(d.total(all)-allBefore), "%-within-5ms")
			b.ReportMetric(100*(l.cpu()-cpuBefore).Seconds()/b.Elapsed().Seconds(), "%-of-core")
			b.ReportMetric(d.total("process_resident_memory_bytes")/(1<<20), "MB")
		})
	}
}

// loaded is a server with its load.
type loaded struct {
	server *daemon
	load   *exec.Cmd
}

func putLoad(server *daemon, game string, matches int, launcher ...string) *loaded {
	args := []string{
		"load", game, "--matches", strconv.Itoa(matches), "--duration=2m", "--address", server.address("ssh"),
	}
	if game == "crewrift" {
		args = append(args[:len(args)-1], server.address("http"), "--ssh", server.address("ssh"))
	}
	l := &loaded{server, launchedBy(arenadCommand(server.t, args...), launcher...)}
	if err := l.load.Start(); err != nil {
		server.t.Fatal(err)
	}
	return l
}

// launchedBy puts a program, with its arguments, in front of a command.
func launchedBy(cmd *exec.Cmd, launcher ...string) *exec.Cmd {
	if len(launcher) > 0 {
		cmd.Path = must(exec.LookPath(launcher[0]))
		cmd.Args = append(launcher, cmd.Args...)
	}
	return cmd
}

func (l *loaded) signal(signal syscall.Signal) {
	_, _ = l.server.cmd.Process.Signal(signal), l.load.Process.Signal(signal)
}

func (l *loaded) cpu() time.Duration { return must(usage.Of(l.server.cmd.Process.Pid)).CPU }

// takeTurns returns each server's share of a core while it ran, and ends them.
func takeTurns(b *testing.B, rivals []*loaded) []float64 {
	const turns = 8
	before := make([]time.Duration, len(rivals))
	shares := make([]float64, len(rivals))
	for i, l := range rivals {
		l.signal(syscall.SIGSTOP)
		before[i] = l.cpu()
	}
	for turn := range turns * len(rivals) {
		l := rivals[turn%len(rivals)]
		l.signal(syscall.SIGCONT)
		time.Sleep(time.Second)
		l.signal(syscall.SIGSTOP)
	}
	for i, l := range rivals {
		shares[i] = (l.cpu() - before[i]).Seconds() / turns
		l.signal(syscall.SIGKILL)
		_ = l.load.Wait()
		if l.load.ProcessState.Exited() {
			b.Fatal("a load had ended by itself")
		}
	}
	return shares
}
