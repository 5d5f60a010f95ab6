package store

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// SeasonRatings is an entry's rating before a run of rated matches in one season, and after each.
type SeasonRatings struct {
	Season  string
	Ratings []int
}

// RatingHistory follows an entry's rating over its latest matches up to the end of a season, oldest
// first. It works back from the standings, so a voided match leaves no trace.
func (s *Store) RatingHistory(ctx context.Context, entry Entry, last Season, latest int) ([]SeasonRatings, error) {
	type step struct {
		season       string
		mean, change float64
	}
	steps, err := all(ctx, s.reader, func(s *step) []any { return []any{&s.season, &s.mean, &s.change} },
		`SELECT name, mean, mean_change FROM (
			SELECT match_seq, mean_change, unrated AS reason FROM seats
			WHERE `+isVersion+` AND match_seq < $4 AND NOT further ORDER BY match_seq DESC LIMIT $5
		) AS latest
		JOIN matches ON seq = match_seq JOIN seasons ON seasons.id = matches.season
		JOIN entries e ON e.player_id = $1 AND e.season = matches.season AND e.game = $2 AND e.version = $3
		WHERE reason = '' ORDER BY match_seq DESC`, entry.versionKey(last.endSeq, latest)...)
	var history []SeasonRatings
	var mean float64
	for i, step := range steps {
		if i == 0 || step.season != steps[i-1].season {
			mean = step.mean
			history = append(history, SeasonRatings{step.season, []int{int(math.Round(mean))}})
		}
		mean -= step.change
		run := &history[len(history)-1]
		run.Ratings = append(run.Ratings, int(math.Round(mean)))
	}
	slices.Reverse(history)
	for _, run := range history {
		slices.Reverse(run.Ratings)
	}
	return history, err
}

// Score counts how matches went.
type Score struct{ Matches, Wins, Losses int }

// Rivalry is an entry's record against one opponent.
type Rivalry struct {
	Name    string // a handle or a house level
	Version int
	Score
}

// Rivalries lists an entry's opponents in a season, the most played first.
func (s *Store) Rivalries(ctx context.Context, season Season, entry Entry, limit int) ([]Rivalry, error) {
	return all(ctx, s.reader, func(r *Rivalry) []any {
		return []any{&r.Name, &r.Version, &r.Matches, &r.Wins, &r.Losses}
	}, `SELECT COALESCE(handle, house), rival_version, matches, wins, losses
		FROM rivalries LEFT JOIN players ON players.id = rival_id
		WHERE `+isEntry+` AND matches > 0 ORDER BY matches DESC, 1, 2 LIMIT $5`, entry.key(season.ID, limit)...)
}

// Split is the score of those matches that have something in common.
type Split[K cmp.Ordered] struct {
	Key K
	Score
}

// Form splits an entry's latest matches three ways. Each list has the most losses first.
type Form struct {
	Matches     int
	BySide      []Split[int]
	ByRole      []Split[string]
	ByRivalRole []Split[string] // of the other seat, which means something only in a game for two
}

// Form looks at an entry's latest matches of a season, and leaves out the void ones.
func (s *Store) Form(ctx context.Context, season Season, entry Entry, latest int) (Form, error) {
	type played struct {
		side            int
		role, rivalRole string
		outcome         Outcome
	}
	rows, err := all(ctx, s.reader, func(p *played) []any { return []any{&p.side, &p.role, &p.rivalRole, &p.outcome} },
		`SELECT side, role,
			COALESCE((SELECT role FROM seats WHERE match_seq = own.match_seq AND seat = 1 - own.seat), ''), outcome
		FROM seats own WHERE `+isVersion+` AND match_seq >= $4 AND match_seq < $5 AND NOT further AND outcome <> $6
		ORDER BY match_seq DESC LIMIT $7`, entry.versionKey(season.firstSeq, season.endSeq, Void, latest)...)
	form := Form{Matches: len(rows)}
	for _, row := range rows {
		form.BySide = countIn(form.BySide, row.side, row.outcome)
		form.ByRole = countIn(form.ByRole, row.role, row.outcome)
		form.ByRivalRole = countIn(form.ByRivalRole, row.rivalRole, row.outcome)
	}
	sortByLosses(form.BySide)
	sortByLosses(form.ByRole)
	sortByLosses(form.ByRivalRole)
	return form, err
}

func countIn[K cmp.Ordered](splits []Split[K], key K, outcome Outcome) []Split[K] {
	at := slices.IndexFunc(splits, func(split Split[K]) bool { return split.Key == key })
	if at < 0 {
		at = len(splits)
		splits = append(splits, Split[K]{Key: key})
	}
	splits[at].Matches++
	splits[at].Wins += count(outcome == Win)
	splits[at].Losses += count(outcome == Loss)
	return splits
}

func sortByLosses[K cmp.Ordered](splits []Split[K]) {
	slices.SortFunc(splits, func(a, b Split[K]) int {
		return cmp.Or(b.Losses-a.Losses, a.Wins-b.Wins, cmp.Compare(a.Key, b.Key))
	})
}
