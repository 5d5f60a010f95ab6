package daemon

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
)

func (a *arena) buildHosted(catalog games.Catalog) error {
	defaults, err := a.plugins.Defaults()
	if err != nil {
		return err
	}
	data, err := filepath.Abs(a.settings.Data)
	if err != nil {
		return err
	}
	a.hosted, err = hosted.New(hosted.Config{
		Settings: a.settings.Hosted, Games: catalog, WorkerGames: defaults, Store: a.store,
		Rating: a.settings.Lobby.Rating, Data: data, Shared: a.settings.Cluster.Database != "",
		Log: a.log, Registry: a.registry, Shares: a.shares,
	})
	return err
}

// rateOnly runs a node that has no lobby, and so needs nothing but the database.
func (a *arena) rateOnly(ctx context.Context, catalog games.Catalog) error {
	if a.settings.Cluster.Database == "" || a.settings.Hosted.CPU == 0 {
		return errors.New("hosted-only needs the --database of the arena that it works for, and a stored-cpu above 0")
	}
	a.buildMetrics()
	if err := a.buildHosted(catalog); err != nil {
		return err
	}
	defer a.hosted.Close()
	if err := a.openMetrics(); err != nil {
		return err
	}
	for _, s := range a.services {
		a.serving.Go(func() { _ = s.serve() }) // rating goes on without its metrics
	}
	a.hosted.Start(nil)
	a.log.Info("rating hosted bots")
	<-ctx.Done()
	a.closePorts()
	return nil
}
