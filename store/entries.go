package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/arenad/arenad/rating"
)

// Entry names what has a rating: a player's own play in a game, or one version of a hosted bot.
type Entry struct {
	PlayerID int64
	Game     string
	Version  int // 0 for the player's own play
}

// Standing is an entry's record in one season.
type Standing struct {
	rating.Rating
	Label   string // what the player calls this version
	PeakElo int
	Matches int
	Wins    int
	Losses  int
	Score   int
}

const standingColumns = `mean, variance, proven, label, peak_elo, matches, wins, losses, score`

func (s *Standing) columns() []any {
	return []any{&s.Mean, &s.Variance, &s.Proven, &s.Label, &s.PeakElo, &s.Matches, &s.Wins, &s.Losses, &s.Score}
}

// isEntry selects an entry's row by the first four arguments, which key gives.
const isEntry = `player_id = $1 AND season = $2 AND game = $3 AND version = $4`

func (e Entry) key(season int64, more ...any) []any {
	return append([]any{e.PlayerID, season, e.Game, e.Version}, more...)
}

func findStanding(ctx context.Context, db querier, season Season, entry Entry) (Standing, error) {
	standing, err := one(ctx, db, (*Standing).columns,
		`SELECT `+standingColumns+` FROM entries WHERE `+isEntry, entry.key(season.ID)...)
	if errors.Is(err, ErrNotFound) {
		return Standing{Rating: rating.New(season.Needed), PeakElo: rating.Start}, nil
	}
	standing.Needed = season.Needed
	return standing, err
}

// Standing is an entry's record in the current season, which is a newcomer's before its first match.
func (s *Store) Standing(ctx context.Context, entry Entry) (Standing, error) {
	season, err := findSeason(ctx, s.reader, "")
	if err != nil {
		return Standing{}, err
	}
	return findStanding(ctx, s.reader, season, entry)
}

// saveRating writes an entry's rating, label and peak. A new row starts from guess.
func saveRating(b *batch, season int64, entry Entry, guess float64, s Standing) {
	b.exec(`INSERT INTO entries
		(player_id, season, game, version, bot, listed, guess, mean, variance, proven, placed, elo, label, peak_elo)
		VALUES ($1, $2, $3, $4, $5 OR (SELECT is_bot FROM players WHERE id = $1), TRUE,
			$6, $7, $8, $9, $10, $11, $12, $13)
		ON CONFLICT (player_id, season, game, version) DO UPDATE SET
		mean = $7, variance = $8, proven = $9, placed = $10, elo = $11, label = $12, peak_elo = $13`,
		entry.key(season, entry.Version > 0, guess, s.Mean, s.Variance, s.Proven, !s.Provisional(), s.Elo(),
			s.Label, s.Peak(s.PeakElo))...)
}

// NameVersion notes what a connected bot calls itself now, and returns its rating. Under a new name it
// is measured afresh, unless the season is frozen.
func (s *Store) NameVersion(ctx context.Context, playerID int64, game, label string) (rating.Rating, error) {
	entry := Entry{PlayerID: playerID, Game: game}
	standing, err := s.Standing(ctx, entry)
	if err != nil || standing.Label == label {
		return standing.Rating, err
	}
	err = s.write(ctx, func(tx *sql.Tx) error {
		season, err := findSeason(ctx, tx, "")
		if err != nil {
			return err
		}
		standing, err = findStanding(ctx, tx, season, entry)
		if err != nil || standing.Label == label || season.FrozenAt != nil {
			return err
		}
		standing.Rating = standing.Afresh()
		standing.Label = label
		b := &batch{ctx: ctx, tx: tx}
		saveRating(b, season.ID, entry, standing.Mean, standing)
		return b.err
	})
	return standing.Rating, err
}

// setPlacing says how many proven matches place an entry, from the current season on.
func (s *Store) setPlacing(ctx context.Context, needed int) error {
	season, err := findSeason(ctx, s.reader, "")
	if err != nil || season.Needed == needed {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		b := &batch{ctx: ctx, tx: tx}
		b.exec(`UPDATE seasons SET needed = $1 WHERE id >= $2`, needed, season.ID)
		b.exec(`UPDATE entries SET placed = proven >= $1 WHERE season >= $2`, needed, season.ID)
		return b.err
	})
}
