package cluster

import (
	"encoding/binary"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

// This file is a router's side of what the matchmaker and its host send.

// relay is a router's seat on another node.
type relay struct {
	prefix []byte
	seat   int
	sink   match.Sink // nil if the player joins by another wire
	behind bool
	mirror *match.Mirror

	// These are for the loss of the host.
	void store.Match // to store, unless a result is there
	lost bool
}

// Carry implements lobby.Router.
func (t *router) Carry(game *games.Info) (match.Sink, string) { return t.client.Carry(game) }

// Notify implements lobby.Router, for this node's own lobby, which from a MatchStart on knows best
// what the session is doing.
func (t *router) Notify(happened lobby.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch happened.(type) {
	case lobby.MatchStart, lobby.Unseated:
		if t.host == t.node.config.ID {
			t.host = ""
			t.clearWaiting()
		}
	}
	t.client.Notify(happened)
}

// Forward implements lobby.Router.
func (t *router) Forward(message []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.relay != nil && t.relay.sink != nil {
		t.node.mesh.Send(t.host, kindInput, t.relay.prefix, message)
	}
}

// clearWaiting needs mu.
func (t *router) clearWaiting() {
	t.waiting = nil
	t.challenged = false
}

// endRelay needs mu.
func (t *router) endRelay() {
	if t.relay != nil && t.relay.mirror != nil {
		t.relay.mirror.Abort(games.Abandoned)
	}
	t.host, t.relay = "", nil
}

func (n *Node) onEvent(from string, e event) {
	if t := n.router(e.Route); t != nil {
		t.hear(from, e)
	}
}

// hear passes an event of the present route to the client.
func (t *router) hear(from string, e event) {
	over := e.End != nil || e.Unseated != nil
	if over && t.position().route == e.Route {
		// First, because the client may queue again as soon as it is told.
		t.session.SetCounters(e.Counters)
		if t.position().state() == lobby.InQueue {
			_ = t.session.Apply(lobby.Request{Verb: lobby.Dequeue}) // closes the waiting room
			t.stopWaiting()
		}
	} else if !over && e.Start == nil && t.position().waiting == nil {
		return // from a matchmaker that the session has left
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.route != e.Route || t.closed || (e.Start != nil || e.End != nil) && t.host != from {
		return
	}
	if over {
		t.node.post(t.host, kindAskSeat, seatRequest{t.route, lobby.Drop})
		t.waiting = nil
		t.endRelay()
	}
	happened := t.translate(from, e)
	if happened != nil {
		t.client.Notify(happened)
	}
}

// translate needs mu. It returns nil for what the client need not hear.
func (t *router) translate(from string, e event) lobby.Event {
	repeating := t.repeating
	if e.Queued != nil || e.Joined != nil {
		t.repeating = false
	}
	switch {
	case e.View:
		return t.node.views[from]
	case e.Challenge != nil:
		t.challenged = *e.Challenge != lobby.ChallengeState{}
		return *e.Challenge
	case e.Stakes != nil:
		return *e.Stakes
	case e.Start != nil:
		return t.begin(e.Start)
	case e.End != nil:
		return *e.End
	case e.Unseated != nil:
		return lobby.Unseated{Reason: e.Unseated}
	case repeating:
		return nil
	case e.Queued != nil:
		return *e.Queued
	case e.Joined != nil:
		return *e.Joined
	}
	return e.Notice
}

func (t *router) begin(s *start) lobby.Event {
	n, begun := t.node, s.MatchStart
	r := &relay{prefix: t.route.prefix(), seat: s.Seat, void: s.Void}
	var err error
	if s.Setup != nil {
		begun.Match, r.mirror, err = n.mirror(s.Live, *s.Setup)
	} else {
		begun.Match, err = n.rebuild(s.Live)
	}
	t.clearWaiting()
	if err != nil {
		n.log.Error("cannot follow another node's match", zap.Error(err))
		n.post(t.host, kindAskSeat, seatRequest{t.route, lobby.Strand})
		t.endRelay()
		return lobby.Unseated{Reason: lobby.ErrMatchFailed}
	}
	r.sink, _ = t.client.Carry(begun.Match.Game)
	t.relay = r
	return begun
}

// deliver takes a tick's frames, or more of the recording.
func (t *router) deliver(kind byte, name routeID, payload []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.relay
	if t.route != name || r == nil || r.sink == nil {
		return
	}
	if kind == kindRecording && r.mirror != nil {
		r.mirror.Feed(payload)
	}
	for kind == kindFrames && len(payload) >= 4 {
		end := min(len(payload), 4+int(binary.LittleEndian.Uint32(payload)))
		r.sink.Send(payload[4:end])
		payload = payload[end:]
	}
	r.sink.Flush()
	t.tellPace()
}

func (t *router) checkPace() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.relay != nil && t.relay.behind {
		t.tellPace()
	}
}

// tellPace has the host skip ticks for a reader who is behind, as it would for one of its own.
func (t *router) tellPace() {
	if r := t.relay; r.sink.Ready() == r.behind {
		r.behind = !r.behind
		t.node.send(t.host, kindPace, pace{t.route, r.behind})
	}
}

func (n *Node) onRelease(_ string, r released) {
	t := n.router(r.Route)
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.route == r.Route && t.waiting != nil && (r.ByHost || t.host == "") {
		t.host, t.at = "", leader{}
	}
}

// lose forgets a node: as a matchmaker that had the session, and as its host.
func (t *router) lose(peer string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.at.node == peer || t.host == peer {
		t.at = leader{}
	}
	switch r := t.relay; {
	case t.host != peer:
	case r == nil:
		t.endRelay()
	case !r.lost:
		r.lost = true
		go t.endLostMatch(r)
	}
}
