package sim

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

type weapon struct {
	name              string
	damage            float32
	reach             float32 // metres
	cooldown, reload  uint8   // ticks
	magazine, reserve uint16
	automatic         bool
	spread            float32 // degrees off the aim, at most, when standing still
	kick              float32 // degrees of recoil for each of a spray's first shots
}

var weapons = [...]weapon{
	wire.NoWeapon: {name: "world"},
	wire.Rifle: {
		name:      "rifle",
		damage:    34,
		reach:     200,
		cooldown:  7,
		reload:    160,
		magazine:  30,
		reserve:   90,
		automatic: true,
		spread:    0.15,
		kick:      0.7,
	},
	wire.Pistol: {
		name:     "pistol",
		damage:   26,
		reach:    200,
		cooldown: 9,
		reload:   128,
		magazine: 12,
		reserve:  24,
		spread:   0.3,
		kick:     1,
	},
	wire.Knife: {name: "knife", damage: 50, reach: 1.6, cooldown: 32},
}

const (
	drawTicks  = 32
	swingTicks = 8 // from the press until the knife lands

	climbingShots = 10 // of a spray; after them the recoil only sways

	// Degrees of spread that are added.
	runningSpread  = 3 // at full speed, and a quarter of it at half
	airborneSpread = 6
	sprayingSpread = 0.06 // for each climbing shot so far
	crouchedShare  = 0.7  // of the sum
)

// draw changes weapon, which cancels a reload or a blow.
func (p *player) draw(weapon wire.Weapon) {
	if weapon != wire.NoWeapon && weapon != p.Weapon {
		p.Weapon = weapon
		p.DrawTimer = drawTicks + 1
		p.WeaponTimer = 0 // this tick counts one off
	}
}

func (p *player) gun() *wire.Gun {
	if p.Weapon == wire.Pistol {
		return &p.Pistol
	}
	return &p.Rifle
}

// countDown reports whether a timer has just run out.
func countDown(ticks *uint8) bool {
	if *ticks == 0 {
		return false
	}
	*ticks--
	return *ticks == 0
}

// handleWeapon runs the timers and the keys, and reports whether a bullet leaves or a blow lands.
func (p *player) handleWeapon(keys wire.Buttons) bool {
	countDown(&p.Rifle.Cooldown)
	countDown(&p.Pistol.Cooldown)
	countDown(&p.KnifeCooldown)
	countDown(&p.DrawTimer)
	done := countDown(&p.WeaponTimer)
	fire := keys&wire.Fire != 0
	if p.Weapon == wire.Knife {
		if fire && p.KnifeCooldown == 0 && p.DrawTimer == 0 {
			p.KnifeCooldown, p.WeaponTimer = weapons[wire.Knife].cooldown, swingTicks
			p.animation.attacked()
		}
		p.settleRecoil()
		return done
	}

	gun := p.gun()
	kind := &weapons[p.Weapon]
	if done {
		rounds := min(kind.magazine-gun.Magazine, gun.Reserve)
		gun.Magazine, gun.Reserve = gun.Magazine+rounds, gun.Reserve-rounds
	}
	switch {
	case p.DrawTimer > 0 || p.WeaponTimer > 0:
	case (keys&wire.Reload != 0 || fire && gun.Magazine == 0) && gun.Magazine < kind.magazine && gun.Reserve > 0:
		p.WeaponTimer = kind.reload
	case fire && (kind.automatic || !p.FireHeld) && gun.Cooldown == 0 && gun.Magazine > 0:
		gun.Magazine, gun.Cooldown = gun.Magazine-1, kind.cooldown
		p.animation.attacked()
		return true
	}
	if gun.Cooldown == 0 {
		p.settleRecoil()
	}
	return false
}

// PredictWeapon advances a player's weapon by one tick with some keys held, as the server will, and
// reports whether it attacks.
func PredictWeapon(state *wire.Player, keys wire.Buttons) bool {
	p := player{Player: *state}
	attacks := p.handleWeapon(keys)
	if attacks && p.Weapon != wire.Knife {
		p.kick()
	}
	p.FireHeld = keys&wire.Fire != 0
	*state = p.Player
	return attacks
}

// kick adds a shot's recoil: a climb, then a sway from side to side. The pattern is always the
// same, so it can be learnt.
func (p *player) kick() {
	const swayDegrees, swayPerShot, calmShots = 0.45, 30, 3
	if p.Burst < climbingShots {
		p.RecoilPitch += weapons[p.Weapon].kick
	}
	if p.Burst >= calmShots {
		_, sway := geom.SinCos(float32(int(p.Burst-calmShots) * swayPerShot))
		p.RecoilYaw += float32(sway * swayDegrees)
	}
	p.Burst++
}

// settleRecoil takes about half a second from the top of a spray, which ends when it has.
func (p *player) settleRecoil() {
	if p.Burst == 0 {
		return
	}
	const share, leastDegrees = 0.08, 0.1
	recoil := geom.Vec{X: p.RecoilYaw, Y: p.RecoilPitch}
	recoil = recoil.Sub(recoil.Limit(max(recoil.Len()*share, leastDegrees)))
	p.RecoilYaw, p.RecoilPitch = recoil.X, recoil.Y
	if recoil == (geom.Vec{}) {
		p.Burst = 0
	}
}

// Spread is how far from the view plus the recoil a player's next bullet may stray, in degrees.
func Spread(p *wire.Player) float32 {
	pace := p.Velocity.Flat().Len() / physics.RunSpeed(p.Weapon)
	degrees := weapons[p.Weapon].spread + float32(pace*pace*runningSpread) +
		float32(float32(min(p.Burst, climbingShots))*sprayingSpread)
	if !p.Grounded {
		degrees += airborneSpread
	}
	if p.Crouched {
		degrees *= crouchedShare
	}
	return degrees
}

// aim is the direction of an attack, given 64 random bits.
func (p *player) aim(random uint64) geom.Vec {
	yaw := p.motor.Yaw.Degrees()
	pitch := p.motor.Pitch.Degrees()
	if p.Weapon == wire.Knife {
		return geom.Direction(yaw, pitch)
	}
	stray := Spread(&p.Player) * geom.Sqrt(float32(uint16(random))/(1<<16))
	sin, cos := geom.SinCos(wire.Yaw(random >> 16).Degrees())
	return geom.Direction(yaw+p.RecoilYaw+float32(stray*cos), pitch+p.RecoilPitch+float32(stray*sin))
}
