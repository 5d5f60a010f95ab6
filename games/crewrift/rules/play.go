package rules

import "image"

// stepPlaying lets each player act in full before the next one.
func (g *Game) stepPlaying() {
	g.PlayTicks++
	reportable := len(g.Bodies) // a body cannot be reported in the tick in which it falls
	for i := range g.Players {
		p := &g.Players[i]
		hunter := p.Alive && p.Role == Imposter
		if hunter {
			p.KillCooldown, p.VentCooldown = max(p.KillCooldown-1, 0), max(p.VentCooldown-1, 0)
		}
		from, direction := p.Pos, p.pad.down.Direction()
		g.move(p, direction)
		if hunter && p.pad.fresh&B != 0 {
			g.vent(p)
		}
		if p.Alive && p.pad.fresh&A != 0 {
			if g.report(p, g.Bodies[:reportable]) || g.pressButton(p) {
				return // a meeting cuts the tick short
			}
			if hunter {
				g.kill(p)
			}
		}
		if p.Role == Crew && p.pad.down&A != 0 && direction == (image.Point{}) {
			g.work(i)
		} else {
			p.stopWork()
		}
		g.checkIdle(p, from)
	}
	g.checkWin()
	g.checkTimeLimit()
}

func (g *Game) vent(p *Player) {
	if p.VentCooldown > 0 {
		return
	}
	for _, vent := range g.Map.Vents {
		if Within(p.Pos, vent.Centre(), g.Config.VentRange) {
			g.emit(Event{Type: "vent", Slot: p.Slot, Target: None, Text: vent.Name})
			p.teleport(g.Map.Vents[vent.Next].Centre())
			p.VentCooldown = ventCooldownTicks
			return
		}
	}
}

func (g *Game) report(p *Player, bodies []Body) (called bool) {
	for _, body := range bodies {
		if Within(p.Pos, body.Pos, g.Config.ReportRange) {
			g.accounts[p.account].Reports++
			g.emit(Event{Type: "report", Slot: p.Slot, Target: body.Slot})
			g.callMeeting(p, body.Slot, body.Color)
			return true
		}
	}
	return false
}

func (g *Game) pressButton(p *Player) (called bool) {
	if !g.Map.Button.Contains(p.Pos) || p.ButtonCalls >= g.Config.ButtonCalls {
		return false
	}
	p.ButtonCalls++
	g.emit(Event{Type: "button", Slot: p.Slot, Target: None})
	g.callMeeting(p, None, 0)
	return true
}

func (g *Game) kill(p *Player) {
	if p.KillCooldown > 0 {
		return
	}
	var victim *Player
	nearest := g.Config.KillRange*g.Config.KillRange + 1
	for i := range g.Players {
		other := &g.Players[i]
		if gap := SquaredDistance(p.Pos, other.Pos); other.Alive && other.Role == Crew && gap < nearest {
			victim, nearest = other, gap
		}
	}
	if victim == nil {
		return
	}
	victim.Alive = false
	g.Bodies = append(g.Bodies, Body{Slot: victim.Slot, Color: victim.Color, Pos: victim.Pos})
	p.KillCooldown = g.Config.KillCooldownTicks
	g.accounts[p.account].Kills++
	g.pay(p.Slot, killReward)
	g.emit(Event{Type: "kill", Slot: p.Slot, Target: victim.Slot})
}

// TaskDone reports whether the player at an index has finished a station.
func (g *Game) TaskDone(index, station int) bool { return g.doneBy[station]>>index&1 != 0 }

// work advances the lowest-numbered unfinished task under the player.
func (g *Game) work(index int) {
	p := &g.Players[index]
	station, place := None, 0
	for i, id := range p.Tasks {
		if (station == None || id < station) && !g.TaskDone(index, id) && g.Map.Tasks[id].Contains(p.Pos) {
			station, place = id, i
		}
	}
	if station != p.ActiveTask || station == None {
		p.ActiveTask, p.TaskProgress = station, 0
	}
	if station == None {
		return
	}
	p.TaskProgress++
	if p.TaskProgress < g.Config.TaskCompleteTicks {
		return
	}
	g.doneBy[station] |= 1 << index
	g.TasksLeft--
	p.TasksDone++
	p.lastMovedAt = g.Tick
	p.stopWork()
	g.accounts[p.account].Tasks++
	g.pay(p.Slot, taskReward)
	g.emit(Event{Type: "task", Slot: p.Slot, Target: None, Tasks: p.Tasks[place : place+1]})
}

func (p *Player) stopWork() { p.ActiveTask, p.TaskProgress = None, 0 }

func (g *Game) checkIdle(p *Player, from image.Point) {
	switch {
	case p.Pos != from:
		p.lastMovedAt = g.Tick
	case p.TasksDone < len(p.Tasks) && p.ActiveTask == None && g.Tick-p.lastMovedAt >= idleTicks:
		p.lastMovedAt = g.Tick
		g.pay(p.Slot, idleReward)
		g.emit(Event{Type: "idle", Slot: p.Slot, Target: None})
	}
}
