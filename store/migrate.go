package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
)

// A released migration never changes. A file's place in name order is its version.
//
//go:embed migrations/*.sql
var migrations embed.FS

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)`); err != nil {
			return err
		}
		version, err := one(ctx, tx, value[int], `SELECT COALESCE(MAX(version), 0) FROM migrations`)
		if err != nil {
			return err
		}
		if version > len(files) {
			return fmt.Errorf("it has schema version %d and this arenad knows %d: run a newer arenad", version, len(files))
		}
		for ; version < len(files); version++ {
			script, err := migrations.ReadFile(files[version])
			if err != nil {
				return err
			}
			if s.postgres != nil {
				script = []byte(postgresTypes.Replace(string(script)))
			}
			b := batch{ctx: ctx, tx: tx}
			b.exec(string(script))
			b.exec(`INSERT INTO migrations VALUES ($1)`, version+1)
			if b.err != nil {
				return fmt.Errorf("%s: %w", files[version], b.err)
			}
		}
		return nil
	})
}
