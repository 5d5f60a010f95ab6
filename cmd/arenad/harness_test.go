package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

// patience is how long any one thing may take on a busy machine.
const patience = 60 * time.Second

// TestMain lets the test binary stand in for arenad, so that tests run the real program, under the
// race detector if that is on.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "test-bot" {
		runTestBot(os.Args[2], os.Args[3:])
		return
	}
	// A hosted bot's worker has no environment.
	if os.Getenv("RUN_AS_ARENAD") != "" || len(os.Args) > 1 && strings.HasPrefix(os.Args[1], "hosted-") {
		main()
		return
	}
	// These tests mostly wait for real time to pass.
	_ = flag.Set("test.parallel", "8")
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// arenadCommand prepares a run of the program, which is killed when the test ends.
func arenadCommand(t testing.TB, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), args...)
	cmd.Env = append(os.Environ(), "RUN_AS_ARENAD=1", "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	if _, isTest := t.(*testing.T); isTest {
		cmd.Env = append(cmd.Env, "ARENAD_HOSTED_EAGER=true") // other tests leave no idle time
	}
	return cmd
}

// run runs a command to its end, and returns all that it printed and its exit status.
func run(cmd *exec.Cmd) (output string, status int) {
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		panic(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

var eventually = testenv.Eventually

// transcript collects a program's output while it runs.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (tr *transcript) Write(p []byte) (int, error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.text.Write(p)
}

func (tr *transcript) String() string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.text.String()
}

// daemon is a running arenad serve.
type daemon struct {
	t      testing.TB
	cmd    *exec.Cmd
	data   string
	output transcript
	exited chan struct{}
}

// freePorts keeps a daemon off the default ports.
var freePorts = []string{"--ssh-port=0", "--http-port=0", "--udp-port=0", "--bot-port=0", "--metrics-port=0"}

// serve starts a daemon on a new data folder.
func serve(t testing.TB, args ...string) *daemon { return serveIn(t, t.TempDir(), args...) }

func serveIn(t testing.TB, data string, args ...string) *daemon {
	t.Helper()
	d := startDaemon(t, arenadCommand(t,
		append(append([]string{"serve", "--data", data, "--drain-timeout=0s"}, freePorts...), args...)...))
	d.data = data
	return d
}

// startDaemon waits for a server to print its addresses.
func startDaemon(t testing.TB, cmd *exec.Cmd) *daemon {
	t.Helper()
	d := &daemon{t: t, cmd: cmd, exited: make(chan struct{})}
	d.cmd.Stdout, d.cmd.Stderr = &d.output, &d.output
	if err := d.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = d.cmd.Wait()
		close(d.exited)
	}()
	t.Cleanup(func() {
		<-d.exited
		text := d.output.String()
		if t.Failed() || strings.Contains(text, "DATA RACE") || strings.Contains(text, "panic") {
			t.Errorf("the daemon printed:\n%s", text)
		}
	})
	eventually(t, "the daemon to start", func() bool {
		select {
		case <-d.exited:
			t.Fatal("the daemon exited")
		default:
		}
		return strings.Contains(d.output.String(), "Ctrl-C")
	})
	return d
}

// address is where the port that the daemon printed under this name listens.
func (d *daemon) address(name string) string {
	return regexp.MustCompile(`(?m)^  ` + name + ` +\w+://([^/\s]+)`).FindStringSubmatch(d.output.String())[1]
}

func (d *daemon) port(name string) string {
	_, port, _ := net.SplitHostPort(d.address(name))
	return port
}

// stop signals the daemon and returns its exit status.
func (d *daemon) stop(signal syscall.Signal) int {
	_ = d.cmd.Process.Signal(signal)
	<-d.exited
	return d.cmd.ProcessState.ExitCode()
}

func fetch(url string) (body []byte, status int) {
	return fetchRequest(must(http.NewRequest(http.MethodGet, url, nil)))
}

func fetchRequest(request *http.Request) (body []byte, status int) {
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return must(io.ReadAll(response.Body)), response.StatusCode
}

// total adds up the metrics whose names, with their labels, match a pattern.
func (d *daemon) total(pattern string) (sum float64) {
	metrics, _ := fetch("http://" + d.address("metrics") + "/metrics")
	for _, found := range regexp.MustCompile(`(?m)^`+pattern+` (\S+)$`).FindAllSubmatch(metrics, -1) {
		sum += must(strconv.ParseFloat(string(found[1]), 64))
	}
	return sum
}

// get reads a REST route that must exist.
func (d *daemon) get(path string) gjson.Result {
	d.t.Helper()
	body, status := fetch("http://" + d.address("http") + path)
	if status != http.StatusOK {
		d.t.Fatalf("GET %s: %d %s", path, status, body)
	}
	return gjson.ParseBytes(body)
}

// user is somebody with an SSH key and the real ssh program.
type user struct {
	t    testing.TB
	name string
	key  string
}

func newUser(t testing.TB, name string) user {
	t.Helper()
	u := user{t, name, filepath.Join(t.TempDir(), "key")}
	out, status := run(exec.Command(testenv.Program(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", u.key))
	if status != 0 {
		t.Fatal(out)
	}
	return u
}

func (u user) ssh(d *daemon, command ...string) *exec.Cmd {
	return exec.CommandContext(u.t.Context(), testenv.Program(u.t, "ssh"), append([]string{
		"-F", os.DevNull, "-p", d.port("ssh"), "-i", u.key, "-l", u.name, "-oIdentitiesOnly=yes",
		"-oIdentityAgent=none",
		"-oBatchMode=yes", "-oLogLevel=ERROR", "-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=" +
			os.DevNull, "127.0.0.1",
	}, command...)...)
}

// apiKey mints a key.
func (u user) apiKey(d *daemon) string {
	u.t.Helper()
	out, _ := run(u.ssh(d, "token"))
	key := regexp.MustCompile(`rk_[\w-]{32}`).FindString(out)
	if key == "" {
		u.t.Fatal(out)
	}
	return key
}

// bot is a client of the bot protocol.
type bot struct {
	t     testing.TB
	in    io.WriteCloser
	lines chan gjson.Result // closed at the end of output
	kill  func()
}

func newBot(t testing.TB, in io.WriteCloser, out io.Reader, kill func()) *bot {
	b := &bot{t, in, make(chan gjson.Result, 1<<14), kill}
	t.Cleanup(kill)
	go func() {
		defer close(b.lines)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			b.lines <- gjson.Parse(lines.Text())
		}
	}()
	return b
}

// play connects over SSH, and returns after the welcome.
func (u user) play(d *daemon) *bot {
	u.t.Helper()
	cmd := u.ssh(d, "play")
	in := must(cmd.StdinPipe())
	out := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	b := newBot(u.t, in, out, sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() }))
	b.await("welcome")
	return b
}

// dial connects to the direct TCP port, without signing in.
func (d *daemon) dial() *bot {
	conn := must(net.Dial("tcp", d.address("bots")))
	return newBot(d.t, conn, conn, func() { _ = conn.Close() })
}

// send sends a message of type t, with fields given as name, value, name, value.
func (b *bot) send(t string, fields ...any) *bot {
	message := map[string]any{"t": t}
	for i := 0; i < len(fields); i += 2 {
		message[fields[i].(string)] = fields[i+1]
	}
	must(b.in.Write(append(must(json.Marshal(message)), '\n')))
	return b
}

// await skips to the next message of type t. An error that is not awaited fails the test.
func (b *bot) await(t string) gjson.Result {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), patience)
	defer cancel()
	for {
		select {
		case line, open := <-b.lines:
			if kind := line.Get("t").Str; kind == t {
				return line
			} else if kind == "error" || !open {
				b.t.Fatalf("waiting for %s, got %q", t, line.Raw)
			}
		case <-ctx.Done():
			b.t.Fatalf("no %s in time", t)
		}
	}
}

// holds checks that a JSON value has these paths with these values, given as path, JSON text, ...
func holds(t testing.TB, value gjson.Result, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := value.Get(pairs[i]).Raw; got != pairs[i+1] {
			t.Errorf("%s is %s, want %s, in %.600s", pairs[i], got, pairs[i+1], value.Raw)
		}
	}
}
