package training

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/features"
)

// senseFeatures are relative to where the seat wants its bullets to go, which its eyes follow. None names a place on
// the map, so what is learnt on one map serves on another.
type senseFeatures struct {
	Alive, Health, Hurt    float32
	Forward, Right         float32 // velocity
	Grounded, Crouched     float32
	Pitch, YawLag          float32
	Magazine, Busy, Spread float32
	Round                  roundFeatures
	Bomb                   struct{ Carrying, Planted, Usable, Progress, Fuse float32 }

	InSight     float32
	Enemies     [2]targetFeatures // in sight, nearest first
	Seen, Heard bearingFeatures   // the latest of an enemy; Present fades
	Friend      bearingFeatures   // the nearest

	// These lead along the shortest path. Goal is the bomb where it lies, or else the nearer site. Without sites it is
	// Lead, or else each spawn in turn.
	Goal  bearingFeatures
	Sites [wire.MaxSites]bearingFeatures
	Lead  bearingFeatures // to the later of Seen and Heard

	Walls [len(wallRays)]float32 // how near something is that stops a walk: 1 at no distance
	Views [len(viewRays)]float32 // how far the eye sees
}

// Degrees to the right of the aim.
var (
	wallRays = [...]float32{0, 20, 45, 90, 135, 180, -135, -90, -45, -20}
	viewRays = [...]float32{-50, -25, 0, 25, 50}
)

// bearingFeatures have the turn that faces something, in two scales, and its cosine.
type bearingFeatures struct{ Present, Turn, FineTurn, Ahead, Distance float32 }

// targetFeatures have the turn that aims at the chin, in three scales that each stop at 1.
type targetFeatures struct {
	Present, Distance float32
	Yaw, Pitch        [3]float32
	Drift             float32 // how fast the yaw changes, if both keep going
	OnTarget          float32
	Facing            float32 // 1 if it looks this way
}

// Observe implements Player.
func (p *aimPlayer) Observe(dst []byte) {
	p.update()
	s := &p.snapshot
	me := &s.Player
	out := features.In[senseFeatures](dst)
	*out = senseFeatures{}
	out.Round.describe(s)
	if !me.Alive {
		return
	}
	p.describeSelf(out)
	p.describeBomb(out)
	out.InSight = float32(p.inSight) / 2
	for i := range min(p.inSight, len(p.enemies)) {
		out.Enemies[i] = p.target(&p.enemies[i])
	}
	out.Seen = p.remembered(p.seen)
	out.Heard = p.remembered(p.heard)
	var friend nearest
	friends(s, func(at geom.Vec) { friend.offer(at, me.Position) })
	if friend.found {
		out.Friend = p.bearing(friend.at, 0)
	}
	out.Goal = p.along(&p.goal)
	out.Lead = p.along(&p.lead)
	for i := range p.sites {
		out.Sites[i] = p.along(&p.sites[i])
	}
	if p.arena != nil {
		p.describeWalls(out)
	}
}

func (p *aimPlayer) describeSelf(out *senseFeatures) {
	me := &p.snapshot.Player
	heading := geom.Heading(p.yaw)
	velocity := me.Velocity.Scale(1.0 / shooterSpeed)
	out.Alive = 1
	out.Health = me.Health / 100
	out.Hurt = p.hurt.freshness(me.Tick, wire.TickRate)
	out.Forward = velocity.Dot(heading)
	out.Right = velocity.Dot(heading.Right())
	out.Grounded = features.Flag(me.Grounded)
	out.Crouched = features.Flag(me.Crouched)
	out.Pitch = scaled(p.pitch, 20)
	out.YawLag = scaled(geom.Turn(p.snapshot.Motor.Yaw.Degrees(), p.action.Yaw), 30)
	out.Magazine = float32(heldGun(me).Magazine) / fullMagazine
	out.Busy = features.Flag(me.WeaponTimer|me.DrawTimer != 0)
	out.Spread = scaled(sim.Spread(me), 3)
}

func (p *aimPlayer) describeBomb(out *senseFeatures) {
	s := &p.snapshot
	if !s.HasBomb {
		return
	}
	out.Bomb.Carrying = features.Flag(carriesBomb(s))
	out.Bomb.Planted = features.Flag(s.Bomb.State == wire.BombPlanted)
	out.Bomb.Usable = features.Flag(canWork(s))
	out.Bomb.Progress = float32(s.Bomb.Progress) / 100
	out.Bomb.Fuse = float32(s.Bomb.FuseLeft) / sim.FuseTicks
}

func carriesBomb(s *wire.Snapshot) bool {
	return s.Bomb.State == wire.BombCarried && s.Bomb.Carrier == s.Seat
}

// canWork reports whether the seat stands where it can plant or defuse.
func canWork(s *wire.Snapshot) bool {
	me := &s.Player
	if s.Bomb.State == wire.BombPlanted {
		return me.Team != s.Round.Attackers && me.Position.Dist(s.Bomb.Position) <= sim.BombReach
	}
	for _, site := range s.Bomb.SiteList() {
		if (geom.Box{Min: site.Min.Metres(), Max: site.Max.Metres()}).Contains(me.Position) {
			return carriesBomb(s)
		}
	}
	return false
}

func (p *aimPlayer) describeWalls(out *senseFeatures) {
	const wallMetres, viewMetres = 4, 40
	me := &p.snapshot.Player
	free := func(from geom.Vec, degrees, metres float32) float32 {
		share, _ := p.arena.Trace(from, from.Add(geom.Heading(p.yaw+degrees).Scale(metres)))
		return share
	}
	for i, degrees := range wallRays {
		out.Walls[i] = 1 - free(me.Position.Up(level.StepHeight+0.1), degrees, wallMetres)
	}
	for i, degrees := range viewRays {
		out.Views[i] = free(physics.Eye(me.Position, me.Crouched), degrees, viewMetres)
	}
}

// scaled is 1 at full, and no more beyond it.
func scaled(value, full float32) float32 { return geom.Clamp(value/full, -1, 1) }

func (p *aimPlayer) target(enemy *sighting) targetFeatures {
	const halfWidthDegrees, degreesPerRadian = 17, 57.3 // the first is of a chest at one metre
	yaw, pitch := aimError(enemy.line, p.yaw, p.pitch)
	distance := max(enemy.line.Len(), 1)
	direction := enemy.line.Flat().Unit()
	across := enemy.velocity.Sub(p.snapshot.Player.Velocity).Dot(direction.Right())
	halfWidth := halfWidthDegrees / distance
	return targetFeatures{
		Present: 1, Distance: distance / shooterMetres,
		Yaw:      [3]float32{scaled(yaw, 40), scaled(yaw, 8), scaled(yaw, 1.5)},
		Pitch:    [3]float32{scaled(pitch, 20), scaled(pitch, 4), scaled(pitch, 1)},
		Drift:    scaled(across/distance*degreesPerRadian, 30),
		OnTarget: features.Flag(geom.Abs(yaw) < halfWidth && pitch > -halfWidth && pitch < 4*halfWidth),
		Facing:   -geom.Heading(enemy.body.Yaw.Degrees()).Dot(direction),
	}
}

// aimError is the turn from an aim to a line.
func aimError(line geom.Vec, aimYaw, aimPitch float32) (yaw, pitch float32) {
	yaw, pitch = line.Angles()
	return geom.Turn(aimYaw, yaw), pitch - aimPitch
}

// bearing describes a point, which has some metres of path beyond it.
func (p *aimPlayer) bearing(at geom.Vec, beyond float32) bearingFeatures {
	line := at.Sub(p.snapshot.Player.Position)
	turn, _ := aimError(line, p.yaw, 0)
	_, ahead := geom.SinCos(turn)
	return bearingFeatures{1, scaled(turn, 90), scaled(turn, 20), ahead, (line.Len() + beyond) / shooterMetres}
}

func (p *aimPlayer) remembered(c clue) (out bearingFeatures) {
	if freshness := c.freshness(p.snapshot.Player.Tick, clueTicks); freshness > 0 {
		out = p.bearing(c.at, 0)
		out.Present = freshness
	}
	return out
}

func (p *aimPlayer) along(w *way) bearingFeatures {
	if !w.found {
		return bearingFeatures{}
	}
	return p.bearing(w.next, w.beyond)
}
