package picture

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/arenad/arenad/games/crewrift/builtin"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/scene"
)

var packedMap = shipmap.Pack(builtin.Name, builtin.Resources, builtin.Aseprite)

// fatal is the part of a test, a benchmark or a property check that helpers need.
type fatal interface{ Fatal(...any) }

func must(t fatal, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func builtinMap(t fatal) *shipmap.Map {
	m, err := shipmap.Load(packedMap)
	must(t, err)
	return m
}

func newLobby(t fatal, players int, seed int64) *rules.Game {
	return newLobbyOn(t, builtinMap(t), players, seed)
}

// newLobbyOn seats the players. Slots 1 and 2 will be the imposters.
func newLobbyOn(t fatal, m *shipmap.Map, players int, seed int64) *rules.Game {
	config := rules.DefaultConfig()
	config.MinPlayers = players
	config.StartWaitTicks = 2
	config.GameInfoTicks = 2
	config.RoleRevealTicks = 2
	config.AutoImposterCount, config.MaxTicks = false, 0
	config.Slots = []rules.Slot{{}, {Role: rules.Imposter}, {Role: rules.Imposter}}
	g, err := rules.New(&config, m, seed)
	must(t, err)
	for slot := range players {
		g.Admit(slot, fmt.Sprint("bot", slot))
	}
	return g
}

func stepUntil(g *rules.Game, phase rules.Phase) *rules.Game {
	for g.Phase != phase {
		g.Step()
	}
	return g
}

// newGame is at the first tick of play.
func newGame(t fatal, players int, seed int64) *rules.Game {
	return stepUntil(newLobby(t, players, seed), rules.Playing)
}

func press(g *rules.Game, slot int, buttons rules.Buttons) {
	g.SetButtons(slot, buttons)
	g.SetButtons(slot, 0)
	g.Step()
}

func callMeeting(g *rules.Game, slot int) {
	g.Player(slot).Pos = g.Map.Home
	press(g, slot, rules.A)
}

func newVote(t fatal, players int) *rules.Game {
	g := newGame(t, players, 1)
	callMeeting(g, 0)
	return stepUntil(g, rules.Voting)
}

// scatter puts everyone at a task station.
func scatter(g *rules.Game, random *rand.Rand) {
	for i := range g.Players {
		g.Players[i].Pos = g.Map.Tasks[random.IntN(len(g.Map.Tasks))].Spot
	}
}

// wander runs a tick in which everyone walks, and turns when stopped or now and then.
func wander(g *rules.Game, random *rand.Rand) {
	headings := [...]rules.Buttons{
		rules.Up | rules.Left, rules.Up | rules.Right, rules.Down | rules.Left, rules.Down | rules.Right,
	}
	for i := range g.Players {
		if p := &g.Players[i]; random.IntN(24) == 0 || p.Carry.X == 0 && p.Carry.Y == 0 {
			g.SetButtons(p.Slot, headings[random.IntN(len(headings))])
		}
	}
	g.Step()
}

// reader is a screen with the client at its other end.
type reader struct {
	*Screen
	scene.Decoder
}

func newReader(g *rules.Game, viewer int) *reader {
	return &reader{Screen: NewScreen(g.Map, viewer, Sprite)}
}

func (r *reader) look(t testing.TB, g *rules.Game) *reader {
	must(t, r.Apply(r.Frame(g)))
	return r
}

// label is that of an object's sprite, or "" if the object is absent.
func (r *reader) label(id int) string {
	if o, ok := r.Object(uint16(id)); ok {
		return o.Sprite.Label()
	}
	return ""
}
