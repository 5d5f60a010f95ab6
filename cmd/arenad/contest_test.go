package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/internal/testkit/testenv/pgtest"
)

// hostPolicies gives so many new players the example policy, each with another fighter or pace.
func hostPolicies(t testing.TB, d *daemon, count int) (users []user, handles []string) {
	t.Helper()
	policy := must(os.ReadFile("../../examples/hosted/policy.onnx"))
	for i := range count {
		handle := fmt.Sprint("policy", i)
		u := newUser(t, handle)
		output, status := run(u.submit(d, policy, "--no-wait", "--pick=BYU", fmt.Sprint("--frame-skip=", 3+i%3)))
		if status != 0 {
			t.Fatal(output)
		}
		users, handles = append(users, u), append(handles, handle)
	}
	return users, handles
}

func (d *daemon) awaitContest(name string) gjson.Result {
	d.t.Helper()
	eventually(d.t, "the end", func() bool { return d.get("/api/contests/" + name).Get("ended_at").Exists() })
	return d.get("/api/contests/" + name + "/games")
}

func TestAContestSurvivesAKillAndPlaysEachGameOnce(t *testing.T) {
	t.Parallel()
	for name, database := range map[string]func(testing.TB) []string{
		"SQLite":     func(testing.TB) []string { return nil },
		"PostgreSQL": func(t testing.TB) []string { return []string{"--database", pgtest.Database(t)} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := append(database(t), "--stored-rest=1h")
			d := serve(t, options...)
			users, handles := hostPolicies(t, d, 3)
			d.admin("contest enter cup", "contest", "create", "Cup", "--games=6", "--wait=1s")
			says(t, users[0].ssh(d, "contest", "enter", "cup"), true, "now v1")
			says(t, users[0].ssh(d, "contest", "enter", "cap"), false, `no contest "cap"`)
			says(t, newUser(t, "away").ssh(d, "contest", "enter", "cup"), true, "queue or the lounge")
			d.admin("policy2", append([]string{"contest", "add", "cup"}, handles...)...)
			d.admin("-A1", "rename", "--", "away", "-A1")
			d.admin("Running", "contest", "start", "cup")
			eventually(t, "a game", func() bool { return d.get("/api/contests/cup").Get("played").Int() > 0 })
			d.stop(syscall.SIGKILL)

			d = serveIn(t, d.data, options...)
			cup := d.awaitContest("cup")
			holds(t, cup, "state", `"finished"`, "played", "18", "decided", "36", "standings.3.losses", "18")
			counted := cup.Get(`fixtures.#(state=="played")#.match`).Array()
			stored := d.get("/api/matches?mode=contest&limit=200").Get("#.id").Array()
			if len(stored) != 18 || slices.ContainsFunc(counted, func(id gjson.Result) bool {
				return !slices.ContainsFunc(stored, func(other gjson.Result) bool { return other.Str == id.Str })
			}) {
				t.Errorf("the contest counts %v, and the store has %v", counted, stored)
			}
			d.admin("4,'-A1,person,0,", "contest", "export", "cup")
			says(t, users[0].ssh(d, "contest", "enter", "cup"), false, "is finished")
		})
	}
}

func TestAKnockoutOfConnectedBotsReplaysAVoidAndKeepsItsFinalBack(t *testing.T) {
	t.Parallel()
	d := serve(t, "--house-fill=off")
	a, b := newUser(t, "ann").play(d), newUser(t, "bob").play(d)
	a.send("ping").await("pong")
	b.send("ping").await("pong")
	d.admin("", "contest", "create", "cup", "--format=knockout", "--games=1")
	d.admin("", "contest", "add", "cup", "ann", "bob")
	d.admin("", "contest", "start", "cup")
	sit := func() (matchID string) {
		a.send("joinLounge")
		b.send("joinLounge")
		b.await("matchStart")
		return a.await("matchStart").Get("mid").Str
	}
	d.admin("", "void", sit())
	a.await("matchEnd")
	b.await("matchEnd")
	sit()
	a.send("leave")
	holds(t, d.awaitContest("cup"), "played", "1", "standings.#.handle", `["bob","ann"]`, "standings.0.wins", "1")
	for path, tells := range map[string]bool{"": false, "/final": false, "?result": true} {
		page, status := fetch(d.url("/contests/cup" + path))
		if status != 200 || strings.Contains(string(page), "bob wins") != tells {
			t.Errorf("%q: %d\n%s", path, status, page)
		}
	}
}

func TestTheRoundRobinCommandEntersWhoeverIsThere(t *testing.T) {
	t.Parallel()
	d := serve(t, "--house-fill=off")
	a, b := newUser(t, "ann").play(d), newUser(t, "bob").play(d)
	a.send("joinLounge").send("ping").await("pong")
	b.send("joinLounge").send("ping").await("pong")
	printed := make(chan string, 1)
	go func() {
		output, _ := run(arenadCommand(t, "admin", "--data", d.data, "round-robin", "sshfighter"))
		printed <- output
	}()
	var roles []string
	for range 2 {
		roles = append(roles, a.await("matchStart").Get("role").Str)
		b.await("matchStart")
		b.send("leave").send("joinLounge")
		a.await("matchEnd")
		a.send("joinLounge")
	}
	output := <-printed
	if !strings.Contains(output, "ann             2.0     2     0      0") || roles[0] == roles[1] {
		t.Errorf("ann played as %v, and it printed:\n%s", roles, output)
	}
}

// BenchmarkRoundRobin times contests of hosted policies. Run it with -benchtime=1x.
func BenchmarkRoundRobin(b *testing.B) {
	for _, c := range []struct{ entries, games int }{{16, 20}, {200, 2}} {
		b.Run(fmt.Sprint(c.entries), func(b *testing.B) {
			d := serve(b)
			_, handles := hostPolicies(b, d, c.entries)
			for i := 0; b.Loop(); i++ {
				name := fmt.Sprint("cup", i)
				d.admin("", "contest", "create", name, fmt.Sprint("--games=", c.games))
				d.admin("", append([]string{"contest", "add", name}, handles...)...)
				d.admin("", "contest", "start", name)
				for !d.get("/api/contests/" + name).Get("ended_at").Exists() {
					time.Sleep(time.Second)
				}
				holds(b, d.get("/api/contests/"+name), "played", fmt.Sprint(c.entries*(c.entries-1)/2*c.games))
			}
		})
	}
}

func TestAContestGoesOnUnderTheNextLeader(t *testing.T) {
	t.Parallel()
	f := newFarm(t, 2, "--house-fill=off")
	d := f.nodes[1]
	a, b := newUser(t, "ann").play(d), newUser(t, "bob").play(d)
	a.send("ping").await("pong")
	b.send("ping").await("pong")
	d.admin("", "contest", "create", "cup")
	d.admin("", "contest", "add", "cup", "ann", "bob")
	d.admin("", "contest", "start", "cup")
	for game := range int64(2) {
		a.send("joinLounge")
		b.send("joinLounge").await("matchStart")
		a.await("matchStart")
		a.send("leave")
		b.await("matchEnd")
		eventually(t, "the result", func() bool { return d.get("/api/contests/cup").Get("played").Int() > game })
		if game == 0 {
			f.nodes[0].stop(syscall.SIGKILL)
			eventually(t, "a new leader", func() bool {
				output, _ := run(arenadCommand(t, "admin", "--data", d.data, "round-robin"))
				return strings.Contains(output, "needs two bots")
			})
		}
	}
	holds(t, d.awaitContest("cup"), "played", "2", "standings.#.wins", "[2,0]")
}

func TestAFinalPlaysInABrowser(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	d := serve(t, "--stored-rest=1h")
	_, handles := hostPolicies(t, d, 2)
	d.admin("", "contest", "create", "cup", "--format=knockout", "--games=1")
	d.admin("", append([]string{"contest", "add", "cup"}, handles...)...)
	b.open(d.url("/contests/cup")).shows(".entered", "policy1")
	d.admin("", "contest", "start", "cup")
	d.awaitContest("cup")
	b.shows("#contest", "Watch the final").open(d.url("/contests/cup/final")).draws()
	b.click("#toggle").shows("#toggle", "Pause")
}
