// Package champion plays the strongest house levels. It is a program and not a tree, because a tree aims only at the
// chest and cannot allow for its commands that are still queued. It knows the map and its own seat's snapshots. The
// bots of a team share nothing but the match's seed, from which each draws the same plan for a round.
package champion

import (
	"math/rand/v2"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// A Level is the champion with a handicap.
type Level struct {
	Name       string
	Hesitation uint32 // ticks from the first sight of enemies until it may fire
}

// Levels are weakest first. The last hardly loses a round to a tree, so the ladder needs the others to rate a bot that
// lies between.
var Levels = [...]Level{{"veteran", 44}, {"ace", 31}, {"master", 19}, {"contender", 8}, {"champion", 0}}

// FindLevel looks a level up by its name.
func FindLevel(name string) (Level, bool) {
	for _, level := range Levels {
		if level.Name == name {
			return level, true
		}
	}
	return Level{}, false
}

// A Bot plays one seat.
type Bot struct {
	level    Level
	arena    *maps.Map
	seed     int64
	source   rand.PCG
	random   *rand.Rand // from source
	follower *nav.Follower
	path     []nav.Waypoint // scratch
	corners  []post         // of the plan's site; an attacker strikes off those that it has cleared

	view *wire.Snapshot // during Think
	now  uint32
	cmd  wire.UserCmd
	sent [4]wire.UserCmd // the latest last

	life
}

// life is what a bot forgets when it spawns.
type life struct {
	alive bool
	round uint8
	senses
	plan plan
}

// New makes a bot.
func New(arena *maps.Map, seed int64, level Level) *Bot {
	b := &Bot{level: level, arena: arena, seed: seed, follower: nav.NewFollower(arena.Mesh())}
	b.random = rand.New(&b.source)
	return b
}

// Think decides one tick's command. view is the seat's snapshot; it is not kept.
func (b *Bot) Think(view *wire.Snapshot) wire.UserCmd {
	b.view = view
	b.now = view.Player.Tick + 1
	b.cmd.Buttons = 0
	switch {
	case !view.Player.Alive:
		b.alive = false
	case !b.alive || b.round != view.Round.Number:
		b.spawn()
	default:
		b.sense()
		b.chooseWeapon()
		fighting := b.fight()
		if !fighting {
			b.play()
			b.reload()
		}
	}
	copy(b.sent[:], b.sent[1:])
	b.sent[len(b.sent)-1] = b.cmd
	return b.cmd
}

// Skims reports that a view from sim.World.Skim is enough.
func (b *Bot) Skims() bool { return true }

func (b *Bot) spawn() {
	b.life = life{alive: true, round: b.view.Round.Number}
	b.cmd = wire.UserCmd{Yaw: b.view.Motor.Yaw}
	b.follower.Reset()
	b.drawPlan()
}

func (b *Bot) position() geom.Vec { return b.view.Player.Position }

func (b *Bot) eye() geom.Vec { return physics.Eye(b.position(), b.view.Player.Crouched) }

// lookAt turns toward where the head of someone standing at a place would be.
func (b *Bot) lookAt(feet geom.Vec) {
	line := feet.Up(physics.StandEye).Sub(b.eye())
	if line.Flat().Len() > 0.5 {
		b.turnTo(line.Angles())
	}
}

func (b *Bot) turnTo(yaw, pitch float32) {
	b.cmd.Yaw = wire.YawOf(yaw)
	b.cmd.Pitch = wire.PitchOf(geom.Clamp(pitch, -wire.MaxPitchDegrees, wire.MaxPitchDegrees))
}

// sweep turns on the spot, so that nobody stays behind the bot for long.
func (b *Bot) sweep() {
	const degreesPerTick = 14
	b.turnTo(b.cmd.Yaw.Degrees()+degreesPerTick, 0)
}

// walk takes a step toward a place, and reports whether the walk is over.
func (b *Bot) walk(to geom.Vec) (over bool) {
	steering := b.follower.Steer(&b.view.Player, b.view.Motor.Yaw.Degrees(), to)
	b.cmd.Buttons |= steering.Keys
	if steering.Progress == nav.Moving {
		b.watch(steering.Look)
	}
	return steering.Progress != nav.Moving
}
