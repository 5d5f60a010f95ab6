package main

import (
	"math/rand/v2"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/sdk/botstrikes"
)

// policy turns observations into actions. Attackers all rush one site; defenders spread over both.
type policy struct {
	world    *maps.Map
	follower *nav.Follower
	random   *rand.Rand

	round      uint8
	post       geom.Vec // where it goes when the bomb gives it nothing to do
	hasPost    bool
	noise      geom.Vec
	noiseUntil uint32 // the tick until which it looks that way
}

func newPolicy(world *maps.Map, seed uint64) *policy {
	return &policy{world: world, follower: nav.NewFollower(world.Mesh()), random: rand.New(rand.NewPCG(seed, 0))}
}

func (p *policy) act(o *botstrikes.Observation) botstrikes.Action {
	if !o.Player.Alive || o.Round.Number != p.round {
		p.round, p.hasPost = o.Round.Number, false
		return o.Hold()
	}
	p.listen(o)
	if target, ok := p.target(o); ok {
		return fight(o, target)
	}

	goal, work := p.goal(o)
	steering := p.follower.Steer(&o.Player, o.Yaw, goal)
	action := lookAt(o, steering.Look.Up(physics.StandEye))
	switch {
	case steering.Progress == nav.Moving:
		action.Keys = steering.Keys // these work whichever way it faces
	case work:
		action.Keys = wire.Use | wire.Crouch
	case steering.Progress == nav.NoPath || !hasObjective(o):
		p.hasPost = false
	default:
		action.Yaw = o.Yaw + 2 // keep watch all round
	}
	if o.Player.Tick < p.noiseUntil {
		action.Yaw = lookAt(o, p.noise).Yaw
	}
	action.Weapon = bestWeapon(&o.Player)
	if o.Player.Rifle.Magazine < 15 {
		action.Keys |= wire.Reload
	}
	return action
}

func hasObjective(o *botstrikes.Observation) bool { return o.Bomb.State != wire.BombNone }

// goal is where to go, and whether to hold the use key there.
func (p *policy) goal(o *botstrikes.Observation) (goal geom.Vec, work bool) {
	attacking := o.Player.Team == o.Round.Attackers
	if o.Bomb.State == wire.BombDropped || o.Bomb.State == wire.BombPlanted && !attacking {
		return o.Bomb.Position, !attacking
	}
	if !p.hasPost {
		box := p.world.Bounds
		if sites := o.Bomb.SiteList(); hasObjective(o) {
			site := sites[p.random.IntN(len(sites))]
			if attacking {
				site = sites[int(o.Round.Number)%len(sites)] // every copy of this bot picks the same
			}
			box = geom.Box{Min: site.Min.Metres(), Max: site.Max.Metres()}
			margin := box.Max.Sub(box.Min).Flat().Scale(0.15) // so that it stops well inside
			box.Min, box.Max = box.Min.Add(margin), box.Max.Sub(margin)
		}
		p.post, p.hasPost = p.world.Mesh().RandomPoint(box, p.random)
	}
	return p.post, o.HasBomb && o.Bomb.Carrier == o.Seat
}

// listen notes a near shot. Shots have no name on them, so it may be a teammate's: trouble either way.
func (p *policy) listen(o *botstrikes.Observation) {
	for _, shot := range o.GunshotList() {
		if at := shot.Position.Metres(); at.Dist(o.Player.Position) > 4 && at.Dist(o.Player.Position) < 25 {
			p.noise, p.noiseUntil = at, o.Player.Tick+wire.TickRate
		}
	}
}

// target is the head, or else the torso, of the nearest enemy that a bullet can reach.
func (p *policy) target(o *botstrikes.Observation) (target geom.Vec, found bool) {
	for _, body := range o.RemoteList() {
		if !body.Alive || !o.IsEnemy(body.Seat) {
			continue
		}
		for _, zone := range [...]wire.Zone{wire.Head, wire.Torso} {
			point := physics.HitBox(body.Position, body.Crouched, zone).Center()
			if (!found || point.Dist(o.Eye) < target.Dist(o.Eye)-1) && p.world.Visible(o.Eye, point) {
				target, found = point, true
			}
		}
	}
	return target, found
}

// fight stands still, pulls against the recoil, and fires when the bullet should land. It aims at the
// body as it is shown: the server winds the world back to that moment.
func fight(o *botstrikes.Observation, target geom.Vec) botstrikes.Action {
	action := lookAt(o, target)
	action.Yaw -= o.Player.RecoilYaw
	action.Pitch -= o.Player.RecoilPitch
	action.Weapon = bestWeapon(&o.Player)

	off := geom.Abs(geom.Turn(o.Yaw, action.Yaw)) + sim.Spread(&o.Player)
	closeEnough := 0.5 + geom.Atan2(0.4, target.Dist(o.Eye))
	// A pistol fires once for each press.
	if off < closeEnough && (o.Player.Weapon != wire.Pistol || !o.Player.FireHeld) {
		action.Keys = wire.Fire
	}
	return action
}

func lookAt(o *botstrikes.Observation, point geom.Vec) botstrikes.Action {
	yaw, pitch := point.Sub(o.Eye).Angles()
	return botstrikes.Action{Yaw: yaw, Pitch: pitch}
}

func bestWeapon(p *wire.Player) wire.Weapon {
	if p.Rifle.Magazine+p.Rifle.Reserve == 0 {
		return wire.Pistol
	}
	return wire.Rifle
}
