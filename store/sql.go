package store

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// storable replaces, in the arguments that are text, what PostgreSQL refuses: NUL and bad UTF-8. A
// client may send any bytes, so every statement and every copied row goes through it, on SQLite too.
func storable(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		if text := reflect.Indirect(reflect.ValueOf(arg)); text.Kind() == reflect.String {
			args[i] = strings.ReplaceAll(strings.ToValidUTF8(text.String(), "\ufffd"), "\x00", "\ufffd")
		}
	}
	return args
}

// execute runs a statement that returns nothing.
func execute(ctx context.Context, tx *sql.Tx, query string, args ...any) error {
	_, err := tx.ExecContext(ctx, query, storable(args)...)
	return err
}

// all runs a query. columns says where in a T each column goes. The result is never nil.
func all[T any](ctx context.Context, db querier, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, storable(args)...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	list := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		list = append(list, row)
	}
	return list, rows.Err()
}

// one runs a query for a single row, and returns ErrNotFound if there is none.
func one[T any](ctx context.Context, db querier, columns func(*T) []any, query string, args ...any) (T, error) {
	return first(all(ctx, db, columns, query, args...))
}

// first is the first row of a query's answer, or ErrNotFound.
func first[T any](list []T, err error) (row T, _ error) {
	if err != nil {
		return row, err
	}
	if len(list) == 0 {
		return row, ErrNotFound
	}
	return list[0], nil
}

// value is the columns of a row that has only one.
func value[T any](v *T) []any { return []any{v} }

// exists reports whether a query finds a row.
func exists(ctx context.Context, db querier, query string, args ...any) (bool, error) {
	_, err := one(ctx, db, value[any], query, args...)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// batch runs statements until one fails, and keeps that error.
type batch struct {
	ctx context.Context
	tx  *sql.Tx
	err error
}

func (b *batch) exec(query string, args ...any) {
	if b.err == nil {
		b.err = execute(b.ctx, b.tx, query, args...)
	}
}

// nullID stores the id of nobody as NULL.
func nullID(id int64) sql.NullInt64 { return sql.NullInt64{Int64: id, Valid: id != 0} }

// placeholders is "$1, $2" and so on up to count.
func placeholders(count int) string {
	list := make([]string, count)
	for i := range list {
		list[i] = "$" + strconv.Itoa(i+1)
	}
	return strings.Join(list, ", ")
}
