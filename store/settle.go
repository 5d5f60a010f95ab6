package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/arenad/arenad/rating"
)

// Record is a finished match on its way into the database.
type Record struct {
	Match
	Advantage float64 // Elo points that side 0 is worth
	Replay    []byte  // without its map; nil if a crash lost it
	MapHash   string
	MapData   []byte
	// Relayed means that another node may have stored a crash's void and told it to a player, in which case it stands.
	// The journal drops the mark, since a result there has been told too.
	Relayed bool `json:"-"`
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
		switch m, err = findMatch(ctx, tx, record.ID); {
		case err == nil && m.End == Crashed && record.Relayed && !record.Void:
			return b.err
		case err == nil && m.End == Crashed && record.End != Crashed:
			// Its node was only cut off, or kept the result in its journal.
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
		m = result
		m.Seats = slices.Clone(m.Seats)
		if err := enterSeason(ctx, tx, &m); err != nil {
			return err
		}
		if err := rate(ctx, tx, &m, record.Advantage, rules); err != nil {
			return err
		}
		columns := m.columns()
		m.seq, err = one(ctx, tx, value[int64],
			`INSERT INTO matches (`+matchColumns+`) VALUES (`+placeholders(len(columns))+`) RETURNING seq`, columns...)
		b.err = errors.Join(b.err, err)
		for i := range m.Seats {
			columns := append(m.Seats[i].columns(), nullID(m.Seats[i].PlayerID), m.seq, i, m.Game)
			b.exec(`INSERT INTO seats (`+seatColumns+`, player_id, match_seq, seat, game) VALUES (`+placeholders(len(columns))+`)`, columns...)
		}
		if record.MapHash != "" {
			b.exec(`INSERT INTO maps VALUES ($1, $2) ON CONFLICT DO NOTHING`, record.MapHash, record.MapData)
		}
		if record.Replay != nil {
			b.exec(`INSERT INTO replays VALUES ($1, NULLIF($2, ''), $3)`, m.seq, record.MapHash, record.Replay)
		}
		tally(b, &m, record.Replay != nil)
		return b.err
	})
	return m, err
}

var scores = map[Outcome]float64{Win: 1, Draw: 0.5}

// rate fills in the seats' ratings from the standings as they are in this transaction.
func rate(ctx context.Context, tx *sql.Tx, m *Match, advantage float64, rules rating.Rules) error {
	seats := make([]rating.Seat, len(m.Seats))
	for i, seat := range m.Seats {
		seats[i] = rating.Seat{
			Side: seat.Side, Rating: rating.Start, Score: scores[seat.Outcome],
			House: seat.Kind == House, Guest: seat.Kind == Guest,
		}
		if seat.Kind == House {
			seats[i].Rating = seat.EloBefore
		}
		if seat.PlayerID == 0 {
			continue
		}
		standing, err := findStanding(ctx, tx, seat.PlayerID, m.Game)
		if err != nil {
			return err
		}
		seats[i].Rating, seats[i].Proven = standing.Elo, standing.Proven
	}
	for _, pair := range opponents(m) {
		met, err := one(ctx, tx, value[int], `SELECT matches FROM meetings WHERE day = $1 AND game = $2 AND low = $3 AND high = $4`,
			day(m), m.Game, m.Seats[pair[0]].PlayerID, m.Seats[pair[1]].PlayerID)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		for _, i := range pair {
			seats[i].MetMost = max(seats[i].MetMost, met)
		}
	}
	for i, change := range rules.Rate(seats, advantage) {
		seat := &m.Seats[i]
		seat.Unrated = cmp.Or(m.Unrated, seat.Unrated, change.Unrated)
		seat.EloBefore, seat.EloAfter = seats[i].Rating, seats[i].Rating
		if seat.Rated() {
			seat.EloAfter, seat.EloDelta = change.After, change.Delta
		}
	}
	return nil
}

// opponents lists the pairs of seats whose players are on opposite sides, lower player id first.
func opponents(m *Match) (pairs [][2]int) {
	for i, low := range m.Seats {
		for j, high := range m.Seats {
			if low.PlayerID != 0 && low.PlayerID < high.PlayerID && low.Side != high.Side {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs
}

func day(m *Match) int64 { return m.EndedAt / (24 * time.Hour).Milliseconds() }
