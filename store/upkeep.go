package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

const (
	// pruneBatch keeps each transaction short, so that results are not held up behind it.
	pruneBatch = 200
	// probeBytes is about what a long match needs.
	probeBytes = 1 << 20
)

// Probe says why the database cannot be written. It only takes the write lock, unless thorough, when
// it also writes as much as a match would.
func (s *Store) Probe(ctx context.Context, thorough bool) error {
	if s.postgres == nil {
		if err := checkRoom(s.dir()); err != nil {
			return err
		}
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		b := batch{ctx: ctx, tx: tx}
		if thorough {
			b.exec(`INSERT INTO maps VALUES ('probe', $1)`, make([]byte, probeBytes))
			b.exec(`DELETE FROM maps WHERE hash = 'probe'`)
		}
		return b.err
	})
}

// PruneChat deletes the lounge's lines from before a time, and says how many.
func (s *Store) PruneChat(ctx context.Context, before time.Time) (total int, err error) {
	for {
		ids, err := writeAll(ctx, s, value[int64], `DELETE FROM chat WHERE created_at < $1
			AND id IN (SELECT id FROM chat ORDER BY id LIMIT $2) RETURNING id`, before.UnixMilli(), pruneBatch)
		total += len(ids)
		if len(ids) == 0 {
			return total, err
		}
	}
}

// PruneReplays deletes the replays of matches that ended before a time, and says how many. Their
// results stay.
func (s *Store) PruneReplays(ctx context.Context, before time.Time) (total int, err error) {
	for {
		var old []Match
		err := s.write(ctx, func(tx *sql.Tx) (err error) {
			old, err = all(ctx, tx, func(m *Match) []any { return []any{&m.seq, &m.Game, &m.Mode} },
				`SELECT seq, game, mode FROM matches WHERE ended_at < $1
				AND seq IN (SELECT match_seq FROM replays ORDER BY match_seq LIMIT $2)`, before.UnixMilli(), pruneBatch)
			b := batch{ctx: ctx, tx: tx, err: err}
			for _, m := range old {
				b.exec(`DELETE FROM replays WHERE match_seq = $1`, m.seq)
				b.exec(`UPDATE match_counts SET replays = replays - 1 WHERE game = $1 AND mode = $2`, m.Game, m.Mode)
			}
			return b.err
		})
		if err != nil || len(old) == 0 {
			return total, err
		}
		total += len(old)
	}
}

// Snapshot writes a consistent copy of the database to a new file, while play goes on.
func (s *Store) Snapshot(ctx context.Context, path string) error {
	if s.postgres != nil {
		return errors.New("this arena is in PostgreSQL: back it up with pg_dump")
	}
	db, err := openPool(s.path, 1, "mode=ro")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, `VACUUM INTO $1`, path)
	return err
}

// Check reads the whole of an SQLite database and says what is damaged.
func (s *Store) Check(ctx context.Context) error {
	if s.postgres != nil {
		return nil
	}
	verdict, err := one(ctx, s.reader, value[string], `PRAGMA quick_check`)
	if err == nil && verdict != "ok" {
		return fmt.Errorf("the database is damaged: %s", verdict)
	}
	return err
}
