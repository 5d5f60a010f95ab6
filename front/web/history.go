package web

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

const historyLength = 25

// history is one page of matches.
type history struct {
	Query        store.MatchQuery
	Rows         []matchRow
	Filters      url.Values // the address's, without its place in the list
	Newer, Older string     // the ids to go on from, if there are more
}

// Link is the list's address with one more parameter.
func (h history) Link(name, value string) string {
	values := maps.Clone(h.Filters)
	values.Set(name, value)
	return "?" + values.Encode() + "#history"
}

// history lists what the address asks for, among one player's matches unless that is nobody.
func (s *Site) history(r *http.Request, game *games.Info, player store.Player) (history, error) {
	h := history{Query: store.NewMatchQuery(game.Name, r.URL.Query(), historyLength)}
	h.Query.Player = player.Handle
	h.Filters = h.Query.Filters()
	matches, err := s.Store.Matches(r.Context(), h.Query)
	if bad, ok := errors.AsType[*store.BadFilter](err); ok {
		return h, NotFound("In the address, " + bad.Error() + ".")
	}
	if len(matches) == 0 {
		return h, err
	}
	version, _ := strconv.Atoi(h.Query.Version) // the store has checked it
	h.Rows = matchRows(game, matches, store.Entry{PlayerID: player.ID, Game: game.Name, Version: version})
	beyond := func(after, before string) string {
		next := h.Query
		next.After, next.Before, next.Until, next.Limit = after, before, "", 1
		more, failure := s.Store.Matches(r.Context(), next)
		err = errors.Join(err, failure)
		if len(more) == 0 {
			return ""
		}
		return after + before
	}
	h.Newer = beyond(matches[0].ID, "")
	h.Older = beyond("", matches[len(matches)-1].ID)
	return h, err
}
