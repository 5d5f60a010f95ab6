package plugin

import (
	"slices"

	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/replay"
)

// This file has what the BotStrikes viewer needs beyond protocol 15. The types in
// static/games/botstrikes/scenery.js and thoughts.js mirror these.

type point [3]float32

func pointOf(v geom.Vec) point { return point{v.X, v.Y, v.Z} }

type box struct {
	Min point `json:"min"`
	Max point `json:"max"`
}

func boxOf(b geom.Box) box { return box{pointOf(b.Min), pointOf(b.Max)} }

// scenery is a parsed map, so that the browser needs no parser.
type scenery struct {
	Bounds    box     `json:"bounds"`
	Solids    []solid `json:"solids"`
	Areas     []area  `json:"areas,omitempty"`
	Spawns    []spawn `json:"spawns"`
	StandEye  float32 `json:"standEye"`
	CrouchEye float32 `json:"crouchEye"`
}

type solid struct {
	box
	Slope    point  `json:"slope"`
	Thin     bool   `json:"thin,omitempty"`
	Material string `json:"material"`
	Color    uint32 `json:"color"`
}

type area struct {
	box
	Name string `json:"name"`
	Key  string `json:"key"` // as the map has it, and bots call it out
}

type spawn struct {
	Position point   `json:"position"`
	Yaw      float32 `json:"yaw"`
}

func sceneryOf(file *games.Map) (any, error) {
	arena, err := maps.Open(file)
	if err != nil {
		return nil, err
	}
	view := scenery{Bounds: boxOf(arena.Bounds), StandEye: physics.StandEye, CrouchEye: physics.CrouchEye}
	for _, s := range arena.Solids {
		material := arena.Materials[s.Material]
		view.Solids = append(view.Solids, solid{boxOf(s.Box), pointOf(s.Slope), s.Thin, material.Name, material.Color})
	}
	for _, a := range arena.Areas {
		view.Areas = append(view.Areas, area{boxOf(a.Box), wording.Capital(wording.Spaced(a.Name)), a.Name})
	}
	for _, p := range slices.Concat(arena.Spawns[level.Attack], arena.Spawns[level.Defend], arena.Spawns[level.Free]) {
		view.Spawns = append(view.Spawns, spawn{pointOf(p.Position), p.Yaw})
	}
	return view, nil
}

// thoughtTicks is how often a bot's mind is looked into.
const thoughtTicks = 4

// thoughts is what one house bot had in mind through a match.
type thoughts struct {
	Tree    string        `json:"tree"`
	Skill   string        `json:"skill"`
	Until   int           `json:"until"` // the last tick that is known; 0 if the seat had no house bot
	Running track[string] `json:"running"`
	Path    track[point]  `json:"path"`
	Spots   track[spot]   `json:"spots"`
}

type spot struct {
	Position point `json:"position"`
	Cleared  bool  `json:"cleared,omitempty"`
	Next     bool  `json:"next,omitempty"`
}

// A track is a list that changes over a match, kept as each change.
type track[T comparable] []change[T]

type change[T comparable] struct {
	Tick int `json:"tick"`
	List []T `json:"list"`
}

func (t *track[T]) note(tick int, list []T) {
	if len(*t) == 0 || !slices.Equal((*t)[len(*t)-1].List, list) {
		*t = append(*t, change[T]{tick, list})
	}
}

func (t *thoughts) note(tick int, insight treebot.Insight) {
	t.Tree, t.Skill = insight.Tree, insight.Skill
	var path []point
	for _, corner := range insight.Path {
		path = append(path, pointOf(corner))
	}
	var spots []spot
	for _, s := range insight.HidingSpots {
		spots = append(spots, spot{pointOf(s.Position), s.Cleared, s.Next})
	}
	t.Running.note(tick, insight.Running)
	t.Path.note(tick, path)
	t.Spots.note(tick, spots)
}

// thoughtsOf plays a replay with its house bots thinking along, for as long as the seat's bot does what it did in
// the match.
func thoughtsOf(player *replay.Player, ticks, seat int) any {
	var found thoughts
	rerun := player.Rerun()
	match := rerun.Match.(*botstrikes.Match)
	for tick := thoughtTicks; tick <= ticks; tick += thoughtTicks {
		for range thoughtTicks {
			_, _ = player.Step() // these ticks have played before
		}
		if bot := match.TreeBot(seat); bot != nil && rerun.Faithful(seat) {
			found.note(tick, bot.Insight())
			found.Until = tick
		} else if found.Until > 0 {
			break
		}
	}
	return found
}
