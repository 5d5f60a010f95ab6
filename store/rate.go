package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
)

// OwnBot is why a match is not rated when one player is behind two of its entries.
const OwnBot = "own_bot"

var scores = map[Outcome]float64{Win: 1, Draw: 0.5}

// ratedMatch is a match as the rules see it.
type ratedMatch struct {
	rating.Match
	seats     []*Seat    // by entry: the one that keeps its ledger
	standings []Standing // by entry
}

// markFurtherSeats picks one seat of each entry to keep its ledger. That is one that left, if any did,
// so that a team cannot hand its seats to the house for free.
func markFurtherSeats(m *Match) {
	for i := range m.Seats {
		seat := &m.Seats[i]
		first := slices.IndexFunc(m.Seats, func(other Seat) bool { return other.Left && seat.sameEntry(&other) })
		if first < 0 {
			first = slices.IndexFunc(m.Seats, func(other Seat) bool { return seat.sameEntry(&other) })
		}
		seat.Further = first >= 0 && first != i
	}
}

// readRatings gathers what the rules need, from the standings as db sees them.
func readRatings(ctx context.Context, db querier, season Season, record *Record) (ratedMatch, error) {
	m := &record.Match
	rated := ratedMatch{Match: rating.Match{
		Advantage: record.Advantage, Forfeit: m.End == games.Forfeit, Live: m.Mode == Versus,
	}}
	for i := range m.Seats {
		seat := &m.Seats[i]
		if seat.Further {
			continue
		}
		e := rating.Entry{Side: seat.Side, Score: scores[seat.Outcome], Left: seat.Left}
		standing := Standing{Rating: rating.New(season.Needed)}
		switch seat.Kind {
		case House:
			e.Kind, e.Strongest = rating.House, seat.EloBefore >= record.TopHouse
			standing.Rating = rating.Anchor(seat.EloBefore)
		case Guest:
			e.Kind = rating.Guest
		default:
			var err error
			if standing, err = readEntry(ctx, db, season, m, seat, &e); err != nil {
				return rated, err
			}
		}
		e.Rating = standing.Rating
		rated.Entries = append(rated.Entries, e)
		rated.seats = append(rated.seats, seat)
		rated.standings = append(rated.standings, standing)
	}
	return rated, nil
}

// readEntry fills in what a player's entry has done so far, against these opponents and in all.
func readEntry(
	ctx context.Context, db querier, season Season, m *Match, seat *Seat, e *rating.Entry,
) (Standing, error) {
	entry := m.entry(seat)
	if seat.Version > 0 {
		e.Kind = rating.Hosted
	}
	for _, other := range m.Seats {
		e.Seats += count(seat.sameEntry(&other))
	}
	standing, err := findStanding(ctx, db, season, entry)
	if err != nil {
		return standing, err
	}
	var rivals []int64
	for _, rival := range m.rivals(seat) {
		if rival.PlayerID != 0 {
			rivals = append(rivals, rival.PlayerID)
		}
	}
	if standing.Provisional() {
		// Enough of them to tell whether there are several.
		met, err := all(ctx, db, value[int64], `SELECT DISTINCT rival_id FROM rivalries
			WHERE `+isEntry+` AND rival_id <> 0 AND played_out > 0 LIMIT 16`, entry.key(season.ID)...)
		if err != nil {
			return standing, err
		}
		met = append(met, rivals...)
		slices.Sort(met)
		e.Opponents = len(slices.Compact(met))
	}
	if m.Mode != Versus {
		return standing, nil // nobody chooses the opponents of a hosted match
	}
	for i, rival := range rivals {
		today, err := one(ctx, db, value[int],
			`SELECT matches FROM meetings WHERE day = $1 AND game = $2 AND low = $3 AND high = $4`,
			day(m), m.Game, min(seat.PlayerID, rival), max(seat.PlayerID, rival))
		if err != nil && !errors.Is(err, ErrNotFound) {
			return standing, err
		}
		taken, err := one(ctx, db, value[float64],
			`SELECT COALESCE(SUM(taken), 0) FROM rivalries WHERE `+isEntry+` AND rival_id = $5`,
			entry.key(season.ID, rival)...)
		if err != nil {
			return standing, err
		}
		e.MetToday = max(e.MetToday, today)
		if i == 0 || taken > e.Taken {
			e.Taken = taken
		}
	}
	return standing, nil
}

// hasOwnBot reports whether one player is behind two entries.
func (m *Match) hasOwnBot() bool {
	return slices.ContainsFunc(m.Seats, func(a Seat) bool {
		return slices.ContainsFunc(m.Seats, func(b Seat) bool {
			return a.PlayerID == b.PlayerID && a.Version != b.Version
		})
	})
}

// rate fills in the seats' ratings and stores the entries' new ones.
func rate(b *batch, season Season, record *Record, rules rating.Rules) error {
	m := &record.Match
	markFurtherSeats(m)
	if m.hasOwnBot() {
		m.Unrated = cmp.Or(m.Unrated, OwnBot)
	}
	rated, err := readRatings(b.ctx, b.tx, season, record)
	if err != nil {
		return err
	}
	for i, change := range rules.Rate(rated.Match) {
		seat, standing := rated.seats[i], rated.standings[i]
		before := standing.Rating
		seat.Unrated = cmp.Or(m.Unrated, seat.Unrated, change.Unrated)
		if seat.Rated() {
			seat.Change = change
			standing.Rating = before.Apply(change)
		}
		seat.tell(before, standing)
		for j := range m.Seats {
			if other := &m.Seats[j]; other.Further && other.sameEntry(seat) {
				other.Unrated = seat.Unrated
				other.tell(before, standing)
			}
		}
		if seat.PlayerID != 0 && m.counts() {
			saveRating(b, season.ID, m.entry(seat), before.Mean, standing)
		}
	}
	return b.err
}

// tell notes an entry's rating as its player will hear it.
func (s *Seat) tell(before rating.Rating, after Standing) {
	s.EloBefore = before.Elo()
	s.EloAfter = after.Elo()
	s.EloDelta = after.Elo() - before.Elo()
	s.Variance = after.Variance
	s.Proven = after.Proven
	s.Needed = after.Needed
	s.Label = after.Label
}

// Stakes is what a win and a loss would do to the first seat's rating, in a match that has yet to be
// played. Both are unrated for the same reason if it would not count.
func (s *Store) Stakes(ctx context.Context, record Record, rules rating.Rules) (win, loss rating.Change, err error) {
	record.Seats = slices.Clone(record.Seats)
	record.StartedAt = time.Now().UnixMilli()
	record.EndedAt = record.StartedAt
	season, err := enterSeason(ctx, s.reader, &record.Match)
	if err != nil {
		return win, loss, err
	}
	if record.hasOwnBot() {
		record.Unrated = cmp.Or(record.Unrated, OwnBot)
	}
	if record.Unrated != "" {
		return rating.Change{Unrated: record.Unrated}, rating.Change{Unrated: record.Unrated}, nil
	}
	markFurtherSeats(&record.Match)
	rated, err := readRatings(ctx, s.reader, season, &record)
	if err != nil {
		return win, loss, err
	}
	win, loss = rules.Stakes(rated.Match)
	return win, loss, nil
}

func day(m *Match) int64 { return m.EndedAt / (24 * time.Hour).Milliseconds() }
