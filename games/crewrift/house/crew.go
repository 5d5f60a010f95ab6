package house

import (
	"image"
	"slices"

	"github.com/arenad/arenad/games/crewrift/rules"
)

// crew plays a tick as a crew member, dead or alive.
func (b *Bot) crew(v *rules.View) rules.Buttons {
	if !v.Me().Dead {
		b.memory.watch(v, &b.skill)
		if buttons, busy := b.raiseAlarm(v); busy {
			return buttons
		}
	}
	p := &b.plan
	if p.task != rules.None && !slices.Contains(v.Self.Tasks, p.task) {
		rest := max(v.Config.KillCooldownTicks-restlessCooldown, 0) * b.restPercent / 100 / v.Config.TasksPerPlayer
		p.task = rules.None
		p.restUntil = v.Tick + b.random.IntN(2*min(rest, maxRestTicks)+1)
		p.strolling = false
	}
	if v.Tick < p.restUntil || len(v.Self.Tasks) == 0 {
		return b.lookAround(v)
	}
	if p.task == rules.None {
		b.goals = b.goals[:0]
		for _, station := range v.Self.Tasks {
			b.goals = append(b.goals, v.Map.Tasks[station].Spot)
		}
		p.task = v.Self.Tasks[max(0, b.navigator.nearest(v, b.goals))]
	}
	station := v.Map.Tasks[p.task]
	if station.Contains(v.Me().Pos) {
		return rules.A // if it drifts out again, the next tick steers it back
	}
	goal := station.Spot
	if v.Me().Dead {
		goal = station.Centre()
	}
	buttons, _ := b.navigator.toward(v, goal)
	return buttons
}

const (
	restlessCooldown = 300 // the kill cooldown at which the crew takes no rests
	maxRestTicks     = 250 // keeps a table with a very long one moving
)

// lookAround waits out a rest near the last task, and patrols once there are no more.
func (b *Bot) lookAround(v *rules.View) rules.Buttons {
	const pace, pauseTicks = 24, 16
	p := &b.plan
	me := v.Me()
	if len(v.Self.Tasks) == 0 {
		return b.stroll(v, pauseTicks)
	}
	if !p.strolling || v.Tick > p.stayUntil {
		p.stroll = me.Pos.Add(image.Pt(b.random.IntN(2*pace)-pace, b.random.IntN(2*pace)-pace))
		p.strolling = isOpen(&v.Map.Floor, me.Pos, p.stroll)
		p.stayUntil = v.Tick + 2*pauseTicks
		return 0
	}
	return steer(v, p.stroll)
}

// raiseAlarm goes to report a body, or to the button after catching someone out.
func (b *Bot) raiseAlarm(v *rules.View) (buttons rules.Buttons, busy bool) {
	me := v.Me()
	if body := b.memory.body; b.memory.foundBody {
		if rules.Within(me.Pos, body.Pos, v.Config.ReportRange) {
			return b.tap(rules.A), true
		}
		buttons, b.memory.foundBody = b.navigator.toward(v, body.Pos)
		return buttons, true
	}
	if !b.memory.hasNews || v.Self.ButtonCallsLeft <= 0 {
		return 0, false
	}
	if v.Map.Button.Contains(me.Pos) {
		return b.tap(rules.A), true
	}
	b.memory.hasNews = v.Map.Button.Contains(v.Map.HomeSpot)
	if b.memory.hasNews {
		buttons, b.memory.hasNews = b.navigator.toward(v, v.Map.HomeSpot)
	}
	return buttons, true
}
