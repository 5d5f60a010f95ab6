package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/jackc/pgx/v5"
)

// leadPatience is how long PostgreSQL waits for a silent leader before it frees the lead.
const leadPatience = 2 * time.Second

// Election chooses one leader among the nodes that share a database. The lead is an advisory lock in a transaction that
// stays open, so it ends with its holder's connection, also through a pooler. That transaction has no id and no
// snapshot, so it does not hold back vacuuming.
type Election struct {
	config *pgx.ConnConfig
	pool   *sql.DB
	conn   *pgx.Conn
	term   int64
}

// Election needs PostgreSQL. The result is for one goroutine.
func (s *Store) Election() *Election {
	config := s.postgres.Copy()
	config.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol // which leaves no portal open, with its snapshot
	return &Election{config: config, pool: s.reader}
}

// Stand takes the lead if it is free, or keeps it, and must be called several times a second. It
// returns the term, which is greater than any before it, or 0 if another node leads.
func (e *Election) Stand(ctx context.Context) (term int64, err error) {
	if e.conn == nil {
		if e.conn, err = pgx.ConnectConfig(ctx, e.config); err != nil {
			return 0, err
		}
	}
	if e.term != 0 {
		err = e.conn.Ping(ctx)
	} else {
		e.term, err = e.takeLead(ctx)
	}
	if err != nil {
		e.Resign()
	}
	return e.term, err
}

func (e *Election) takeLead(ctx context.Context) (term int64, err error) {
	if _, err := e.conn.Exec(ctx, `BEGIN ISOLATION LEVEL READ COMMITTED`); err != nil {
		return 0, err
	}
	var won bool
	err = e.conn.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1)
		FROM set_config('idle_in_transaction_session_timeout', $2, TRUE)`, leadLock, leadPatience.String()).Scan(&won)
	if err != nil {
		return 0, err
	}
	if !won {
		_, err = e.conn.Exec(ctx, `ROLLBACK`)
		return 0, err
	}
	// The term is the id of another transaction. It counts only if the lock is still held after it.
	if term, err = one(ctx, e.pool, value[int64], `SELECT txid_current()`); err != nil {
		return 0, err
	}
	return term, e.conn.Ping(ctx)
}

// Resign gives the lead up.
func (e *Election) Resign() {
	if e.conn != nil {
		_ = e.conn.PgConn().Conn().Close() // without a goodbye, which could wait on a dead server
	}
	e.conn, e.term = nil, 0
}
