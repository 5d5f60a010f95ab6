package cluster

import (
	"errors"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/arenad/arenad/internal/failure/outage"
)

var errLeaderUnheard = errors.New("another node holds the lead in PostgreSQL, but is not heard over NATS: " +
	"check that all nodes have the same nats and cluster-name")

// Led reports whether this node can reach a leader, without which nobody can queue.
func (n *Node) Led() bool { return n.leader().term != 0 }

// Trouble says why this node is no working part of a cluster, or is nil. Its text names no address.
func (n *Node) Trouble() error {
	if err := n.mesh.Trouble(); err != nil {
		return fmt.Errorf("NATS is away: %s", outage.Cause(err))
	}
	if n.Led() {
		return nil
	}
	if err := n.election.Err(); err != nil {
		return fmt.Errorf("no leader: %s", outage.Cause(err))
	}
	return errors.New("no leader: an election is under way")
}

func (n *Node) registerMetrics() {
	gauge := func(name, help string, holds func() bool) {
		promauto.With(n.config.Registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			if holds() {
				return 1
			}
			return 0
		})
	}
	connected := func() bool { return n.mesh.Trouble() == nil }
	gauge("arenad_nats_up", "1 while NATS carries this node's messages.", connected)
	gauge("arenad_leader_up", "1 while this node can reach a leader.", n.Led)
}
