package main

import (
	"os"
	"strings"
	"testing"
)

func TestAFullDiskStopsNewPlayAndLosesNothing(t *testing.T) {
	t.Parallel()
	disk := smallDisk(t)
	d := serveIn(t, disk)
	_, a, b, mid := pair(t, d)
	late := newUser(t, "cat").play(d)
	filler := fill(t, disk)

	b.send("leave")
	d.awaitReadiness(503)
	holds(t, late.send("queue").await("error"), "code", `"storage_unavailable"`)
	eventually(t, "several tries", func() bool {
		return strings.Count(d.output.String(), "the journal did not take") >= 3
	})
	if strings.Contains(d.output.String(), "written again") {
		t.Error("the arena took a full disk for a working one")
	}
	for len(a.lines) > 0 {
		if line := <-a.lines; line.Get("t").Str == "matchEnd" {
			t.Fatalf("a result that is not on disk was told: %s", line.Raw)
		}
	}

	_ = os.Remove(filler)
	holds(t, a.await("matchEnd"), "result.youWon", "true")
	d.awaitReadiness(200)
	eventually(t, "the result", func() bool { return d.get("/api/stats").Get("matches").Int() == 1 })
	holds(t, d.get("/api/matches/"+mid), "match.a_elo_after", "1216", "events_error", "")
	d.admin("sum of its matches", "audit")
	meet(a, late)
}
