// Package store keeps players, results, ratings, replays and chat in SQLite, or for a cluster in
// PostgreSQL.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	_ "modernc.org/sqlite" // the driver
)

// ErrNotFound is returned when what was asked for does not exist.
var ErrNotFound = errors.New("not found")

// What the store keeps in the data folder.
const (
	File    = "arena.db"
	Journal = "journal"
)

// With one writing connection, writers queue here rather than fail in the database.
const writers, readers = 1, 4

// Store is an arena's database. It is safe for concurrent use.
type Store struct {
	writer   *sql.DB
	writes   writeQueue
	reader   *sql.DB
	postgres *pgx.ConnConfig // nil on SQLite
	path     string
	journal  string // folder of results that the database could not take yet
}

// Open opens the database in a data folder, making or upgrading it as needed.
func Open(ctx context.Context, dir string) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(dir, File))
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, journal: filepath.Join(dir, Journal)}
	// synchronous(FULL): a result that a player has been told must survive a power cut. On macOS that
	// also takes fullfsync.
	s.writer, err = openPool(path, writers, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"+
		"&_pragma=fullfsync(ON)&_pragma=checkpoint_fullfsync(ON)&_pragma=foreign_keys(ON)")
	if err != nil {
		return nil, err
	}
	if s.reader, err = openPool(path, readers, "_pragma=query_only(ON)"); err != nil {
		return nil, errors.Join(err, s.writer.Close())
	}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("database %s: %w", path, err), s.Close())
	}
	return s, nil
}

func openPool(path string, connections int, options string) (*sql.DB, error) {
	// A Windows path needs a slash before its drive letter.
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	dsn := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(2000)&" + options}
	db, err := sql.Open("sqlite", dsn.String())
	if err != nil {
		return nil, err
	}
	limitPool(db, connections)
	return db, nil
}

func limitPool(db *sql.DB, connections int) {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
}

// Close closes the database.
func (s *Store) Close() error {
	return errors.Join(s.reader.Close(), s.writer.Close())
}
