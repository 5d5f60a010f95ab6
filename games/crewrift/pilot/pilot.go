// Package pilot plays a Crewrift seat towards goals, and remembers what the seat has seen and heard. It uses only
// what the seat's screen shows, so it acts the same on the rules' view as on one that is read from the wire.
package pilot

import (
	"image"
	"math/rand/v2"
	"slices"

	"github.com/arenad/arenad/games/crewrift/house"
	"github.com/arenad/arenad/games/crewrift/rules"
)

// A Pilot plays a seat towards one goal at a time. The zero value is ready.
type Pilot struct {
	// View is the latest one, cut down to what a screen shows. Its slots are the players' colours, its config is the
	// default one, the dead are never in sight, and it has a Me from the first tick of play.
	View rules.View
	// Known is by colour.
	Known        [rules.MaxSeats]Known
	Bodies       []rules.Body // found since the last meeting, and kept through the next
	PhaseSince   int          // a tick
	KillCharge   int          // percent
	TaskProgress int          // percent
	JustKilled   bool         // on this tick

	witness  house.Witness
	nextLine int // the number of the first line of chat not yet heard

	goal     Goal
	progress progress
	last     Goal
	outcome  string // of last
	walker   house.Walker
	held     rules.Buttons
	random   rand.PCG
	spots    []image.Point // scratch
}

// Known is what the meetings and the role reveal have told of one player, and whether it is dead.
type Known struct {
	Role       rules.Role
	Dead       bool
	UsedButton bool
	Claims     [rules.MaxSeats]house.Claim // its latest about each colour, in the latest meeting
	Vote       int                         // in that meeting: a colour, rules.Skip or rules.None
}

var usualRules = rules.DefaultConfig()

// See takes the view of each tick. A goal ends with the phase that it was set in.
func (p *Pilot) See(from *rules.View) {
	v := &p.View
	if from.Map != v.Map || from.Phase == rules.Lobby && v.Phase != rules.Lobby {
		p.beginGame(from)
	}
	entered := from.Phase != v.Phase
	if entered {
		p.enter(from)
	}
	elapsed := from.Tick - v.Tick
	v.Tick, v.Phase = from.Tick, from.Phase
	p.seePlayers(from)
	if v.Me() == nil {
		return
	}
	switch v.Phase {
	case rules.Playing:
		p.seePlay(from)
		v.Self.Velocity = image.Point{}
		if !entered && elapsed > 0 {
			moved := v.Me().Pos.Sub(p.Record(v.Me().Color).Pos)
			v.Self.Velocity = moved.Mul(v.Config.MotionScale).Div(elapsed)
		}
	case rules.MeetingCall:
		if caller := from.Meeting.Caller; caller != rules.None && from.Meeting.BodySlot == rules.None {
			p.Known[from.Players[caller].Color].UsedButton = true
		}
	case rules.Voting:
		p.seeVote(from)
	}
	p.witness.Watch(v)
}

func (p *Pilot) beginGame(from *rules.View) {
	*p = Pilot{View: rules.View{Config: usualRules, Map: from.Map, Self: rules.Self{Index: rules.None}}}
	p.forgetMeeting()
}

func (p *Pilot) forgetMeeting() {
	p.nextLine = 0
	for color := range p.Known {
		clear(p.Known[color].Claims[:])
		p.Known[color].Vote = rules.None
	}
}

func (p *Pilot) enter(from *rules.View) {
	p.end("ended, as the game moved on")
	p.PhaseSince = from.Tick
	switch from.Phase {
	case rules.Playing:
		p.Bodies = p.Bodies[:0]
	case rules.Voting:
		p.forgetMeeting()
	}
}

func (p *Pilot) seePlayers(from *rules.View) {
	v := &p.View
	playing, voting := v.Phase == rules.Playing, v.Phase == rules.Voting
	if playing || voting || v.Self.Index != rules.None {
		v.Self.Index = from.Self.Index
	}
	v.Bodies = v.Bodies[:0]
	for _, body := range from.Bodies {
		body.Slot = int(body.Color)
		v.Bodies = append(v.Bodies, body)
		p.Known[body.Color].Dead = true
		if !slices.Contains(p.Bodies, body) {
			p.Bodies = append(p.Bodies, body)
		}
	}
	v.Players = v.Players[:0]
	for i := range from.Players {
		person := &from.Players[i]
		known := &p.Known[person.Color]
		known.Dead = known.Dead || person.Dead && (playing || voting)
		isMe := i == v.Self.Index
		if isMe && playing && !known.Dead || v.Phase == rules.RoleReveal && person.Role == rules.Imposter {
			known.Role = person.Role
		}
		shown := rules.Person{Slot: int(person.Color), Color: person.Color, Role: known.Role, Dead: known.Dead}
		if person.Seen && (isMe || !known.Dead) {
			shown.Seen, shown.Pos = true, person.Pos
		}
		v.Players = append(v.Players, shown)
	}
}

func (p *Pilot) seePlay(from *rules.View) {
	v := &p.View
	v.TasksLeft = from.TasksLeft
	v.Self.Tasks = append(v.Self.Tasks[:0], from.Self.Tasks...)
	slices.Sort(v.Self.Tasks)
	charged := p.KillCharge
	p.KillCharge, p.TaskProgress = 0, 0
	if p.isHunter() {
		full := from.Config.KillCooldownTicks
		p.KillCharge = Percent(full-from.Self.KillCooldown, full)
	}
	p.JustKilled = p.KillCharge < charged && v.Tick != p.PhaseSince
	if from.Self.ActiveTask != rules.None {
		p.TaskProgress = Percent(from.Self.TaskProgress, from.Config.TaskCompleteTicks)
	}
}

func (p *Pilot) seeVote(from *rules.View) {
	v := &p.View
	v.Self.Cursor = from.Self.Cursor
	for voter, vote := range from.Meeting.Votes {
		if vote >= 0 {
			vote = int(v.Players[vote].Color)
		}
		p.Known[v.Players[voter].Color].Vote = vote
	}
	for _, line := range from.Meeting.Chat {
		if line.Number < p.nextLine {
			continue
		}
		p.nextLine, line.Slot = line.Number+1, int(line.Color)
		if target, claim := house.ReadClaim(v, line); claim != house.NoClaim {
			p.Known[line.Color].Claims[target] = claim
		}
	}
}

// Percent is what a progress bar's label says.
func Percent(done, total int) int {
	if done >= total {
		return 100
	}
	return done * 100 / total
}

// Record is what the seat has seen of a player. Its sets have a bit for each colour.
func (p *Pilot) Record(color rules.Color) *house.Record { return p.witness.Of(int(color)) }

// Clone makes a pilot that shares nothing with this one.
func (p *Pilot) Clone() Pilot {
	c := *p
	c.View.Players, c.View.Bodies = slices.Clone(p.View.Players), slices.Clone(p.View.Bodies)
	c.View.Self.Tasks = slices.Clone(p.View.Self.Tasks)
	c.Bodies = slices.Clone(p.Bodies)
	c.walker, c.spots = p.walker.Clone(), nil
	return c
}

// index is the place of a colour among the players, or rules.None.
func (p *Pilot) index(color int) int {
	for i := range p.View.Players {
		if p.View.Players[i].Slot == color {
			return i
		}
	}
	return rules.None
}

func (p *Pilot) isHunter() bool { return p.View.Me().Role == rules.Imposter && !p.View.Me().Dead }
