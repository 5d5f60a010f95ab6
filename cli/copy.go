package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/arenad/arenad/daemon"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

type copyCommand struct {
	Data     string       `default:"arenad-data" env:"ARENAD_DATA" placeholder:"DIR" help:"The data folder of a stopped arena (default: ${default})."`
	Database string       `required:"" env:"ARENAD_DATABASE" placeholder:"URL" help:"A postgres:// URL of a database that holds no arena yet."`
	Rating   rating.Rules `embed:"" prefix:"rating-" group:"For results in the journal, as given to serve"`
}

func (c copyCommand) Run(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(c.Data, store.File)); err != nil {
		return fmt.Errorf("there is no arena in %s: %w", c.Data, err)
	}
	lock, err := daemon.LockFolder(c.Data)
	if err != nil {
		return err
	}
	defer lock.Close()
	source, err := store.Open(ctx, c.Data)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := store.OpenPostgres(ctx, c.Data, c.Database)
	if err != nil {
		return err
	}
	defer target.Close()
	journal, err := source.Recover(ctx, c.Rating)
	for _, problem := range journal.Problems {
		fmt.Fprintln(os.Stderr, "Not copied:", problem)
	}
	if err != nil {
		return fmt.Errorf("settling the results left by the last run: %w", err)
	}
	if len(journal.Settled) > 0 {
		fmt.Printf("%9d results from the journal were rated first\n", len(journal.Settled))
	}
	return source.CopyTo(ctx, target, func(table string, rows int64) { fmt.Printf("%9d %s\n", rows, table) })
}
