package cluster

import (
	"context"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/transport/mesh"
)

// Election chooses one leader among the nodes. store.Election is the real one, and says more.
type Election interface {
	Stand(ctx context.Context) (term int64, err error)
	Resign()
}

// candidate is a node's part in the election, with the leader's chores.
type candidate struct {
	node     *Node
	election Election

	connectedAt time.Time // since when NATS has worked
	ledAt       time.Time // when a leader was last heard
	voidedAt    time.Time
}

func (n *Node) stand(ctx context.Context) {
	now := time.Now()
	c := &candidate{node: n, election: n.config.Election, connectedAt: now, ledAt: now, voidedAt: now}
	defer c.resign()
	every(ctx, mesh.BeatEvery, func() {
		round, cancel := context.WithTimeout(ctx, mesh.SilenceLimit)
		defer cancel()
		err := c.round(round)
		if ctx.Err() == nil {
			n.election.Note(err)
		}
	})
}

func (c *candidate) resign() {
	c.election.Resign()
	c.node.setMatchmaker(nil)
}

func (c *candidate) round(ctx context.Context) error {
	n := c.node
	own := n.currentMatchmaker()
	leader := n.leader()
	if n.mesh.Trouble() != nil || own != nil && leader.term > own.term {
		c.resign() // a leader that nobody can hear would keep out one that they can
		c.connectedAt = time.Now()
		c.ledAt = time.Now()
		return nil
	}
	if leader.term != 0 {
		c.ledAt = time.Now()
	}
	term, err := c.election.Stand(ctx)
	switch {
	case err != nil:
		return err // while PostgreSQL is away nobody else can take the lead, so the matchmaker stays
	case term == 0:
		n.setMatchmaker(nil)
		if time.Since(c.ledAt) > 2*mesh.SilenceLimit {
			return errLeaderUnheard
		}
	case own == nil:
		if err := n.openMatchmaker(ctx, term); err != nil {
			c.resign() // another node may do better
			return fmt.Errorf("cannot open the lounge and queues: %w", err)
		}
	default:
		c.voidOrphans(ctx)
	}
	return nil
}

func (c *candidate) voidOrphans(ctx context.Context) {
	if time.Since(c.connectedAt) < 2*mesh.SilenceLimit || time.Since(c.voidedAt) < mesh.SilenceLimit {
		return
	}
	c.voidedAt = time.Now()
	n := c.node
	peers := n.mesh.Peers()
	if _, heard := peers[n.config.ID]; !heard {
		return // NATS has just gone, which says nothing of the others
	}
	err := n.config.Store.VoidOrphans(ctx, n.config.Rating, func(id string) bool {
		_, alive := peers[id]
		return alive
	})
	if err != nil {
		n.log.Warn("a lost node's matches are not voided yet", zap.Error(err))
	}
}
