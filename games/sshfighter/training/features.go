// Package training is what a policy sees and does in SSH Fighter.
package training

import (
	"math"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/wire"
)

// Match is what this package needs of the game's matches.
type Match interface {
	Fight() *rules.Fight
	// Used is the keys that the last tick took for a side.
	Used(side int) rules.Input
}

// fighterFeatures are mirrored so that the seat's own fighter faces right.
type fighterFeatures struct {
	Fighting, Clock, HitStop float32
	SideA                    float32 // it wins every trade
	Gap                      float32 // how far ahead the opponent is
	X                        float32 // -1 at the wall behind, +1 at the wall ahead
	You, Opp                 bodyFeatures
	OwnShots                 float32
	Shots                    [2]shotFeatures // the opponent's, nearest first
}

type bodyFeatures struct {
	Character, Move            float32 // indices, over their counts
	Y, VX, VY, HP, Wins        float32
	Startup, Active, MoveLeft  float32
	Reach, Stun                float32
	Actionable, Blocking       float32
	Crouching, Immune, Armored float32
}

type shotFeatures struct{ Present, CanHit, Gap, Y, VX float32 }

// What makes 1 in a feature.
const (
	fighterPixels = 100
	fighterSpeed  = 8
	fighterTicks  = 32
)

type fighterAction struct {
	name    string
	stride  int8 // +1 forward, -1 back, which guards
	buttons rules.Buttons
	special int // counted from 1
}

var fighterActions = [...]fighterAction{
	{name: "none"},
	{name: "forward", stride: +1},
	{name: "back", stride: -1},
	{name: "crouch", buttons: rules.DownButton},
	{name: "crouch+back", stride: -1, buttons: rules.DownButton},
	{name: "jump", buttons: rules.JumpButton},
	{name: "jump+forward", stride: +1, buttons: rules.JumpButton},
	{name: "jump+back", stride: -1, buttons: rules.JumpButton},
	{name: "punch", buttons: rules.PunchButton},
	{name: "kick", buttons: rules.KickButton},
	{name: "throw", buttons: rules.ThrowButton},
	{name: "crouch+punch", buttons: rules.DownButton | rules.PunchButton},
	{name: "crouch+kick", buttons: rules.DownButton | rules.KickButton},
	{name: "special1", special: 1},
	{name: "special2", special: 2},
	{name: "special3", special: 3},
}

// Tasks lists the observations and actions.
func Tasks() []*features.Task { return []*features.Task{fighterTask()} }

func fighterTask() *features.Task {
	var names []string
	for _, action := range fighterActions {
		names = append(names, action.name)
	}
	return &features.Task{
		Spec: features.Describe[fighterFeatures](names),
		NewSeat: func(match games.Match, side int) (features.Seat, error) {
			m := match.(Match)
			return &imitator{fighter: fighter{fight: m.Fight(), side: side}, match: m}, nil
		},
		NewPlayer: func() features.Player { return newFighterClient() },
	}
}

// fighter reads only those parts of a fight that are in a state message, and as finely.
type fighter struct {
	fight *rules.Fight
	side  int
	keys  rules.Input
}

func (p *fighter) MoveTo(match games.Match) features.Seat {
	return &fighter{match.(Match).Fight(), p.side, p.keys}
}

func (p *fighter) Choose(action int) {
	you := &p.fight.Fighters[p.side]
	p.keys = fighterActions[action].keys(you.Character, you.Facing)
}

func (p *fighter) Input(dst []byte) []byte { return wire.AppendInput(dst, p.keys) }

func (p *fighter) Observe(dst []byte) {
	f := p.fight
	out := features.In[fighterFeatures](dst)
	you, opp := &f.Fighters[p.side], &f.Fighters[1-p.side]
	facing := float32(you.Facing)
	x := hundredths(you.X)
	out.Fighting = features.Flag(f.Phase == rules.Fighting)
	out.SideA = float32(1 - p.side)
	out.Clock, out.HitStop = float32(f.Clock)*(1.0/rules.RoundSeconds), float32(f.HitStop)/fighterTicks
	out.Gap = (hundredths(opp.X) - x) * facing * (0.01 / fighterPixels)
	out.X = (x - 100*rules.WorldWidth/2) * facing * (0.02 / (rules.RightWall - rules.LeftWall))
	out.You.describe(you, f.Cursors[p.side], facing)
	out.Opp.describe(opp, f.Cursors[1-p.side], facing)

	out.OwnShots, out.Shots = 0, [2]shotFeatures{}
	for i := range f.Projectiles {
		shot := &f.Projectiles[i]
		if shot.Owner == p.side {
			out.OwnShots += 0.25
			continue
		}
		seen := shotFeatures{
			Present: 1, CanHit: features.Flag(shot.CanHit()),
			Gap: (hundredths(shot.X) - x) * facing * (0.01 / fighterPixels),
			Y:   hundredths(shot.Y) * (0.01 / fighterPixels), VX: hundredths(shot.VX) * facing * (0.01 / fighterSpeed),
		}
		for rank := range out.Shots {
			kept := &out.Shots[rank]
			if kept.Present == 0 || seen.Present == 1 && seen.Gap*seen.Gap < kept.Gap*kept.Gap {
				seen, *kept = *kept, seen
			}
		}
	}
}

func (out *bodyFeatures) describe(f *rules.Fighter, cursor int, facing float32) {
	move := f.Move.Data()
	phase := f.MovePhase()
	out.Character, out.Move = float32(cursor)*(1/float32(len(rules.Roster))), float32(f.Move)*
		(1/float32(rules.MoveCount))
	out.Y = hundredths(f.Y) * (0.01 / fighterPixels)
	out.VX, out.VY = hundredths(f.VX)*facing*(0.01/fighterSpeed), hundredths(f.VY)*(0.01/fighterSpeed)
	out.HP, out.Wins = float32(f.HP)*(1.0/rules.MaxHP), float32(f.Wins)/rules.RoundsToWin
	out.Startup, out.Active = features.Flag(phase == rules.Startup), features.Flag(phase == rules.Active)
	out.MoveLeft, out.Stun = float32(move.Total-f.MoveFrame)/fighterTicks, float32(f.Stun)/fighterTicks
	out.Reach = float32(move.Reach) * (1.0 / fighterPixels)
	out.Actionable = features.Flag(f.Actionable())
	out.Blocking = features.Flag(f.Blocking)
	out.Crouching = features.Flag(f.Crouching)
	out.Immune, out.Armored = features.Flag(f.Intangible > 0), features.Flag(f.Armor > 0)
}

// hundredths counts them as the wire does, with halves going up. It is rules.Round without its branch.
func hundredths(v float64) float32 { return float32(math.Floor(float64(v*100) + 0.5)) }
