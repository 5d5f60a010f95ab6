// Package crewrift is for Crewrift bots that think in words, such as language models. A Pilot
// describes a seat's Sprite v1 stream as text, and turns goals into buttons.
package crewrift

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arenad/arenad/games/crewrift/picture"
	"github.com/arenad/arenad/games/crewrift/pilot"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/internal/hint/spell"
)

// Goals lists what Pursue understands.
const Goals = "do task N, do tasks, go to ROOM, patrol, follow COLOUR, kill COLOUR, report, press button, vent, " +
	"vote COLOUR, vote skip, stop"

// A Pilot plays a seat towards one goal at a time. The zero value is ready.
type Pilot struct {
	picture.Reader

	core    pilot.Pilot
	account account
}

// Apply reads a frame. A goal ends with the phase that it was set in.
func (p *Pilot) Apply(message []byte) error {
	if err := p.Reader.Apply(message); err != nil {
		return err
	}
	if p.View.Map != p.core.View.Map || p.View.Phase == rules.Lobby {
		p.account = account{}
	}
	p.core.See(&p.View)
	p.account.note(&p.core, &p.View)
	return nil
}

// Core is the part that pursues goals and remembers, which policies share.
func (p *Pilot) Core() *pilot.Pilot { return &p.core }

// Goal is the goal being pursued, or "" once it has ended.
func (p *Pilot) Goal() string {
	if p.core.Goal().Kind == pilot.Stop {
		return ""
	}
	return p.core.Name(p.core.Goal())
}

// Stop drops the goal.
func (p *Pilot) Stop() { _ = p.core.Pursue(pilot.Goal{Kind: pilot.Stop}) } // nothing stands in its way

// Buttons are what to hold after the latest frame. Call it once for each.
func (p *Pilot) Buttons() rules.Buttons { return p.core.Buttons() }

// Pursue sets one of Goals, in any case. An error says why that cannot be done now, in words for
// whoever chose it, and leaves the old goal in force.
func (p *Pilot) Pursue(goal string) error {
	words := strings.Fields(strings.ToLower(strings.Trim(goal, " \t\r\n.!\"'`")))
	goal = strings.Join(words, " ")
	for kind := range pilot.Kinds {
		if !kind.HasTarget() && goal == kind.String() {
			return p.core.Pursue(pilot.Goal{Kind: kind})
		}
		if name, found := strings.CutPrefix(goal, kind.String()+" "); found && kind.HasTarget() {
			target, err := p.findTarget(kind, name)
			if err != nil {
				return err
			}
			return p.core.Pursue(pilot.Goal{Kind: kind, Target: target})
		}
	}
	return fmt.Errorf("%.40q is no goal; the goals are: %s", goal, Goals)
}

func (p *Pilot) findTarget(kind pilot.Kind, name string) (int, error) {
	switch {
	case kind == pilot.DoTask:
		task, err := strconv.Atoi(name)
		if err != nil {
			return 0, fmt.Errorf("%.20q is not among your tasks, which are %v", name, p.View.Self.Tasks)
		}
		return task, nil
	case kind == pilot.GoTo:
		rooms := p.Rooms()
		room := slices.IndexFunc(rooms, func(room string) bool { return strings.EqualFold(room, name) })
		if room < 0 {
			return 0, fmt.Errorf("there is no room %.40q%s; the rooms are %s",
				name, spell.Hint(name, rooms), strings.Join(rooms, ", "))
		}
		return room, nil
	case kind == pilot.Vote && name == "skip":
		return rules.Skip, nil
	}
	var color rules.Color
	err := color.UnmarshalText([]byte(strings.TrimPrefix(name, "for ")))
	return int(color), err
}

// Rooms names the map's rooms, each once.
func (p *Pilot) Rooms() (names []string) {
	for _, room := range p.core.Rooms() {
		names = append(names, room.Name)
	}
	return names
}

// LegalGoals lists every goal that would get somewhere now.
func (p *Pilot) LegalGoals() (goals []string) {
	var colors, rooms []int
	for _, person := range p.View.Players {
		colors = append(colors, int(person.Color))
	}
	for room := range p.core.Rooms() {
		rooms = append(rooms, room)
	}
	targets := map[pilot.Kind][]int{
		pilot.Vote: append(slices.Clone(colors), rules.Skip), pilot.Follow: colors, pilot.Kill: colors,
		pilot.DoTask: p.View.Self.Tasks, pilot.GoTo: rooms,
	}
	for kind := range pilot.Kinds {
		if !kind.HasTarget() {
			targets[kind] = []int{0}
		}
		for _, target := range targets[kind] {
			if goal := (pilot.Goal{Kind: kind, Target: target}); p.core.Legal(goal) {
				goals = append(goals, p.core.Name(goal))
			}
		}
	}
	return goals
}
