package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// restLimit outlasts the slowest way in which the arena notices that a client has gone.
	restLimit = time.Minute
	stopLimit = 30 * time.Second
)

// arena is the arenad under test.
type arena struct {
	cmd                           *exec.Cmd
	dir                           string
	ssh, http, udp, bots, metrics string // addresses
}

func startArena(ctx context.Context, binary string) (a *arena, err error) {
	a = &arena{}
	if a.dir, err = os.MkdirTemp("", "arenad-soak"); err != nil {
		return nil, err
	}
	if binary == "" {
		binary = filepath.Join(a.dir, "arenad")
		out, err := exec.CommandContext(ctx, "go", "build", "-o", binary,
			"github.com/arenad/arenad/cmd/arenad").CombinedOutput()
		if err != nil {
			return nil, errors.Join(fmt.Errorf("building arenad: %w\n%s", err, out), os.RemoveAll(a.dir))
		}
	}
	// Matches are short, so that many of them end and are stored.
	a.cmd = exec.Command(binary, "serve", "--data", a.dir, "--listen=127.0.0.1", "--public-host=127.0.0.1",
		"--metrics-listen=127.0.0.1",
		"--ssh-port=0", "--http-port=0", "--udp-port=0", "--bot-port=0", "--metrics-port=0",
		"--log-level=warn", "--house-fill=1s",
		"--grace=crewrift=2s,botstrikes=2s", "--crewrift-length=30s", "--botstrikes-rounds=1",
		"--sshfighter-max-rounds=3",
		"--trusted-proxies="+hogProxy, "--proxy-protocol=ssh,bot")
	a.cmd.Stderr = os.Stderr
	out, err := a.cmd.StdoutPipe()
	if err = errors.Join(err, a.cmd.Start()); err != nil {
		return nil, errors.Join(err, os.RemoveAll(a.dir))
	}
	addresses := map[string]*string{
		"ssh": &a.ssh, "http": &a.http, "udp": &a.udp, "bots": &a.bots, "metrics": &a.metrics,
	}
	announcement := regexp.MustCompile(`^  (\w+) +\w+://([^/]+)`)
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if found := announcement.FindStringSubmatch(lines.Text()); found != nil && addresses[found[1]] != nil {
			*addresses[found[1]] = found[2]
		}
		if strings.Contains(lines.Text(), "Ctrl-C") {
			return a, nil
		}
	}
	return nil, errors.Join(errors.New("the arena did not start"), a.stop())
}

// stop fails unless the arena ends cleanly.
func (a *arena) stop() error {
	_ = a.cmd.Process.Signal(syscall.SIGTERM) // Wait says if it has died
	defer time.AfterFunc(stopLimit, func() { _ = a.cmd.Process.Kill() }).Stop()
	if err := errors.Join(a.cmd.Wait(), os.RemoveAll(a.dir)); err != nil {
		return fmt.Errorf("stopping the arena: %w", err)
	}
	return nil
}

// fetch uses a connection of its own, since an idle one would count as a leak.
func fetch(ctx context.Context, address, path string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, stopLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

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
// seen and then kept. They are large, so a small leak shows sooner in the number of objects.
func (f footprint) outgrew(before footprint) bool {
	return f.goroutines > before.goroutines+5 || f.descriptors > before.descriptors+5 ||
		f.objects > before.objects*1.1+5000 || f.heapMB > before.heapMB+16 || f.residentMB > before.residentMB+48
}

// measureAtRest waits until every client and match is gone, and every share is given back.
func (a *arena) measureAtRest(ctx context.Context) (footprint, error) {
	// Each look collects garbage, and pools are empty after the second.
	for deadline, quietLooks := time.Now().Add(restLimit), 0; ; time.Sleep(500 * time.Millisecond) {
		_, collectErr := fetch(ctx, a.metrics, "/debug/pprof/heap?gc=1")
		metrics, err := fetch(ctx, a.metrics, "/metrics")
		if err = errors.Join(collectErr, err); err != nil {
			return footprint{}, err
		}
		if sum(metrics, "arenad_share_held|arenad_live_matches") == 0 {
			quietLooks++
		}
		if quietLooks == 3 {
			return footprint{
				sum(metrics, "go_goroutines"), sum(metrics, "process_open_fds"), sum(metrics,
					"go_memstats_heap_objects"),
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

// check prints what the arena has been through, and fails if it voided a match or spoiled its ladder.
func (a *arena) check(ctx context.Context) error {
	metrics, err := fetch(ctx, a.metrics, "/metrics")
	if err != nil {
		return err
	}
	counts := regexp.MustCompile(`(?m)^(arenad_matches_total|arenad_disconnects_total|arenad_dropped_inputs_total|` +
		`arenad_udp_dropped_total|arenad_refused_total)\S* [1-9].*\n`)
	fmt.Print(strings.Join(counts.FindAllString(metrics, -1), ""))
	if sum(metrics, `arenad_matches_total\{end="server_|arenad_disconnects_total\S+"server_fault`) > 0 {
		return errors.New("the arena ended matches or connections by its own fault")
	}
	out, err := exec.CommandContext(ctx, a.cmd.Path, "admin", "--data", a.dir, "audit").CombinedOutput()
	if err != nil {
		return fmt.Errorf("the audit: %w\n%s", err, out)
	}
	return nil
}
