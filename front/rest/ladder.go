package rest

import (
	"cmp"
	"math"
	"net/http"
	"slices"

	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

const (
	recentMatches = 10
	mostOpponents = 50
)

func (a *API) stats(r *http.Request) (any, error) {
	game, err := a.game(r)
	if err != nil {
		return nil, err
	}
	return a.Store.Counts(r.Context(), game.Name)
}

func (a *API) leaderboard(r *http.Request) (any, error) {
	game, err := a.game(r)
	if err != nil {
		return nil, err
	}
	scope := cmp.Or(store.Scope(r.URL.Query().Get("scope")), store.Everyone)
	if !scope.Valid() {
		return nil, invalid("scope", "must be humans, bots, or all")
	}
	offset, err := whole(r, "offset", 0)
	if err != nil {
		return nil, err
	}
	ranks, err := a.Store.SeasonLeaderboard(r.Context(), r.URL.Query().Get("season"), game.Name, scope,
		int(offset), number(r, "limit", 25, 200))
	return mapped(ranks, func(rank store.Rank) Object {
		return with(ratingFields(rank.Rating), Object{
			"username": rank.Handle, "wins": rank.Wins, "losses": rank.Losses, "matches": rank.Matches,
			"is_bot": flag(rank.Bot), "win_pct": float64(rank.Wins) / float64(max(1, rank.Matches)),
			"rank": OrNull(rank.Place), "hosted": rank.Hosted(), "version": OrNull(rank.Version), "label": rank.Label,
		})
	}), orNotFound(err, "season not found")
}

// ratingFields are the same wherever the API gives an entry's rating.
func ratingFields(r rating.Rating) Object {
	low, high := r.Interval()
	return Object{
		"elo": r.Elo(), "elo_low": low, "elo_high": high,
		"provisional": r.Provisional(), "proven": r.Proven, "needed": r.Needed,
	}
}

func (a *API) seasons(r *http.Request) (any, error) { return a.Store.Seasons(r.Context()) }

// percent has one decimal. The leaderboard's win_pct is a fraction instead, as in the original.
func percent(role store.RoleRecord) float64 {
	return math.Round(1000*float64(role.Wins)/float64(max(1, role.Games))) / 10
}

func (a *API) characters(r *http.Request) (any, error) {
	game, err := a.game(r)
	if err != nil {
		return nil, err
	}
	roles, err := a.Store.Roles(r.Context(), game.Name)
	return mapped(roles, func(role store.RoleRecord) Object {
		return Object{
			"char":    role.Role,
			"picks":   role.Games,
			"wins":    role.Wins,
			"games":   role.Games,
			"win_pct": percent(role),
		}
	}), err
}

func (a *API) matchups(r *http.Request) (any, error) {
	game, err := a.game(r)
	if err != nil {
		return nil, err
	}
	pairs, err := a.Store.Matchups(r.Context(), game.Name)
	return mapped(pairs, func(pair store.RoleRecord) Object {
		return Object{
			"a_char":    pair.Role,
			"b_char":    pair.Rival,
			"a_wins":    pair.Wins,
			"games":     pair.Games,
			"a_win_pct": percent(pair),
		}
	}), err
}

func (a *API) player(r *http.Request) (any, error) {
	game, err := a.game(r)
	if err != nil {
		return nil, err
	}
	p, err := a.Store.PlayerByHandle(r.Context(), r.PathValue("handle"))
	if err != nil {
		return nil, orNotFound(err, "player not found")
	}
	query := store.NewMatchQuery(game.Name, r.URL.Query(), number(r, "limit", recentMatches, 200))
	query.Player = p.Handle
	recent, err := a.listMatches(r, game, query)
	if err != nil {
		return nil, err
	}
	season, err := a.Store.Season(r.Context(), query.Season)
	if err != nil {
		return nil, err
	}
	profile, err := a.Store.Profile(r.Context(), season, p.ID, game.Name)
	if err != nil {
		return nil, err
	}
	entry := store.Entry{PlayerID: p.ID, Game: game.Name}
	place, err := a.Store.Place(r.Context(), season, entry)
	if err != nil {
		return nil, err
	}
	rivalries, err := a.Store.Rivalries(r.Context(), season, entry, mostOpponents)
	if err != nil {
		return nil, err
	}
	ratings := map[string]int{}
	for name, rated := range p.Ratings {
		ratings[name] = rated.Elo()
	}
	mainPick := 0
	if len(profile.Roles) > 0 {
		mainPick = max(0, slices.Index(game.Picks, profile.Roles[0].Role))
	}
	games, wins := 0, 0
	for _, role := range profile.Roles {
		games, wins = games+role.Games, wins+role.Wins
	}
	totals := Object{"games": games, "wins": wins}
	if ownTotals := a.byGame[game.Name].Totals; ownTotals != nil {
		with(totals, ownTotals(profile))
	} else {
		totals = with(counters(profile.Totals), totals)
	}
	return Object{
		"player": with(ratingFields(profile.Rating), Object{
			"id": p.ID, "fingerprint": OrNull(p.Fingerprint), "username": p.Handle, "main_char": mainPick,
			"wins": profile.Wins, "losses": profile.Losses, "matches": profile.Matches, "rounds_won": profile.Score,
			"rank": OrNull(place), "label": profile.Label, "peak_elo": profile.PeakElo,
			"is_bot": flag(p.Bot), "created_at": p.CreatedAt, "last_seen": p.LastSeen,
			// The original publishes its terminal settings too. Ours are private, so these are its defaults.
			"match_pool": "humans", "key_bindings_json": nil, "calibrated": 1, "view_mode": "quadrant",
		}),
		"ratings": ratings,
		"totals":  totals,
		"by_character": mapped(profile.Roles, func(role store.RoleRecord) Object {
			return Object{"char": role.Role, "games": role.Games, "wins": role.Wins}
		}),
		"opponents": mapped(rivalries, opponentRow),
		"recent":    recent,
	}, nil
}

func opponentRow(r store.Rivalry) Object {
	return Object{
		"name": r.Name, "version": OrNull(r.Version), "matches": r.Matches, "wins": r.Wins, "losses": r.Losses,
	}
}

func counters(stats store.Stats) Object {
	converted := make(Object, len(stats))
	for name, amount := range stats {
		converted[name] = amount
	}
	return converted
}
