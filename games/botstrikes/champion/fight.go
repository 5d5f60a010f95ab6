package champion

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

const degreesPerRadian = 57.3

// aimPoints are tried in order. side and halfWidth are metres.
var aimPoints = [...]struct {
	zone            wire.Zone
	side, halfWidth float32
}{
	{wire.Head, 0, 0.15}, {wire.Head, -0.12, 0.08}, {wire.Head, 0.12, 0.08},
	{wire.Torso, 0, 0.3}, {wire.Torso, -0.26, 0.1}, {wire.Torso, 0.26, 0.1}, {wire.Limb, 0, 0.25},
}

// A target is a part of an enemy that a bullet can reach.
type target struct {
	yaw, pitch float32
	halfWidth  float32 // degrees
	early      bool    // it is not in the open yet
	cost       float32 // the lowest is shot first
}

// fight stops and shoots at the best target, and reports whether there is one. The server judges a shot against
// the bodies that its command saw, so nothing needs leading.
func (b *Bot) fight() bool {
	if b.targetAt != b.now || b.view.Round.Phase == wire.PhaseFreeze || b.mustFinishWork() {
		return false
	}
	me, motor := b.predict()
	best, found := b.chooseTarget(&me, &motor)
	if !found {
		return false
	}
	b.turnTo(best.yaw-me.RecoilYaw, best.pitch-me.RecoilPitch)
	physics.Drive(&motor, b.cmd, true)
	miss := geom.Vec{X: geom.Turn(motor.Yaw.Degrees(), b.cmd.Yaw.Degrees()), Y: (b.cmd.Pitch - motor.Pitch).Degrees()}
	// A wasted shot costs seven ticks, so it waits for the body to stop unless a hit is likely already.
	steady := me.Velocity == geom.Vec{} || sim.Spread(&me) < 1.3*best.halfWidth
	mayPress := me.Weapon == wire.Rifle || !me.FireHeld
	reacted := b.now-b.contactAt >= b.level.Hesitation
	if steady && mayPress && reacted && !best.early && miss.Len() < best.halfWidth {
		b.cmd.Buttons |= wire.Fire
	}
	return true
}

// predict is the player after the queued commands and one more step without keys, and the motor before that step.
func (b *Bot) predict() (wire.Player, wire.Motor) {
	me, motor := b.view.Player, b.view.Motor
	for _, cmd := range b.sent[len(b.sent)-min(int(me.InputDepth), len(b.sent)):] {
		physics.Drive(&motor, cmd, true)
		physics.Move(b.arena.Level, &me, motor.Buttons, motor.Yaw)
		sim.PredictWeapon(&me, motor.Buttons)
	}
	next := motor
	physics.Drive(&next, wire.UserCmd{Yaw: motor.Yaw}, true)
	physics.Move(b.arena.Level, &me, next.Buttons, motor.Yaw)
	return me, motor
}

func (b *Bot) chooseTarget(me *wire.Player, motor *wire.Motor) (best target, found bool) {
	const notHeadCost, facingCost = 40, 30 // in degrees of turning
	eye := physics.Eye(me.Position, me.Crouched)
	for i := range b.view.RemoteList() {
		body := &b.view.Remotes[i]
		if !b.isTarget(body) {
			continue
		}
		direction := body.Position.Sub(eye).Flat().Unit()
		for _, point := range aimPoints {
			at := physics.HitBox(body.Position, body.Crouched, point.zone).Center()
			at = at.Add(direction.Right().Scale(point.side))
			ray := geom.NewRay(eye, at)
			if _, stop := b.arena.TraceBullet(&ray); stop < 1 {
				continue
			}
			// A shoulder shows a moment before the head does, and one shot at that ends the fight.
			early := point.zone != wire.Head && b.within(b.contactAt, 0.2)
			if early {
				ray = geom.NewRay(eye, physics.HitBox(body.Position, body.Crouched, wire.Head).Center())
			}
			t := target{early: early, halfWidth: degreesPerRadian * point.halfWidth / max(ray.Delta.Len(), 0.5)}
			t.yaw, t.pitch = ray.Delta.Angles()
			t.cost = geom.Abs(geom.Turn(motor.Yaw.Degrees(), t.yaw)) +
				float32(facingCost*geom.Heading(body.Yaw.Degrees()).Dot(direction))
			if point.zone != wire.Head {
				t.cost += notHeadCost
			}
			if !found || t.cost < best.cost {
				best, found = t, true
			}
			break
		}
	}
	return best, found
}

// mustFinishWork reports whether breaking off a defuse would lose the round.
func (b *Bot) mustFinishWork() bool {
	bomb := &b.view.Bomb
	return bomb.State == wire.BombPlanted && bomb.Progress > 0 && bomb.FuseLeft < sim.DefuseTicks+wire.TickRate/2
}

func (b *Bot) chooseWeapon() {
	b.cmd.Weapon = wire.Rifle
	if rifle := b.view.Player.Rifle; rifle.Magazine+rifle.Reserve == 0 {
		b.cmd.Weapon = wire.Pistol
	}
}

func (b *Bot) reload() {
	const lowRounds = 10
	if b.view.Player.Rifle.Magazine < lowRounds && !b.within(b.lead.tick, 2) {
		b.cmd.Buttons |= wire.Reload
	}
}
