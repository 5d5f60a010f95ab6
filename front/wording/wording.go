// Package wording has the phrases that the terminal and the site share.
package wording

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

var unratedReasons = map[string]string{
	rating.GuestPlayed:     "a guest played",
	rating.DailyCap:        "these opponents have met too often today",
	rating.Newcomers:       "an opponent is still provisional",
	rating.WeakHouse:       "the house bot was far weaker",
	store.OwnBot:           "a player met its own hosted bot",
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

// Capital capitalises the first letter of ASCII text.
func Capital(text string) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Spaced turns a name in snake case into words.
func Spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// Clock is minutes and seconds.
func Clock(d time.Duration) string {
	seconds := int(d / time.Second)
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
