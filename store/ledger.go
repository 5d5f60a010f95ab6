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
		tallyResult(b, &m, -1)
		b.exec(`UPDATE matches SET void = TRUE, unrated = $1, winner = $2 WHERE seq = $3`, VoidedByOperator, games.Draw, m.seq)
		// The elo columns stay, as the record of what was taken back.
		b.exec(`UPDATE seats SET outcome = $1, unrated = $2 WHERE match_seq = $3`, Void, VoidedByOperator, m.seq)
		return b.err
	})
	return m, err
}

// Tally is a standing in brief.
type Tally struct{ Elo, Matches, Wins, Losses int }

// Discrepancy is a standing that is not the sum of its matches.
type Discrepancy struct {
	Handle, Game, Season string
	Ladder, Ledger       Tally
}

// Audit adds up every player's matches again, in every season, and lists what disagrees with the
// standings.
func (s *Store) Audit(ctx context.Context) ([]Discrepancy, error) {
	return all(ctx, s.reader, func(d *Discrepancy) []any {
		return []any{&d.Handle, &d.Game, &d.Season,
			&d.Ladder.Elo, &d.Ladder.Matches, &d.Ladder.Wins, &d.Ladder.Losses,
			&d.Ledger.Elo, &d.Ledger.Matches, &d.Ledger.Wins, &d.Ledger.Losses}
	}, `WITH ledger AS (
			SELECT season, player_id, matches.game, SUM(elo_after - elo_before) AS change, COUNT(*) AS matches,
				COUNT(*) FILTER (WHERE outcome = $2) AS wins, COUNT(*) FILTER (WHERE outcome = $3) AS losses
			FROM seats JOIN matches ON seq = match_seq
			WHERE player_id IS NOT NULL AND NOT void AND mode = $4 AND season > 0 GROUP BY 1, 2, 3
		), compared AS (
			SELECT season, player_id, game,
				COALESCE(s.elo, $1) AS elo, COALESCE(s.matches, 0) AS matches, COALESCE(s.wins, 0) AS wins, COALESCE(s.losses, 0) AS losses,
				COALESCE(l.change, 0) + $1 AS l_elo, COALESCE(l.matches, 0) AS l_matches, COALESCE(l.wins, 0) AS l_wins, COALESCE(l.losses, 0) AS l_losses
			FROM season_standings s FULL JOIN ledger l USING (season, player_id, game)
		)
		SELECT handle, game, name, elo, matches, wins, losses, l_elo, l_matches, l_wins, l_losses
		FROM compared JOIN players ON players.id = player_id JOIN seasons ON seasons.id = season
		WHERE (elo, matches, wins, losses) <> (l_elo, l_matches, l_wins, l_losses) ORDER BY 3, 2, 1`,
		rating.Start, Win, Loss, Versus)
}
