package sim

import (
	"math"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

const (
	fullHealth   = 100
	fullArmor    = 100
	respawnTicks = 192
	corpseTicks  = 128
	voidDepth    = 10 // metres below the lowest solid at which a fall kills
)

type player struct {
	wire.Player // but for Tick and InputDepth, which a view fills in
	motor       wire.Motor
	queue       queue
	command     wire.UserCmd // the latest, which holds until the next
	rewind      int32        // how old the command's view was, in 1/256 of a tick

	present   bool // the seat is taken
	connected bool
	muted     bool
	chatFull  int64 // the chat limiter's state

	life      uint8  // counts spawns, so that a shot at a past body cannot hurt the next
	corpse    uint8  // ticks for which the dead body still shows
	watching  uint8  // the teammate whom a dead player spectates, if that one lives
	workTicks uint16 // spent on planting or defusing
	animation animation

	reward float32
	stats  Stats
}

// Stats counts what a seat has done since the warmup.
type Stats struct {
	Kills, Deaths, Headshots int
	Shots, Hits              int
	Damage                   float32 // health taken from others
	Plants, Defuses          int
	ChatDropped              int // lines over the rate limit
}

// Stats is a seat's counters.
func (w *World) Stats(seat int) Stats { return w.players[seat].stats }

// Present reports whether a seat is taken.
func (w *World) Present(seat int) bool { return w.players[seat].present }

func (p *player) eye() geom.Vec { return physics.Eye(p.Position, p.Crouched) }

// Connect gives a seat to a new connection, whose command sequence starts afresh. A newcomer spawns
// at once, unless a round is under way.
func (w *World) Connect(seat int) {
	p := &w.players[seat]
	p.connected = true
	p.queue = queue{}
	p.CommandAck = 0
	p.command.Buttons = 0
	if p.present {
		return
	}
	p.present = true
	switch w.round.Phase {
	case wire.PhaseNone, wire.PhaseWarmup:
		w.respawn(seat)
	case wire.PhaseFreeze:
		w.spawnForRound(seat)
	}
	w.callRoll()
}

// Substitute gives a seat to a house bot, which is always held to the motor limits.
func (w *World) Substitute(seat int) {
	w.players[seat].AI, w.players[seat].muted = true, false
	w.Connect(seat)
	w.callRoll()
}

// Disconnect leaves a player standing, without the bomb, which would be of no use to the team there.
func (w *World) Disconnect(seat int) {
	p := &w.players[seat]
	p.connected = false
	p.queue = queue{}
	p.command.Buttons = 0
	w.dropBomb(seat)
}

// Leave empties a seat. A team that loses its last player forfeits, unless the table still waits.
func (w *World) Leave(seat int) {
	p := &w.players[seat]
	if !p.present {
		return
	}
	w.Disconnect(seat)
	p.fall()
	p.present, p.corpse = false, 0
	waiting := w.round.Phase == wire.PhaseNone || w.round.Phase == wire.PhaseWarmup && w.config.Start != OnTime
	if !waiting && w.members(p.Team) == 0 && !w.Outcome().Decided() {
		w.endMatch(EndForfeit, opponent(p.Team))
	}
	w.callRoll()
}

// respawn takes the spawns in turn. It looks at nobody, since a choice that avoided enemies would
// tell where they are.
func (w *World) respawn(seat int) {
	spawns := w.config.Level.Spawns[w.role(w.players[seat].Team)]
	const stride = 1031 // a prime above any number of spawns, so that it visits all of them
	w.spawned++
	w.spawn(seat, spawns[(w.chance(forSpawn, 0, 0)>>1+uint64(w.spawned)*stride)%uint64(len(spawns))])
}

// spawnForRound gives the seats of a team different spawns, and other ones each round.
func (w *World) spawnForRound(seat int) {
	team := w.players[seat].Team
	turn := w.chance(forSpawn, uint64(team), uint32(w.round.Number)) >> 1
	for _, other := range w.config.Seats[:seat] {
		if other.Team == team {
			turn++
		}
	}
	spawns := w.config.Level.Spawns[w.role(team)]
	w.spawn(seat, spawns[turn%uint64(len(spawns))])
}

func (w *World) spawn(seat int, at level.Point) {
	p := &w.players[seat]
	p.Player = wire.Player{
		Position: at.Position, Grounded: true, Alive: true, Weapon: wire.Rifle,
		CommandAck: p.CommandAck, Team: p.Team, AI: p.AI, Appearance: p.Appearance,
		Kills: p.Kills, Deaths: p.Deaths, Credits: p.Credits,
	}
	p.refill()
	p.life++
	p.corpse = 0
	p.workTicks = 0
	p.animation = animation{}
	p.motor.Yaw = wire.YawOf(at.Yaw)
	p.motor.Pitch = 0
	p.motor.YawRate = 0
	p.motor.PitchRate = 0
	p.command.Yaw = p.motor.Yaw
	p.command.Pitch = 0
	p.command.Weapon = wire.NoWeapon
}

func (p *player) refill() {
	p.Health, p.Armor = fullHealth, fullArmor
	p.Rifle.Magazine, p.Pistol.Magazine = weapons[wire.Rifle].magazine, weapons[wire.Pistol].magazine
	p.resupply()
}

func (p *player) resupply() {
	p.Rifle.Reserve, p.Pistol.Reserve = weapons[wire.Rifle].reserve, weapons[wire.Pistol].reserve
}

// feelGround applies what a place does to the player in it.
func (w *World) feelGround(seat int) {
	p, l := &w.players[seat], w.config.Level
	if l.Supplies[w.role(p.Team)].Contains(p.Position) {
		p.resupply()
	}
	if p.Position.Y < l.Bounds.Min.Y-voidDepth {
		w.kill(seat, wire.Event{Other: wire.NoSeat})
	}
}

// fall makes a player dead.
func (p *player) fall() {
	p.Alive = false
	p.Health = 0
	p.Velocity = geom.Vec{}
	p.WeaponTimer = 0
	p.workTicks = 0
}

// kill takes the Other, Zone, Through and Weapon of the blow that did it.
func (w *World) kill(victim int, blow wire.Event) {
	p := &w.players[victim]
	w.dropBomb(victim)
	p.fall()
	p.corpse, p.Deaths = corpseTicks, min(p.Deaths, math.MaxUint16-1)+1
	if w.round.Phase == wire.PhaseNone || w.round.Phase == wire.PhaseWarmup {
		p.Respawn = respawnTicks
	}
	p.stats.Deaths++
	p.reward += deathReward
	if blow.Other != wire.NoSeat {
		killer := &w.players[blow.Other]
		killer.Kills = min(killer.Kills, math.MaxUint16-1) + 1
		killer.stats.Kills++
		killer.reward += killReward
		if blow.Zone == wire.Head {
			killer.stats.Headshots++
		}
		if killer.Team == wire.NoTeam {
			killer.resupply() // a free-for-all has no supply zone
		}
	}
	w.events[victim].add(wire.Event{Type: wire.EventDeath, Other: blow.Other})
	kill := wire.Event{
		Type:    wire.EventKill,
		Other:   blow.Other,
		Victim:  uint8(victim),
		Zone:    blow.Zone,
		Through: blow.Through,
		Weapon:  blow.Weapon,
	}
	for reader := range w.events {
		w.events[reader].add(kill)
	}
	w.reportBlow("kill", victim, kill)
}

// wait is a dead player's tick: the respawn comes nearer, and a press of fire watches another teammate.
func (w *World) wait(seat int, pressed bool) {
	p := &w.players[seat]
	p.corpse -= min(p.corpse, 1)
	if p.corpse > 0 && !p.Grounded {
		physics.Move(w.config.Level, &p.Player, 0, 0) // a body killed in the air falls
	}
	if p.Respawn == 1 {
		w.respawn(seat)
		return
	}
	p.Respawn -= min(p.Respawn, 1)
	if watched, ok := w.watched(seat); ok {
		p.watching = uint8(watched)
		if pressed {
			p.watching = (p.watching + 1) % MaxSeats
		}
	}
}

// watched is the living teammate whom a dead player spectates: the first from p.watching on.
func (w *World) watched(seat int) (int, bool) {
	for i := range MaxSeats {
		if other := (int(w.players[seat].watching) + i) % MaxSeats; w.players[other].Alive && w.allies(seat, other) {
			return other, true
		}
	}
	return 0, false
}
