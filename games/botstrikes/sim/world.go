// Package sim is the rules of BotStrikes, and decides what each seat may know of them. It knows no
// connection: commands go in, ticks pass, and views come out.
package sim

import (
	"math/bits"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// MaxSeats is the size of a full table.
const MaxSeats = 10

// Config decides a match, together with its inputs.
type Config struct {
	Level       *level.Level
	Seed        int64
	Seats       []SeatConfig
	RoundsToWin int         // 0 for a deathmatch, which has no warmup and no bomb
	Sites       [2]geom.Box // A and B; the zero box for none
	LimitTicks  uint32      // the match ends then, whatever the score; 0 for no limit
	WarmupTicks uint16
	Start       Start
}

// SeatConfig says who sits in a seat.
type SeatConfig struct {
	Team    wire.Team // NoTeam in a free-for-all
	Human   bool      // outside the motor limits
	Unarmed bool      // can neither attack nor defuse
}

// Start says when the warmup's clock runs.
type Start string

// The ways to start.
const (
	WhenReady Start = "when_ready" // while both teams have a player
	OnTime    Start = "on_time"    // always, whoever has come
	Never     Start = "never"
)

// A World is one match. Copying the struct clones it.
type World struct {
	// Listener, if set, hears of everything that happens.
	Listener func(games.Event)

	config  Config
	tick    uint32
	players [MaxSeats]player
	round   wire.Round
	bomb    bomb
	spawned uint32 // counts respawns, which take the map's spawns in turn
	outcome Outcome

	frames [historyTicks]frame
	trail  digest // of every frame so far

	// What follows is output, or worked out from the above. It decides nothing.
	roster  [wire.MaxSeats]wire.RosterEntry
	friends [MaxSeats]seatSet // the others of each seat's team
	sites   []wire.BombSite
	events  [MaxSeats + 1]eventLog // the last is for the all-seeing
	chat    chatLog
	sight   sightCache
}

// New starts a match with every seat empty.
func New(config Config) *World {
	w := &World{config: config}
	for seat, who := range config.Seats {
		w.players[seat].Player = wire.Player{
			Team: who.Team, AI: !who.Human, Appearance: seat/2%2 == 1, Weapon: wire.Rifle,
			Credits: wire.StartingCredits,
		}
	}
	for seat := range config.Seats {
		for other := range config.Seats {
			if other != seat && w.allies(seat, other) {
				w.friends[seat].add(other)
			}
		}
	}
	if config.RoundsToWin == 0 {
		return w
	}
	w.round = wire.Round{
		Phase: wire.PhaseWarmup, RoundsToWin: uint8(config.RoundsToWin), Attackers: wire.Team1,
		TicksLeft: config.WarmupTicks,
	}
	for i, box := range config.Sites {
		if box != (geom.Box{}) {
			w.sites = append(w.sites, wire.BombSite{
				ID: wire.SiteA + wire.Site(i), Min: wire.TenthsOf(box.Min), Max: wire.TenthsOf(box.Max),
			})
		}
	}
	return w
}

// Tick counts the steps so far.
func (w *World) Tick() uint32 { return w.tick }

// Round is the state of the rounds, which everyone knows.
func (w *World) Round() wire.Round { return w.round }

// Step runs one tick.
func (w *World) Step() {
	if w.outcome.Over {
		return
	}
	w.tick++
	w.now().shooters = 0

	// Everyone acts before any attack lands, so that a low seat has no head start.
	var attackers seatSet
	for seat := range w.config.Seats {
		if w.act(seat) {
			attackers.add(seat)
		}
	}
	for seat := range attackers.all {
		w.attack(seat)
	}
	w.runBomb()
	w.callRoll()
	w.runRound()
	w.record()
}

// act runs a seat's command, and reports whether the player attacks.
func (w *World) act(seat int) (attacks bool) {
	p := &w.players[seat]
	p.reward = 0
	if !p.present {
		return false
	}
	p.takeCommand(w.tick)
	physics.Drive(&p.motor, p.command, p.AI)
	keys := physics.Allowed(p.motor.Buttons, w.round.Phase, p.workTicks > 0)
	if w.config.Seats[seat].Unarmed {
		keys &^= wire.Fire
	}
	if p.Alive {
		p.draw(p.command.Weapon)
		physics.Move(w.config.Level, &p.Player, keys, p.motor.Yaw)
		attacks = p.handleWeapon(keys)
		w.feelGround(seat)
	} else {
		w.wait(seat, keys&wire.Fire != 0 && !p.FireHeld)
	}
	p.FireHeld = keys&wire.Fire != 0
	return attacks
}

// callRoll brings the roster and the count of the living up to date.
func (w *World) callRoll() {
	var living [wire.Team2 + 1]uint8
	for seat := range w.config.Seats {
		p := &w.players[seat]
		if !p.present {
			w.roster[seat] = wire.RosterEntry{}
			continue
		}
		row := &w.roster[seat] // field by field, since a literal is built on the stack and then copied slowly
		row.Active = true
		row.Alive = p.Alive
		row.Team = p.Team
		row.AI = p.AI
		row.Appearance = p.Appearance
		row.Kills = uint8(min(p.Kills, 255))
		row.Deaths = uint8(min(p.Deaths, 255))
		if p.Alive {
			living[p.Team]++
		}
	}
	if w.round.Phase != wire.PhaseNone {
		w.round.Living = [2]uint8{living[wire.Team1], living[wire.Team2]}
	}
}

// The uses of chance.
const (
	forSpread = iota
	forSpawn
	forCarrier
)

// chance is 64 random bits. It keeps no state, so what one player draws tells nothing of another.
func (w *World) chance(use, which uint64, when uint32) uint64 {
	d := digest(w.config.Seed)
	d.add(use<<32 | which)
	d.add(uint64(when))
	d.add(uint64(w.config.Seed))
	return uint64(d)
}

// seatSet has a bit for each seat.
type seatSet uint16

func (s *seatSet) add(seat int)     { *s |= 1 << seat }
func (s seatSet) has(seat int) bool { return s>>seat&1 != 0 }

func (s seatSet) all(yield func(seat int) bool) {
	for ; s != 0 && yield(bits.TrailingZeros16(uint16(s))); s &= s - 1 {
	}
}

// members is the seats of a team that are taken.
func (w *World) members(team wire.Team) (seats seatSet) {
	for seat := range w.config.Seats {
		if p := &w.players[seat]; p.present && p.Team == team {
			seats.add(seat)
		}
	}
	return seats
}

func opponent(team wire.Team) wire.Team { return wire.Team1 + wire.Team2 - team }

func (w *World) allies(a, b int) bool {
	return w.players[a].Team != wire.NoTeam && w.players[a].Team == w.players[b].Team
}

// role is the part that a team plays now. In a team deathmatch, team 1 has the attackers' spawns.
func (w *World) role(team wire.Team) level.Role {
	switch team {
	case wire.NoTeam:
		return level.Free
	case max(w.round.Attackers, wire.Team1):
		return level.Attack
	}
	return level.Defend
}
