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
	rating.Guest:           "a guest played",
	rating.DailyCap:        "these opponents have met too often today",
	rating.Newcomers:       "every opponent is still a newcomer",
	rating.WeakHouse:       "the house bot was far weaker",
	store.OffSeason:        "it was played between seasons",
	lobby.UnratedChallenge: "challenges in this game never count",
}

// Unrated says why a seat was not rated. A game's own reason stands as it is.
func Unrated(reason string) string {
	return "Unrated: " + cmp.Or(unratedReasons[reason], strings.ReplaceAll(reason, "_", " "))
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
