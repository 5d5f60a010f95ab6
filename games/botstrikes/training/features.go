// Package training is what a policy sees and does in BotStrikes.
package training

import (
	"fmt"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/features"
)

// Match is what this package needs of the game's matches.
type Match interface {
	Glance(seat int, s *wire.Snapshot)
	AppendCommand(dst []byte, seat int, cmd wire.UserCmd) []byte
}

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
	Round                       struct{ Live, TimeLeft, Attacking, Lead, Friends, Enemies float32 }
	Bomb                        bombFeatures
	Sites                       [wire.MaxSites]placeFeatures
	Enemies                     [3]enemyFeatures // in sight, nearest first
	Friend                      placeFeatures    // the nearest
}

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

// Action is what a bot wants for one tick. The server decides what comes of it.
type Action struct {
	Keys       wire.Buttons // held until another action lets go of them
	Yaw, Pitch float32      // the wanted view, in degrees
	Weapon     wire.Weapon  // wire.NoWeapon keeps the current one
}

// Tasks lists the observations and actions.
func Tasks() []*features.Task { return []*features.Task{shooterTask()} }

func shooterTask() *features.Task {
	var names []string
	for _, action := range shooterActions() {
		names = append(names, action.name)
	}
	return &features.Task{
		Spec: features.Describe[shooterFeatures](names),
		NewSeat: func(match games.Match, number int) (features.Seat, error) {
			return &shooterSeat{match: match.(Match), number: number}, nil
		},
		NewPlayer: func() features.Player { return new(Shooter) },
	}
}

// Shooter is the Player for BotStrikes, whose connection is a botstrikes.Agent.
type Shooter struct {
	Action   Action        // to answer each snapshot with
	Snapshot wire.Snapshot // the agent's latest

	sites   [wire.MaxSites]wire.BombSite
	middles [wire.MaxSites]geom.Vec // of those
}

// Choose implements Player.
func (p *Shooter) Choose(action int) {
	a := &shooterActions()[action]
	p.Action = Action{
		Keys: a.keys, Weapon: a.weapon,
		Yaw: geom.Turn(0, p.Action.Yaw+a.yaw), Pitch: geom.Clamp(p.Action.Pitch+a.pitch, -wire.MaxPitchDegrees,
			wire.MaxPitchDegrees),
	}
}

type shooterSeat struct {
	Shooter
	match  Match
	number int
	cmd    wire.UserCmd
}

func (s *shooterSeat) MoveTo(match games.Match) features.Seat {
	moved := *s
	moved.match = match.(Match)
	return &moved
}

func (s *shooterSeat) Choose(action int) {
	s.Shooter.Choose(action)
	a := &s.Action
	s.cmd = wire.UserCmd{Buttons: a.Keys, Weapon: a.Weapon, Yaw: wire.YawOf(a.Yaw), Pitch: wire.PitchOf(a.Pitch)}
}

func (s *shooterSeat) Input(dst []byte) []byte { return s.match.AppendCommand(dst, s.number, s.cmd) }

func (s *shooterSeat) Observe(dst []byte) {
	s.Look()
	s.Shooter.Observe(dst)
}

// Look is the rules' share of an observation, which benchmarks time by itself.
func (s *shooterSeat) Look() { s.match.Glance(s.number, &s.Snapshot) }

// Observe implements Player.
func (p *Shooter) Observe(dst []byte) {
	s := &p.Snapshot
	me := &p.Snapshot.Player
	out := features.In[shooterFeatures](dst)
	*out = shooterFeatures{}
	out.describeRound(s)
	if !me.Alive {
		return
	}
	heading := geom.Heading(p.Action.Yaw)
	out.describeSelf(s, p.Action, heading)
	place := func(at geom.Vec) placeFeatures {
		gap := at.Sub(me.Position).Scale(1.0 / shooterMetres)
		return placeFeatures{1, gap.Dot(heading), gap.Dot(heading.Right()), gap.Y}
	}
	if bomb := &s.Bomb; s.HasBomb {
		out.Bomb = bombFeatures{
			Carrying: features.Flag(bomb.State == wire.BombCarried && bomb.Carrier == s.Seat),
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
	for _, mate := range s.TeammateList() {
		friend.offer(mate.Position, me.Position)
	}
	for i := range s.RemoteList() {
		switch other := &s.Remotes[i]; {
		case !other.Alive:
		case me.Team != wire.NoTeam && s.Roster[other.Seat].Team == me.Team:
			friend.offer(other.Position, me.Position)
		default:
			out.addEnemy(physics.Eye(other.Position, other.Crouched).Up(-chestBelowEye).Sub(physics.Eye(me.Position,
				me.Crouched)), p.Action)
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

func (out *shooterFeatures) describeRound(s *wire.Snapshot) {
	round, r := &s.Round, &out.Round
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
	gun := [...]wire.Gun{wire.Rifle: me.Rifle, wire.Pistol: me.Pistol, wire.Knife: {}}[me.Weapon]
	out.Magazine, out.Reserve = float32(gun.Magazine)/fullMagazine, float32(gun.Reserve)/(3*fullMagazine)
	out.RecoilYaw, out.RecoilPitch = me.RecoilYaw/fineDegrees, me.RecoilPitch/fineDegrees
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
