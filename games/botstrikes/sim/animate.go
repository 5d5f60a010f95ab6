package sim

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// Speeds in m/s at which the gait changes.
const (
	walkSpeed   = 0.1
	jogSpeed    = 3.5
	sprintSpeed = 5.7
)

// Lengths in ticks.
const (
	blendStepTicks = 2
	leapClipTicks  = 8 // jump_start and jump_land
	attackTicks    = 16
	deathClipTicks = 48
	idleClipTicks  = 128
)

// animation is the state behind a body's motion fields. It is for show: no hit box follows it.
type animation struct {
	motion, source wire.Motion
	age            uint8 // ticks in this motion, up to 255
	braking        bool
	stopPhase      uint8
	stride         uint16 // place in the gait's cycle, which is two paces
	attackAge      uint8  // as on the wire
}

func (a *animation) attacked() { a.attackAge = 1 }

func running(m wire.Motion) bool { return m >= wire.MotionWalk && m <= wire.MotionSprint }

func (p *player) reloading() bool { return p.Weapon != wire.Knife && p.WeaponTimer > 0 }

// nextMotion picks the clip that suits what a player is doing.
func (p *player) nextMotion(speed float32) wire.Motion {
	a := &p.animation
	switch {
	case !p.Alive:
		return wire.MotionDeath
	case a.age < leapClipTicks-1 && a.motion == wire.MotionJumpStart && !p.Grounded:
		return wire.MotionJumpStart
	case !p.Grounded && p.Velocity.Y > 0 && a.motion != wire.MotionAirborne && a.motion != wire.MotionJumpStart:
		return wire.MotionJumpStart
	case !p.Grounded:
		return wire.MotionAirborne
	case p.Crouched && speed < walkSpeed:
		return wire.MotionCrouchIdle
	case p.Crouched:
		return wire.MotionCrouchWalk
	case a.motion == wire.MotionAirborne || a.motion == wire.MotionJumpLand && a.age < leapClipTicks-1:
		return wire.MotionJumpLand
	case speed >= sprintSpeed:
		return wire.MotionSprint
	case speed >= jogSpeed:
		return wire.MotionJog
	case speed >= walkSpeed:
		return wire.MotionWalk
	case p.reloading():
		return wire.MotionReload
	case a.attackAge > 0:
		return wire.MotionShoot
	}
	return wire.MotionIdle
}

// animate advances a player's animation by a tick, and writes the body as others see it.
func (p *player) animate(body *wire.Remote, seat int, tick uint32) {
	a := &p.animation
	speed := p.Velocity.Flat().Len()
	a.age = min(a.age, 254) + 1
	if motion := p.nextMotion(speed); motion != a.motion {
		a.braking = running(a.motion) && motion == wire.MotionIdle
		a.source = a.motion
		a.motion = motion
		a.age = 0
		a.stopPhase = uint8(a.stride >> 8)
	}
	const shortestCycle, cyclePerSpeed = 1.2, 0.3 // metres, and more of them for each m/s
	a.stride += uint16(speed / (shortestCycle + float32(speed*cyclePerSpeed)) * (physics.TickSeconds * (1 << 16)))

	*body = wire.Remote{
		Seat: uint8(seat), Position: p.Position, Yaw: p.motor.Yaw,
		PitchDegrees: int8(geom.Round(p.motor.Pitch.Degrees())),
		Crouched:     p.Crouched, Motion: a.motion, Weapon: p.Weapon, Appearance: p.Appearance,
		Alive: p.Alive, AI: p.AI,
	}
	if p.reloading() {
		length := int(weapons[p.Weapon].reload)
		body.ReloadPhase = uint8(1 + (length-int(p.WeaponTimer))*255/length)
	} else if a.motion != wire.MotionShoot && p.Alive {
		body.AttackAge = a.attackAge
	}
	body.MotionPhase = a.phase(tick, body.ReloadPhase)
	a.blend(body)
	if a.attackAge > 0 {
		a.attackAge = (a.attackAge + 1) % (attackTicks + 1)
	}
}

// phase is the place in the current clip. Gaits follow distance, so that feet do not slide.
func (a *animation) phase(tick uint32, reloadPhase uint8) uint8 {
	once := func(age uint8, length int) uint8 { return uint8(min(int(age)*256/length, 255)) }
	switch a.motion {
	case wire.MotionIdle, wire.MotionCrouchIdle, wire.MotionAirborne:
		return uint8(tick * (256 / idleClipTicks))
	case wire.MotionJumpStart, wire.MotionJumpLand:
		return once(a.age, leapClipTicks)
	case wire.MotionShoot:
		return once(a.attackAge-1, attackTicks)
	case wire.MotionReload:
		return reloadPhase
	case wire.MotionDeath:
		return once(a.age, deathClipTicks)
	}
	return uint8(a.stride >> 8)
}

// blend fades from the clip before: in quarters, or in odd eighths when a pistol or knife brakes.
func (a *animation) blend(body *wire.Remote) {
	if a.source == a.motion || !a.source.CanBlendFrom() || a.source.Crouched() != a.motion.Crouched() {
		return
	}
	const brakingSteps = 4
	step := a.age / blendStepTicks
	switch {
	case a.braking && body.Weapon != wire.Rifle && step < brakingSteps:
		body.BlendSource = a.source
		body.BlendStep = wire.FirstBrakingStep + step
		body.StopPhase = a.stopPhase
	case step+1 < wire.FirstBrakingStep:
		body.BlendSource, body.BlendStep = a.source, step+1
	}
}
