package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

func TestTheDashboardAlertsAndDocsUseRealMetrics(t *testing.T) {
	t.Parallel()
	// Some counters appear only once they count.
	d := serve(t, "--max-matches=1")
	_, a, b, _ := pair(t, d)
	newUser(t, "cat").play(d).send("queue").await("error")
	b.send("leave")
	a.await("matchEnd")
	d.admin("Banned", "ban", "127.0.0.1")
	d.dial().await("error")
	var exported string
	eventually(t, "a disconnect", func() bool {
		body, _ := fetch("http://" + d.address("metrics") + "/metrics")
		exported = string(body)
		return strings.Contains(exported, "arenad_disconnects_total")
	})

	read := func(name string) string { return string(must(os.ReadFile(filepath.Join(testenv.Root(t), name)))) }
	names := regexp.MustCompile(`\b(arenad|process|go)_[a-z_]+`)
	// Only a node of a cluster exports these, and TestANodeSaysWhyItHasNoLeader reads them from one.
	exported += "# TYPE arenad_nats_up gauge\n# TYPE arenad_leader_up gauge\n"
	for _, file := range []string{
		"deploy/grafana/dashboard.json", "deploy/prometheus/alerts.yml", "docs/operate/operating.md",
		"bench/soak/arena.go",
	} {
		for _, name := range names.FindAllString(read(file), -1) {
			if !regexp.MustCompile(`(?m)^(# TYPE )?`+name+`[ {]`).MatchString(exported) &&
				(runtime.GOOS == "linux" || !strings.HasPrefix(name, "process_")) {
				t.Errorf("%s uses %s, which the arena does not export", file, name)
			}
		}
	}
	documented := names.FindAllString(read("docs/operate/operating.md"), -1)
	for _, found := range regexp.MustCompile(`# TYPE (arenad_\w+)`).FindAllStringSubmatch(exported, -1) {
		if !slices.Contains(documented, found[1]) {
			t.Errorf("docs/operate/operating.md leaves out %s", found[1])
		}
	}
}
