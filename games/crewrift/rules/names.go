package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arenad/arenad/internal/hint/spell"
)

// Phase is the part of a game that is on screen. The numbers enter the hash.
type Phase uint8

// The phases.
const (
	Lobby Phase = iota
	Playing
	Voting
	VoteResult
	GameOver
	RoleReveal
	GameInfo
	MeetingCall
)

func (p Phase) String() string {
	return [...]string{
		"Lobby", "Playing", "Voting", "VoteResult", "GameOver", "RoleReveal", "GameInfo", "MeetingCall",
	}[p]
}

// Role is a player's side.
type Role uint8

// NoRole is a role not yet dealt or not known to a viewer, or the winner of a draw.
const (
	NoRole Role = iota
	Crew
	Imposter
)

func (r Role) String() string { return [...]string{"", "crew", "imposter"}[r] }

// MarshalText gives the role's name.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText takes every spelling that the original does.
func (r *Role) UnmarshalText(text []byte) error {
	switch strings.ToLower(strings.TrimSpace(string(text))) {
	case "crew":
		*r = Crew
	case "imposter", "impostor", "imp":
		*r = Imposter
	default:
		return fmt.Errorf("the role %.40q is neither crew nor imposter", text)
	}
	return nil
}

// Color is a player's colour, by its number on the wire.
type Color uint8

var colorNames = [MaxSeats]string{
	"red", "blue", "green", "pink", "orange", "yellow", "purple", "cyan",
	"lime", "brown", "beige", "navy", "teal", "rose", "maroon", "gray",
}

var colorAliases = map[string]string{
	"lightblue": "cyan", "paleblue": "cyan", "darkbrown": "brown", "tan": "beige", "white": "beige",
	"darknavy": "navy", "darkteal": "teal", "grey": "gray", "black": "gray",
}

func (c Color) String() string { return colorNames[c] }

// Code is the colour's index in the 16-colour palette. It enters the hash.
func (c Color) Code() uint8 {
	return [MaxSeats]uint8{3, 14, 10, 4, 7, 8, 13, 15, 11, 6, 2, 12, 5, 1, 9, 0}[c]
}

// MarshalText gives the colour's name.
func (c Color) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText ignores case, spaces, underscores and hyphens.
func (c *Color) UnmarshalText(text []byte) error {
	name := strings.NewReplacer(" ", "", "_", "", "-", "").Replace(strings.ToLower(string(text)))
	if usual, ok := colorAliases[name]; ok {
		name = usual
	}
	number := slices.Index(colorNames[:], name)
	if number < 0 {
		known := slices.AppendSeq(colorNames[:], maps.Keys(colorAliases))
		return fmt.Errorf("unknown color %.40q%s", text, spell.Hint(name, known))
	}
	*c = Color(number)
	return nil
}

// Buttons is a mask of buttons, as on the wire.
type Buttons uint8

// The buttons. Select does nothing.
const (
	Up Buttons = 1 << iota
	Down
	Left
	Right
	Select
	A
	B
)

// Ending is why a game ended.
type Ending string

// The endings.
const (
	ByTasks        Ending = "tasks"        // the crew finished them all
	ByEjection     Ending = "ejection"     // no imposter is left
	ByNumbers      Ending = "outnumbered"  // the imposters are as many as the crew
	ByTime         Ending = "time"         // MaxTicks of play have passed
	ByNoShow       Ending = "no_show"      // a seat of a closed roster never arrived
	ByDisconnected Ending = "disconnected" // with DisconnectDraws, or when nobody is left
)
