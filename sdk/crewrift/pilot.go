// Package crewrift is for Crewrift bots that think in words, such as language models. A Pilot
// describes a seat's Sprite v1 stream as text, and turns goals into buttons.
package crewrift

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/arenad/arenad/games/crewrift/house"
	"github.com/arenad/arenad/games/crewrift/picture"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/internal/hint/spell"
)

// Goals lists what Pursue understands.
const Goals = "do task N, do tasks, go to ROOM, follow COLOUR, kill COLOUR, report, press button, vent, vote " +
	"COLOUR, vote skip, stop"

const followGap = 24 // pixels

// A Pilot plays a seat towards one goal at a time. The zero value is ready.
type Pilot struct {
	picture.Reader

	seen   [rules.MaxSeats]sighting // by colour
	bodies []rules.Body             // found since the last meeting
	phase  rules.Phase

	goal    string
	step    step
	outcome string // of the last goal
	walker  house.Walker
	held    rules.Buttons
}

type sighting struct {
	tick int // 0 for never
	at   image.Point
}

// A step gives one tick's buttons for a goal, or else says how the goal has ended.
type step func() (buttons rules.Buttons, outcome string)

const done = "done"

// Apply reads a frame. A goal ends with the phase that it was set in.
func (p *Pilot) Apply(message []byte) error {
	ship := p.View.Map
	if err := p.Reader.Apply(message); err != nil {
		return err
	}
	v := &p.View
	if v.Map != ship {
		*p = Pilot{Reader: p.Reader}
	}
	if v.Phase != p.phase {
		p.end("ended, as the game moved on")
		p.phase, p.bodies = v.Phase, nil
	}
	for _, person := range v.Players {
		if person.Seen {
			p.seen[person.Color] = sighting{v.Tick, person.Pos}
		}
	}
	for _, body := range v.Bodies {
		if !slices.Contains(p.bodies, body) {
			p.bodies = append(p.bodies, body)
		}
	}
	return nil
}

// Goal is the goal being pursued, or "" once it has ended.
func (p *Pilot) Goal() string { return p.goal }

// Stop drops the goal.
func (p *Pilot) Stop() { p.end("stopped") }

func (p *Pilot) end(outcome string) {
	if p.step != nil {
		p.outcome = fmt.Sprintf("%s (%s)", p.goal, outcome)
		p.goal, p.step = "", nil
	}
}

// Buttons are what to hold after the latest frame. Call it once for each.
func (p *Pilot) Buttons() rules.Buttons {
	buttons := rules.Buttons(0)
	outcome := ""
	if p.step != nil && p.View.Me() != nil {
		buttons, outcome = p.step()
		if outcome != "" {
			p.end(outcome)
		}
	}
	p.held = buttons
	return buttons
}

// Pursue sets one of Goals, in any case. An error says why that cannot be done now, in words for
// whoever chose it, and leaves the old goal in force.
func (p *Pilot) Pursue(goal string) error {
	words := strings.Fields(strings.ToLower(strings.Trim(goal, " \t\r\n.!\"'`")))
	goal = strings.Join(words, " ")
	if goal == "stop" {
		p.Stop()
		return nil
	}
	for _, kind := range goalKinds {
		rest, found := strings.CutPrefix(goal, kind.start)
		if !found || rest != "" && !strings.HasSuffix(kind.start, " ") {
			continue
		}
		if p.View.Phase != kind.phase || p.View.Me() == nil {
			return fmt.Errorf("%.40q is for the phase %s, and this is %s", goal, kind.phase, p.View.Phase)
		}
		next, err := kind.plan(p, rest)
		if err == nil {
			p.goal, p.step = goal, next
		}
		return err
	}
	return fmt.Errorf("%.40q is no goal; the goals are: %s", goal, Goals)
}

var goalKinds = []struct {
	start string
	phase rules.Phase
	plan  func(p *Pilot, rest string) (step, error)
}{
	{"do tasks", rules.Playing, (*Pilot).doTasks},
	{"do task ", rules.Playing, (*Pilot).doTask},
	{"go to ", rules.Playing, (*Pilot).goTo},
	{"follow ", rules.Playing, (*Pilot).follow},
	{"kill ", rules.Playing, (*Pilot).kill},
	{"report", rules.Playing, (*Pilot).report},
	{"press button", rules.Playing, (*Pilot).pressButton},
	{"vent", rules.Playing, (*Pilot).vent},
	{"vote ", rules.Voting, (*Pilot).vote},
}

func (p *Pilot) walk(to image.Point) (rules.Buttons, string) {
	to, _ = p.View.Map.Snap(to)
	if buttons, ok := p.walker.Toward(&p.View, to); ok {
		return buttons, ""
	}
	return 0, "no way leads there"
}

// tap presses a button afresh, letting go first if it is down.
func (p *Pilot) tap(button rules.Buttons) rules.Buttons { return button &^ p.held }

func (p *Pilot) isNear(at image.Point, pixels int) bool {
	return rules.Within(p.View.Me().Pos, at, pixels)
}

func (p *Pilot) work(task int) (rules.Buttons, string) {
	station := &p.View.Map.Tasks[task]
	if station.Contains(p.View.Me().Pos) {
		return rules.A, ""
	}
	return p.walk(station.Spot)
}

func (p *Pilot) doTask(number string) (step, error) {
	task, err := strconv.Atoi(number)
	if err != nil || !slices.Contains(p.View.Self.Tasks, task) {
		return nil, fmt.Errorf("%.20q is not among your tasks, which are %v", number, p.View.Self.Tasks)
	}
	return func() (rules.Buttons, string) {
		if !slices.Contains(p.View.Self.Tasks, task) {
			return 0, done
		}
		return p.work(task)
	}, nil
}

func (p *Pilot) doTasks(string) (step, error) {
	task := rules.None
	return func() (rules.Buttons, string) {
		left := p.View.Self.Tasks
		if len(left) == 0 {
			return 0, done
		}
		if !slices.Contains(left, task) {
			var spots []image.Point
			for _, station := range left {
				spots = append(spots, p.View.Map.Tasks[station].Spot)
			}
			task = left[max(0, p.walker.Nearest(&p.View, spots))]
		}
		return p.work(task)
	}, nil
}

func (p *Pilot) goTo(name string) (step, error) {
	const arrived = 6 // pixels
	for _, room := range p.View.Map.Rooms {
		if strings.EqualFold(room.Name, name) {
			middle, _ := p.View.Map.Snap(room.Centre())
			return func() (rules.Buttons, string) {
				if p.isNear(middle, arrived) {
					return 0, done
				}
				return p.walk(middle)
			}, nil
		}
	}
	rooms := p.Rooms()
	return nil, fmt.Errorf("there is no room %.40q%s; the rooms are %s",
		name, spell.Hint(name, rooms), strings.Join(rooms, ", "))
}

// Rooms names the map's rooms, each once.
func (p *Pilot) Rooms() (names []string) {
	if p.View.Map != nil {
		for _, room := range p.View.Map.Rooms {
			names = append(names, room.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// find is the index of the living player of a colour.
func (p *Pilot) find(colour string) (int, error) {
	var c rules.Color
	if err := c.UnmarshalText([]byte(colour)); err != nil {
		return 0, err
	}
	index := slices.IndexFunc(p.View.Players, func(person rules.Person) bool { return person.Color == c })
	if index < 0 || p.View.Players[index].Dead {
		return 0, fmt.Errorf("no living player is %s", c)
	}
	return index, nil
}

// chase goes to where a player was last seen, and does something else once within a distance of it.
func (p *Pilot) chase(colour string, pixels int, near step) (step, error) {
	index, err := p.find(colour)
	switch {
	case err != nil:
		return nil, err
	case index == p.View.Self.Index:
		return nil, fmt.Errorf("you are %s", colour)
	case p.seen[p.View.Players[index].Color].tick == 0:
		return nil, fmt.Errorf("you have not seen %s", colour)
	}
	return func() (rules.Buttons, string) {
		const trailEnd = 4 // pixels
		target := &p.View.Players[index]
		switch at := p.seen[target.Color].at; {
		case target.Dead:
			return 0, colour + " is dead"
		case target.Seen && p.isNear(at, pixels):
			return near()
		case !target.Seen && p.isNear(at, trailEnd):
			return 0, "lost sight of " + colour
		default:
			return p.walk(at)
		}
	}, nil
}

func (p *Pilot) follow(colour string) (step, error) {
	return p.chase(colour, followGap, func() (rules.Buttons, string) { return 0, "" })
}

var errNoImposter = errors.New("only a living imposter can do that")

func (p *Pilot) isHunter() bool { return p.View.Me().Role == rules.Imposter && !p.View.Me().Dead }

func (p *Pilot) kill(colour string) (step, error) {
	if !p.isHunter() {
		return nil, errNoImposter
	}
	// Half the range, as the victim may move first. An early press of A could report or call a meeting.
	return p.chase(colour, p.View.Config.KillRange/2, func() (rules.Buttons, string) {
		if p.View.Self.KillCooldown > 0 {
			return 0, ""
		}
		return p.tap(rules.A), ""
	})
}

// pressAt walks until it is in place, and then presses a button once.
func (p *Pilot) pressAt(at image.Point, inPlace func() bool, button rules.Buttons) step {
	return func() (rules.Buttons, string) {
		switch {
		case !inPlace():
			return p.walk(at)
		case p.tap(button) == 0:
			return 0, ""
		}
		return button, "pressed"
	}
}

// pressNearest is pressAt for the nearest of some places, well within a range of it.
func (p *Pilot) pressNearest(places []image.Point, reach int, button rules.Buttons) step {
	me := p.View.Me().Pos
	at := slices.MinFunc(places, func(a, b image.Point) int {
		return rules.SquaredDistance(me, a) - rules.SquaredDistance(me, b)
	})
	return p.pressAt(at, func() bool { return p.isNear(at, reach*3/4) }, button)
}

var errGhost = errors.New("a ghost cannot do that")

func (p *Pilot) report(string) (step, error) {
	if p.View.Me().Dead {
		return nil, errGhost
	}
	var places []image.Point
	for _, body := range p.bodies {
		places = append(places, body.Pos)
	}
	if places == nil {
		return nil, errors.New("you have found no body")
	}
	return p.pressNearest(places, p.View.Config.ReportRange, rules.A), nil
}

func (p *Pilot) pressButton(string) (step, error) {
	if p.View.Me().Dead {
		return nil, errGhost
	}
	ship := p.View.Map
	return p.pressAt(ship.HomeSpot, func() bool {
		// A step inside the edge, as the player moves on before the press counts.
		const margin = 3
		here := p.View.Me().Pos
		return ship.Button.Contains(here.Add(image.Pt(margin, margin))) &&
			ship.Button.Contains(here.Sub(image.Pt(margin, margin)))
	}, rules.A), nil
}

func (p *Pilot) vent(string) (step, error) {
	if !p.isHunter() {
		return nil, errNoImposter
	}
	var places []image.Point
	for _, vent := range p.View.Map.Vents {
		places = append(places, vent.Centre())
	}
	if places == nil {
		return nil, errors.New("the map has no vents")
	}
	return p.pressNearest(places, p.View.Config.VentRange, rules.B), nil
}

// stepPatience is how many ticks a press may take to show before it is made again.
const stepPatience = rules.TickRate

// vote moves the cursor one step at a time and waits to see each, since a vote is final and the
// screen may be some ticks behind.
func (p *Pilot) vote(whom string) (step, error) {
	v := &p.View
	if v.Me().Dead {
		return nil, errGhost
	}
	choice := len(v.Players)
	err := error(nil)
	if whom != "skip" {
		choice, err = p.find(strings.TrimPrefix(whom, "for "))
	}
	from, pressedAt := rules.None, 0
	return func() (rules.Buttons, string) {
		switch {
		case v.Meeting.Votes[v.Self.Index] != rules.None:
			return 0, done
		case p.held != 0 || v.Self.Cursor == from && v.Tick < pressedAt+stepPatience:
			return 0, ""
		}
		from, pressedAt = v.Self.Cursor, v.Tick
		if from == choice {
			return rules.A, ""
		}
		return rules.Right, ""
	}, err
}
