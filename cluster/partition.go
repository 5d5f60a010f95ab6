package cluster

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

// When a match's host and a player's home lose each other, neither knows whether the other has died, or
// how the match has gone. The database decides. The home stores a void unless a result is there, and
// tells the player what is stored. The host ends the match once it sees that void, or if it cannot look,
// and it too tells only what is stored.

const (
	partitionPollEvery = 500 * time.Millisecond
	storePatience      = 3 * time.Second
)

const resultUnknown = lobby.Notice("The server that hosts your match cannot be reached, and nor can the database. " +
	"You will be told the result when it is known.")

// endLostMatch is the home's part. It tries until the player has been told, or has left.
func (t *router) endLostMatch(r *relay) {
	n := t.node
	for first := true; ; first = false {
		ctx, cancel := context.WithTimeout(n.running, storePatience)
		stored, err := n.config.Store.Settle(ctx, store.Record{Match: r.void}, n.config.Rating)
		cancel()
		if err == nil {
			t.tellEnd(r, lobby.MatchEnd{Match: stored, Seat: r.seat})
			return
		}
		if first {
			n.log.Warn("a lost node's result is not known yet", zap.String("match", r.void.ID), zap.Error(err))
		}
		t.mu.Lock()
		waiting := t.relay == r
		if waiting && first {
			t.client.Notify(resultUnknown)
		}
		t.mu.Unlock()
		if !waiting {
			return
		}
		select {
		case <-n.running.Done():
			return
		case <-time.After(partitionPollEvery):
		}
	}
}

func (t *router) tellEnd(r *relay, end lobby.MatchEnd) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.relay == r {
		t.endRelay()
		t.client.Notify(end)
	}
}

// watchForVoid is the host's part. If the home has died, nobody stores a void, and the match goes on
// for a player who resumes or who is connected here.
func (n *Node) watchForVoid(m *lobby.LiveMatch) {
	for {
		ctx, cancel := context.WithTimeout(n.running, storePatience)
		_, err := n.config.Store.Match(ctx, m.ID)
		cancel()
		if !errors.Is(err, store.ErrNotFound) {
			if err != nil {
				n.log.Warn("cannot look for a lost node's void", zap.String("match", m.ID), zap.Error(err))
			}
			m.Run.Abort(match.NodeLost) // a decided match keeps its result
			return
		}
		select {
		case <-m.Run.Done():
			return
		case <-time.After(partitionPollEvery):
		}
	}
}
