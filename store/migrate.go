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

const selectVersion = `SELECT COALESCE(MAX(version), 0) FROM migrations`

func (s *Store) migrate(ctx context.Context) error { return s.migrateTo(ctx, migrations) }

// migrateTo takes as long as it needs, unlike other writes. A database that is up to date is only
// read, so that it opens on a full disk.
func (s *Store) migrateTo(ctx context.Context, migrations fs.ReadFileFS) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if version, err := one(ctx, s.writer, value[int], selectVersion); err == nil && version == len(files) {
		return nil
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		if err := execute(ctx, tx, `CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)`); err != nil {
			return err
		}
		version, err := one(ctx, tx, value[int], selectVersion)
		if err != nil {
			return err
		}
		if version > len(files) {
			return fmt.Errorf("it has schema version %d and this arenad knows %d: run a newer arenad",
				version, len(files))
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
