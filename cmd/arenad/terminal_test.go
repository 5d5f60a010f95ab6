package main

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/arenad/arenad/internal/testkit/vt"
)

// seated is somebody at a terminal.
type seated struct {
	t      testing.TB
	screen *vt.Screen
}

// terminal runs the real ssh program, whose terminal is 80 x 24 for want of a size.
func (u user) terminal(d *daemon) (seated, *exec.Cmd) {
	cmd := u.ssh(d)
	screen := vt.New(80, 24)
	cmd.Args = slices.Insert(cmd.Args, 1, "-tt")
	cmd.Stdout, screen.Keyboard = screen, must(cmd.StdinPipe())
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	return seated{u.t, screen}, cmd
}

func (s seated) shows(text string) bool { return strings.Contains(s.screen.String(), text) }

// press types keys, and waits for some text to show.
func (s seated) press(keys, until string) seated {
	s.t.Helper()
	must(io.WriteString(s.screen.Keyboard, keys))
	defer func() {
		if s.t.Failed() {
			s.t.Logf("the screen shows:\n%s", s.screen)
		}
	}()
	eventually(s.t, strconv.Quote(until), func() bool { return s.shows(until) })
	return s
}

func TestAPersonChallengesABotFromATerminal(t *testing.T) {
	t.Parallel()
	d := serve(t, "--grace=sshfighter=1m")
	robot := newUser(t, "robot").play(d)
	robot.send("joinLounge", "char", "ZANG").await("joinedLounge")

	ann := newUser(t, "root")
	p, cmd := ann.terminal(d)
	p.press("", "PRESS ENTER").press("\r", "CHOOSE YOUR HANDLE").press("Ann\r", "QUICK MATCH")
	p.press("s\r", "ZANG").press("\tgood luck\r", "Ann good luck").press("\t\r", "Waiting for robot")
	holds(t, robot.await("challengeState"), "incoming.name", `"Ann"`, "incoming.isBot", "false")
	holds(t, robot.send("acceptChallenge").await("matchStart"), "oppName", `"Ann"`, "oppType", `"human"`)
	p.press("", "YOU")

	_, _ = cmd.Process.Kill(), cmd.Wait()
	p, cmd = ann.terminal(d)
	p.press("", "YOU")
	eventually(t, "a fireball to land", func() bool {
		p.press("\x1b[B\x1b[Cw", "")
		return robot.await("state").Get("you.hp").Int() < 100
	})
	robot.send("leave")
	p.press("", "Rating 1200 → 1216  (+16)").press("r", "REPLAY 0:01")
	holds(t, d.get("/api/leaderboard?scope=humans"), "0.username", `"Ann"`, "0.elo", "1216")

	d.stop(syscall.SIGTERM)
	if err := cmd.Wait(); err != nil || len(p.screen.Modes()) > 0 || !p.shows("The arena has stopped") {
		t.Errorf("ssh ended with %v, the modes %v left on, and %q", err, p.screen.Modes(), p.screen)
	}
}

func TestASessionWithoutATerminalGetsHelp(t *testing.T) {
	t.Parallel()
	out, status := run(newUser(t, "ann").ssh(serve(t)))
	if status != 0 || !strings.Contains(out, "ssh -t HOST") || strings.Contains(out, "\x1b") {
		t.Errorf("status %d: %q", status, out)
	}
}

// BenchmarkTerminalFight has a person who never stops pressing keys fight the house, and reports
// what each second of it costs the daemon. Run it with -benchtime=20x, which the fight outlasts.
func BenchmarkTerminalFight(b *testing.B) {
	for _, c := range []struct {
		width, height int
		term          string
	}{{144, 50, "xterm-direct"}, {144, 50, "xterm-256color"}, {80, 24, "xterm-direct"}, {80, 24, "xterm-256color"}} {
		b.Run(fmt.Sprintf("%dx%d/%s", c.width, c.height, c.term), func(b *testing.B) {
			d := serve(b)
			p := d.openTerminal(c.term, c.width, c.height)
			p.press("\r\r", "QUICK MATCH").press("s\r", "HOUSE-EASY").press("\r", "YOU")
			time.Sleep(3 * time.Second) // the countdown
			keys := []string{"\x1b[A", "\x1b[B", "\x1b[C", "\x1b[C", "\x1b[D", "\x1b[D", "w", "e"}
			random := rand.New(rand.NewPCG(1, 1))
			before := p.screen.Totals()
			cpuBefore := d.cpuSeconds()
			start := time.Now()
			for b.Loop() {
				for range 10 {
					must(io.WriteString(p.screen.Keyboard, keys[random.IntN(len(keys))]))
					time.Sleep(100 * time.Millisecond)
				}
			}
			after := p.screen.Totals()
			cpu := d.cpuSeconds() - cpuBefore
			seconds := time.Since(start).Seconds()
			if !p.shows("YOU") {
				b.Fatal("the fight ended first")
			}
			b.ReportMetric(cpu/seconds, "cores")
			b.ReportMetric(float64(after.Bytes-before.Bytes)/1000/seconds, "kB/s")
			b.ReportMetric(float64(after.Frames-before.Frames)/seconds, "frames/s")
		})
	}
}

// openTerminal connects from Go, which can ask for any size.
func (d *daemon) openTerminal(term string, width, height int) seated {
	key := must(ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))))
	client := must(ssh.Dial("tcp", d.address("ssh"), &ssh.ClientConfig{
		User: "ann", Auth: []ssh.AuthMethod{ssh.PublicKeys(key)}, HostKeyCallback: ssh.InsecureIgnoreHostKey(),
	}))
	d.t.Cleanup(func() { _ = client.Close() })
	session := must(client.NewSession())
	screen := vt.New(width, height)
	session.Stdout, screen.Keyboard = screen, &keyboard{Writer: must(session.StdinPipe())}
	if err := errors.Join(session.RequestPty(term, height, width, nil), session.Shell()); err != nil {
		d.t.Fatal(err)
	}
	return seated{d.t, screen}
}

// keyboard lets keys and the terminal's answers share a channel, which takes one writer at a time.
type keyboard struct {
	io.Writer
	mu sync.Mutex
}

func (k *keyboard) Write(p []byte) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.Writer.Write(p)
}

func (d *daemon) cpuSeconds() float64 { return d.total("process_cpu_seconds_total") }
