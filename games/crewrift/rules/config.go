package rules

import (
	"fmt"
	"reflect"
)

// Config holds the settings of a table, under the keys of the original server. It holds no token
// and no seed, so seats may know all of it but the roles in Slots.
type Config struct {
	MinPlayers   int           `json:"minPlayers"`
	ClosedRoster bool          `json:"closedRoster"` // the game waits for every one of Slots
	Slots        []Slot        `json:"slots"`
	Players      []NamedPlayer `json:"players"`

	ImposterCount     int  `json:"imposterCount"`
	AutoImposterCount bool `json:"autoImposterCount"`
	TasksPerPlayer    int  `json:"tasksPerPlayer"`
	ButtonCalls       int  `json:"buttonCalls"`

	KillCooldownTicks         int  `json:"killCooldownTicks"`
	ButtonResetsKillCooldowns bool `json:"buttonResetsKillCooldowns"`
	KillRange                 int  `json:"killRange"`
	ReportRange               int  `json:"reportRange"`
	VentRange                 int  `json:"ventRange"`
	TaskCompleteTicks         int  `json:"taskCompleteTicks"`

	StartWaitTicks         int `json:"startWaitTicks"`
	GameInfoTicks          int `json:"gameInfoTicks"`
	RoleRevealTicks        int `json:"roleRevealTicks"`
	VoteTimerTicks         int `json:"voteTimerTicks"`
	VoteResultTicks        int `json:"voteResultTicks"`
	GameOverTicks          int `json:"gameOverTicks"`
	MessageCooldownTicks   int `json:"messageCooldownTicks"`
	MaxTicks               int `json:"maxTicks"` // of play; 0 for no limit
	MaxGames               int `json:"maxGames"` // 0 for no limit
	ConnectTimeoutTicks    int `json:"connectTimeoutTicks"`
	DisconnectTimeoutTicks int `json:"disconnectTimeoutTicks"`

	MotionScale   int `json:"motionScale"` // velocity is in pixels / MotionScale
	Accel         int `json:"accel"`
	MaxSpeed      int `json:"maxSpeed"`
	FrictionNum   int `json:"frictionNum"`
	FrictionDen   int `json:"frictionDen"`
	StopThreshold int `json:"stopThreshold"`

	Speed            int  `json:"speed"`    // ticks a frame
	FastMode         bool `json:"fastMode"` // a frame ends early once every seat is ready
	ShowTaskArrows   bool `json:"showTaskArrows"`
	ShowTaskBubbles  bool `json:"showTaskBubbles"` // in the all-seeing view; seats always get them
	ShowPlayerLabels bool `json:"showPlayerLabels"`

	// The original has none of these three.

	// TimeLimitDraws makes the time limit a draw instead of a crew win.
	TimeLimitDraws bool `json:"timeLimitDraws"`
	// DisconnectDraws ends the game when a dropped player times out, as the original does, which
	// lets a losing player void it.
	DisconnectDraws bool `json:"disconnectDraws"`
	// OrderByArrival deals in the order of joining, as the original does. Otherwise players are in
	// slot order, and the seed alone fixes the deal.
	OrderByArrival bool `json:"orderByArrival"`
}

// Slot is what a config fixes for one seat.
type Slot struct {
	Role  Role   `json:"role,omitzero"`
	Color *Color `json:"color,omitempty"`
}

// NamedPlayer is the name that a config gives to one seat.
type NamedPlayer struct {
	Name string `json:"name"`
}

// DefaultConfig has the original server's defaults.
func DefaultConfig() Config {
	return Config{
		MinPlayers: 8, ImposterCount: 2, AutoImposterCount: true, TasksPerPlayer: 8, ButtonCalls: 1,
		KillCooldownTicks: 800, KillRange: 20, ReportRange: 20, VentRange: 16, TaskCompleteTicks: 72,
		StartWaitTicks: 120, GameInfoTicks: 72, RoleRevealTicks: 120, VoteTimerTicks: 7200,
		VoteResultTicks: 72, GameOverTicks: 360, MessageCooldownTicks: 100, MaxTicks: 10000,
		ConnectTimeoutTicks: 2880, DisconnectTimeoutTicks: 720,
		MotionScale: 256, Accel: 76, MaxSpeed: 704, FrictionNum: 144, FrictionDen: 256, StopThreshold: 8,
		Speed: 1, FastMode: true, ShowTaskArrows: true, ShowTaskBubbles: true, ShowPlayerLabels: true,
	}
}

const (
	// MaxSetting bounds every number, so that no product of two overflows.
	MaxSetting = 1 << 30
	// maxPixelsPerTick bounds the work of a tick, as movement goes pixel by pixel.
	maxPixelsPerTick = 64
)

// Check refuses a config that the rules cannot play on any map.
func (c *Config) Check() error {
	for field, value := range reflect.ValueOf(*c).Fields() {
		key := field.Tag.Get("json")
		least := int64(0)
		most := int64(MaxSetting)
		switch key {
		case "minPlayers":
			least, most = 1, MaxSeats
		case "tasksPerPlayer", "voteTimerTicks", "motionScale", "frictionDen":
			least = 1
		}
		if value.CanInt() && (value.Int() < least || value.Int() > most) {
			return fmt.Errorf("%s is %d, but must be from %d to %d", key, value.Int(), least, most)
		}
	}
	switch {
	case c.Speed < 1 || c.Speed > 4 && c.Speed != 8 && c.Speed != 16:
		return fmt.Errorf("speed is %d, but must be 1, 2, 3, 4, 8 or 16", c.Speed)
	case c.MaxSpeed > maxPixelsPerTick*c.MotionScale:
		return fmt.Errorf("maxSpeed / motionScale is over %d pixels a tick", maxPixelsPerTick)
	case c.FrictionNum > c.FrictionDen:
		return fmt.Errorf("frictionNum %d is over frictionDen %d, so players would never stop",
			c.FrictionNum, c.FrictionDen)
	case c.RosterSize() > MaxSeats:
		return fmt.Errorf("%d seats are configured, but a table has at most %d", c.RosterSize(), MaxSeats)
	case c.ClosedRoster && c.RosterSize() < c.MinPlayers:
		return fmt.Errorf("closedRoster needs minPlayers (%d) seats in tokens, players or slots, but has %d",
			c.MinPlayers, c.RosterSize())
	}
	return nil
}

// RosterSize is the number of seats that the config describes.
func (c *Config) RosterSize() int { return max(len(c.Slots), len(c.Players)) }

// Needed is how many players the lobby waits for.
func (c *Config) Needed() int {
	if c.ClosedRoster {
		return c.RosterSize()
	}
	return c.MinPlayers
}

// Name is the configured name of a slot, or "".
func (c *Config) Name(slot int) string {
	if slot < len(c.Players) {
		return c.Players[slot].Name
	}
	return ""
}

func (c *Config) slot(slot int) Slot {
	if slot < len(c.Slots) {
		return c.Slots[slot]
	}
	return Slot{}
}

// Imposters is how many imposters a game of so many players is meant to have.
func (c *Config) Imposters(players int) int {
	wanted := c.ImposterCount
	if c.AutoImposterCount {
		wanted = (players - 3) / 2
	}
	return max(0, min(wanted, players-1))
}
