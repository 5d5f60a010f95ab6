// Package wire is BotStrikes protocol 15: commands, snapshots and chat as plain structs, with
// encoders and validating decoders that do not allocate. docs/reference/botstrikes-protocol.md has the layout.
//
// Encoders trust their input. A decoder's error is always a Rule, and leaves its receiver undefined.
package wire

import (
	"math"

	"github.com/arenad/arenad/games/botstrikes/geom"
)

// The protocol's identity and clock.
const (
	Version    = 15
	ProtocolID = 0x4253545200000000 | Version // netcode's protocol id
	TickRate   = 64
)

// Limits on one client's traffic, chat aside, counting PacketOverhead for each packet.
const (
	PacketOverhead        = 73 // IPv6, UDP and netcode's longest envelope
	MaxDownBytesPerSecond = 64000
	MaxUpBytesPerSecond   = 8000
)

// The first byte of a message.
const (
	TypeCommands = 1
	TypeSnapshot = 2
	TypeChat     = 3
)

// Seats are numbered from 0.
const (
	MaxSeats = 16
	NoSeat   = 255 // nobody, or the world
)

// Vec3 is a point or a velocity in metres. Y is up.
type Vec3 = geom.Vec

// Buttons is a set of held keys.
type Buttons uint16

// The keys.
const (
	Forward Buttons = 1 << iota
	Back
	Left
	Right
	Jump
	Crouch
	Walk
	Fire
	Reload
	Use // plant or defuse

	NumButtons         = 10
	AllButtons Buttons = 1<<NumButtons - 1
)

// Team is 1 or 2, or NoTeam.
type Team uint8

// The teams.
const (
	NoTeam Team = iota
	Team1
	Team2
)

// Weapon is what a player holds.
type Weapon uint8

// The weapons. NoWeapon in a command keeps the current one.
const (
	NoWeapon Weapon = iota
	Rifle
	Pistol
	Knife
)

// Zone is a part of the body.
type Zone uint8

// The zones. Head also fills the field when nothing was hit.
const (
	Head Zone = iota
	Torso
	Limb
)

// Motion is the animation that a body shows.
type Motion uint8

// The motions.
const (
	MotionIdle Motion = iota
	MotionWalk
	MotionJog
	MotionSprint
	MotionCrouchIdle
	MotionCrouchWalk
	MotionAirborne
	MotionShoot
	MotionReload
	MotionDeath
	MotionJumpStart
	MotionJumpLand
)

// Crouched reports whether the motion is one of the two crouching ones.
func (m Motion) Crouched() bool { return m == MotionCrouchIdle || m == MotionCrouchWalk }

// CanBlendFrom reports whether the wire can name the motion as the source of a blend.
func (m Motion) CanBlendFrom() bool { return m <= MotionAirborne || m == MotionJumpStart }

// Phase is a stage of a round.
type Phase uint8

// The phases. PhaseNone is a mode without rounds.
const (
	PhaseNone Phase = iota
	PhaseWarmup
	PhaseFreeze
	PhaseLive
	PhaseOver
	PhaseEnded
)

// BombState says where the bomb is.
type BombState uint8

// The bomb's states.
const (
	BombNone BombState = iota
	BombCarried
	BombDropped
	BombPlanted
	BombDefused
	BombExploded
)

// Site names a bomb site.
type Site uint8

// The sites.
const (
	NoSite Site = iota
	SiteA
	SiteB
)

// Yaw is a heading, 65536 to the turn. It faces (cos, 0, sin).
type Yaw uint16

// YawOf quantises an angle in degrees. One that is not finite gives 0.
func YawOf(degrees float32) Yaw {
	if !finite(degrees) {
		return 0
	}
	turn := float64(degrees) / 360
	if math.Abs(turn) > 0.5 { // the remainder is slow, and changes nothing below this
		turn = math.Remainder(float64(degrees), 360) / 360
	}
	if turn < 0 {
		turn++
	}
	return Yaw(int32(math.Round(turn * 65536)))
}

// Degrees is the heading in [0, 360).
func (y Yaw) Degrees() float32 { return float32(float32(y) * (360.0 / 65536)) }

// Pitch is an elevation in 1/256 of a degree. Positive looks up.
type Pitch int16

// The steepest view.
const (
	MaxPitchDegrees       = 89
	MaxPitch        Pitch = MaxPitchDegrees * 256
)

// PitchOf limits and quantises an angle in degrees. One that is not finite gives 0.
func PitchOf(degrees float32) Pitch {
	if !finite(degrees) {
		return 0
	}
	return Pitch(roundWithin(degrees*256, float32(MaxPitch)))
}

// Degrees is the elevation in [-89, 89].
func (p Pitch) Degrees() float32 { return float32(float32(p) / 256) }

// Quarters is a point in quarter metres.
type Quarters [3]int16

// QuartersOf rounds a point as a gunshot's position is rounded.
func QuartersOf(p Vec3) Quarters { return scale(p, 4, math.MaxInt16) }

// Metres is the point.
func (q Quarters) Metres() Vec3 { return unscale(q, 4) }

// Tenths is a point in tenths of a metre.
type Tenths [3]int16

const maxTenths = 32760

// TenthsOf rounds a point as the corner of a bomb site is rounded.
func TenthsOf(p Vec3) Tenths { return scale(p, 10, maxTenths) }

// Metres is the point.
func (t Tenths) Metres() Vec3 { return unscale(t, 10) }

// Damage is in hundredths of a health point.
type Damage uint16

// DamageOf rounds an amount of health, saturating at 655.35.
func DamageOf(health float32) Damage {
	return Damage(roundWithin(max(health, 0)*100, math.MaxUint16))
}

// Health is the damage in health points.
func (d Damage) Health() float32 { return float32(d) / 100 }

func scale(p Vec3, perMetre, limit float32) (v [3]int16) {
	for i, metres := range [...]float32{p.X, p.Y, p.Z} {
		v[i] = int16(roundWithin(metres*perMetre, limit))
	}
	return v
}

func unscale(v [3]int16, perMetre float32) Vec3 {
	return Vec3{
		X: float32(float32(v[0]) / perMetre),
		Y: float32(float32(v[1]) / perMetre),
		Z: float32(float32(v[2]) / perMetre),
	}
}

// roundWithin limits x to ±limit and rounds halves away from zero.
func roundWithin(x, limit float32) int32 {
	return int32(math.Round(float64(max(-limit, min(limit, x)))))
}

func finite(x float32) bool { return within(x, math.MaxFloat32) }

// within is false for NaN.
func within(x, limit float32) bool { return x >= -limit && x <= limit }
