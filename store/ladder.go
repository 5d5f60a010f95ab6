package store

import (
	"context"
	"errors"
	"time"
)

// Scope is a choice of humans, bots or both.
type Scope string

// The scopes.
const (
	Everyone Scope = "all"
	Humans   Scope = "humans"
	Bots     Scope = "bots"
)

// Valid reports whether s is one of the three.
func (s Scope) Valid() bool { return s == Everyone || s == Humans || s == Bots }

// Admits reports whether the scope includes a bot, or a human.
func (s Scope) Admits(bot bool) bool { return s == Everyone || (s == Bots) == bot }

// Rank is a row of a leaderboard.
type Rank struct {
	Handle  string
	Bot     bool
	Version int // of a hosted bot; 0 for the player's own play
	Place   int // from 1; 0 for a provisional entry
	Standing
}

// Hosted reports whether the row is a hosted bot's.
func (r *Rank) Hosted() bool { return r.Version > 0 }

// onLadder is the entries that a leaderboard lists, of the season $1 and the game $2.
const onLadder = `entries JOIN players ON players.id = player_id
	WHERE season = $1 AND game = $2 AND listed AND matches > 0 AND NOT banned`

// Leaderboard lists a game's best players in the current season.
func (s *Store) Leaderboard(ctx context.Context, game string, scope Scope, limit int) ([]Rank, error) {
	return s.SeasonLeaderboard(ctx, "", game, scope, 0, limit)
}

// SeasonLeaderboard does so for a named season, and returns ErrNotFound if there is none.
func (s *Store) SeasonLeaderboard(
	ctx context.Context, seasonName, game string, scope Scope, offset, limit int,
) ([]Rank, error) {
	season, err := s.Season(ctx, seasonName)
	if err != nil {
		return nil, err
	}
	kind := map[Scope]string{Humans: "AND bot = FALSE", Bots: "AND bot = TRUE"}[scope]
	ranks, err := all(ctx, s.reader, func(r *Rank) []any { return append(r.columns(), &r.Handle, &r.Bot, &r.Version) },
		`SELECT `+standingColumns+`, handle, bot, version FROM `+onLadder+` `+kind+`
		ORDER BY placed DESC, elo DESC, matches DESC, wins DESC, player_id, version LIMIT $3 OFFSET $4`,
		season.ID, game, limit, offset)
	for i := range ranks {
		rank := &ranks[i]
		rank.Needed, rank.PeakElo = season.Needed, max(rank.PeakElo, rank.Elo())
		if !rank.Provisional() {
			rank.Place = offset + i + 1
		}
	}
	return ranks, err
}

// Place is an entry's row on a season's leaderboard of everyone, from 1. It is 0 if the entry is
// provisional or not listed.
func (s *Store) Place(ctx context.Context, season Season, entry Entry) (int, error) {
	own, err := one(ctx, s.reader, (*Standing).columns,
		`SELECT `+standingColumns+` FROM `+onLadder+` AND placed AND player_id = $3 AND version = $4`,
		season.ID, entry.Game, entry.PlayerID, entry.Version)
	if errors.Is(err, ErrNotFound) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	return one(ctx, s.reader, value[int], `SELECT COUNT(*) FROM `+onLadder+` AND placed = TRUE AND elo >= $3
		AND (elo, matches, wins, -player_id, -version) >= ($3, $4, $5, $6, $7)`,
		season.ID, entry.Game, own.Elo(), own.Matches, own.Wins, -entry.PlayerID, -entry.Version)
}

// RoleRecord is how a role has done, against one rival or all.
type RoleRecord struct {
	Role  string
	Rival string
	Games int
	Wins  int
}

func (r *RoleRecord) columns() []any { return []any{&r.Role, &r.Rival, &r.Games, &r.Wins} }

// Roles lists a game's roles, most played first.
func (s *Store) Roles(ctx context.Context, game string) ([]RoleRecord, error) {
	return all(ctx, s.reader, (*RoleRecord).columns,
		`SELECT role, '', SUM(games), SUM(wins) FROM matchups WHERE game = $1 AND games > 0 GROUP BY role ORDER BY `+
			`3 DESC, 4 DESC, 1`, game)
}

// Matchups lists each pair of roles that has met one to one, in both orders.
func (s *Store) Matchups(ctx context.Context, game string) ([]RoleRecord, error) {
	return all(ctx, s.reader, (*RoleRecord).columns,
		`SELECT role, rival, games, wins FROM matchups WHERE game = $1 AND rival <> '' AND games > 0 ORDER BY 3 `+
			`DESC, 4 DESC, 1, 2`, game)
}

// Profile is what a player has done in one game.
type Profile struct {
	Standing              // in one season; the rest spans all
	Roles    []RoleRecord // most played first
	Totals   Stats
	Bests    Stats // the most in one match
}

// Profile sums up a player's matches of a game.
func (s *Store) Profile(ctx context.Context, season Season, playerID int64, game string) (p Profile, err error) {
	if p.Standing, err = findStanding(ctx, s.reader, season, Entry{PlayerID: playerID, Game: game}); err != nil {
		return p, err
	}
	p.PeakElo = max(p.PeakElo, p.Elo())
	if p.Roles, err = all(ctx, s.reader, (*RoleRecord).columns,
		`SELECT role, '', games, wins FROM player_roles WHERE player_id = $1 AND game = $2 AND games > 0 ORDER `+
			`BY 3 DESC, 1`, playerID, game); err != nil {
		return p, err
	}
	type row struct {
		name        string
		total, best int
	}
	rows, err := all(ctx, s.reader, func(r *row) []any { return []any{&r.name, &r.total, &r.best} },
		`SELECT name, total, best FROM player_stats WHERE player_id = $1 AND game = $2`, playerID, game)
	p.Totals, p.Bests = Stats{}, Stats{}
	for _, r := range rows {
		p.Totals[r.name], p.Bests[r.name] = r.total, r.best
	}
	return p, err
}

// Counts are the arena's players, and one game's matches.
type Counts struct {
	Players       int `json:"players"`
	Matches       int `json:"matches"`
	VersusMatches int `json:"versus_matches"`
	Replays       int `json:"replays"`
	Bots          int `json:"bots"`
	Matches24h    int `json:"matches_24h"`
}

// Counts counts players and matches.
func (s *Store) Counts(ctx context.Context, game string) (Counts, error) {
	dayAgo := time.Now().Add(-24 * time.Hour).UnixMilli()
	nextHour := dayAgo/hourMs + 1
	return one(ctx, s.reader, func(c *Counts) []any {
		return []any{&c.Players, &c.Bots, &c.Matches24h, &c.Matches, &c.VersusMatches, &c.Replays}
	}, `SELECT (SELECT COUNT(*) FROM players), (SELECT COUNT(*) FROM players WHERE is_bot),
		(SELECT COUNT(*) FROM matches WHERE game = $1 AND ended_at > $2 AND ended_at < $4) +
		(SELECT COALESCE(SUM(matches), 0) FROM hourly_counts WHERE game = $1 AND hour >= $5),
		COALESCE(SUM(matches), 0), COALESCE(SUM(matches) FILTER (WHERE mode = $3), 0), COALESCE(SUM(replays), 0)
		FROM match_counts WHERE game = $1`, game, dayAgo, Versus, nextHour*hourMs, nextHour)
}
