package store

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"strings"
	"time"
)

// OffSeason is why a match is not rated when its season is frozen, or has ended while it was played.
const OffSeason = "off_season"

// Why a season is not started.
const (
	ErrBadSeason   Refusal = "a season's name is 1 to 32 of a-z, 0-9, . _ and -"
	ErrSeasonTaken Refusal = "there has been a season of that name"
)

// Season is a stretch of the ladder, in which everybody starts afresh. The latest is the current one.
type Season struct {
	ID        int64  `json:"-"`
	Name      string `json:"name"`
	StartedAt int64  `json:"started_at"`
	FrozenAt  *int64 `json:"frozen_at"` // nil while matches count
	Needed    int    `json:"-"`         // the proven matches that place an entry

	firstSeq, endSeq int64 // the matches stored from its start until the next one's
}

const selectSeasons = `SELECT id, name, started_at, frozen_at, needed, first_seq,
	COALESCE((SELECT first_seq FROM seasons later WHERE later.id = seasons.id + 1), 9223372036854775807) FROM seasons`

func (s *Season) columns() []any {
	return []any{&s.ID, &s.Name, &s.StartedAt, &s.FrozenAt, &s.Needed, &s.firstSeq, &s.endSeq}
}

// Seasons lists them, the current one first.
func (s *Store) Seasons(ctx context.Context) ([]Season, error) {
	return all(ctx, s.reader, (*Season).columns, selectSeasons+` ORDER BY id DESC`)
}

// Season finds one by name, or the current one if name is empty.
func (s *Store) Season(ctx context.Context, name string) (Season, error) {
	return findSeason(ctx, s.reader, name)
}

func findSeason(ctx context.Context, db querier, name string) (Season, error) {
	return one(ctx, db, (*Season).columns, selectSeasons+` WHERE $1 IN ('', name) ORDER BY id DESC LIMIT 1`,
		strings.ToLower(name))
}

var validSeason = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,31}$`)

const freezeSeason = `UPDATE seasons SET frozen_at = $1 WHERE frozen_at IS NULL`

// StartSeason freezes the current season and begins another.
func (s *Store) StartSeason(ctx context.Context, name string) error {
	name = strings.ToLower(name)
	if !validSeason.MatchString(name) {
		return ErrBadSeason
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := findSeason(ctx, tx, name)
		if err == nil {
			return ErrSeasonTaken
		} else if !errors.Is(err, ErrNotFound) {
			return err
		}
		now := time.Now().UnixMilli()
		b := batch{ctx: ctx, tx: tx}
		b.exec(freezeSeason, now)
		b.exec(`INSERT INTO seasons (id, name, started_at, needed, first_seq)
			SELECT id + 1, $1, $2, needed, (SELECT COALESCE(MAX(seq), 0) + 1 FROM matches)
			FROM seasons ORDER BY id DESC LIMIT 1`, name, now)
		enterVersions(&b)
		return b.err
	})
}

// FreezeSeason fixes the current standings. Matches go on, unrated, until the next season.
func (s *Store) FreezeSeason(ctx context.Context) error {
	return s.exec(ctx, freezeSeason, time.Now().UnixMilli())
}

// enterSeason returns the current season, and gives it to a match that belongs there.
func enterSeason(ctx context.Context, db querier, m *Match) (Season, error) {
	season, err := findSeason(ctx, db, "")
	if season.FrozenAt == nil && m.StartedAt >= season.StartedAt {
		m.Season = season.ID
	} else if m.Unrated == "" {
		m.Unrated = OffSeason
	}
	return season, err
}
