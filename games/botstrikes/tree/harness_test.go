package tree_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/kv3"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/tree/treetest"
)

var n = treetest.N

// bot is a body in an empty world, with a few nodes through which tests reach the tree.
type bot struct {
	*tree.Agent
	team   *rig
	ran    string       // the names of the probes that ran in this tick
	gates  string       // the condition_gate nodes that pass
	sensed []tree.Entry // what decorator_feed writes
	vacant bool
	dead   bool
	logged []string
}

func (b *bot) Landmark(name string) (tree.Entry, bool) {
	return tree.Entry{At: tree.Vec{X: 7, Y: 8, Z: 9}}, name == "tower"
}
func (b *bot) Vacant(tree.Entry) bool { return b.vacant }
func (b *bot) Teammate(seat int) (tree.Vec, bool) {
	return b.team.bots[seat].At, !b.team.bots[seat].dead
}

var library = tree.Library{
	Keys:   []string{"RoundNumber"},
	Cvars:  map[string]float64{"mp_three": 3},
	Config: func(*kv3.Value, tree.File) any { return nil },
	Nodes: append(tree.CoreNodes(),
		tree.Def{Name: "action_probe", Keys: []tree.Key{
			tree.Text("name"), tree.Int("ticks").Or(1), tree.Bool("fail"),
		}, Build: func(g tree.Args) tree.Behavior {
			name := g.Text("name")
			ticks := g.Int("ticks")
			fail := g.Bool("fail")
			return tree.Behavior{Run: func(a *tree.Agent, s *tree.State) tree.Status {
				a.Body.(*bot).ran += name
				s.Index++
				if s.Index < ticks {
					return tree.Running
				} else if fail {
					return tree.Failure
				}
				return tree.Success
			}}
		}},
		tree.Def{Name: "condition_gate", Keys: []tree.Key{tree.Text("name")}, Build: func(g tree.Args) tree.Behavior {
			name := g.Text("name")
			return tree.Behavior{Test: func(a *tree.Agent, _ *tree.State) bool {
				return strings.Contains(a.Body.(*bot).gates, name)
			}}
		}},
		tree.Def{Name: "decorator_feed", Keys: append([]tree.Key{tree.Name("output")}, tree.ExpiryKeys...),
			Build: func(g tree.Args) tree.Behavior {
				output := g.Out("output")
				expire := tree.Expiry(g)
				return tree.Behavior{Test: func(a *tree.Agent, _ *tree.State) bool {
					expire(a)
					a.Key(output).Clear()
					for _, entry := range a.Body.(*bot).sensed {
						a.Add(output, entry)
					}
					return true
				}}
			}},
		tree.Def{
			Name:  "action_cheat",
			Cheat: true,
			Lacks: "magic",
			Build: func(tree.Args) tree.Behavior { return tree.Behavior{} },
		},
	),
}

func probe(nameAndKeys string) string { return n("action_probe name = " + nameAndKeys) }
func gate(name string, child ...string) string {
	return n("condition_gate name = "+name, child...)
}

// rig is a team that runs one tree.
type rig struct {
	*bot // the first
	t    testing.TB
	bots []*bot
	now  int32
}

func one(t testing.TB, root string, files ...string) *rig { return team(t, 1, 0, root, files...) }

func team(t testing.TB, size int, delay int32, root string, files ...string) *rig {
	t.Helper()
	compiled, _, diagnostics := library.Compile(treetest.Bundle(root, files...), "tree.kv3")
	if compiled == nil {
		t.Fatal(diagnostics)
	}
	r := &rig{t: t}
	shared := tree.NewTeam(delay)
	for seat := range size {
		b := &bot{team: r}
		b.Agent = tree.NewAgent(compiled, shared, seat, b, rand.New(rand.NewPCG(1, uint64(seat))))
		b.Log = func(_ tree.Where, message string) { b.logged = append(b.logged, message) }
		r.bots = append(r.bots, b)
	}
	r.bot = r.bots[0]
	r.round(1)
	return r
}

func (r *rig) round(number int) {
	for _, b := range r.bots {
		b.EnterRound(number)
		b.Spawn()
	}
}

// step runs ticks and returns what ran in the last: each bot's probes, with "/" between the bots.
func (r *rig) step(ticks int) string {
	var ran []string
	for range ticks {
		r.now++
		ran = ran[:0]
		for _, b := range r.bots {
			b.ran, b.Now = "", r.now
			b.Tick()
			ran = append(ran, b.ran)
		}
	}
	return strings.Join(ran, "/")
}

// expect runs one tick for each word, which is what should run in it: "-" for nothing.
func (r *rig) expect(ticks string) {
	r.t.Helper()
	for _, want := range strings.Fields(ticks) {
		if got := r.step(1); got != strings.ReplaceAll(want, "-", "") {
			r.t.Fatalf("tick %d: ran %q, want %q", r.now, got, want)
		}
	}
}

func (b *bot) holds(key, want string) {
	b.team.t.Helper()
	if got := b.Blackboard()[key]; got != want {
		b.team.t.Fatalf("tick %d: %s is %q, want %q", b.Now, key, got, want)
	}
}

func player(seat int32, x float32) tree.Entry {
	return tree.Entry{Kind: tree.Player, ID: seat + 1, At: tree.Vec{X: x}}
}
