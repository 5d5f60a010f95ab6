package rules

import (
	"math"
	"slices"
)

// Style is a kind of projectile.
type Style uint8

// The four fireballs, which differ only in looks, come first.
const (
	Blue Style = iota
	Fire
	Sonic
	Citation
	Knowledge
	Mote
	Blade // the boomerang
	Rope
	Turret
	StyleCount
)

// StyleData is what projectiles of one style have in common.
type StyleData struct {
	Name         string
	Damage, Chip int
	Radius       float64
	Reflectable  bool
	Cancels      bool // it destroys, and is destroyed by, the rival's projectiles that also do
}

var styles = [StyleCount]StyleData{
	Blue:      {Name: "blue", Damage: 12, Chip: 3, Radius: 11, Reflectable: true, Cancels: true},
	Fire:      {Name: "fire", Damage: 12, Chip: 3, Radius: 11, Reflectable: true, Cancels: true},
	Sonic:     {Name: "sonic", Damage: 12, Chip: 3, Radius: 11, Reflectable: true, Cancels: true},
	Citation:  {Name: "citation", Damage: 12, Chip: 3, Radius: 11, Reflectable: true, Cancels: true},
	Knowledge: {Name: "knowledge", Damage: 7, Chip: 2, Radius: 8, Reflectable: true},
	Mote:      {Name: "mote", Damage: 5, Chip: 1, Radius: 5, Reflectable: true, Cancels: true},
	Blade:     {Name: "boomerang", Damage: 9, Chip: 3, Radius: 7, Reflectable: true},
	Rope:      {Name: "rope", Damage: 6, Chip: 2, Radius: 8},
	Turret:    {Name: "construct"},
}

// Data describes the style, and must not be changed.
func (s Style) Data() *StyleData { return &styles[s] }

func (s Style) String() string { return styles[s].Name }

// Boomerangs and turrets.
const (
	BoomerangReach = 120
	MaxTurrets     = 2  // for each side
	TurretReload   = 16 // ticks
	TurretLastShot = 6  // a turret with no more ticks than this to live holds its fire

	boomerangSpeed = 4.8
	boomerangTurn  = 16 // from either edge of the world
	boomerangCatch = 14
	turretMargin   = 30 // from either edge of the world
	cancelDistance = 22
)

// Projectile is a shot in flight, or a turret.
type Projectile struct {
	ID        int
	Parent    int // the turret that fired it, or 0
	Owner     int // side
	Style     Style
	Source    MoveID
	Returning bool // a boomerang on its way back
	Spent     bool // a boomerang that has hit on this leg
	X, Y      float64
	VX, VY    float64
	Heading   float64 // the way it pushes, and must be guarded against
	OriginX   float64
	Age       int
	TTL       int // 0 for no limit
	Reload    int // ticks until a turret fires

	gone bool // to be swept away before the tick ends
}

// CanHit reports whether touching the projectile hurts.
func (p *Projectile) CanHit() bool { return p.Style != Turret && !p.Spent }

// spawnProjectiles takes fireballs first, which decides the ids and the order of hits.
func (f *Fight) spawnProjectiles() {
	first := 0
	if f.Fighters[1].Move == Hadouken && f.Fighters[0].Move != Hadouken {
		first = 1
	}
	for _, side := range [2]int{first, 1 - first} {
		caster := &f.Fighters[side]
		shots := caster.Move.Data().Shots
		for i := range shots {
			if shots[i].At == caster.MoveFrame {
				f.cast(side, &shots[i])
			}
		}
	}
}

func (f *Fight) cast(side int, shot *Shot) {
	caster := &f.Fighters[side]
	p := shot.fire(side, caster.Move, caster.X, caster.Facing)
	switch caster.Move {
	case Hadouken:
		p.Style = caster.Character.Fireball
	case Bombardment:
		p.Y = max(p.Y, caster.Y+8)
	case Construct:
		if f.Turrets(side) >= MaxTurrets {
			return
		}
		p.X = clamp(p.X, turretMargin, WorldWidth-turretMargin)
		p.Reload = TurretReload
	}
	f.add(p)
}

func (s *Shot) fire(side int, source MoveID, fromX, heading float64) Projectile {
	x := fromX + float64(heading*s.Ahead)
	return Projectile{
		Owner: side, Style: s.Style, Source: source, Heading: heading,
		X: x, OriginX: x, Y: s.Y, VX: heading * s.VX, VY: s.VY, TTL: s.TTL,
	}
}

func (f *Fight) add(p Projectile) {
	f.lastProjectileID++
	p.ID = f.lastProjectileID
	f.Projectiles = append(f.Projectiles, p)
}

// Turrets counts the turrets that a side has standing.
func (f *Fight) Turrets(side int) int {
	count := 0
	for i := range f.Projectiles {
		if p := &f.Projectiles[i]; p.Style == Turret && p.Owner == side {
			count++
		}
	}
	return count
}

// advanceProjectiles includes the shots that turrets add on the way, so all are first seen at age 1.
func (f *Fight) advanceProjectiles() {
	for i := 0; i < len(f.Projectiles); i++ {
		p := &f.Projectiles[i]
		p.Age++
		switch p.Style {
		case Turret:
			f.runTurret(p)
			continue
		case Blade:
			p.flyBoomerang(f.Fighters[p.Owner].X)
		default:
			p.fly()
		}
		if !p.gone && p.touches(&f.Fighters[1-p.Owner]) {
			f.land(p)
		}
	}
	f.sweep()
}

func (f *Fight) runTurret(turret *Projectile) {
	turret.TTL--
	turret.Reload--
	turret.gone = turret.TTL == 0
	if turret.Reload > 0 || turret.TTL <= TurretLastShot {
		return
	}
	turret.Reload = TurretReload
	shot := TurretShot.fire(turret.Owner, turret.Source, turret.X, towards(turret.X, f.Fighters[1-turret.Owner].X))
	shot.Parent = turret.ID
	f.add(shot)
}

func (p *Projectile) flyBoomerang(ownerX float64) {
	if p.Returning {
		p.VX = float64(towards(p.X, ownerX) * boomerangSpeed)
		p.X += p.VX
		p.gone = math.Abs(p.X-ownerX) < boomerangCatch
		return
	}
	p.X += p.VX
	if math.Abs(p.X-p.OriginX) >= BoomerangReach || p.X <= boomerangTurn || p.X >= WorldWidth-boomerangTurn {
		p.Returning, p.Spent = true, false
	}
}

func (p *Projectile) fly() {
	p.X += p.VX
	p.Y += p.VY
	p.gone = p.TTL == 1 || p.X < -2 || p.X > WorldWidth+2 || p.Y < -6
	p.TTL = max(0, p.TTL-1)
}

func (p *Projectile) touches(target *Fighter) bool {
	return !p.Spent && target.HP > 0 && math.Abs(target.X-p.X) < p.Style.Data().Radius+bodyWidth/2 &&
		target.Y-6 <= p.Y && p.Y <= target.Y+56
}

// land settles a projectile's contact with its target.
func (f *Fight) land(p *Projectile) {
	side := 1 - p.Owner
	target := &f.Fighters[side]
	style := p.Style.Data()
	outcome := Reflected
	switch {
	case target.Move == Reflect && target.MovePhase() == Active && style.Reflectable:
		p.Owner = side
		p.Heading = -p.Heading
		p.VX = -p.VX * 1.5
		p.Returning = false
	case target.Intangible > 0:
		return
	default:
		outcome = target.takeProjectile(p, f.Fighters[p.Owner].X)
		p.Spent, p.gone = true, p.Style != Blade
	}
	f.Tallies[side].took(Impact{f.Frame, outcome, (p.X + target.X) / 2, p.Y})
}

func (f *Fighter) takeProjectile(p *Projectile, ownerX float64) Outcome {
	style := p.Style.Data()
	outcome := f.takeDamage(p.Heading, style.Damage, style.Chip)
	switch {
	case outcome == Guarded:
		f.VX += float64(p.Heading * 1.2)
	case outcome == Clean && p.Style == Rope:
		f.VX = towards(f.X, ownerX) * 5.6
	case outcome == Clean:
		f.VX = p.Heading * 3
	}
	return outcome
}

// cancelOpposingShots judges all before it removes any, so one fireball can take out a volley.
func (f *Fight) cancelOpposingShots() {
	for i := range f.Projectiles {
		p := &f.Projectiles[i]
		if !p.Style.Data().Cancels {
			continue
		}
		for j := range i {
			other := &f.Projectiles[j]
			if other.Owner != p.Owner && other.Style.Data().Cancels && math.Abs(other.X-p.X) < cancelDistance {
				p.gone, other.gone = true, true
			}
		}
	}
	f.sweep()
}

func (f *Fight) sweep() {
	for i := len(f.Projectiles) - 1; i >= 0; i-- {
		if f.Projectiles[i].gone {
			f.Projectiles = slices.Delete(f.Projectiles, i, i+1)
		}
	}
}
