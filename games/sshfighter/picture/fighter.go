package picture

import (
	"image/color"
	"math"

	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/scene"
)

// The steps of a move's animation.
const (
	stepLeaving    = iota // half-way into the wind-up
	stepWoundUp           //
	stepStrike            // the first of strikeSteps
	stepRecovering = stepStrike + strikeSteps
	stepRecovered  = stepRecovering + 1
	stepLanded     = stepRecovered + 1

	strikeSteps = 4
	idleSteps   = 4
	walkSteps   = 6
	fallSteps   = 3 // of a knock-out, before lying still
	followTicks = 8 // the least that a shot's release is shown for
)

// finish is a last coat over a fighter.
type finish uint8

const (
	plain    finish = iota
	flashing        // just hit
	ghostly         // intangible
	gilded          // armored
)

// fighterArt is one frame of one fighter.
type fighterArt struct {
	cursor int
	spare  bool       // outfit
	pose   rules.Pose // ignored during a move
	move   rules.MoveID
	low    bool
	step   int
	finish finish
}

var fighterCels gallery[fighterArt]

// animate chooses a fighter's frame. It reads the timers rather than the pose on the wire, which
// shows a hit only after the hit-stop.
func animate(f *rules.Fight, side int) fighterArt {
	p, taken := &f.Fighters[side], f.Tallies[side].Taken
	art := fighterArt{cursor: f.Cursors[side], spare: wearsSpare(f, side), pose: p.Pose}
	switch {
	case p.HP == 0:
		art.pose, art.step = rules.KO, min(ticksSinceRound(f)/5, fallSteps)
	case p.Thrown > 0 && p.Y > 0:
		art.pose, art.step = rules.Thrown, (rules.ThrowStun-p.Thrown)/5%4
	case p.Thrown > 0:
		art.pose = rules.Crouch
	case p.Stun > 0 && taken.Outcome == rules.Guarded:
		art.pose = rules.Block
	case p.Stun > 0:
		art.pose, art.step = rules.Hit, 1-p.Stun/7
	case p.Move == rules.Throw && p.Connected:
		art.pose = rules.Idle
		art.move = p.Move
		art.step = stepLanded
	case p.Move != rules.NoMove:
		art.pose = rules.Idle
		art.move = p.Move
		art.low = p.Low
		art.step = moveStep(p)
	case p.Y > 0 && p.VY > 3:
		art.pose = rules.Jump
	case p.Y > 0:
		art.pose, art.step = rules.Fall, bit(p.VY < -3)
	case p.Pose == rules.Victory:
		art.step = f.Frame / 8 % 2
	case p.Pose == rules.Walk || p.Pose == rules.Block && math.Abs(p.VX) > 1:
		art.step = 1 + (int(p.X*p.Facing)+rules.WorldWidth)/5%walkSteps
	case p.Pose == rules.Idle:
		art.step = (f.Frame/5 + side) % idleSteps
	}
	switch {
	case taken.Outcome == rules.Clean && f.Frame-taken.Frame < 2:
		art.finish = flashing
	case p.Intangible > 0:
		art.finish = ghostly
	case p.Armor > 0:
		art.finish = gilded
	}
	return art
}

func wearsSpare(f *rules.Fight, side int) bool { return side == 1 && f.Cursors[0] == f.Cursors[1] }

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

func moveStep(p *rules.Fighter) int {
	move := p.Move.Data()
	n := p.MoveFrame
	shown := move.Startup + move.Active
	if len(move.Shots) > 0 {
		shown = max(shown, move.Startup+followTicks)
	}
	switch {
	case n < move.Startup/3:
		return stepLeaving
	case n < move.Startup:
		return stepWoundUp
	case n < shown:
		return stepStrike + (n-move.Startup)/2%strikeSteps
	case move.Leap.Up > 0 && p.Y == 0:
		return stepLanded
	case n < (shown+move.Total)/2:
		return stepRecovering
	}
	return stepRecovered
}

func (a fighterArt) draw() (string, pen) {
	outfit := costumeOf(a.cursor, a.spare)
	posed, effect := a.posed(*outfit.stance)
	f := figure{
		pen: newPen(-56, -16, 56, 96), costume: &outfit, skeleton: outfit.fit(posed), cursor: a.cursor,
		wincing: a.pose == rules.Hit || a.pose == rules.Thrown || a.pose == rules.KO,
		flutter: math.Sin(float64(a.step) * math.Pi / 2),
	}
	f.draw()
	scene.Outline(f.img, ink.solid())
	a.finish.apply(f.pen, outfit.aura)
	if effect != nil && a.step < stepRecovering {
		body := f.img
		f.pen = newPen(-64, -24, rules.WorldWidth-48, 104)
		scene.Stamp(f.img, body.Rect.Min, body)
		effect(&f, a.step-stepStrike)
	}
	return "fighter " + rules.Roster[a.cursor].Name, f.pen
}

func (coat finish) apply(p pen, aura rgb) {
	switch coat {
	case flashing:
		p.recolour(func(c color.NRGBA) color.NRGBA { return scene.Mix(c, white.solid(), 65) })
	case ghostly:
		p.recolour(func(c color.NRGBA) color.NRGBA { return scene.Mix(c, aura.faint(30), 35) })
		scene.Outline(p.img, aura.faint(80))
	case gilded:
		scene.Outline(p.img, gold.lit().solid())
		scene.Outline(p.img, gold.faint(50))
	}
}

func (a fighterArt) posed(stance pose) (pose, effect) {
	if a.move != rules.NoMove {
		c := clipOf(a.cursor, a.move, a.low)
		return a.movePose(c, stance), c.effect
	}
	step := float64(a.step)
	switch a.pose {
	case rules.Walk:
		return stride(stance, a.step), nil
	case rules.Block:
		return stride(guarding, a.step), nil
	case rules.Crouch:
		return crouching, nil
	case rules.CrouchBlock:
		return crouchGuard, nil
	case rules.Jump:
		return rising, nil
	case rules.Fall:
		return tucked.to(falling, step), nil
	case rules.Hit:
		return struck.to(reeling, step), nil
	case rules.Thrown:
		return flung.spun(-90 * (step + 1)), nil
	case rules.KO:
		return struck.to(lying, step/fallSteps), nil
	case rules.Victory:
		return triumph.to(triumphLow, step), nil
	}
	return sunk(stance, min(step, idleSteps-step)), nil
}

// sunk lowers a pose by some pixels, but for its feet.
func sunk(p pose, by float64) pose {
	p.hip.y -= by
	p.leadHand.y -= by * 1.4
	p.offHand.y -= by * 1.4
	return p
}

// stride moves a pose's feet through a walk. Step 0 stands still.
func stride(p pose, step int) pose {
	if step == 0 {
		return p
	}
	swing := polar(1, -360*float64(step)/walkSteps)
	p.leadFoot = vec{p.hip.x - 7 + 6*swing.x, 2 + 4*max(0, swing.y)}
	p.offFoot = vec{p.hip.x + 6 - 6*swing.x, 2 + 4*max(0, -swing.y)}
	p.hip.y += math.Abs(swing.y) * 1.5
	return p
}

func (a fighterArt) movePose(c clip, stance pose) pose {
	rest, last := stance, c.strikes[len(c.strikes)-1]
	if a.low {
		rest = crouching
	} else if a.move.Data().Leap.Up > 0 || a.move == rules.JumpKick {
		rest = falling
	}
	switch a.step {
	case stepLeaving:
		return rest.to(c.windUp, 0.6)
	case stepWoundUp:
		return c.windUp
	case stepRecovering:
		return last.to(rest, 0.35)
	case stepRecovered:
		return last.to(rest, 0.75)
	case stepLanded:
		if a.move == rules.Throw {
			return heaving
		}
		return crouching.to(stance, 0.3)
	}
	return c.strikes[(a.step-stepStrike)%len(c.strikes)]
}
