package house

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/arenad/arenad/games/crewrift/rules"
)

// A Claim is what a line of chat says of a player. Of several in one line, the last of these counts.
type Claim uint8

// The claims.
const (
	NoClaim Claim = iota
	Clears
	Accuses
	Swears // to having seen a kill or a vent
)

var claimWords = [...][]string{
	Clears:  {"safe", "clear", "cleared", "trust"},
	Accuses: {"sus", "suspect", "suspicious", "near", "last", "vote", "voting", "imposter", "impostor", "lying"},
	Swears:  {"kill", "kills", "killed", "vent", "vents", "vented", "venting"},
}

// ReadClaim takes a line as a claim about a slot if it has another living player's colour and a telling word.
func ReadClaim(v *rules.View, line rules.ChatLine) (target int, claim Claim) {
	target = rules.None
	for word := range strings.FieldsFuncSeq(line.Text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		is := func(known string) bool { return strings.EqualFold(word, known) }
		for _, other := range v.Players {
			if target == rules.None && !other.Dead && other.Slot != line.Slot && is(other.Color.String()) {
				target = other.Slot
			}
		}
		for kind, words := range claimWords {
			if slices.ContainsFunc(words, is) {
				claim = max(claim, Claim(kind))
			}
		}
	}
	if target == rules.None {
		return target, NoClaim
	}
	return target, claim
}

var accusations = [...]string{
	LastWithVictim: "%s was last with them in %s", NearBody: "%s was near the body in %s",
	Vented: "%s vented in %s", Killed: "saw %s kill in %s",
}

// Accusation puts the weightiest clue against a player into a line of chat.
func (r *Record) Accusation(color rules.Color) string {
	if r.Clue == NoClue {
		return color.String() + " is sus"
	}
	return fmt.Sprintf(accusations[r.Clue], color, place(r.room))
}

func place(room string) string { return cmp.Or(room, "the ship") }

// Defence is the line of chat that clears a player.
func Defence(color rules.Color) string { return color.String() + " is safe, I saw a task get done" }
