package training

import (
	"fmt"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/features"
)

// shooterFeatures are relative to the view that the seat has asked for, which its eyes follow.
type shooterFeatures struct {
	Alive, Health, Armor        float32
	X, Y, Z, HeadingX, HeadingZ float32 // on the map
	Pitch, YawLag, PitchLag     float32
	Forward, Right, Rising      float32 // velocity
	Grounded, Crouched          float32
	Rifle, Pistol               float32 // in hand
	Magazine, Reserve, Busy     float32
	RecoilYaw, RecoilPitch      float32
	Round                       roundFeatures
	Bomb                        bombFeatures
	Sites                       [wire.MaxSites]placeFeatures
	Enemies                     [3]enemyFeatures // in sight, nearest first
	Friend                      placeFeatures    // the nearest
}

type roundFeatures struct{ Live, TimeLeft, Attacking, Lead, Friends, Enemies float32 }

type placeFeatures struct{ Present, Ahead, Right, Up float32 }

type bombFeatures struct {
	Carrying, Planted, Progress, Fuse float32
	At                                placeFeatures
}

// enemyFeatures have the turn that aims at the chest. Fine is the same up to a few degrees.
type enemyFeatures struct{ Present, Distance, Yaw, Pitch, FineYaw, FinePitch float32 }

// What makes 1 in a feature.
const (
	shooterMetres = 50
	shooterSpeed  = 6
	shooterTicks  = 120 * wire.TickRate
	fineDegrees   = 5
	fullMagazine  = 30
)

const chestBelowEye = 0.45 // metres

type shooterAction struct {
	name       string
	keys       wire.Buttons
	yaw, pitch float32 // degrees to turn, once
	weapon     wire.Weapon
}

// shooterActions are each way to walk with each way to look, without firing and with it; and then
// a few others on their own.
var shooterActions = sync.OnceValue(func() (actions []shooterAction) {
	walks := []shooterAction{
		{}, {name: "forward", keys: wire.Forward}, {name: "back", keys: wire.Back}, {name: "left", keys: wire.Left},
		{name: "right", keys: wire.Right},
	}
	looks := []shooterAction{{}}
	for _, degrees := range []float32{-15, -3, -0.5, 0.5, 3, 15} {
		looks = append(looks, shooterAction{name: fmt.Sprintf("yaw(%g)", degrees), yaw: degrees})
	}
	for _, degrees := range []float32{-3, -0.5, 0.5, 3} {
		looks = append(looks, shooterAction{name: fmt.Sprintf("pitch(%g)", degrees), pitch: degrees})
	}
	for _, trigger := range []shooterAction{{}, {name: "fire", keys: wire.Fire}} {
		for _, walk := range walks {
			for _, look := range looks {
				look.name = features.ActionName(walk.name, look.name, trigger.name)
				look.keys = walk.keys | trigger.keys
				actions = append(actions, look)
			}
		}
	}
	return append(actions, []shooterAction{
		{name: "forward+jump", keys: wire.Forward | wire.Jump}, {name: "crouch", keys: wire.Crouch},
		{name: "reload", keys: wire.Reload}, {name: "use", keys: wire.Use},
		{name: "rifle", weapon: wire.Rifle}, {name: "pistol", weapon: wire.Pistol}, {name: "knife", weapon: wire.Knife},
	}...)
})

func buttonTask() *features.Task {
	var names []string
	for _, action := range shooterActions() {
		names = append(names, action.name)
	}
	return &features.Task{
		Spec: features.Describe[shooterFeatures](names),
		NewSeat: func(match games.Match, number int) (features.Seat, error) {
			return &buttonSeat{seat: newSeat(match, number)}, nil
		},
		NewPlayer: func() features.Player { return new(buttonPlayer) },
	}
}

// buttonPlayer is the Shooter of the first task.
type buttonPlayer struct {
	action   Action
	snapshot wire.Snapshot

	sites   [wire.MaxSites]wire.BombSite
	middles [wire.MaxSites]geom.Vec // of those
}

// Hear implements Shooter.
func (p *buttonPlayer) Hear(s *wire.Snapshot, _ *maps.Map) { p.snapshot = *s }

// Action implements Shooter.
func (p *buttonPlayer) Action() Action { return p.action }

// Choose implements Player.
func (p *buttonPlayer) Choose(action int) {
	a := &shooterActions()[action]
	p.action = Action{
		Keys: a.keys, Weapon: a.weapon,
		Yaw: geom.Turn(0, p.action.Yaw+a.yaw), Pitch: clampPitch(p.action.Pitch + a.pitch),
	}
}

type buttonSeat struct {
	buttonPlayer
	seat
}

func (s *buttonSeat) MoveTo(match games.Match) features.Seat {
	moved := *s
	moved.match = match.(Match)
	return &moved
}

func (s *buttonSeat) Choose(action int) {
	s.buttonPlayer.Choose(action)
	s.hold(s.action)
}

func (s *buttonSeat) Observe(dst []byte) {
	s.Look()
	s.buttonPlayer.Observe(dst)
}

// Look is the rules' share of an observation, which benchmarks time by itself.
func (s *buttonSeat) Look() { s.match.Glance(s.number, &s.snapshot) }

// Observe implements Player.
func (p *buttonPlayer) Observe(dst []byte) {
	s := &p.snapshot
	me := &p.snapshot.Player
	out := features.In[shooterFeatures](dst)
	*out = shooterFeatures{}
	out.Round.describe(s)
	if !me.Alive {
		return
	}
	heading := geom.Heading(p.action.Yaw)
	out.describeSelf(s, p.action, heading)
	place := func(at geom.Vec) placeFeatures {
		gap := at.Sub(me.Position).Scale(1.0 / shooterMetres)
		return placeFeatures{1, gap.Dot(heading), gap.Dot(heading.Right()), gap.Y}
	}
	if bomb := &s.Bomb; s.HasBomb {
		out.Bomb = bombFeatures{
			Carrying: features.Flag(carriesBomb(s)),
			Planted:  features.Flag(bomb.State == wire.BombPlanted),
			Progress: float32(bomb.Progress) / 100, Fuse: float32(bomb.FuseLeft) / shooterTicks,
		}
		if bomb.Position != (geom.Vec{}) {
			out.Bomb.At = place(bomb.Position)
		}
		for i := range bomb.SiteList() {
			if site := &bomb.Sites[i]; *site != p.sites[i] {
				p.sites[i], p.middles[i] = *site, site.Min.Metres().Lerp(site.Max.Metres(), 0.5)
			}
			out.Sites[i] = place(p.middles[i])
		}
	}
	var friend nearest
	friends(s, func(at geom.Vec) { friend.offer(at, me.Position) })
	eye := physics.Eye(me.Position, me.Crouched)
	for i := range s.RemoteList() {
		if other := &s.Remotes[i]; other.Alive && !isFriend(s, other.Seat) {
			out.addEnemy(physics.Eye(other.Position, other.Crouched).Up(-chestBelowEye).Sub(eye), p.action)
		}
	}
	if friend.found {
		out.Friend = place(friend.at)
	}
}

type nearest struct {
	found   bool
	at      geom.Vec
	squared float32 // distance
}

func (n *nearest) offer(at, from geom.Vec) {
	if gap := at.Sub(from); !n.found || gap.Dot(gap) < n.squared {
		*n = nearest{true, at, gap.Dot(gap)}
	}
}

func (r *roundFeatures) describe(s *wire.Snapshot) {
	round := &s.Round
	r.Live = features.Flag(round.Phase == wire.PhaseLive || round.Phase == wire.PhaseNone)
	r.TimeLeft = float32(round.TicksLeft) / shooterTicks
	if team := s.Player.Team; team != wire.NoTeam {
		us, them := team-wire.Team1, wire.Team2-team
		r.Attacking = features.Flag(round.Attackers == team)
		r.Lead = (float32(round.Score[us]) - float32(round.Score[them])) / 8
		r.Friends, r.Enemies = float32(round.Living[us])/5, float32(round.Living[them])/5
	}
}

func (out *shooterFeatures) describeSelf(s *wire.Snapshot, view Action, heading geom.Vec) {
	me := &s.Player
	at := me.Position.Scale(1.0 / shooterMetres)
	velocity := me.Velocity.Scale(1.0 / shooterSpeed)
	out.Alive = 1
	out.Health = me.Health / 100
	out.Armor = me.Armor / 100
	out.X = at.X
	out.Y = at.Y
	out.Z = at.Z
	out.HeadingX = heading.X
	out.HeadingZ = heading.Z
	out.Pitch = view.Pitch / 90
	out.YawLag = geom.Turn(s.Motor.Yaw.Degrees(), view.Yaw) / 90
	out.PitchLag = (view.Pitch - s.Motor.Pitch.Degrees()) / 90
	out.Forward = velocity.Dot(heading)
	out.Right = velocity.Dot(heading.Right())
	out.Rising = velocity.Y
	out.Grounded, out.Crouched = features.Flag(me.Grounded), features.Flag(me.Crouched)
	out.Rifle = features.Flag(me.Weapon == wire.Rifle)
	out.Pistol = features.Flag(me.Weapon == wire.Pistol)
	out.Busy = features.Flag(me.WeaponTimer|me.DrawTimer != 0)
	gun := heldGun(me)
	out.Magazine, out.Reserve = float32(gun.Magazine)/fullMagazine, float32(gun.Reserve)/(3*fullMagazine)
	out.RecoilYaw, out.RecoilPitch = me.RecoilYaw/fineDegrees, me.RecoilPitch/fineDegrees
}

func heldGun(me *wire.Player) wire.Gun {
	return [...]wire.Gun{wire.Rifle: me.Rifle, wire.Pistol: me.Pistol, wire.Knife: {}}[me.Weapon]
}

// addEnemy takes the line from the eye to an enemy's chest.
func (out *shooterFeatures) addEnemy(line geom.Vec, view Action) {
	yaw, pitch := line.Angles()
	yaw = geom.Turn(view.Yaw, yaw)
	pitch = pitch - view.Pitch
	seen := enemyFeatures{
		1, line.Len() / shooterMetres, yaw / 90, pitch / 90, geom.Clamp(yaw/fineDegrees, -1, 1),
		geom.Clamp(pitch/fineDegrees, -1, 1),
	}
	for rank := range out.Enemies {
		if kept := &out.Enemies[rank]; kept.Present == 0 || seen.Present == 1 && seen.Distance < kept.Distance {
			seen, *kept = *kept, seen
		}
	}
}
