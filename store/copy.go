package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// CopyTo copies an SQLite arena, whole or not at all, into a PostgreSQL database that has no players
// yet. report is told of each table. The journal must have been settled first.
func (s *Store) CopyTo(ctx context.Context, target *Store, report func(table string, rows int64)) error {
	if waiting, _ := Backlog(s.dir()); waiting > 0 {
		return fmt.Errorf("%d results in %s are not in the database, so a copy would lose them", waiting, s.journal)
	}
	// In the order of their making, a table comes after those that it refers to.
	tables, err := all(ctx, s.reader, value[string],
		`SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'migrations' ORDER BY rowid`)
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, target.postgres)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		var used bool
		err := tx.QueryRow(ctx,
			`SELECT EXISTS (SELECT FROM players) OR EXISTS (SELECT FROM matches) FROM pg_advisory_xact_lock($1)`,
			writeLock).Scan(&used)
		if err != nil {
			return err
		}
		if used {
			return errors.New("the PostgreSQL database already holds an arena")
		}
		if _, err := tx.Exec(ctx, `DELETE FROM seasons`); err != nil {
			return err
		}
		for _, table := range tables {
			count, err := s.copyTable(ctx, tx, table)
			if err != nil {
				return fmt.Errorf("table %s: %w", table, err)
			}
			report(table, count)
		}
		return nil
	})
}

func (s *Store) copyTable(ctx context.Context, tx pgx.Tx, table string) (int64, error) {
	rows, err := s.reader.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return 0, err
	}
	names := make([]string, len(types))
	for i, column := range types {
		names[i] = column.Name()
	}
	count, err := tx.CopyFrom(ctx, pgx.Identifier{table}, names,
		pgx.CopyFromFunc(func() ([]any, error) { return nextRow(rows, types) }))
	if err != nil || types[0].DatabaseTypeName() != "INTEGER" {
		return count, err
	}
	// New rows are numbered after the copied ones. Where the column has no sequence, this does nothing.
	_, err = tx.Exec(ctx, `SELECT setval(pg_get_serial_sequence($1, $2), MAX(`+names[0]+`)) FROM `+table, table,
		names[0])
	return count, err
}

// nextRow returns nil after the last.
func nextRow(rows *sql.Rows, types []*sql.ColumnType) ([]any, error) {
	if !rows.Next() {
		return nil, rows.Err()
	}
	row := make([]any, len(types))
	targets := make([]any, len(types))
	for i := range row {
		targets[i] = &row[i]
	}
	if err := rows.Scan(targets...); err != nil {
		return nil, err
	}
	for i, column := range types {
		if number, ok := row[i].(int64); ok && column.DatabaseTypeName() == "BOOLEAN" {
			row[i] = number != 0
		}
		if bytes, ok := row[i].([]byte); ok && column.DatabaseTypeName() == "TEXT" {
			row[i] = string(bytes)
		}
	}
	return storable(row), nil
}
