// Package wording has the phrases that the terminal and the site share.
package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

var unratedReasons = map[string]string{
	rating.GuestPlayed:     "a guest played",
	rating.DailyCap:        "these opponents have met too often today",
	rating.Newcomers:       "an opponent is still provisional",
	rating.WeakHouse:       "the house bot was far weaker",
	store.OwnBot:           "a player met its own hosted bot",
	games.SeatNotTaken:     "a seat was never taken, which costs nothing",
	match.ServerStopped:    "the server stopped before the match was decided",
	games.Abandoned:        "every player lost the connection",
	store.OffSeason:        "it was played between seasons",
	lobby.UnratedChallenge: "challenges in this game never count",
}

// Unrated says why a seat was not rated. A game's own reason stands as it is.
func Unrated(reason string) string {
	return "Unrated: " + whyUnrated(reason)
}

func whyUnrated(reason string) string { return cmp.Or(unratedReasons[reason], Spaced(reason)) }

// Stakes says what a challenge would do to a player's rating, or why it would do nothing.
func Stakes(s lobby.Stakes) string {
	switch {
	case s.Unrated == "":
		return fmt.Sprintf("At stake: %+d for a win, %+d for a loss", s.Win, s.Loss)
	case s.Loss == 0:
		return Unrated(s.Unrated)
	}
	return fmt.Sprintf("At stake: %+d for a loss. A win is unrated: %s", s.Loss, whyUnrated(s.Unrated))
}

// Ago says roughly how long ago a moment was.
func Ago(unixMs int64) string {
	switch age := time.Since(time.UnixMilli(unixMs)); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", age/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%d h ago", age/time.Hour)
	default:
		return fmt.Sprintf("%d days ago", age/(24*time.Hour))
	}
}

// Capital capitalises the first letter of a text.
func Capital(text string) string {
	_, first := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:first]) + text[first:]
}

// Spaced turns a name in snake case into words.
func Spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// Clock is minutes and seconds.
func Clock(d time.Duration) string {
	seconds := int(d / time.Second)
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// Score is such as "8–5", with one side's first, in a game of two fixed teams. It is otherwise empty.
func Score(m *store.Match, game *games.Info, first int) string {
	if game.DealsSides || len(m.Seats) <= 2 {
		return ""
	}
	var scores [2]int
	for _, seat := range m.Seats {
		scores[seat.Side] = max(scores[seat.Side], seat.Score)
	}
	return fmt.Sprintf("%d–%d", scores[first], scores[1-first])
}

// StatNames lists a seat's counters, with those that the game puts first at the top.
func StatNames(stats store.Stats, game *games.Info) []string {
	names := slices.Sorted(maps.Keys(stats))
	rest := slices.DeleteFunc(names, func(name string) bool { return slices.Contains(game.KeyStats, name) })
	return slices.Concat(game.KeyStats, rest)
}

// Inert keeps a spreadsheet from taking a handle such as -A1 for a formula.
func Inert(handle string) string {
	if strings.ContainsAny(handle[:1], "=+-@") {
		return "'" + handle
	}
	return handle
}
