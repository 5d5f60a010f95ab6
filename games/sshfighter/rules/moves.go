package rules

// MoveID names a move.
type MoveID uint8

// The four normals, which every fighter has, come before the specials.
const (
	NoMove MoveID = iota
	Punch
	Kick
	JumpKick
	Throw
	Armor
	Blink
	Bombardment
	Boomerang
	Branchwalk
	Construct
	Context
	Electric
	Entropy
	FreeTier
	Hadouken
	Hurricane
	InkTempest
	Lasso
	MergeComet
	Nova
	NullStep
	PhaseDash
	PlotTwist
	Reflect
	Rolling
	Shoryuken
	StoryArc
	Stream
	Testimony
	VerticalRoll
	Volley
	MoveCount
)

// Move is the frame data of one move. Times are ticks since it started.
type Move struct {
	Name                   string
	Startup, Active, Total int
	Strike
	Plant      bool // it starts by putting the fighter at rest on the floor
	Leap       Leap // it starts with this velocity, unless zero
	Armor      int  // ticks of armor from the start
	Intangible int  // ticks of intangibility from the start
	Shots      []Shot
}

// Strike is a move's hit box and what it does. A move without one has no Damage.
type Strike struct {
	Damage, Chip  int
	Reach, Height float64 // the greatest distances between the two fighters' feet
	Push, Lift    float64 // the victim's velocity after a clean hit
	BothSides     bool
	Pulse         int // it can hit again after this many ticks; 0 for once
}

// Leap is a velocity, for a fighter who faces right.
type Leap struct{ Up, Forward float64 }

// Shot is a projectile that a move lets go, for a fighter who faces right.
type Shot struct {
	At     int
	Style  Style   // a hadouken takes its fighter's instead
	Ahead  float64 // of the caster
	Y      float64
	VX, VY float64
	TTL    int // 0 for no limit
}

// Data is the move's frame data, which must not be changed.
func (id MoveID) Data() *Move { return &moves[id] }

func (id MoveID) String() string { return moves[id].Name }

// IsSpecial reports whether the move is one of a fighter's own three.
func (id MoveID) IsSpecial() bool { return id > Throw }

// Recovery is the ticks between the last active one and the end.
func (m *Move) Recovery() int { return m.Total - m.Startup - m.Active }

var moves = [MoveCount]Move{
	NoMove: {Name: "none"},
	Punch: {Name: "punch", Startup: 3, Active: 3, Total: 13,
		Strike: Strike{Damage: 8, Chip: 2, Reach: 30, Height: 34, Push: 2.2}},
	Kick: {Name: "kick", Startup: 6, Active: 4, Total: 21,
		Strike: Strike{Damage: 13, Chip: 3, Reach: 42, Height: 34, Push: 3.6}},
	JumpKick: {Name: "jumpkick", Startup: 4, Active: 12, Total: 21,
		Strike: Strike{Damage: 12, Chip: 3, Reach: 42, Height: 46, Push: 3.2}},
	Throw: {Name: "throw", Startup: 3, Active: 3, Total: 20,
		Strike: Strike{Damage: 14, Reach: 30, Height: 22}},

	Armor: {Name: "armor", Startup: 11, Active: 6, Total: 32, Plant: true, Armor: 17,
		Strike: Strike{Damage: 15, Chip: 4, Reach: 40, Height: 42, Push: 5.6}},
	Blink: {Name: "blink", Startup: 3, Active: 5, Total: 24, Plant: true,
		Strike: Strike{Damage: 13, Chip: 3, Reach: 34, Height: 42, Push: 4.2}},
	Branchwalk: {Name: "branchwalk", Startup: 7, Active: 8, Total: 33, Leap: Leap{5.4, 3.7},
		Strike: Strike{Damage: 10, Chip: 2, Reach: 29, Height: 48, Push: 2.8, Lift: 2.4}},
	Context: {Name: "context", Startup: 5, Active: 9, Total: 44, Leap: Leap{10.8, 0.8},
		Strike: Strike{Damage: 9, Chip: 2, Reach: 27, Height: 44, Push: 2.4, Lift: 4.8}},
	Electric: {Name: "electric", Startup: 3, Active: 21, Total: 31, Plant: true,
		Strike: Strike{Damage: 4, Chip: 1, Reach: 31, Height: 52, Push: 1.2, BothSides: true, Pulse: 6}},
	Entropy: {Name: "entropy", Startup: 8, Active: 18, Total: 38, Plant: true,
		Strike: Strike{Damage: 4, Chip: 1, Reach: 96, Height: 30, Push: 0.8, Pulse: 6}},
	Hurricane: {Name: "hurricane", Startup: 4, Active: 22, Total: 34, Leap: Leap{5.6, 2.6},
		Strike: Strike{Damage: 5, Chip: 1, Reach: 36, Height: 46, Push: 1.5, Pulse: 7}},
	InkTempest: {Name: "inktempest", Startup: 5, Active: 18, Total: 33, Plant: true,
		Strike: Strike{Damage: 4, Chip: 1, Reach: 34, Height: 50, Push: 1, Pulse: 6}},
	MergeComet: {Name: "mergecomet", Startup: 10, Active: 7, Total: 32, Leap: Leap{7.2, 0.8},
		Strike: Strike{Damage: 9, Chip: 2, Reach: 32, Height: 54, Push: 3.2}},
	Nova: {Name: "nova", Startup: 6, Active: 8, Total: 30, Plant: true, Intangible: 12,
		Strike: Strike{Damage: 13, Chip: 3, Reach: 46, Height: 54, Push: 5, BothSides: true}},
	NullStep: {Name: "nullstep", Startup: 6, Active: 4, Total: 27, Plant: true,
		Strike: Strike{Damage: 13, Chip: 2, Reach: 31, Height: 48, Push: 3.2}},
	PhaseDash: {Name: "phase", Startup: 5, Active: 8, Total: 27, Plant: true, Intangible: 15,
		Strike: Strike{Damage: 12, Chip: 3, Reach: 34, Height: 46, Push: 4, BothSides: true}},
	PlotTwist: {Name: "plottwist", Startup: 9, Active: 5, Total: 30, Plant: true,
		Strike: Strike{Damage: 12, Chip: 2, Reach: 30, Height: 40, Push: 3.4}},
	Rolling: {Name: "rolling", Startup: 4, Active: 18, Total: 31, Leap: Leap{3.6, 5.2},
		Strike: Strike{Damage: 14, Chip: 3, Reach: 29, Height: 44, Push: 4.8, Lift: 3.2}},
	Shoryuken: {Name: "shoryuken", Startup: 3, Active: 13, Total: 28, Leap: Leap{8.6, 1.5},
		Strike: Strike{Damage: 16, Chip: 4, Reach: 34, Height: 66, Push: 4, Lift: 5.5}},
	StoryArc: {Name: "storyarc", Startup: 6, Active: 10, Total: 42, Leap: Leap{9.8, 1.7},
		Strike: Strike{Damage: 10, Chip: 2, Reach: 28, Height: 46, Push: 2.6, Lift: 3.6}},
	Testimony: {Name: "testimony", Startup: 10, Active: 5, Total: 41, Plant: true,
		Strike: Strike{Damage: 13, Chip: 4, Reach: 176, Height: 26, Push: 5.2}},
	VerticalRoll: {Name: "verticalroll", Startup: 4, Active: 16, Total: 35, Leap: Leap{10.2, 0.7},
		Strike: Strike{Damage: 14, Chip: 3, Reach: 28, Height: 68, Push: 3.6, Lift: 6.2}},

	FreeTier: {Name: "freetier", Startup: 12, Active: 18, Total: 48, Plant: true},
	Reflect:  {Name: "reflect", Startup: 4, Active: 15, Total: 29, Plant: true, Intangible: 19},

	Bombardment: {Name: "bombardment", Startup: 10, Active: 18, Total: 48, Leap: Leap{8, 2.8}, Shots: []Shot{
		{At: 10, Style: Knowledge, Ahead: 7, Y: 18, VX: 2.1, VY: -2.8},
		{At: 27, Style: Knowledge, Ahead: 7, Y: 18, VX: 2.1, VY: -2.8},
	}},
	Boomerang: {Name: "boomerang", Startup: 9, Active: 1, Total: 33, Plant: true, Shots: []Shot{
		{At: 9, Style: Blade, Ahead: 16, Y: 34, VX: boomerangSpeed},
	}},
	Construct: {Name: "construct", Startup: 12, Active: 1, Total: 32, Plant: true, Shots: []Shot{
		{At: 12, Style: Turret, Ahead: 22, Y: 26, TTL: 80},
	}},
	Hadouken: {Name: "hadouken", Startup: 11, Active: 1, Total: 32, Shots: []Shot{
		{At: 11, Style: Blue, Ahead: 16, Y: 30, VX: 3.4},
	}},
	Lasso: {Name: "lasso", Startup: 12, Active: 1, Total: 40, Plant: true, Shots: []Shot{
		{At: 12, Style: Rope, Ahead: 16, Y: 32, VX: 5.2, TTL: 22},
	}},
	Stream: {Name: "stream", Startup: 10, Active: 11, Total: 34, Plant: true, Shots: []Shot{
		{At: 10, Style: Mote, Ahead: 16, Y: 30, VX: 3.8, TTL: 120},
		{At: 15, Style: Mote, Ahead: 16, Y: 30, VX: 3.8, TTL: 120},
		{At: 20, Style: Mote, Ahead: 16, Y: 30, VX: 3.8, TTL: 120},
	}},
	Volley: {Name: "volley", Startup: 11, Active: 1, Total: 34, Plant: true, Shots: []Shot{
		{At: 11, Style: Mote, Ahead: 16, Y: 18, VX: 3.6, TTL: 120},
		{At: 11, Style: Mote, Ahead: 16, Y: 32, VX: 3.35, TTL: 120},
		{At: 11, Style: Mote, Ahead: 16, Y: 46, VX: 3.1, TTL: 120},
	}},
}

// TurretShot is what a turret fires, towards its target.
var TurretShot = Shot{Style: Mote, Ahead: 6, Y: 26, VX: 3.2, TTL: 96}
