package rules

import (
	"image"
	"math"
	"slices"
)

// pad turns the masks that arrive between ticks into what one tick sees, so that a tap shorter
// than a tick is never lost.
type pad struct {
	held, pressed Buttons // the latest mask, and every button that went down since the last tick
	down, fresh   Buttons // in this tick
}

func (p *pad) sample() {
	before := p.down &^ p.pressed
	p.down, p.pressed = p.held|p.pressed, 0
	p.fresh = p.down &^ before
}

// SetButtons takes the mask that a seat now holds.
func (g *Game) SetButtons(slot int, mask Buttons) {
	if p := g.Player(slot); p != nil {
		mask &= 0x7F
		p.pad.pressed |= mask &^ p.pad.held
		p.pad.held = mask
	}
}

// Held is the mask that the player's seat last sent.
func (p *Player) Held() Buttons { return p.pad.held }

// Admit seats a player between ticks. It fails outside the lobby, and if the slot is taken.
func (g *Game) Admit(slot int, name string) (ok bool) {
	if g.Phase != Lobby || slot < 0 || slot >= MaxSeats || g.Index(slot) != None {
		return false
	}
	color := Color(slot)
	if fixed := g.Config.slot(slot).Color; fixed != nil {
		color = *fixed
	}
	index := len(g.Players)
	for !g.Config.OrderByArrival && index > 0 && g.Players[index-1].Slot > slot {
		index--
	}
	g.Players = slices.Insert(g.Players, index, Player{
		Slot: slot, Name: name, Color: color, Role: Crew, Alive: true, KillCooldown: g.Config.KillCooldownTicks,
		droppedAt: None, chatReadyAt: g.Tick, account: g.openAccount(name),
	})
	g.arrangeHomes()
	g.emit(Event{Type: "join", Slot: slot, Target: None, Text: name})
	return true
}

// arrangeHomes spreads the slots around the home point and sends everyone there.
func (g *Game) arrangeHomes() {
	const radius, turn = 28, 2 * 3.14159265
	// The nudge is far above the last bits of Sincos, which differ between processors, and far
	// below the distance of any other value from a whole number.
	scale := func(unit float64) int { return int(float64(unit*radius) + math.Copysign(1e-11, unit)) }
	slots := 0
	for i := range g.Players {
		slots = max(slots, g.Players[i].Slot+1)
	}
	for i := range g.Players {
		p := &g.Players[i]
		sin, cos := math.Sincos(float64(p.Slot) * turn / float64(slots))
		p.Home = g.Map.Home.Add(image.Pt(scale(cos), scale(sin)))
		if !g.Map.Floor.At(p.Home.X, p.Home.Y) {
			p.Home = g.Map.Home
		}
		g.sendHome(p)
	}
}

func (g *Game) sendHome(p *Player) {
	p.teleport(p.Home)
	p.stopWork()
	p.lastMovedAt = g.Tick
}

// Drop notes that a seat has lost its connection. During a game the player stays, with no buttons.
func (g *Game) Drop(slot int) {
	p := g.Player(slot)
	switch {
	case p == nil || p.droppedAt != None:
	case !g.inProgress() || g.Config.DisconnectTimeoutTicks == 0:
		g.Remove(slot)
	default:
		p.droppedAt, p.pad = g.Tick, pad{}
		g.emit(Event{Type: "drop", Slot: slot, Target: None})
	}
}

// Resume gives a player to a new connection, with no buttons held.
func (g *Game) Resume(slot int) {
	if p := g.Player(slot); p != nil {
		p.droppedAt, p.pad = None, pad{}
		g.emit(Event{Type: "resume", Slot: slot, Target: None})
	}
}

// Remove takes a player out of the game, with its tasks and the votes cast on it.
func (g *Game) Remove(slot int) {
	index := g.Index(slot)
	if index == None {
		return
	}
	g.emit(Event{Type: "leave", Slot: slot, Target: None})
	gone := g.Players[index]
	g.Players = slices.Delete(g.Players, index, index+1)
	g.TasksLeft -= len(gone.Tasks) - gone.TasksDone
	below := uint16(1)<<index - 1
	for task, done := range g.doneBy {
		g.doneBy[task] = done&below | done>>1&^below
	}
	g.removeVoter(index)
	g.closeUnusedAccount(gone.account)
	switch {
	case !g.inProgress():
	case len(g.Players) == 0:
		g.abandon()
	case g.Phase != Playing: // a Playing tick checks for itself
		g.checkWin()
	}
}

func (g *Game) abandon() {
	if g.Config.MaxGames > 0 {
		g.end(NoRole, ByDisconnected)
	} else {
		g.openLobby(g.Round + 1)
	}
}

// Forfeit makes a seat lose the game in progress, whatever its side goes on to do.
func (g *Game) Forfeit(slot int) {
	p := g.Player(slot)
	if p == nil || !g.inProgress() || g.seats[slot].forfeited {
		return
	}
	g.seats[slot].forfeited = true
	g.accounts[p.account].DisconnectTimeouts++
	g.pay(slot, timeoutTotal-g.accounts[p.account].Reward)
	g.emit(Event{Type: "forfeit", Slot: slot, Target: None})
}

// checkDisconnects makes players forfeit who have been away too long. The rest play on without them.
func (g *Game) checkDisconnects() (ended bool) {
	late := make([]int, 0, MaxSeats)
	connected := 0
	for i := range g.Players {
		if p := &g.Players[i]; p.droppedAt == None {
			connected++
		} else if g.Tick-p.droppedAt >= g.Config.DisconnectTimeoutTicks {
			g.Forfeit(p.Slot)
			late = append(late, p.Slot)
		}
	}
	if len(late) > 0 && (g.Config.DisconnectDraws || connected == 0) {
		g.end(NoRole, ByDisconnected)
		return true
	}
	for _, slot := range late {
		g.Remove(slot)
	}
	return !g.inProgress()
}

// checkNoShows ends a game whose closed roster has not filled in time.
func (g *Game) checkNoShows() (ended bool) {
	c := g.Config
	if !c.ClosedRoster || c.ConnectTimeoutTicks == 0 || g.Tick < c.ConnectTimeoutTicks || len(g.Players) >= c.Needed() {
		return false
	}
	g.recordSeats(false)
	for slot := range c.Needed() {
		if g.Index(slot) == None {
			account := g.openAccount(g.slotName(slot))
			g.seats[slot] = seatRecord{taken: true, account: account}
			g.accounts[account].ConnectTimeouts++
			g.pay(slot, timeoutTotal-g.accounts[account].Reward)
		}
	}
	g.end(NoRole, ByNoShow)
	return true
}

// Expecting reports whether the game is waiting for somebody to arrive or to come back.
func (g *Game) Expecting() bool {
	for i := range g.Players {
		if g.inProgress() && g.Players[i].droppedAt != None {
			return true
		}
	}
	return g.Phase == Lobby && len(g.Players) < g.Config.Needed()
}
