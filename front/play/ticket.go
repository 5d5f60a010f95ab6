package play

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

var validRegion = regexp.MustCompile(`^[A-Z0-9_-]{1,16}$`)

// readTicket reads the fields of queue and joinLounge. Existing bots rely on a wrong fighter being
// no error, so what is passed over comes back as a warning. The lobby checks the rest.
func readTicket(message gjson.Result, catalog games.Catalog) (ticket lobby.Ticket, warning string) {
	var warnings []string
	ticket.Game, ticket.Party = message.Get("game").String(), message.Get("party").String()
	ticket.Version = message.Get("version").String()
	ticket.PartySize = lobby.ReadPartySize(message.Get("partySize").String())
	if opponents := message.Get("opponents"); opponents.Exists() && message.Get("t").Str == "queue" {
		ticket.Opponents = store.Scope(cmp.Or(opponents.Str, opponents.Raw))
	}
	if game, err := catalog.Find(ticket.Game); err == nil && len(game.Info().Picks) > 0 {
		picks, char := game.Info().Picks, message.Get("char")
		ticket.Pick = readPick(char, picks)
		if ticket.Pick < 0 {
			ticket.Pick = 0
			hint := spell.Hint(char.Str, picks)
			warnings = append(warnings, fmt.Sprintf("unknown char %.40s%s: playing %s", char.Raw, hint, picks[0]))
		}
	}
	if region := strings.ToUpper(message.Get("region").String()); validRegion.MatchString(region) {
		ticket.Region = region
	} else if region != "" {
		warnings = append(warnings, "region ignored: it is 1 to 16 letters, digits, _ or -")
	}
	return ticket, strings.Join(warnings, "; ")
}

// readPick takes a name in any case, or a number wrapped round the list. Anything else is -1.
func readPick(char gjson.Result, picks []string) int {
	count := float64(len(picks))
	switch {
	case !char.Exists():
		return 0
	case char.Type == gjson.Number && !math.IsInf(char.Num, 0):
		return int(math.Mod(math.Mod(math.Trunc(char.Num), count)+count, count))
	}
	return slices.IndexFunc(picks, func(name string) bool { return strings.EqualFold(name, char.Str) })
}
