// Package physics moves a player: the body through a map, and the hands and eyes within the motor
// limits. The server and a client's prediction call the same functions on the same wire structs,
// so they agree to the bit.
package physics

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// TickSeconds is the length of a tick.
const TickSeconds = 1.0 / wire.TickRate

// Heights above the feet, in metres.
const (
	StandEye  = 1.65
	CrouchEye = 1.15
)

const (
	jumpSpeed   = 6.3 // m/s, which lifts the feet by 0.99 m
	gravity     = 20  // m/s²
	groundAccel = 50  // m/s², to start and to stop
	airAccel    = 8   // m/s²
	// airStep is the step that a body in the air still mounts: a tick of the steepest ramp.
	airStep = 0.12

	walkShare   = 0.5
	crouchShare = 0.35
)

// MoveKeys are the keys that take a body somewhere.
const MoveKeys = wire.Forward | wire.Back | wire.Left | wire.Right | wire.Jump

// RunSpeed is the top speed with a weapon in hand, in m/s.
func RunSpeed(weapon wire.Weapon) float32 {
	switch weapon {
	case wire.Knife:
		return 6.3
	case wire.Pistol:
		return 6.0
	}
	return 5.4
}

// Height is how tall a body is.
func Height(crouched bool) float32 {
	if crouched {
		return level.CrouchHeight
	}
	return level.StandHeight
}

// Eye is where a body sees and shoots from.
func Eye(feet geom.Vec, crouched bool) geom.Vec {
	if crouched {
		return feet.Up(CrouchEye)
	}
	return feet.Up(StandEye)
}

// Allowed is the held keys that count. Nobody moves or fires in the freeze, after the match, or
// while working on the bomb.
func Allowed(keys wire.Buttons, phase wire.Phase, working bool) wire.Buttons {
	if phase == wire.PhaseFreeze || phase == wire.PhaseEnded || working && keys&wire.Use != 0 {
		return keys &^ (MoveKeys | wire.Fire)
	}
	return keys
}

// Predict advances the own view and body of a snapshot by one command, as the server will.
func Predict(l *level.Level, s *wire.Snapshot, cmd wire.UserCmd) {
	Drive(&s.Motor, cmd, s.HasMotor)
	if !s.Player.Alive {
		return
	}
	if cmd.Weapon != wire.NoWeapon {
		s.Player.Weapon = cmd.Weapon
	}
	Move(l, &s.Player, Allowed(s.Motor.Buttons, s.Round.Phase, s.Bomb.Progress > 0), s.Motor.Yaw)
}

// Move advances a body by one tick. It changes Position, Velocity, Grounded, Crouched and JumpHeld,
// and reads Weapon besides. Bodies pass through each other.
func Move(l *level.Level, p *wire.Player, keys wire.Buttons, yaw wire.Yaw) {
	near := l.Near(p.Position)
	p.Crouched = keys&wire.Crouch != 0 || p.Crouched && !near.Fits(p.Position, level.StandHeight)
	accelerate(p, keys, yaw)
	if keys&wire.Jump != 0 && !p.JumpHeld && p.Grounded {
		p.Velocity.Y, p.Grounded = jumpSpeed, false
	}
	p.JumpHeld = keys&wire.Jump != 0
	if p.Grounded && p.Velocity == (geom.Vec{}) {
		return
	}
	slide(near, p)
	fall(near, p)
}

func accelerate(p *wire.Player, keys wire.Buttons, yaw wire.Yaw) {
	var wish geom.Vec
	ahead := axis(keys, wire.Forward, wire.Back)
	right := axis(keys, wire.Right, wire.Left)
	if ahead != 0 || right != 0 {
		speed := RunSpeed(p.Weapon)
		if p.Crouched {
			speed *= crouchShare
		} else if keys&wire.Walk != 0 {
			speed *= walkShare
		}
		heading := geom.Heading(yaw.Degrees())
		wish = heading.Scale(ahead).Add(heading.Right().Scale(right)).Limit(1).Scale(speed)
	} else if !p.Grounded {
		return // nothing brakes in the air
	}
	accel := float32(groundAccel * TickSeconds)
	if !p.Grounded {
		accel = airAccel * TickSeconds
	}
	p.Velocity = p.Velocity.Add(wish.Sub(p.Velocity.Flat()).Limit(accel))
}

func axis(keys, plus, minus wire.Buttons) (value float32) {
	if keys&plus != 0 {
		value++
	}
	if keys&minus != 0 {
		value--
	}
	return value
}

// slide makes the level part of a move. Against a wall it takes one axis at a time.
func slide(near level.Solids, p *wire.Player) {
	step := p.Velocity.Flat().Scale(TickSeconds)
	height := Height(p.Crouched)
	if to := p.Position.Add(step); near.Fits(to, height) {
		p.Position = to
		return
	}
	if !advance(near, p, geom.Vec{X: step.X}, height) {
		p.Velocity.X = 0
	}
	if !advance(near, p, geom.Vec{Z: step.Z}, height) {
		p.Velocity.Z = 0
	}
}

// advance moves along one axis, up a step if need be. If it is blocked it stops at the wall.
func advance(near level.Solids, p *wire.Player, step geom.Vec, height float32) bool {
	to := p.Position.Add(step)
	room, wall := near.Headroom(to)
	if room >= height-level.Skin {
		p.Position = to
		return true
	}
	rise := float32(airStep)
	if p.Grounded {
		rise = level.StepHeight
	}
	if up := (geom.Vec{X: to.X, Y: near.Floor(to.Up(rise)), Z: to.Z}); up.Y > to.Y && near.Fits(up, height) {
		p.Position = up
		return true
	}
	face := geom.Vec{X: wall.Min.X - level.BodyRadius, Z: wall.Min.Z - level.BodyRadius}
	if step.X+step.Z < 0 {
		face = geom.Vec{X: wall.Max.X + level.BodyRadius, Z: wall.Max.Z + level.BodyRadius}
	}
	if touch := geom.BoxOf(p.Position, to).Nearest(face); near.Fits(touch, height) {
		p.Position = touch
	}
	return false
}

// fall makes the upright part of a move.
func fall(near level.Solids, p *wire.Player) {
	floor := near.Floor(p.Position)
	if p.Grounded && floor >= p.Position.Y-level.StepHeight-level.Skin {
		p.Position.Y = floor
		return
	}
	rise := float32((p.Velocity.Y - gravity*TickSeconds/2) * TickSeconds)
	p.Velocity.Y -= gravity * TickSeconds
	if rise > 0 {
		if room, _ := near.Headroom(p.Position); rise > room-Height(p.Crouched) {
			rise = max(0, room-Height(p.Crouched))
			p.Velocity.Y = 0
		}
	}
	p.Position.Y += rise
	p.Grounded = rise <= 0 && p.Position.Y <= floor
	if p.Grounded {
		p.Position.Y, p.Velocity.Y = floor, 0
	}
}
