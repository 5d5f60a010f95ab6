package store

import (
	"context"
	"slices"
)

// MatchesBefore is a page of a game's matches: those older than the match with id before, or the
// latest if there is none. They are one player's unless playerID is 0.
func (s *Store) MatchesBefore(
	ctx context.Context, game string, playerID int64, before string, limit int,
) ([]Match, error) {
	const cursor = `COALESCE((SELECT seq FROM matches WHERE id = $2), 9223372036854775807)`
	if playerID == 0 {
		return findMatches(ctx, s.reader,
			`SELECT seq FROM matches WHERE game = $1 AND `+notHosted+` AND seq < `+cursor+
				` ORDER BY seq DESC LIMIT $3`, game, before, limit)
	}
	return findMatches(ctx, s.reader, `SELECT match_seq FROM seats WHERE game = $1 AND match_seq < `+cursor+`
		AND player_id = $4 AND version = 0 AND NOT further ORDER BY match_seq DESC LIMIT $3`, game,
		before, limit, playerID)
}

// RatingHistory is a player's rating before and after each rated match among its latest, oldest
// first. It is empty if none was rated.
func (s *Store) RatingHistory(ctx context.Context, playerID int64, game string, latest int) ([]int, error) {
	steps, err := all(ctx, s.reader, func(step *[2]int) []any { return []any{&step[0], &step[1]} },
		`SELECT elo_before, elo_after FROM (SELECT match_seq, elo_before, elo_after, unrated FROM seats
		WHERE player_id = $1 AND game = $2 AND version = 0 AND NOT further ORDER BY match_seq DESC LIMIT $3) AS latest
		WHERE unrated = '' ORDER BY match_seq DESC`,
		playerID, game, latest)
	if len(steps) == 0 {
		return nil, err
	}
	ratings := []int{steps[len(steps)-1][0]}
	for _, step := range slices.Backward(steps) {
		ratings = append(ratings, step[1])
	}
	return ratings, nil
}
