package web

import (
	"html/template"
	"io/fs"
	"net/http"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/store"
)

// Game is what one game adds to the site. Every field is optional: a game that speaks Sprite v1 can be played,
// watched and replayed without any.
type Game struct {
	// About is a sentence or two for the front page and the lounge.
	About string
	// Buttons are what a player can press besides the four directions, in a game without a script of its own.
	Buttons []Button
	// Endings are the words for each Result.End, where its name will not do.
	Endings map[string]string

	// Files holds templates/*.html and static/games/. Of the latter, NAME.js is the game's viewer, and NAME.css is
	// on every page. All games share one set of templates, so a template's name should start with the game's.
	Files fs.FS
	// Functions are for those templates.
	Functions template.FuncMap
	// Pages are the game's own, by their pattern in an http.ServeMux.
	Pages map[string]func(*http.Request, *store.Store) (*Page, error)
	// Menu is the game's entries in the site's menu.
	Menu []Link
	// Assets are routes that need no arena, by pattern. `arenad replay view` serves them too.
	Assets map[string]Handler
	// MapViews answer /matches/ID/map?NAME with JSON made from the match's map.
	MapViews map[string]func(*games.Map) (any, error)
	// SeatViews answer /matches/ID/NAME/SEAT with JSON made from a replay. The player is at its start, and has this
	// many ticks that play as they were recorded.
	SeatViews map[string]func(player *replay.Player, ticks, seat int) any
}

// Games are by name.
type Games map[string]Game

// Button is one button of Sprite v1, with what presses it.
type Button struct {
	Label   string   `json:"label"`
	Mask    uint8    `json:"button"`  // scene.ButtonA, ButtonB or ButtonSelect
	Keys    []string `json:"keys"`    // as KeyboardEvent.code, such as "Space" or "KeyZ"
	Gamepad []int    `json:"gamepad"` // buttons of the standard layout
}

// Link is an entry of the menu. It is marked on the pages whose Section is the same.
type Link struct{ Title, Path, Section string }
