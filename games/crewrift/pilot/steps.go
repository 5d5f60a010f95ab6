package pilot

import (
	"image"
	"slices"

	"github.com/arenad/arenad/games/crewrift/rules"
)

const (
	followGap = 24 // pixels
	arrived   = 6  // pixels
	// stepPatience is how many ticks a press may take to show before it is made again.
	stepPatience = rules.TickRate
	done         = "done"
)

// progress is how far the goal has come.
type progress struct {
	station   int // that it is bound for, or rules.None
	place     image.Point
	cursor    int // where the last press of a vote was made, or rules.None
	pressedAt int
}

func (p *Pilot) begin(g Goal) {
	v := &p.View
	p.goal, p.progress = g, progress{station: rules.None, cursor: rules.None}
	p.spots = p.spots[:0]
	switch g.Kind {
	case GoTo:
		middle, _ := v.Map.Snap(p.Rooms()[g.Target].Centre())
		p.spots = append(p.spots, middle)
	case Report:
		for _, body := range p.Bodies {
			p.spots = append(p.spots, body.Pos)
		}
	case Vent:
		for _, vent := range v.Map.Vents {
			p.spots = append(p.spots, vent.Centre())
		}
	default:
		return
	}
	me := v.Me().Pos
	p.progress.place = slices.MinFunc(p.spots, func(a, b image.Point) int {
		return rules.SquaredDistance(me, a) - rules.SquaredDistance(me, b)
	})
}

func (p *Pilot) end(outcome string) {
	if p.goal.Kind != Stop {
		p.last, p.outcome = p.goal, outcome
		p.goal = Goal{}
	}
}

// Buttons are what to hold after the latest view. Call it once for each.
func (p *Pilot) Buttons() rules.Buttons {
	buttons, outcome := p.step()
	if outcome != "" {
		p.end(outcome)
	}
	p.held = buttons
	return buttons
}

// step gives one tick's buttons for the goal, or else says how it has ended.
func (p *Pilot) step() (buttons rules.Buttons, outcome string) {
	v, place := &p.View, p.progress.place
	if p.goal.Kind == Stop || v.Me() == nil {
		return 0, ""
	}
	switch p.goal.Kind {
	case DoTasks:
		return p.doTasks()
	case DoTask:
		return p.work(p.goal.Target)
	case Patrol:
		return p.patrol()
	case GoTo:
		if p.isNear(place, arrived) {
			return 0, done
		}
		return p.walk(place)
	case Report:
		return p.pressAt(place, p.isNear(place, v.Config.ReportRange*3/4), rules.A)
	case Vent:
		return p.pressAt(place, p.isNear(place, v.Config.VentRange*3/4), rules.B)
	case PressButton:
		return p.pressAt(v.Map.HomeSpot, p.isOnButton(), rules.A)
	case Vote:
		return p.vote()
	default:
		return p.chase()
	}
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

// isOnButton wants a step inside the edge, as the player moves on before the press counts.
func (p *Pilot) isOnButton() bool {
	margin := image.Pt(3, 3)
	here, button := p.View.Me().Pos, &p.View.Map.Button
	return button.Contains(here.Add(margin)) && button.Contains(here.Sub(margin))
}

func (p *Pilot) work(task int) (rules.Buttons, string) {
	station := &p.View.Map.Tasks[task]
	switch {
	case !slices.Contains(p.View.Self.Tasks, task):
		return 0, done
	case station.Contains(p.View.Me().Pos):
		return rules.A, ""
	}
	return p.walk(station.Spot)
}

func (p *Pilot) doTasks() (rules.Buttons, string) {
	left := p.View.Self.Tasks
	if len(left) == 0 {
		return 0, done
	}
	if !slices.Contains(left, p.progress.station) {
		p.spots = p.spots[:0]
		for _, station := range left {
			p.spots = append(p.spots, p.View.Map.Tasks[station].Spot)
		}
		p.progress.station = left[max(0, p.walker.Nearest(&p.View, p.spots))]
	}
	return p.work(p.progress.station)
}

// patrol walks between stations, where the crew is to be found.
func (p *Pilot) patrol() (rules.Buttons, string) {
	stations := p.View.Map.Tasks
	if p.progress.station == rules.None || p.isNear(stations[p.progress.station].Spot, arrived) {
		draw := p.random.Uint64() + uint64(p.View.Tick) + uint64(p.View.Me().Color)
		p.progress.station = int(draw % uint64(len(stations)))
	}
	return p.walk(stations[p.progress.station].Spot)
}

// chase goes to where a player was last seen, and then stays close or kills.
func (p *Pilot) chase() (rules.Buttons, string) {
	const trailEnd, killMargin = 4, 3 // pixels; the victim may move before the press counts
	index := p.index(p.goal.Target)
	if index == rules.None || p.View.Players[index].Dead {
		return 0, p.TargetName(p.goal) + " is dead"
	}
	target := &p.View.Players[index]
	gap, reach := followGap, p.View.Config.KillRange-killMargin
	if p.goal.Kind == Kill {
		gap = p.View.Config.KillRange / 2
	}
	switch at := p.Record(target.Color).Pos; {
	case !target.Seen && p.isNear(at, trailEnd):
		return 0, "lost sight of " + p.TargetName(p.goal)
	case target.Seen && p.goal.Kind == Kill && p.KillCharge == 100 && p.isNear(at, reach):
		buttons, _ := p.walk(at) // it keeps up, in case the press misses
		return buttons | p.tap(rules.A), ""
	case !target.Seen || !p.isNear(at, gap):
		return p.walk(at)
	}
	return 0, ""
}

// pressAt walks until it is in place, and then presses a button once.
func (p *Pilot) pressAt(at image.Point, inPlace bool, button rules.Buttons) (rules.Buttons, string) {
	switch {
	case !inPlace:
		return p.walk(at)
	case p.tap(button) == 0:
		return 0, ""
	}
	return button, "pressed"
}

// vote moves the cursor one step at a time and waits to see each, since a vote is final and the
// screen may be some ticks behind.
func (p *Pilot) vote() (rules.Buttons, string) {
	v := &p.View
	choice := len(v.Players)
	if p.goal.Target != rules.Skip {
		choice = p.index(p.goal.Target)
	}
	switch {
	case p.Known[v.Me().Color].Vote != rules.None:
		return 0, done
	case choice == rules.None:
		return 0, p.TargetName(p.goal) + " has left"
	case p.held != 0 || v.Self.Cursor == p.progress.cursor && v.Tick < p.progress.pressedAt+stepPatience:
		return 0, ""
	}
	p.progress.cursor, p.progress.pressedAt = v.Self.Cursor, v.Tick
	if v.Self.Cursor == choice {
		return rules.A, ""
	}
	return rules.Right, ""
}
