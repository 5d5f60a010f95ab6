package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
	binary, dir                   string
	ssh, http, udp, bots, metrics string // addresses
}

func startArena(ctx context.Context, binary string) (a *arena, err error) {
	a = &arena{binary: binary}
	if a.dir, err = os.MkdirTemp("", "arenad-soak"); err != nil {
		return nil, err
	}
	if binary == "" {
		a.binary = filepath.Join(a.dir, "arenad")
		out, err := exec.CommandContext(ctx, "go", "build", "-o", a.binary,
			"github.com/arenad/arenad/cmd/arenad").CombinedOutput()
		if err != nil {
			return nil, errors.Join(fmt.Errorf("building arenad: %w\n%s", err, out), os.RemoveAll(a.dir))
		}
	}
	if err := a.start(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(a.dir))
	}
	return a, nil
}

// start runs the arena on new ports.
func (a *arena) start() error {
	// Matches are short, so that many of them end and are stored. The clients may leave no idle time for hosted bots.
	a.cmd = exec.Command(a.binary, "serve", "--data", a.dir, "--listen=127.0.0.1", "--public-host=127.0.0.1",
		"--metrics-listen=127.0.0.1",
		"--ssh-port=0", "--http-port=0", "--udp-port=0", "--bot-port=0", "--metrics-port=0",
		"--log-level=warn", "--house-fill=1s",
		"--grace=crewrift=2s,botstrikes=2s", "--crewrift-length=30s", "--botstrikes-rounds=1",
		"--sshfighter-max-rounds=3", "--hosted-eager", "--stored-cpu=0.2",
		"--trusted-proxies="+hogProxy, "--proxy-protocol=ssh,bot")
	a.cmd.Stderr = os.Stderr
	out, err := a.cmd.StdoutPipe()
	if err = errors.Join(err, a.cmd.Start()); err != nil {
		return err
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
			fmt.Printf("metrics and profiles are at http://%s/\n", a.metrics)
			return nil
		}
	}
	return errors.Join(errors.New("the arena did not start"), a.stop(syscall.SIGTERM))
}

// stop fails unless the arena ends cleanly, or was meant to be killed.
func (a *arena) stop(signal syscall.Signal) error {
	process := a.cmd.Process
	if process == nil || a.cmd.ProcessState != nil {
		return nil
	}
	_ = process.Signal(signal) // Wait says if it has died
	defer time.AfterFunc(stopLimit, func() { _ = process.Kill() }).Stop()
	if err := a.cmd.Wait(); err != nil && signal != syscall.SIGKILL {
		return fmt.Errorf("stopping the arena: %w", err)
	}
	return nil
}

func (a *arena) admin(ctx context.Context, words ...string) error {
	args := append([]string{"admin", "--data", a.dir}, words...)
	out, err := exec.CommandContext(ctx, a.binary, args...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("admin %s: %w\n%s", strings.Join(words, " "), err, out)
	}
	return nil
}

func fetch(ctx context.Context, address, path string) (string, error) {
	return request(ctx, http.MethodGet, "http://"+address+path, http.Header{}, nil)
}

// request uses a connection of its own, since an idle one would count as a leak.
func request(ctx context.Context, method, url string, header http.Header, body []byte) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, stopLimit)
	defer cancel()
	r, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	r.Close = true
	r.Header = header
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s: %s", method, url, response.Status, bytes.TrimSpace(answer))
	}
	return string(answer), err
}

// check prints what the arena has been through since its start, and fails if it voided a match or spoiled its ladder.
func (a *arena) check(ctx context.Context) error {
	metrics, err := fetch(ctx, a.metrics, "/metrics")
	if err != nil {
		return err
	}
	counts := regexp.MustCompile(`(?m)^(arenad_matches_total|arenad_disconnects_total|arenad_dropped_inputs_total|` +
		`arenad_udp_dropped_total|arenad_refused_total|arenad_hosted_matches_total)\S* [1-9].*\n`)
	fmt.Print(strings.Join(counts.FindAllString(metrics, -1), ""))
	const faults = `arenad_matches_total\{end="server_|arenad_disconnects_total\S+"server_fault|` +
		`arenad_hosted_matches_total\S+"lost`
	if sum(metrics, faults) > 0 {
		return errors.New("the arena ended matches or connections by its own fault")
	}
	return a.admin(ctx, "audit")
}
