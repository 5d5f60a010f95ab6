package rules

const (
	onFloor      = 0.0001 // a fighter no higher than this is standing
	offFloor     = 0.001  // leaving the floor lifts a fighter at least this high
	hopHeight    = 26
	gravity      = 0.62
	jumpSpeed    = 7.6
	walkSpeed    = 2.3
	walkGrip     = 0.7
	friction     = 0.6
	airControl   = 0.32
	maxAirSpeed  = 2.9
	airbornePose = 0.5 // height
	walkingPose  = 0.3 // speed
)

// Fighter is one side's state. Timers count ticks down to 0.
type Fighter struct {
	Character *Character
	X, Y      float64
	VX, VY    float64
	Facing    float64 // +1 right, -1 left
	HP, Wins  int

	Move      MoveID
	MoveFrame int  // ticks since the move started
	Connected bool // the move has landed; it stays set until the next move or pulse
	Low       bool // the move is a normal that started from a crouch

	Stun, Thrown, Intangible, Armor, Victory int

	Crouching, Blocking bool
	Pose                Pose
}

// MovePhase is the part of a move that is playing.
type MovePhase uint8

// The parts of a move.
const (
	NotMoving MovePhase = iota
	Startup
	Active
	Recovery
)

// MovePhaseNames are the parts' names on the wire.
var MovePhaseNames = [...]string{"neutral", "startup", "active", "recovery"}

// MovePhase is the part of its move that the fighter is in.
func (f *Fighter) MovePhase() MovePhase {
	switch move := f.Move.Data(); {
	case f.Move == NoMove:
		return NotMoving
	case f.MoveFrame < move.Startup:
		return Startup
	case f.MoveFrame < move.Startup+move.Active:
		return Active
	}
	return Recovery
}

// Striking reports whether the fighter's hit box is live.
func (f *Fighter) Striking() bool {
	move := f.Move.Data()
	return move.Damage > 0 && f.MoveFrame >= move.Startup && f.MoveFrame < move.Startup+move.Active
}

// Free reports whether the fighter is neither in a move nor stunned.
func (f *Fighter) Free() bool { return f.Move == NoMove && f.Stun == 0 }

// Actionable reports whether the fighter could act, were the fight running.
func (f *Fighter) Actionable() bool { return f.HP > 0 && f.Free() && f.Thrown == 0 }

// Grounded reports whether the fighter stands on the floor.
func (f *Fighter) Grounded() bool { return f.Y <= onFloor && f.VY <= 0 }

// LowEnoughToGuard reports whether the fighter is near enough to the floor for a guard to hold.
func (f *Fighter) LowEnoughToGuard() bool { return f.Y <= lowAltitude }

// HeightAfter is the fighter's Y after some ticks in which only gravity acts on it.
func (f *Fighter) HeightAfter(ticks int) float64 {
	rise := float64(f.VY * float64(ticks))
	fall := float64(gravity / 2 * float64(ticks*(ticks-1)))
	return max(0, f.Y+rise-fall)
}

func (f *Fighter) reset(x, facing float64) {
	*f = Fighter{Character: f.Character, Wins: f.Wins, Connected: f.Connected, X: x, Facing: facing, HP: MaxHP}
}

// update is one tick of a fighter, up to but not including hits.
func (f *Fighter) update(rival *Fighter, in Input, fighting bool) {
	grounded := f.Grounded()
	f.runTimers()
	if fighting {
		f.takeStance(rival, in, grounded)
		if in.Has(^DownButton) {
			f.act(in, grounded)
		}
	}
	if f.Move.IsSpecial() {
		f.runScript(rival)
	}
	f.steer(float64(in.MoveX), grounded, fighting)
	f.travel()
	f.Pose = f.pose()
}

func (f *Fighter) runTimers() {
	f.Stun = max(0, f.Stun-1)
	if f.Thrown|f.Intangible|f.Armor|f.Victory != 0 { // seldom
		f.Thrown = max(0, f.Thrown-1)
		f.Intangible = max(0, f.Intangible-1)
		f.Armor = max(0, f.Armor-1)
		f.Victory = max(0, f.Victory-1)
	}
	if f.Move != NoMove {
		f.MoveFrame++
		if f.MoveFrame >= f.Move.Data().Total {
			f.endMove()
		}
	}
}

// takeStance comes before act, so a guard still holds on the tick that a move starts.
func (f *Fighter) takeStance(rival *Fighter, in Input, grounded bool) {
	free := f.Free()
	if free && rival.X != f.X {
		f.Facing = towards(f.X, rival.X)
	}
	f.Crouching = grounded && (free && in.Has(DownButton) || f.Move != NoMove && f.Low)
	f.Blocking = grounded && free && float64(in.MoveX) == -f.Facing
}

func (f *Fighter) act(in Input, grounded bool) {
	if !f.Free() {
		f.tryDiveCancel(in)
		return
	}
	switch special := f.Character.selected(in, f.Facing); {
	case special != nil && (grounded || special.Hop() && f.Y <= hopHeight && f.VY > 0):
		f.startMove(special.Move)
	case in.Has(ThrowButton) && grounded:
		f.startMove(Throw)
	case in.Has(PunchButton):
		f.startMove(Punch)
	case in.Has(KickButton) && grounded:
		f.startMove(Kick)
	case in.Has(KickButton):
		f.startMove(JumpKick)
	case in.Has(JumpButton) && grounded && !in.Has(DownButton):
		f.launch(jumpSpeed)
		if in.MoveX != 0 {
			f.VX = float64(in.MoveX) * walkSpeed
		}
	}
}

func (f *Fighter) startMove(id MoveID) {
	move := id.Data()
	f.Move = id
	f.MoveFrame = 0
	f.Connected = false
	f.Low = f.Crouching && (id == Punch || id == Kick)
	switch {
	case move.Plant:
		f.Y = 0
		f.VX = 0
		f.VY = 0
		f.Crouching = false
	case move.Leap != Leap{}:
		f.launch(move.Leap.Up)
		f.VX, f.Crouching = f.Facing*move.Leap.Forward, false
	}
	if move.Armor > 0 {
		f.Armor = move.Armor
	}
	if move.Intangible > 0 {
		f.Intangible = move.Intangible
	}
}

func (f *Fighter) endMove() { f.Move, f.MoveFrame = NoMove, 0 }

func (f *Fighter) launch(speed float64) { f.VY, f.Y = speed, max(f.Y, offFloor) }

func (f *Fighter) steer(moveX float64, grounded, fighting bool) {
	switch {
	case !f.Grounded():
		if fighting && f.Free() {
			f.VX = clamp(f.VX+float64(moveX*airControl), -maxAirSpeed, maxAirSpeed)
		}
	case !grounded: // planted in mid-hop
	case f.Free() && !f.Crouching && moveX != 0:
		f.VX = ease(f.VX, moveX*walkSpeed, walkGrip)
	default:
		f.VX = ease(f.VX, 0, friction)
	}
}

// ease brings v nearer to goal by step, without passing it.
func ease(v, goal, step float64) float64 { return clamp(goal, v-step, v+step) }

func (f *Fighter) travel() {
	f.X += f.VX
	if f.Y > onFloor || f.VY != 0 {
		f.Y += f.VY
		f.VY -= gravity
		if f.Y <= 0 {
			f.Y, f.VY = 0, 0
		}
	}
	if f.X < LeftWall {
		f.X, f.VX = LeftWall, max(f.VX, 0)
	} else if f.X > RightWall {
		f.X, f.VX = RightWall, min(f.VX, 0)
	}
}
