package main

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/scene"
)

// reportTicks gives the speed of a command that has ended, with the programs that it waited for.
func reportTicks(b *testing.B, cmd *exec.Cmd, ticks int64) {
	b.ReportMetric(float64(ticks)/(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds(), "ticks/cpu-s")
	b.ReportMetric(float64(ticks)/b.Elapsed().Seconds(), "ticks/s")
}

func quoted(message []byte) string { return `"` + base64.StdEncoding.EncodeToString(message) + `"` }

// BenchmarkGym moves every seat on every tick, and waits for each reply before the next request.
func BenchmarkGym(b *testing.B) {
	walk := func(tick int) string {
		return quoted([]byte{byte(scene.Buttons), 1 << (tick / 40 % 4)})
	}
	for _, c := range []struct {
		game, format string
		seats        int
		input        func(tick int) string
	}{
		{"sshfighter", "json", 2, func(tick int) string {
			return fmt.Sprintf(`{"t":"input","moveX":%d,"kick":%t}`, tick/40%3-1, tick%9 == 0)
		}},
		{"crewrift", "sprite", 8, walk},
		{"crewrift", "bitscreen", 8, walk},
		{"botstrikes", "protocol15", 10, func(tick int) string {
			commands := wire.Commands{SnapshotAck: uint32(tick)}
			commands.Push(wire.UserCmd{Sequence: uint32(tick + 1), Buttons: wire.Forward, Yaw: wire.Yaw(100 * tick)})
			return quoted(commands.Append(nil))
		}},
	} {
		for _, observe := range []string{"null", "[0]"} {
			b.Run(c.game+"/"+c.format+"/observe="+observe, func(b *testing.B) {
				stepGym(b, arenadCommand(b, "gym", c.game, "--format", c.format),
					`{"t":"reset","observe":`+observe+`}`, c.seats, c.input)
			})
		}
	}
}

func stepGym(b *testing.B, cmd *exec.Cmd, reset string, seats int, input func(tick int) string) {
	in := must(cmd.StdinPipe())
	replies := bufio.NewReaderSize(must(cmd.StdoutPipe()), 16<<20)
	must(0, cmd.Start())
	for tick := -1; b.Loop(); tick++ {
		request := reset
		if tick >= 0 {
			request = `{"t":"step","inputs":[` + strings.Repeat(","+input(tick), seats)[1:] + `]}`
		}
		must(io.WriteString(in, request+"\n"))
		if reply := must(replies.ReadSlice('\n')); !bytes.HasPrefix(reply, []byte(`{"t":"obs"`)) {
			b.Fatalf("%s", reply)
		} else if bytes.HasSuffix(reply, []byte("}}\n")) { // it ends with a result
			tick = -2
		}
	}
	must(0, in.Close())
	must(0, cmd.Wait())
	reportTicks(b, cmd, int64(b.N))
}

// BenchmarkDuel plays b.N pairs. Its programs do little more than answer.
func BenchmarkDuel(b *testing.B) {
	crew := testBot("crew", "COWORLD_PLAYER_WS_URL")
	shooter := testBot("shooter", "{token}", "{map}")
	for _, c := range [][]string{
		{"house", "sshfighter", "medium", "medium"},
		{"one program", "sshfighter", fighterBot("again"), "medium"},
		{"all programs", "sshfighter", fighterBot("again"), fighterBot("idle")},
		{"house", "crewrift", "medium", "medium"},
		{"one program", "crewrift", crew, "medium", "--seats=1"},
		{"all programs", "crewrift", crew, crew, `--setup={"maxTicks":2000}`},
		{"house", "botstrikes", "normal", "normal"},
		{"one program", "botstrikes", shooter, "normal", "--seats=1", "--botstrikes-rounds=2"},
		{"all programs", "botstrikes", shooter, shooter, `--setup={"seconds":60}`},
	} {
		b.Run(c[1]+"/"+c[0], func(b *testing.B) {
			cmd := arenadCommand(b, append([]string{"duel", "--json", fmt.Sprint("-n", 2*b.N)}, c[1:]...)...)
			reportTicks(b, cmd, gjson.GetBytes(must(cmd.Output()), "ticks").Int())
		})
	}
}
