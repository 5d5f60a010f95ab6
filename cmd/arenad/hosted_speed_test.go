package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func fighterModule(b *testing.B) []byte {
	file := filepath.Join(b.TempDir(), "fighter.wasm")
	build := exec.Command("go", "build", "-o", file, "../../examples/fightbot")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	must(build.Output())
	return must(os.ReadFile(file))
}

func houseTree() []byte {
	var bundle bytes.Buffer
	archive := zip.NewWriter(&bundle)
	must(must(archive.Create("bt.kv3")).Write(must(os.ReadFile("../../games/botstrikes/house/bomb.kv3"))))
	must(0, archive.Close())
	return bundle.Bytes()
}

// BenchmarkUploadToRating is from an upload to an empty arena until the bot rests.
func BenchmarkUploadToRating(b *testing.B) {
	for _, c := range []struct {
		name, game string
		file       []byte
		options    []string
	}{
		{"policy", "sshfighter", must(os.ReadFile("../../examples/hosted/policy.onnx")),
			[]string{"--pick=BYU", "--frame-skip=4"}},
		{"module", "sshfighter", fighterModule(b), nil},
		{"tree", "botstrikes", houseTree(), nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				d := serve(b)
				ann := newUser(b, "ann")
				submit := ann.ssh(d, append([]string{"hosted", "submit", c.game}, c.options...)...)
				submit.Stdin = bytes.NewReader(c.file)
				if bytes.Contains(must(submit.Output()), []byte("goes on rating")) {
					must(ann.ssh(d, "hosted", "watch", c.game).Output())
				}
				version := d.get("/api/players/ann/bots?game=" + c.game).Get("0")
				b.ReportMetric(version.Get("matches").Float(), "matches")
				b.ReportMetric(version.Get("elo").Float(), "elo")
				b.ReportMetric(version.Get("elo_high").Float()-version.Get("elo").Float(), "margin")
			}
		})
	}
}

// BenchmarkLiveBesideHosted is the gap between the states of 50 live fights, while that many owners' modules are
// being rated.
func BenchmarkLiveBesideHosted(b *testing.B) {
	const played = `arenad_hosted_matches_total\S*`
	module := fighterModule(b)
	for _, owners := range []int{0, 4} {
		b.Run(fmt.Sprint(owners), func(b *testing.B) {
			d := serve(b, "--house-fill=off")
			for i := range owners {
				must(newUser(b, fmt.Sprint("owner", i)).submit(d, module, "--no-wait").Output())
			}
			for b.Loop() {
				before := d.total(played)
				start := time.Now()
				report := gjson.ParseBytes(must(arenadCommand(b, "load", "sshfighter", "--address", d.address("ssh"),
					"--pid", strconv.Itoa(d.cmd.Process.Pid), "--matches=50", "--duration=10s", "--json").Output()))
				b.ReportMetric(report.Get("gapP99Ms").Float(), "gap-p99-ms")
				b.ReportMetric((d.total(played)-before)/time.Since(start).Seconds(), "hosted/s")
			}
		})
	}
}
