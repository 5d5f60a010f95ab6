package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/arenad/arenad/rating"
)

// Record is a finished match on its way into the database.
type Record struct {
	Match
	Advantage float64 // Elo points that side 0 is worth
	TopHouse  int     // the rating of the game's strongest house level
	Replay    []byte  // without its map; nil if a crash lost it
	MapHash   string
	MapData   []byte
	// Relayed means that another node may have stored a crash's void and told it to a player, in which
	// case that void stands.
	Relayed bool     `json:",omitempty"`
	Reports []Report `json:",omitempty"` // of its hosted versions
}

// Settle stores a result, its rating changes and its replay in one transaction, and returns the
// match with the ratings filled in. Settling a match again returns the same, and changes nothing but
// for a longer replay: a result is stored when it is decided, and its closing screens come later.
func (s *Store) Settle(ctx context.Context, record Record, rules rating.Rules) (m Match, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		b := &batch{ctx: ctx, tx: tx}
		b.exec(`DELETE FROM open_matches WHERE id = $1`, record.ID)
		if b.err != nil {
			return b.err // SQLite may have ended the transaction
		}
		result := record.Match
		m, err = findMatch(ctx, tx, record.ID)
		switch {
		case err == nil && m.End == Crashed && record.Relayed && (!record.Void || m.Seed != 0):
			// The void stands. One with a seed has had its replay added already.
			return b.err
		case err == nil && m.End == Crashed && record.End != Crashed:
			// Its node was only cut off, or kept the result in its journal.
			b.exec(`DELETE FROM reports WHERE match_seq = $1`, m.seq)
			b.exec(`DELETE FROM seats WHERE match_seq = $1`, m.seq)
			b.exec(`DELETE FROM matches WHERE seq = $1`, m.seq)
			countMatch(b, &m, -1, 0)
			if record.Relayed {
				result.End, result.Unrated = m.End, m.Unrated // the void gains its replay, and keeps the reason told
			}
		case err == nil && record.Replay != nil && record.Ticks > m.Ticks:
			m.Ticks = record.Ticks
			b.exec(`UPDATE matches SET ticks = $1 WHERE seq = $2`, m.Ticks, m.seq)
			b.exec(`UPDATE replays SET data = $1 WHERE match_seq = $2`, record.Replay, m.seq)
			return b.err
		case !errors.Is(err, ErrNotFound):
			return errors.Join(b.err, err)
		}
		rated := record
		rated.Match = result
		rated.Seats = slices.Clone(result.Seats)
		season, err := enterSeason(ctx, tx, &rated.Match)
		if err != nil {
			return err
		}
		if err := rate(b, season, &rated, rules); err != nil {
			return err
		}
		m = rated.Match
		columns := m.columns()
		m.seq, err = one(ctx, tx, value[int64],
			`INSERT INTO matches (`+matchColumns+`) VALUES (`+placeholders(len(columns))+`) RETURNING seq`, columns...)
		b.err = errors.Join(b.err, err)
		for i := range m.Seats {
			columns := append(m.Seats[i].columns(), nullID(m.Seats[i].PlayerID), m.seq, i, m.Game)
			b.exec(`INSERT INTO seats (`+seatColumns+`, player_id, match_seq, seat, game) VALUES (`+
				placeholders(len(columns))+`)`, columns...)
		}
		if record.MapHash != "" {
			b.exec(`INSERT INTO maps VALUES ($1, $2) ON CONFLICT DO NOTHING`, record.MapHash, record.MapData)
		}
		if record.Replay != nil {
			b.exec(`INSERT INTO replays VALUES ($1, NULLIF($2, ''), $3)`, m.seq, record.MapHash, record.Replay)
		}
		tally(b, &m, record.Replay != nil)
		saveReports(b, &m, record.Reports, len(record.Replay))
		return b.err
	})
	return m, err
}
