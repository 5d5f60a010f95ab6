package store

import (
	"context"
	"errors"
	"time"

	"github.com/arenad/arenad/rating"
)

// Standing is a player's record in one game.
type Standing struct {
	Elo     int
	PeakElo int
	Matches int
	Wins    int
	Losses  int
	Score   int
	Proven  int // rated matches that were not forfeits
}

const standingColumns = `elo, peak_elo, matches, wins, losses, score, proven`

func (s *Standing) columns() []any {
	return []any{&s.Elo, &s.PeakElo, &s.Matches, &s.Wins, &s.Losses, &s.Score, &s.Proven}
}

func findStanding(ctx context.Context, db querier, playerID int64, game string) (Standing, error) {
	standing, err := one(ctx, db, (*Standing).columns,
		`SELECT `+standingColumns+` FROM standings WHERE player_id = $1 AND game = $2`, playerID, game)
	if errors.Is(err, ErrNotFound) {
		return Standing{Elo: rating.Start, PeakElo: rating.Start}, nil
	}
	return standing, err
}

// Standing is a player's record in a game, which is a newcomer's before the first match.
func (s *Store) Standing(ctx context.Context, playerID int64, game string) (Standing, error) {
	return findStanding(ctx, s.reader, playerID, game)
}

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
	Handle string
	Bot    bool
	Standing
}

// Leaderboard lists a game's best players in the current season.
func (s *Store) Leaderboard(ctx context.Context, game string, scope Scope, limit int) ([]Rank, error) {
	return s.SeasonLeaderboard(ctx, "", game, scope, limit)
}

// SeasonLeaderboard does so for a named season, and returns ErrNotFound if there is none.
func (s *Store) SeasonLeaderboard(ctx context.Context, seasonName, game string, scope Scope, limit int) ([]Rank, error) {
	season, err := s.Season(ctx, seasonName)
	if err != nil {
		return nil, err
	}
	kind := map[Scope]string{Humans: "AND bot = FALSE", Bots: "AND bot = TRUE"}[scope]
	return all(ctx, s.reader, func(r *Rank) []any { return append(r.columns(), &r.Handle, &r.Bot) },
		`SELECT `+standingColumns+`, handle, bot FROM season_standings JOIN players ON players.id = player_id
		WHERE season = $1 AND game = $2 `+kind+` AND matches > 0 AND NOT banned
		ORDER BY elo DESC, matches DESC, wins DESC, player_id LIMIT $3`, season.ID, game, limit)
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
		`SELECT role, '', SUM(games), SUM(wins) FROM matchups WHERE game = $1 AND games > 0 GROUP BY role ORDER BY 3 DESC, 4 DESC, 1`, game)
}

// Matchups lists each pair of roles that has met one to one, in both orders.
func (s *Store) Matchups(ctx context.Context, game string) ([]RoleRecord, error) {
	return all(ctx, s.reader, (*RoleRecord).columns,
		`SELECT role, rival, games, wins FROM matchups WHERE game = $1 AND rival <> '' AND games > 0 ORDER BY 3 DESC, 4 DESC, 1, 2`, game)
}

// Profile is what a player has done in one game.
type Profile struct {
	Standing              // in the current season; the rest spans all
	Roles    []RoleRecord // most played first
	Totals   Stats
	Bests    Stats // the most in one match
}

// Profile sums up a player's matches of a game.
func (s *Store) Profile(ctx context.Context, playerID int64, game string) (p Profile, err error) {
	if p.Standing, err = findStanding(ctx, s.reader, playerID, game); err != nil {
		return p, err
	}
	if p.Roles, err = all(ctx, s.reader, (*RoleRecord).columns,
		`SELECT role, '', games, wins FROM player_roles WHERE player_id = $1 AND game = $2 AND games > 0 ORDER BY 3 DESC, 1`, playerID, game); err != nil {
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
