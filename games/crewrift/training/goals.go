package training

import (
	"fmt"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/house"
	"github.com/arenad/arenad/games/crewrift/picture"
	"github.com/arenad/arenad/games/crewrift/pilot"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/scene"
)

// The names of the observation and the actions that go by goals.
const (
	Memory = "memory"
	Goals  = "goals"
)

// Targets that stand for whoever fits when the action is chosen.
const (
	nearest = rules.MaxSeats + iota // of those in sight, partners apart
	suspect                         // whom the seat's own clues point to
	accused                         // whom the meeting's words and votes do
	targets
)

const (
	maxRooms  = 24
	goalCount = 10 + maxRooms + 5*rules.MaxSeats + 3
	// speechTicks is the usual limit on chat, with a tick to spare.
	speechTicks = 101
	// talkTicks is how long a vote is barred. A vote is final, so a policy that explores would otherwise cast it
	// before anything had been said, and never learn to listen.
	talkTicks = 5 * rules.TickRate
)

// goalAction is a goal, or else something to say of the goal's target.
type goalAction struct {
	pilot.Goal
	says house.Claim
}

// goalTable starts with the action that leaves the goal as it is.
var goalTable, goalNames = func() (table [goalCount]goalAction, names []string) {
	names = []string{"none"}
	add := func(action goalAction, name string) {
		table[len(names)] = action
		names = append(names, name)
	}
	for kind := pilot.Stop; !kind.HasTarget(); kind++ {
		add(goalAction{Goal: pilot.Goal{Kind: kind}}, kind.String())
	}
	add(goalAction{Goal: pilot.Goal{Kind: pilot.Vote, Target: rules.Skip}}, "vote skip")
	roles := map[int]string{nearest: "nearest", suspect: "suspect", accused: "accused"}
	for _, verb := range []struct {
		name   string
		kind   pilot.Kind
		says   house.Claim
		others []int
	}{
		{"follow", pilot.Follow, house.NoClaim, []int{nearest}},
		{"kill", pilot.Kill, house.NoClaim, []int{nearest}},
		{"vote", pilot.Vote, house.NoClaim, []int{suspect, accused}},
		{"accuse", pilot.Vote, house.Accuses, []int{suspect}},
		{"clear", pilot.Vote, house.Clears, nil},
	} {
		for _, target := range verb.others {
			add(goalAction{pilot.Goal{Kind: verb.kind, Target: target}, verb.says}, verb.name+" "+roles[target])
		}
		for color := range rules.Color(rules.MaxSeats) {
			add(goalAction{pilot.Goal{Kind: verb.kind, Target: int(color)}, verb.says}, verb.name+" "+color.String())
		}
	}
	for room := range maxRooms {
		add(goalAction{Goal: pilot.Goal{Kind: pilot.GoTo, Target: room}}, fmt.Sprint("go to room ", room))
	}
	return table, names
}()

// A GoalPlayer lets a policy choose a pilot's goals. Whoever owns the pilot shows it every tick.
type GoalPlayer struct {
	Pilot  *pilot.Pilot
	line   string // to say
	saidAt int    // a tick, or 0
}

// standIns are the colours that nearest, suspect and accused stand for, or rules.None.
type standIns [targets - nearest]int

func (g *GoalPlayer) standIns() standIns {
	const ownWord = 2 // worth two accusations, so that a vote can follow from it
	found := standIns{rules.None, rules.None, rules.None}
	var best [len(found)]int
	v := &g.Pilot.View
	for i := range v.Players {
		other := &v.Players[i]
		if v.Me() == nil || other == v.Me() || other.Dead || other.Role == rules.Imposter {
			continue
		}
		closeness := 0
		if other.Seen {
			closeness = rules.MaxSetting - rules.SquaredDistance(v.Me().Pos, other.Pos)
		}
		said := g.saidOf(other.Color)
		against := 3*said.claims[house.Swears] + said.claims[house.Accuses] - said.claims[house.Clears] + said.votes
		if g.Pilot.Known[v.Me().Color].Claims[other.Color] >= house.Accuses {
			against += ownWord
		}
		for which, score := range [...]int{closeness, g.Pilot.Record(other.Color).Case(), against} {
			if score > best[which] {
				found[which], best[which] = other.Slot, score
			}
		}
	}
	return found
}

// tally counts what the other players said of one in the latest meeting, and their votes for it.
type tally struct {
	claims [house.Swears + 1]int
	votes  int
}

func (g *GoalPlayer) saidOf(color rules.Color) (t tally) {
	v := &g.Pilot.View
	for i := range v.Players {
		if i == v.Self.Index {
			continue
		}
		known := &g.Pilot.Known[v.Players[i].Color]
		t.claims[known.Claims[color]]++
		if known.Vote == int(color) {
			t.votes++
		}
	}
	return t
}

// resolve gives an action its colour, and reports whether it is legal.
func (g *GoalPlayer) resolve(action goalAction, found *standIns) (resolved goalAction, legal bool) {
	if action.Kind != pilot.GoTo && action.Target >= nearest {
		action.Target = found[action.Target-nearest]
	}
	if action.Target == rules.None {
		return action, false
	}
	if action.Kind == pilot.Vote && action.says == house.NoClaim && g.isListening() {
		return action, false
	}
	silence := g.Pilot.View.Tick - g.saidAt // negative in a later game
	tooSoon := action.says != house.NoClaim && g.saidAt > 0 && silence >= 0 && silence < speechTicks
	return action, !tooSoon && g.Pilot.Legal(action.Goal)
}

// isListening reports whether it is too early to vote. It is not once half of the others have, as they do when the
// rules leave little time.
func (g *GoalPlayer) isListening() bool {
	v := &g.Pilot.View
	if v.Phase != rules.Voting || v.Tick-g.Pilot.PhaseSince >= talkTicks {
		return false
	}
	others, voted := 0, 0
	for i, other := range v.Players {
		if i != v.Self.Index && !other.Dead {
			others++
			if g.Pilot.Known[other.Color].Vote != rules.None {
				voted++
			}
		}
	}
	return 2*voted < others
}

// Legal implements features.Masked.
func (g *GoalPlayer) Legal(dst []bool) {
	found := g.standIns()
	dst[0] = true
	for i := 1; i < len(goalTable); i++ {
		_, dst[i] = g.resolve(goalTable[i], &found)
	}
}

// Choose implements features.Player.
func (g *GoalPlayer) Choose(number int) {
	found := g.standIns()
	action, legal := g.resolve(goalTable[number], &found)
	if number == 0 || !legal {
		return
	}
	color := rules.Color(action.Target)
	switch action.says {
	case house.NoClaim:
		_ = g.Pilot.Pursue(action.Goal) // it is legal
		return
	case house.Clears:
		g.line = color.String() + " is safe"
	default:
		g.line = g.Pilot.Record(color).Accusation(color)
	}
	g.saidAt = g.Pilot.View.Tick
}

// AppendChat appends the packet with what the policy has chosen to say, once.
func (g *GoalPlayer) AppendChat(dst []byte) []byte {
	const longest = 128 // whatever the map calls its rooms, so that a reply stays short
	if g.line == "" {
		return dst
	}
	packet := scene.Packet{Type: scene.Chat, Data: []byte(g.line[:min(len(g.line), longest)])}
	g.line = ""
	return packet.Append(dst)
}

func goalsTask() *features.Task {
	spec := features.Describe[memoryFeatures](goalNames)
	spec.Observation, spec.ActionSet = Memory, Goals
	return &features.Task{
		Spec: spec,
		NewSeat: func(match games.Match, slot int) (features.Seat, error) {
			game := match.(Match).Game()
			if !game.Config.ShowTaskArrows {
				return nil, errNoArrows
			}
			return &goalSeat{GoalPlayer: GoalPlayer{Pilot: new(pilot.Pilot)}, game: game, slot: slot}, nil
		},
	}
}

type goalSeat struct {
	GoalPlayer
	pad   pad
	game  *rules.Game
	slot  int
	view  rules.View
	pager picture.ChatPager
}

// look shows the pilot the current tick, unless it has seen it.
func (s *goalSeat) look() {
	if seen := &s.Pilot.View; seen.Map != nil && seen.Tick == s.game.Tick {
		return
	}
	s.game.View(s.slot, &s.view)
	if s.view.Phase == rules.Voting {
		s.view.Meeting.Chat = s.pager.Shown(&s.view)
	}
	s.Pilot.See(&s.view)
}

func (s *goalSeat) Observe(dst []byte) {
	s.look()
	s.GoalPlayer.Observe(dst)
}

func (s *goalSeat) Input(dst []byte) []byte {
	s.look()
	s.pad.Press(s.Pilot.Buttons())
	return s.AppendChat(s.pad.Input(dst))
}

func (s *goalSeat) MoveTo(match games.Match) features.Seat {
	c := &goalSeat{GoalPlayer: s.GoalPlayer, pad: s.pad, slot: s.slot, pager: s.pager.Clone()}
	c.Pilot, c.game = new(s.Pilot.Clone()), match.(Match).Game()
	return c
}
