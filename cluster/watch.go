package cluster

import (
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
)

// A page about a match that is in play elsewhere is served from a mirror of it, which the host feeds
// until the match ends. What spectators may see is decided by the mirror, as it is by the original.

// watched is a mirror on this node.
type watched struct {
	host   string
	live   *lobby.LiveMatch
	mirror *match.Mirror
}

// original is what a mirror starts from.
type original struct {
	Live    liveMatch
	Setup   games.Setup
	MapData []byte
}

// Find implements lobby.Network.
func (n *Node) Find(matchID string) *lobby.LiveMatch {
	found, err, _ := n.finding.Do(matchID, func() (any, error) { return n.find(matchID) })
	if err != nil {
		n.log.Error("cannot show another node's match", zap.String("match", matchID), zap.Error(err))
		return nil
	}
	return found.(*lobby.LiveMatch)
}

// find returns nil if no node has the match.
func (n *Node) find(matchID string) (*lobby.LiveMatch, error) {
	if w := n.watching(matchID); w != nil {
		return w.live, nil
	}
	host, o := askAny[original](n, kindFind, matchID)
	if host == "" {
		return nil, nil
	}
	if o.Setup.Map != nil {
		o.Setup.Map.Data = o.MapData
	}
	live, mirror, err := n.mirror(o.Live, o.Setup)
	if err != nil {
		return nil, err
	}
	n.mu.Lock()
	n.watches[matchID] = &watched{host, live, mirror}
	n.mu.Unlock()
	sent := n.send(host, kindFollow, matchID)
	if !sent {
		n.unwatch(func(id string, _ *watched) bool { return id == matchID })
	}
	return live, nil
}

func (n *Node) mirror(described liveMatch, setup games.Setup) (*lobby.LiveMatch, *match.Mirror, error) {
	live, err := n.rebuild(described)
	if err != nil {
		return nil, nil, err
	}
	game, _ := n.lobby.Games().Find(described.Game) // rebuild has found it
	mirror, err := match.NewMirror(game, setup, n.log)
	if err != nil {
		return nil, nil, err
	}
	live.Run = mirror.Run
	return live, mirror, nil
}

func (n *Node) watching(matchID string) *watched {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.watches[matchID]
}

func (n *Node) unwatch(chosen func(matchID string, w *watched) bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for id, w := range n.watches {
		if chosen(id, w) {
			w.mirror.Abort(games.Abandoned)
			delete(n.watches, id)
		}
	}
}

func (n *Node) onFind(_ string, matchID string) work {
	m := n.lobby.FindHere(matchID)
	if m == nil {
		return done(lobby.ErrNoSeat)
	}
	o := original{Live: describe(m), Setup: m.Run.Setup()}
	if o.Setup.Map != nil {
		o.MapData = o.Setup.Map.Data
	}
	return func() (any, error) { return o, nil }
}

// onFollow feeds another node's mirror. An empty message ends it.
func (n *Node) onFollow(watcher, matchID string) {
	prefix := routeID(matchID).prefix()
	m := n.lobby.FindHere(matchID)
	go func() {
		defer n.mesh.Send(watcher, kindWatched, prefix)
		if m == nil {
			return
		}
		ticker := time.NewTicker(time.Second / time.Duration(m.Game.TickRate))
		defer ticker.Stop()
		feed(m.Run, ticker.C, func(more []byte) bool { return n.mesh.Send(watcher, kindWatched, prefix, more) })
	}()
}

// feed passes a run's recording on as it grows, to its end or until send fails.
func feed[Tick any](run *match.Run, ticks <-chan Tick, send func(more []byte) bool) {
	var mark replay.Mark
	var more []byte
	for ended := false; ; {
		more = run.AppendRecording(more[:0], &mark)
		sent := send(more)
		if !sent || ended {
			return
		}
		select {
		case <-ticks:
		case <-run.Done():
			ended = true
		}
	}
}

func (n *Node) onWatched(matchID string, more []byte) {
	switch w := n.watching(matchID); {
	case w == nil:
	case len(more) == 0:
		w.mirror.Finish()
		n.unwatch(func(id string, _ *watched) bool { return id == matchID })
	default:
		w.mirror.Feed(more)
	}
}
