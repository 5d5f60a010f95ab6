package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"sync"
	"time"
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
	work func(*sql.Tx) error
	done chan error
}

// write runs work in a transaction, which is committed unless work fails. work may be run twice, the
// first time to no effect.
func (s *Store) write(ctx context.Context, work func(*sql.Tx) error) error {
	q, j := &s.writes, &job{work, make(chan error, 1)}
	q.mu.Lock()
	if q.waiting = append(q.waiting, j); !q.running {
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
		s.commit(s.writes.take)
	}
}

// commit runs a group of jobs. It takes them only once it has the write lock, so that until then
// their callers can give up.
func (s *Store) commit(take func() []*job) {
	ctx, cancel := context.WithTimeout(context.Background(), groupLimit)
	defer cancel()
	tx, err := s.writer.BeginTx(ctx, nil)
	if err == nil {
		err = s.takeTurn(ctx, tx)
	}
	group := take()
	for i := 0; err == nil && i < len(group); i++ {
		if err = group[i].run(tx); err != nil && len(group) > 1 {
			// One job's failure is not the others'.
			_ = tx.Rollback()
			for _, alone := range group {
				s.commit(func() []*job { return []*job{alone} })
			}
			return
		}
	}
	if err == nil {
		err = tx.Commit()
	} else if tx != nil {
		_ = tx.Rollback() // before anybody is told, so that the database is free by then
	}
	for _, j := range group {
		j.done <- err
	}
}

// run turns a panic into an error, since no caller can recover from one on this goroutine.
func (j *job) run(tx *sql.Tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a write panicked: %v", cause)
		}
	}()
	return j.work(tx)
}

// exec is write for one statement.
func (s *Store) exec(ctx context.Context, query string, args ...any) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, query, args...)
		return err
	})
}
