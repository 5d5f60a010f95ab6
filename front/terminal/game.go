package terminal

import (
	"image"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
)

// Game is what a game brings to be played in a terminal. An arena's terminal plays one game, and sends the
// players of the others to a browser.
type Game struct {
	Name   string
	Format string // in which its seats send their input
	// PickNoun is what a player chooses before a match, such as "fighter".
	PickNoun string
	// ActionNames are what keys do in a match, in the order of DefaultKeys. DefaultKeysText sums those up.
	ActionNames     []string
	DefaultKeys     Bindings
	DefaultKeysText string
	// Endings are the words for each Result.End, where its name will not do.
	Endings map[string]string
	// NewScreens is called for each visit, from any goroutine.
	NewScreens func(*Visit) Screens
}

// Screens are one visit's part of a Game. Only the visit's goroutine uses them.
type Screens interface {
	// DrawTitle fills an area with the picture of the first screen.
	DrawTitle(c *Canvas, area image.Rectangle)
	// DrawLogo writes the game's name from a row on, and returns the row after it.
	DrawLogo(c *Canvas, y int) int
	// DrawBackdrop draws what is behind the menus, at a frame of its animation.
	DrawBackdrop(c *Canvas, frame int, withFigures bool)
	// DrawHelp explains the game at the top of an area, and returns the row after it.
	DrawHelp(c *Canvas, in image.Rectangle) int
	// ChoosePick lets the player set Preferences.Pick, and with withPool the opponents too.
	ChoosePick(purpose string, withPool bool, then, back func()) Screen
	// Play is the screen of the player's own seat.
	Play(run *match.Run, seat int) SeatScreen
	// NewView shows a match to somebody without a seat. liveID is empty for a replay.
	NewView(liveID string) View
}

// A SeatScreen is a match being played. It is woken at each tick, and is drawn however small the terminal is.
type SeatScreen interface {
	Screen
	// Release is given keys going up. One without a name stands for all.
	Release(tty.Key)
	// DrawLastFrame draws the match's end behind its result, and reports whether there was one to draw.
	DrawLastFrame(c *Canvas) bool
}

// A View draws a match for a spectator or a replay.
type View interface {
	// Copy takes what the next frames need. It may hold the match up, so it must be quick.
	Copy(games.Match)
	// Draw fills all but the last row.
	Draw(*Canvas)
	Close()
}
