package house

import (
	"github.com/arenad/arenad/games/crewrift/rules"
)

const (
	fleeTicks   = 120
	escapeReach = 100 // pixels within which a vent is worth running to
)

// imposter plays a tick as a living imposter.
func (b *Bot) imposter(v *rules.View) rules.Buttons {
	b.memory.noteSightings(v)
	p := &b.plan
	if b.held&rules.A != 0 && v.Self.KillCooldown > 0 {
		b.planEscape(v)
	}
	switch {
	case v.Tick < p.fleeUntil:
		return b.flee(v)
	case v.Self.KillCooldown > b.stalkTicks:
		return b.stroll(v, v.Config.TaskCompleteTicks)
	}
	prey, inSight, crewLeft, impostersLeft := b.scan(v)
	if prey == nil {
		return b.search(v)
	}
	p.prey = prey.Slot
	unseen := inSight == 1 && !b.memory.sawCrewBesides(v, prey.Slot, v.Tick-b.warySpan)
	bold := p.rash || crewLeft-1 <= impostersLeft // the last kill needs no secrecy
	if b.shunsPairs && inSight > 1 && !bold {
		p.prey = rules.None
		return b.stroll(v, 0)
	}
	me := v.Me()
	gap, reach := v.Config.KillRange*3/4, v.Config.KillRange*3/4
	if b.pounces {
		gap, reach = v.Config.KillRange/2, v.Config.KillRange-1
	}
	ready := v.Self.KillCooldown <= 1 && rules.Within(me.Pos, prey.Pos, reach)
	if ready && (unseen || bold) && !wouldCallMeeting(v) {
		return b.tap(rules.A)
	}
	if rules.Within(me.Pos, prey.Pos, gap) {
		return 0
	}
	buttons, _ := b.navigator.toward(v, prey.Pos)
	return buttons
}

// search goes to where the prey has just been seen, or else from station to station.
func (b *Bot) search(v *rules.View) rules.Buttons {
	p := &b.plan
	if p.prey == rules.None || b.trailTicks == 0 {
		return b.stroll(v, 0)
	}
	trail := &b.memory.of[p.prey]
	if trail.bodySeen || v.Tick-trail.SeenAt >= b.trailTicks || span(v.Me().Pos, trail.Pos) <= cellSize {
		p.prey, p.strolling = rules.None, false
		return b.stroll(v, 0)
	}
	buttons, _ := b.navigator.toward(v, trail.Pos)
	return buttons
}

// scan picks the crew member to follow: the same one while it is in sight, or else the nearest.
func (b *Bot) scan(v *rules.View) (prey *rules.Person, inSight, crewLeft, impostersLeft int) {
	me := v.Me()
	for i := range v.Players {
		other := &v.Players[i]
		switch {
		case other.Dead || b.memory.of[other.Slot].bodySeen:
		case other.Role == rules.Imposter:
			impostersLeft++
		default:
			crewLeft++
			if !other.Seen {
				continue
			}
			inSight++
			if prey == nil || other.Slot == b.plan.prey ||
				prey.Slot != b.plan.prey && span(me.Pos, other.Pos) < span(me.Pos, prey.Pos) {
				prey = other
			}
		}
	}
	return prey, inSight, crewLeft, impostersLeft
}

// wouldCallMeeting reports whether A would report a body or press the button instead of killing.
func wouldCallMeeting(v *rules.View) bool {
	pos := v.Me().Pos
	for _, body := range v.Bodies {
		if rules.Within(pos, body.Pos, v.Config.ReportRange+cellSize) {
			return true
		}
	}
	return v.Self.ButtonCallsLeft > 0 && v.Map.Button.Contains(pos)
}

func (b *Bot) rollRash() bool { return b.rashOneIn > 0 && b.random.IntN(b.rashOneIn) == 0 }

func (b *Bot) planEscape(v *rules.View) {
	p := &b.plan
	p.fleeUntil = v.Tick + fleeTicks
	p.strolling = false
	p.prey = rules.None
	p.rash = b.rollRash()
	b.goals = b.goals[:0]
	for _, vent := range v.Map.Vents {
		b.goals = append(b.goals, vent.Centre())
	}
	p.escapeBy = rules.None
	if b.vents && len(b.goals) > 0 {
		vent := b.navigator.nearest(v, b.goals)
		if vent >= 0 && len(b.navigator.path)*cellSize <= escapeReach && b.leadsToFloor(v, vent) {
			p.escapeBy = vent
		}
	}
}

// leadsToFloor keeps a bot out of a vent that would leave it in a wall.
func (b *Bot) leadsToFloor(v *rules.View, vent int) bool {
	exit := v.Map.Vents[v.Map.Vents[vent].Next].Centre()
	return v.Map.Floor.At(exit.X, exit.Y)
}

// flee leaves a kill behind, through a vent if nobody is looking.
func (b *Bot) flee(v *rules.View) rules.Buttons {
	p := &b.plan
	if _, inSight, _, _ := b.scan(v); inSight > 0 || v.Self.VentCooldown > 0 {
		p.escapeBy = rules.None
	}
	if p.escapeBy == rules.None {
		return b.stroll(v, 0)
	}
	entrance := v.Map.Vents[p.escapeBy].Centre()
	buttons, _ := b.navigator.toward(v, entrance)
	if rules.Within(v.Me().Pos, entrance, v.Config.VentRange) {
		buttons |= b.tap(rules.B)
	}
	return buttons
}
