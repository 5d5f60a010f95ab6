package rules

// Pose is what a fighter is seen to do. Hits land after it is chosen, so it shows them a tick late.
type Pose uint8

// The poses outside moves. Each move has one more, from MovePose.
const (
	Idle Pose = iota
	Walk
	Block
	Crouch
	CrouchBlock
	Jump
	Fall
	Hit
	Thrown
	Victory
	KO
	CrouchPunch
	CrouchKick
	firstMovePose
)

var poseNames = [firstMovePose]string{
	"idle", "walk", "block", "crouch", "crouchblock", "jump", "fall",
	"hit", "thrown", "victory", "ko", "crouchpunch", "crouchkick",
}

// MovePose is the pose of a move done standing or in the air.
func MovePose(id MoveID) Pose { return firstMovePose + Pose(id) }

func (p Pose) String() string {
	if p < firstMovePose {
		return poseNames[p]
	}
	return MoveID(p - firstMovePose).String()
}

func (f *Fighter) pose() Pose {
	switch {
	case f.HP == 0:
		return KO
	case f.Victory > 0:
		return Victory
	case f.Thrown > 0:
		return Thrown
	case f.Stun > 0:
		return Hit
	case f.Move == Punch && f.Low:
		return CrouchPunch
	case f.Move == Kick && f.Low:
		return CrouchKick
	case f.Move != NoMove:
		return MovePose(f.Move)
	case f.Y > airbornePose && f.VY >= 0:
		return Jump
	case f.Y > airbornePose:
		return Fall
	case f.Crouching && f.Blocking:
		return CrouchBlock
	case f.Crouching:
		return Crouch
	case f.Blocking:
		return Block
	case f.VX > walkingPose || f.VX < -walkingPose:
		return Walk
	}
	return Idle
}
