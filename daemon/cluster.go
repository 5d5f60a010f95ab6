package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"strings"

	"github.com/arenad/arenad/cluster"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/mesh"
)

type clusterSettings struct {
	Database    string `placeholder:"URL" help:"A postgres:// URL, in place of the SQLite database in the data folder."`
	NATS        string `name:"nats" placeholder:"URL" help:"A nats:// URL, which makes this a node of a cluster. It needs --database."`
	ClusterName string `default:"arenad" help:"The start of the cluster's NATS subjects."`
	NodeName    string `placeholder:"NAME" help:"What admin status calls this node, if not its host name."`
}

func (s clusterSettings) openStore(ctx context.Context, data string) (*store.Store, error) {
	switch {
	case s.Database != "":
		return store.OpenPostgres(ctx, data, s.Database)
	case s.NATS != "":
		return nil, errors.New("--nats needs --database, since a cluster's nodes share one PostgreSQL database")
	}
	return store.Open(ctx, data)
}

// connectCluster makes the lobby a node's, if the operator has asked for a cluster.
func (a *arena) connectCluster(config *lobby.Config) (err error) {
	s := a.settings.Cluster
	if s.NATS == "" {
		return nil
	}
	hostname, _ := os.Hostname() // the id is name enough
	id := strings.ToLower(rand.Text()[:8])
	a.node, err = cluster.Connect(cluster.Config{
		Config: mesh.Config{URL: s.NATS, Name: s.ClusterName, ID: id, Log: a.log},
		Label:  cmp.Or(s.NodeName, hostname, id), Store: a.store, Rating: config.Rating, Registry: a.registry,
		Election: a.store.Election(),
		Join: func(start lobby.MatchStart, player store.Player) any {
			if join := a.play.Joiners[start.Match.Game.Wire]; join != nil {
				return join(start, player)
			}
			return nil
		},
	})
	config.Node, config.Cluster = id, a.node
	return err
}
