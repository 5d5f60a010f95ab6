package physics

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// The motor limits, which hold a bot to about what a person can do.
const (
	PerceptionDelayTicks = 10    // 150 ms, rounded up
	MaxTurnAccel         = 30000 // degrees a second, each second; wire.MaxTurnRate is the top speed
	MaxKeyChanges        = 15    // for each key, in any second
)

// The motor keeps a little under the limits, so that they still hold once the view is rounded to
// the wire's units.
const (
	turnRate   = wire.MaxTurnRate - 0.5       // degrees a second
	rateChange = MaxTurnAccel*TickSeconds - 1 // degrees a second, each tick
)

// Drive moves the hands and eyes one tick toward what a command asks for. Without limits they get
// there at once.
func Drive(m *wire.Motor, cmd wire.UserCmd, limited bool) {
	if !limited {
		m.Buttons = cmd.Buttons
		m.Yaw = cmd.Yaw
		m.Pitch = cmd.Pitch
		return
	}
	press(m, cmd.Buttons)
	turn(m, cmd.Yaw, cmd.Pitch)
}

// press charges each change of a key a second's worth of ticks, and pays off MaxKeyChanges a tick.
func press(m *wire.Motor, want wire.Buttons) {
	if want == m.Buttons && m.KeyDebt == [wire.NumButtons]uint8{} {
		return
	}
	for i, debt := range &m.KeyDebt {
		debt -= min(debt, MaxKeyChanges)
		if key := wire.Buttons(1) << i; (m.Buttons^want)&key != 0 && debt < MaxKeyChanges {
			m.Buttons ^= key
			debt += wire.TickRate
		}
		m.KeyDebt[i] = debt
	}
}

// turn steers the view as a vector with yaw in X and pitch in Y.
func turn(m *wire.Motor, yaw wire.Yaw, pitch wire.Pitch) {
	const yawUnit, pitchUnit = 360.0 / 65536, 1.0 / 256 // degrees
	if yaw == m.Yaw && pitch == m.Pitch && m.YawRate == 0 && m.PitchRate == 0 {
		m.YawRate, m.PitchRate = 0, 0 // a negative zero would change the hash
		return
	}
	gap := geom.Vec{X: float32(int16(yaw-m.Yaw)) * yawUnit, Y: float32(int(pitch)-int(m.Pitch)) * pitchUnit}
	var want geom.Vec
	if distance := gap.Len(); distance > 0 {
		// The last term is the fastest rate from which braking, tick by tick, stops in time.
		const half = rateChange / 2
		speed := min(turnRate, distance*wire.TickRate,
			geom.Sqrt(half*half+float32(2*rateChange*wire.TickRate*distance))-half)
		want = gap.Scale(speed / distance)
	}
	rate := geom.Vec{X: m.YawRate, Y: m.PitchRate}
	rate = rate.Add(want.Sub(rate).Limit(rateChange))

	m.Yaw += wire.Yaw(int(geom.Round(float32(rate.X * (TickSeconds / yawUnit)))))
	raised := float32(m.Pitch) + geom.Round(float32(rate.Y*(TickSeconds/pitchUnit)))
	if geom.Abs(raised) > float32(wire.MaxPitch) {
		raised = geom.Clamp(raised, -float32(wire.MaxPitch), float32(wire.MaxPitch))
		rate.Y = 0
	}
	m.Pitch = wire.Pitch(raised)
	m.YawRate = rate.X
	m.PitchRate = rate.Y
}
