package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"sync"
	"time"

	"github.com/arenad/arenad/internal/failure/panics"
)

const (
	// maxGroup bounds how long one transaction holds the write lock.
	maxGroup = 128
	// groupLimit ends a transaction that a silent database would hold for ever.
	groupLimit = time.Minute
)

// Writes that wait at the same time share a transaction, and so one sync of the disk. That is what
// lets thousands of players arrive, or hundreds of matches end, together.
type writeQueue struct {
	mu      sync.Mutex
	waiting []*job // oldest first
	running bool
}

type job struct {
	work    func(*sql.Tx) error
	done    chan error
	failure error // of work, behind a savepoint
}

// write runs work in a transaction, which is committed unless work fails. work may be run several
// times, all but the last to no effect. Every write goes through it, and so takes the write lock.
func (s *Store) write(ctx context.Context, work func(*sql.Tx) error) error {
	q := &s.writes
	j := &job{work: work, done: make(chan error, 1)}
	q.mu.Lock()
	q.waiting = append(q.waiting, j)
	if !q.running {
		q.running = true
		go s.commitAll()
	}
	q.mu.Unlock()
	select {
	case err := <-j.done:
		return err
	case <-ctx.Done():
		if q.withdraw(j) {
			return ctx.Err()
		}
		return <-j.done
	}
}

func (q *writeQueue) withdraw(j *job) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, j)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

func (q *writeQueue) take() []*job {
	q.mu.Lock()
	defer q.mu.Unlock()
	count := min(len(q.waiting), maxGroup)
	group := slices.Clone(q.waiting[:count])
	q.waiting = slices.Delete(q.waiting, 0, count)
	return group
}

// finished stops the committing goroutine if nothing waits.
func (q *writeQueue) finished() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running = len(q.waiting) > 0
	return !q.running
}

func (s *Store) commitAll() {
	for !s.writes.finished() {
		// Savepoints cost two statements a job, so a group has them only once one of its jobs has failed.
		again := s.commit(s.writes.take, false)
		for len(again) > 0 {
			again = s.commit(func() []*job { return again }, true)
		}
	}
}

// commit runs a group of jobs in one transaction, and returns those that must run again because
// another spoiled it. It takes them only once it has the write lock, so that until then their callers
// can give up.
func (s *Store) commit(take func() []*job, savepoints bool) (again []*job) {
	ctx, cancel := context.WithTimeout(context.Background(), groupLimit)
	defer cancel()
	takeOnce := sync.OnceValue(take)
	spoiler := -1
	err := s.transact(ctx, func(tx *sql.Tx) error {
		for i, j := range takeOnce() {
			if err := j.runIn(ctx, tx, savepoints); err != nil {
				spoiler = i
				return err
			}
		}
		return nil
	})
	group := takeOnce()
	if spoiler >= 0 {
		group[spoiler].done <- err
		return slices.Delete(group, spoiler, spoiler+1)
	}
	for _, j := range group {
		j.done <- cmp.Or(err, j.failure)
	}
	return nil
}

// transact runs work with the write lock, and commits unless it fails.
func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := s.takeTurn(ctx, tx); err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// runIn returns an error if the transaction cannot go on. Behind a savepoint a job fails alone, unless
// the database has ended the whole transaction.
func (j *job) runIn(ctx context.Context, tx *sql.Tx, savepoint bool) error {
	if !savepoint {
		return j.run(tx)
	}
	if err := execute(ctx, tx, `SAVEPOINT job`); err != nil {
		return err
	}
	j.failure = j.run(tx)
	if j.failure != nil {
		if err := execute(ctx, tx, `ROLLBACK TO job`); err != nil {
			return j.failure
		}
	}
	return execute(ctx, tx, `RELEASE job`)
}

// run turns a panic into an error, since no caller can recover from one on this goroutine.
func (j *job) run(tx *sql.Tx) (err error) {
	defer panics.Catch(&err)
	return j.work(tx)
}

// exec is write for one statement.
func (s *Store) exec(ctx context.Context, query string, args ...any) error {
	return s.write(ctx, func(tx *sql.Tx) error { return execute(ctx, tx, query, args...) })
}

// writeAll is write for one statement that returns rows.
func writeAll[T any](ctx context.Context, s *Store, columns func(*T) []any, query string, args ...any) ([]T, error) {
	var rows []T
	err := s.write(ctx, func(tx *sql.Tx) (err error) {
		rows, err = all(ctx, tx, columns, query, args...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}
