package pilot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// A Kind is what a goal is, apart from its target.
type Kind uint8

// The kinds of goal, and their targets.
const (
	Stop Kind = iota
	DoTasks
	Patrol
	Report
	PressButton
	Vent
	Vote   // a colour, or rules.Skip
	DoTask // a station
	GoTo   // an index into Rooms
	Follow // a colour
	Kill   // a colour
	Kinds  // how many there are
)

func (k Kind) String() string {
	return [...]string{
		"stop", "do tasks", "patrol", "report", "press button", "vent", "vote", "do task", "go to", "follow", "kill",
	}[k]
}

// HasTarget reports whether goals of the kind need one.
func (k Kind) HasTarget() bool { return k >= Vote }

// Phase is the one in which goals of the kind are pursued.
func (k Kind) Phase() rules.Phase {
	if k == Vote {
		return rules.Voting
	}
	return rules.Playing
}

// A Goal is something to work towards over many ticks. The zero value is none.
type Goal struct {
	Kind   Kind
	Target int
}

type roomsKey struct{}

// Rooms has the first of the map's rooms with each name, by name. It must not be modified.
func (p *Pilot) Rooms() []shipmap.Room {
	if p.View.Map == nil {
		return nil
	}
	return shipmap.Derived(p.View.Map, roomsKey{}, func(m *shipmap.Map) []shipmap.Room {
		rooms := slices.Clone(m.Rooms)
		slices.SortStableFunc(rooms, func(a, b shipmap.Room) int { return strings.Compare(a.Name, b.Name) })
		return slices.CompactFunc(rooms, func(a, b shipmap.Room) bool { return a.Name == b.Name })
	})
}

// Name is a goal in words.
func (p *Pilot) Name(g Goal) string {
	if !g.Kind.HasTarget() {
		return g.Kind.String()
	}
	return g.Kind.String() + " " + p.TargetName(g)
}

// TargetName is a goal's target in words.
func (p *Pilot) TargetName(g Goal) string {
	switch {
	case g.Kind == DoTask:
		return strconv.Itoa(g.Target)
	case g.Kind == GoTo:
		return strings.ToLower(p.Rooms()[g.Target].Name)
	case g.Target == rules.Skip:
		return "skip"
	}
	return rules.Color(g.Target).String()
}

// Goal is the one being pursued.
func (p *Pilot) Goal() Goal { return p.goal }

// Last is the goal that ended last, and how it did, or "" if none has.
func (p *Pilot) Last() (goal Goal, outcome string) { return p.last, p.outcome }

// Pursue sets a goal. An error says why that cannot be done now, in words for whoever chose it, and leaves the old
// goal in force.
func (p *Pilot) Pursue(g Goal) error {
	switch why := p.obstacle(g); why {
	case "":
	case wrongPhase:
		return fmt.Errorf("%q is for the phase %s, and this is %s", p.Name(g), g.Kind.Phase(), p.View.Phase)
	case notATask:
		return fmt.Errorf("%d is not among your tasks, which are %v", g.Target, p.View.Self.Tasks)
	case notAlive, oneself, neverSeen:
		return errors.New(why + p.TargetName(g))
	default:
		return errors.New(why)
	}
	if g.Kind == Stop {
		p.end("stopped")
	} else if g != p.goal {
		p.begin(g)
	}
	return nil
}

// The obstacles that Pursue completes.
const (
	wrongPhase = "phase"
	notATask   = "task"
	notAlive   = "no living player is "
	oneself    = "you are "
	neverSeen  = "you have not seen "
)

// obstacle is why a goal cannot be pursued, or "". It is a constant, as masks ask about every goal on every step.
func (p *Pilot) obstacle(g Goal) string {
	v := &p.View
	switch {
	case g.Kind == Stop:
		return ""
	case v.Phase != g.Kind.Phase() || v.Me() == nil:
		return wrongPhase
	case (g.Kind == Kill || g.Kind == Vent) && !p.isHunter():
		return "only a living imposter can do that"
	case (g.Kind == Report || g.Kind == PressButton || g.Kind == Vote) && v.Me().Dead:
		return "a ghost cannot do that"
	case g.Kind == Report && len(p.Bodies) == 0:
		return "you have found no body"
	case g.Kind == Vent && len(v.Map.Vents) == 0:
		return "the map has no vents"
	case g.Kind == DoTask && !slices.Contains(v.Self.Tasks, g.Target):
		return notATask
	case g.Kind == Follow || g.Kind == Kill || g.Kind == Vote && g.Target != rules.Skip:
		return p.obstacleWithPlayer(g)
	}
	return ""
}

func (p *Pilot) obstacleWithPlayer(g Goal) string {
	switch index := p.index(g.Target); {
	case index == rules.None || p.View.Players[index].Dead:
		return notAlive
	case g.Kind == Vote:
		return ""
	case index == p.View.Self.Index:
		return oneself
	case p.Record(rules.Color(g.Target)).SeenAt == 0:
		return neverSeen
	}
	return ""
}

// Legal reports whether a goal can be pursued, and would get anywhere.
func (p *Pilot) Legal(g Goal) bool {
	if p.obstacle(g) != "" {
		return false
	}
	switch g.Kind {
	case DoTasks:
		return len(p.View.Self.Tasks) > 0
	case PressButton:
		return !p.Known[p.View.Me().Color].UsedButton
	case Vote:
		me := p.View.Me()
		return p.Known[me.Color].Vote == rules.None && g.Target != me.Slot
	case GoTo:
		return g.Target < len(p.Rooms())
	case Kill:
		return p.Known[g.Target].Role != rules.Imposter
	}
	return true
}
