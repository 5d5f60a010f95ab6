package rules_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/crewrift/crewtest"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

func TestRecordedGamesMatchFieldForField(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Corpus(t, "crewrift/traces"), "*.jsonl.gz"))
	if len(paths) == 0 {
		t.Fatal("no traces")
	}
	if testing.Short() {
		paths = paths[:1]
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".jsonl.gz")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			trace := crewtest.ReadTrace(t, name)
			g := trace.NewGame(t)
			for _, want := range trace.Lines {
				if g.Finished() {
					t.Fatalf("finished before tick %d", want.T)
				}
				want.Play(g)
				if got := describe(g, want); !reflect.DeepEqual(got, want) {
					t.Fatalf("tick %d:\n got %+v\nwant %+v", want.T, got, want)
				}
			}
			for i, p := range g.Players {
				if p.Role != trace.Roles[i] || !slices.Equal(p.Tasks, trace.Tasks[i]) {
					t.Errorf("index %d was dealt %v %v, want %v %v", i, p.Role, p.Tasks, trace.Roles[i], trace.Tasks[i])
				}
			}
			if got := g.Results(); !g.Finished() || !reflect.DeepEqual(got, trace.Results) {
				t.Errorf("finished %v with\n got %+v\nwant %+v", g.Finished(), got, trace.Results)
			}
		})
	}
}

var number = map[bool]int{true: 1}

// describe writes the game as a trace line that had the inputs of recorded.
func describe(g *rules.Game, recorded crewtest.Line) crewtest.Line {
	column := func(value func(p *rules.Player) int) []int {
		values := make([]int, 0, len(g.Players))
		for i := range g.Players {
			values = append(values, value(&g.Players[i]))
		}
		return values
	}
	line := crewtest.Line{
		Join: recorded.Join, Chat: recorded.Chat, In: recorded.In, Prev: recorded.Prev,
		T: g.Tick, Phase: g.Phase.String(), Hash: fmt.Sprintf("%016x", g.Hash()), Winner: g.Winner.String(),
		X:         column(func(p *rules.Player) int { return p.Pos.X }),
		Y:         column(func(p *rules.Player) int { return p.Pos.Y }),
		VX:        column(func(p *rules.Player) int { return p.Velocity.X }),
		VY:        column(func(p *rules.Player) int { return p.Velocity.Y }),
		CX:        column(func(p *rules.Player) int { return p.Carry.X }),
		CY:        column(func(p *rules.Player) int { return p.Carry.Y }),
		Flip:      column(func(p *rules.Player) int { return number[p.FacingLeft] }),
		Alive:     column(func(p *rules.Player) int { return number[p.Alive] }),
		Task:      column(func(p *rules.Player) int { return p.ActiveTask }),
		Progress:  column(func(p *rules.Player) int { return p.TaskProgress }),
		Done:      column(func(p *rules.Player) int { return p.TasksDone }),
		KillCd:    column(func(p *rules.Player) int { return p.KillCooldown }),
		VentCd:    column(func(p *rules.Player) int { return p.VentCooldown }),
		Reward:    column(func(p *rules.Player) int { return g.Account(p).Reward }),
		TasksLeft: g.TasksLeft, Bodies: [][3]int{},
	}
	for _, body := range g.Bodies {
		line.Bodies = append(line.Bodies, [3]int{body.Slot, body.Pos.X, body.Pos.Y})
	}
	m := &g.Meeting
	switch g.Phase {
	case rules.Playing:
		var view rules.View
		line.Sees = column(func(p *rules.Player) (seen int) {
			g.View(p.Slot, &view)
			for i, person := range view.Players {
				seen |= number[person.Seen] << i
			}
			return seen
		})
	case rules.MeetingCall:
		line.Meeting = &struct{ Caller, BodySlot int }{m.Caller, m.BodySlot}
	case rules.VoteResult:
		line.Ejected = &m.Ejected
		fallthrough
	case rules.Voting:
		line.Votes = m.Votes
		line.Cursor = m.Cursors
		line.VoteTimer = m.VoteTimer
	}
	if recorded.ChatLog != nil {
		line.ChatLog = [][2]any{}
		for _, said := range m.Chat[max(0, len(m.Chat)-6):] {
			line.ChatLog = append(line.ChatLog, [2]any{float64(said.Slot), said.Text})
		}
	}
	return line
}

var hashSink uint64

// BenchmarkTickWithHash plays a recorded game from its first Playing tick to its end.
func BenchmarkTickWithHash(b *testing.B) {
	trace := crewtest.ReadTrace(b, "scripted-tasks-win")
	start := trace.NewGame(b)
	for start.Phase != rules.Playing {
		trace.Lines[start.Tick].Play(start)
	}
	g := start.Clone()
	for b.Loop() {
		if g.Finished() {
			g = start.Clone()
		}
		trace.Lines[g.Tick].Play(g)
		hashSink = g.Hash()
	}
}
