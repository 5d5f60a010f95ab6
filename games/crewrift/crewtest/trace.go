// Package crewtest reads recordings of the original Crewrift server and draws small maps, for tests.
package crewtest

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

// Trace is one recorded game.
type Trace struct {
	Config  json.RawMessage
	Roles   []rules.Role
	Tasks   [][]int
	Results rules.Results
	Lines   []Line `json:"-"`
}

// Line is one tick: what went in, and the state after it. Lists go by index.
type Line struct {
	Join []struct {
		Slot int
		Name string
	}
	Chat     [][2]any // index and text
	In, Prev []int

	T                      int
	Phase, Hash, Winner    string
	X, Y, VX, VY, CX, CY   []int
	Flip, Alive            []int
	Task, Progress, Done   []int
	KillCd, VentCd, Reward []int
	TasksLeft, VoteTimer   int
	Bodies                 [][3]int
	Sees, Votes, Cursor    []int
	Meeting                *struct{ Caller, BodySlot int }
	ChatLog                [][2]any // slot and text
	Ejected                *int
}

// CroatoanPath is the original's map, which the recordings were made on.
func CroatoanPath(t testing.TB) string {
	return testenv.Corpus(t, "crewrift/croatoan/croatoan.resources")
}

// Croatoan loads the original's map.
func Croatoan(t testing.TB) (*games.Map, *shipmap.Map) {
	t.Helper()
	packed, err := shipmap.ReadFiles(CroatoanPath(t))
	check(t, err)
	m, err := shipmap.Load(packed)
	check(t, err)
	return packed, m
}

// ReadTrace reads a trace by name, such as "scripted-tasks-win".
func ReadTrace(t testing.TB, name string) *Trace { return ReadTraceStart(t, name, math.MaxInt) }

// ReadTraceStart reads no more than the first ticks of a trace. Reading costs far more than playing.
func ReadTraceStart(t testing.TB, name string, ticks int) *Trace {
	t.Helper()
	decoder := json.NewDecoder(testenv.Gunzip(t, testenv.Corpus(t, "crewrift/traces/"+name+".jsonl.gz")))
	trace := &Trace{}
	check(t, decoder.Decode(trace))
	for len(trace.Lines) < ticks && decoder.More() {
		var line Line
		check(t, decoder.Decode(&line))
		trace.Lines = append(trace.Lines, line)
	}
	return trace
}

// NewGame opens the lobby that the trace starts from.
func (trace *Trace) NewGame(t testing.TB) *rules.Game {
	t.Helper()
	file := rules.NewFile()
	check(t, file.Read(trace.Config))
	file.OrderByArrival = true
	_, m := Croatoan(t)
	g, err := rules.New(&file.Config, m, file.Seed)
	check(t, err)
	return g
}

// Play runs the line's tick.
func (line *Line) Play(g *rules.Game) {
	for _, join := range line.Join {
		g.Admit(join.Slot, join.Name)
	}
	for _, said := range line.Chat {
		g.Say(g.Players[int(said[0].(float64))].Slot, []byte(said[1].(string)))
	}
	for index, mask := range line.In {
		slot := g.Players[index].Slot
		if line.Prev != nil {
			g.SetButtons(slot, rules.Buttons(mask&line.Prev[index])) // a release and a press within the tick
		}
		g.SetButtons(slot, rules.Buttons(mask))
	}
	g.Step()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
