package wire

// Limits of a snapshot's lists.
const (
	MaxRemotes   = MaxSeats - 1
	MaxEvents    = 8
	MaxTracers   = 8
	MaxGunshots  = 12
	MaxSites     = 2
	MaxTeammates = MaxSeats - 1

	MaxSnapshotBytes = 1006
)

// Snapshot is all that one seat may know at one tick. It holds no pointer, so it can be copied and
// compared. A block or row that its flag or count leaves out is not encoded, and decodes as zero.
type Snapshot struct {
	Seat   uint8
	Player Player

	HasMotor    bool // the seat is held to the motor limits
	Motor       Motor
	HasRig      bool
	Rig         uint64 // id of the server's animation rig
	Supply      Supply // present if Player.Team is not NoTeam
	HasSpectate bool   // the player is dead, and perceives what a teammate does
	Spectate    Spectate

	RemoteCount  uint8
	Remotes      [MaxRemotes]Remote
	EventCount   uint8
	Events       [MaxEvents]Event // oldest first, repeated until acknowledged
	TracerCount  uint8
	Tracers      [MaxTracers]Tracer
	GunshotCount uint8
	Gunshots     [MaxGunshots]Gunshot

	Round   Round
	HasBomb bool
	Bomb    Bomb
	Roster  [MaxSeats]RosterEntry // by seat

	TeammateCount uint8
	Teammates     [MaxTeammates]Teammate // living and out of sight
}

// RemoteList is the bodies in sight.
func (s *Snapshot) RemoteList() []Remote { return s.Remotes[:s.RemoteCount] }

// EventList is the events that have not been acknowledged.
func (s *Snapshot) EventList() []Event { return s.Events[:s.EventCount] }

// TracerList is the bullets seen.
func (s *Snapshot) TracerList() []Tracer { return s.Tracers[:s.TracerCount] }

// GunshotList is the shots heard.
func (s *Snapshot) GunshotList() []Gunshot { return s.Gunshots[:s.GunshotCount] }

// TeammateList is the living teammates who are out of sight.
func (s *Snapshot) TeammateList() []Teammate { return s.Teammates[:s.TeammateCount] }

// Player is the seat's own state. Timers count ticks.
type Player struct {
	Tick       uint32
	CommandAck uint32 // the last sequence applied, or 0
	Position   Vec3   // between the feet
	Velocity   Vec3   // metres a second

	Grounded   bool
	Crouched   bool
	JumpHeld   bool // jump was down last tick
	Alive      bool
	FireHeld   bool // fire was down last tick
	Team       Team
	Weapon     Weapon
	AI         bool
	Appearance bool // cosmetic

	Health        float32
	Armor         float32
	Rifle         Gun
	Pistol        Gun
	KnifeCooldown uint8
	WeaponTimer   uint8   // until the reload ends or the knife's blow lands
	DrawTimer     uint8   // until a newly drawn weapon is ready
	Burst         uint16  // shots so far in this spray
	RecoilYaw     float32 // degrees
	RecoilPitch   float32
	Respawn       uint16 // 0 if alive, or waiting for the next round
	Kills         uint16
	Deaths        uint16
	Credits       uint16 // always StartingCredits
	InputDepth    uint8  // commands still queued after this tick
}

// StartingCredits is every player's money. Nothing can be bought.
const StartingCredits = 800

// Gun is the state of the rifle or the pistol.
type Gun struct {
	Magazine uint16
	Reserve  uint16
	Cooldown uint8 // ticks until it can fire
}

// Motor is what the hands and eyes really do, after the limits.
type Motor struct {
	Buttons   Buttons
	Yaw       Yaw
	Pitch     Pitch
	YawRate   float32 // degrees a second
	PitchRate float32
	KeyDebt   [NumButtons]uint8
}

// Supply is the team's resupply zone.
type Supply struct {
	Position Vec3
	Radius   float32 // 0 for no zone
}

// Spectate is the view of the teammate being watched.
type Spectate struct {
	Seat     uint8
	Position Vec3 // the eye
	Yaw      Yaw
	Pitch    Pitch
}

// FirstBrakingStep is the lowest BlendStep of a pistol or knife coming to a stop.
const FirstBrakingStep = 4

// Remote is another player in sight.
type Remote struct {
	Seat         uint8
	Position     Vec3
	Yaw          Yaw
	PitchDegrees int8
	Crouched     bool
	Motion       Motion
	Weapon       Weapon
	Appearance   bool
	MotionPhase  uint8 // place in Motion's clip, in 1/256
	Alive        bool
	AI           bool
	BlendSource  Motion // one that CanBlendFrom
	BlendStep    uint8  // 0 no blend; 1 to 3 in quarters; 4 to 7 braking, in odd eighths
	ReloadPhase  uint8  // 0, or progress from 1 to 255
	AttackAge    uint8  // 1 + ticks since the last attack, or 0
	StopPhase    uint8  // place in BlendSource's clip while braking
}

// EventType is the kind of an Event.
type EventType uint8

// The events. Kill goes to everyone, the others to their owner.
const (
	EventShot EventType = iota + 1
	EventHurt
	EventDeath
	EventKill
)

// Event is a shot, hurt, death or kill. Fields that its type lacks are zero.
type Event struct {
	ID   uint16 // consecutive for each client, wrapping
	Type EventType
	// Other is the seat that a shot hit, or the attacker in a hurt, death or kill. It may be NoSeat.
	Other    uint8
	Victim   uint8  // kill
	Zone     Zone   // shot, kill
	Through  bool   // shot, kill: the bullet passed through cover
	Weapon   Weapon // shot, kill
	Unseen   bool   // shot: it hit someone whom the shooter cannot see
	Killed   bool   // shot
	Damage   Damage // shot, hurt
	Position Vec3   // shot: the impact, or where an unseen hit entered the cover
}

// Tracer is the visible stretch of a bullet's path.
type Tracer struct{ Start, End Vec3 }

// Gunshot is a shot that was heard.
type Gunshot struct {
	Position Quarters
	Weapon   Weapon
}

// Round is the state of the match. It is all zero in a mode without rounds.
type Round struct {
	Phase       Phase
	Number      uint8 // 0 in warmup
	RoundsToWin uint8
	Score       [2]uint8 // of Team1 and Team2
	Living      [2]uint8
	TicksLeft   uint16 // of the phase; 0 once the bomb is planted
	Attackers   Team
	Winner      Team // of the round in PhaseOver, of the match in PhaseEnded
}

// Bomb is what the seat knows of the bomb.
type Bomb struct {
	State     BombState
	Site      Site  // once planted
	Carrier   uint8 // NoSeat unless it is carried and the seat attacks
	Progress  uint8 // percent of the seat's own plant or defuse
	FuseLeft  uint16
	Position  Vec3 // zero while carried
	SiteCount uint8
	Sites     [MaxSites]BombSite
}

// SiteList is the map's bomb sites.
func (b *Bomb) SiteList() []BombSite { return b.Sites[:b.SiteCount] }

// BombSite is a box in which the bomb can be planted.
type BombSite struct {
	ID       Site
	Min, Max Tenths
}

// RosterEntry is what everyone knows of a seat. It is all zero for an empty one.
type RosterEntry struct {
	Active     bool
	Alive      bool
	Team       Team
	AI         bool
	Appearance bool
	Kills      uint8 // stops at 255
	Deaths     uint8
}

// Teammate is a living teammate who is out of sight.
type Teammate struct {
	Seat     uint8
	Position Vec3
}
