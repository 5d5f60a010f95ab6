package store

import (
	"context"
	"database/sql"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
)

// VoidedByOperator is why a match that VoidMatch has struck out is not rated.
const VoidedByOperator = "voided"

// ErrAlreadyVoid refuses to void a match twice.
const ErrAlreadyVoid Refusal = "that match is void already"

// VoidMatch strikes a stored match out and takes back its rating changes. Later matches keep theirs.
// It returns the match as it was.
func (s *Store) VoidMatch(ctx context.Context, id string) (m Match, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		if m, err = findMatch(ctx, tx, id); err != nil {
			return err
		}
		if m.Void {
			return ErrAlreadyVoid
		}
		b := &batch{ctx: ctx, tx: tx}
		if err := undoRatings(b, &m); err != nil {
			return err
		}
		tallyResult(b, &m, -1)
		b.exec(`UPDATE matches SET void = TRUE, unrated = $1, winner = $2 WHERE seq = $3`,
			VoidedByOperator, games.Draw, m.seq)
		// The elo columns stay, as the record of what was taken back.
		b.exec(`UPDATE seats SET outcome = $1, unrated = $2 WHERE match_seq = $3`, Void, VoidedByOperator, m.seq)
		return b.err
	})
	return m, err
}

func undoRatings(b *batch, m *Match) error {
	if !m.counts() {
		return nil
	}
	season, err := one(b.ctx, b.tx, (*Season).columns, selectSeasons+` WHERE id = $1`, m.Season)
	if err != nil {
		return err
	}
	for i := range m.Seats {
		seat := &m.Seats[i]
		if !seat.Rated() || seat.Further {
			continue
		}
		standing, err := findStanding(b.ctx, b.tx, season, m.entry(seat))
		if err != nil {
			return err
		}
		standing.Rating = standing.Undo(seat.Change)
		saveRating(b, season.ID, m.entry(seat), standing.Mean, standing)
	}
	return b.err
}

// Tally is a standing in brief.
type Tally struct{ Elo, Matches, Wins, Losses int }

// Discrepancy is a standing that is not the sum of its matches.
type Discrepancy struct {
	Handle, Game, Season string
	Version              int
	Ladder, Ledger       Tally
}

// Audit adds up every entry's matches again, in every season, and lists what disagrees with the
// standings.
func (s *Store) Audit(ctx context.Context) ([]Discrepancy, error) {
	// A sum of fractions depends a little on its order, and the rounded elo must follow from the mean.
	const tolerance = 0.01
	return all(ctx, s.reader, func(d *Discrepancy) []any {
		return []any{&d.Handle, &d.Game, &d.Season, &d.Version,
			&d.Ladder.Elo, &d.Ladder.Matches, &d.Ladder.Wins, &d.Ladder.Losses,
			&d.Ledger.Elo, &d.Ledger.Matches, &d.Ledger.Wins, &d.Ledger.Losses}
	}, `WITH ledger AS (
			SELECT season, player_id, matches.game, version, SUM(mean_change) AS change, COUNT(*) AS matches,
				COUNT(*) FILTER (WHERE outcome = $2) AS wins, COUNT(*) FILTER (WHERE outcome = $3) AS losses
			FROM seats JOIN matches ON seq = match_seq
			WHERE player_id IS NOT NULL AND NOT further AND outcome <> $5 AND season > 0 GROUP BY 1, 2, 3, 4
		), compared AS (
			SELECT season, player_id, game, version, COALESCE(e.mean, $1) AS mean, COALESCE(e.elo, $1) AS elo,
				COALESCE(e.matches, 0) AS matches, COALESCE(e.wins, 0) AS wins, COALESCE(e.losses, 0) AS losses,
				COALESCE(l.change, 0) + COALESCE(e.guess, $1) AS l_mean,
				COALESCE(l.matches, 0) AS l_matches, COALESCE(l.wins, 0) AS l_wins, COALESCE(l.losses, 0) AS l_losses
			FROM entries e FULL JOIN ledger l USING (season, player_id, game, version)
		)
		SELECT handle, game, name, version, CAST(elo AS INTEGER), matches, wins, losses,
			CAST(ROUND(l_mean) AS INTEGER), l_matches, l_wins, l_losses
		FROM compared JOIN players ON players.id = player_id JOIN seasons ON seasons.id = season
		WHERE ABS(mean - l_mean) > $4 OR ABS(elo - mean) > 0.5
			OR (matches, wins, losses) <> (l_matches, l_wins, l_losses)
		ORDER BY 3, 2, 1, 4`,
		rating.Start, Win, Loss, tolerance, Void)
}
