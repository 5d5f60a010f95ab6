package cluster

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

// proxy is the router and the sink of a remote session. It passes everything to the session's home.
type proxy struct {
	node    *Node
	home    string
	route   routeID
	session atomic.Pointer[lobby.Session]

	ready  chan struct{} // closed when the session has its seat, or never will
	claim  claim
	begun  atomic.Pointer[lobby.MatchStart]
	behind atomic.Bool
	frames []byte        // of this tick; the match's lock guards it
	ticked chan struct{} // for a home that keeps a mirror
}

// event is a lobby.Event on its way home. It has one of the fields after Route.
type event struct {
	Route     routeID
	Queued    *lobby.Queued         `json:",omitempty"`
	Joined    *lobby.JoinedLounge   `json:",omitempty"`
	View      bool                  `json:",omitempty"`
	Notice    lobby.Notice          `json:",omitempty"`
	Challenge *lobby.ChallengeState `json:",omitempty"`
	Stakes    *lobby.Stakes         `json:",omitempty"`
	Start     *start                `json:",omitempty"`
	End       *lobby.MatchEnd       `json:",omitempty"`
	Unseated  *lobby.Error          `json:",omitempty"`

	Counters map[string]games.Counters `json:",omitempty"` // with the last two
}

// start is a lobby.MatchStart without its Match, and what another node may know of that.
type start struct {
	lobby.MatchStart
	Live  liveMatch
	Void  store.Match  // the result, should the host be lost
	Setup *games.Setup `json:",omitempty"` // for a mirror
}

type liveMatch struct {
	ID, Game, Arena string
	Seats           []lobby.LiveSeat
}

func describe(m *lobby.LiveMatch) liveMatch { return liveMatch{m.ID, m.Game.Name, m.Arena, m.Seats} }

// remoteSession is nil for a nil proxy, and until the session is made.
func (p *proxy) remoteSession() *lobby.Session {
	if p == nil {
		return nil
	}
	return p.session.Load()
}

func (p *proxy) close(how lobby.Verb) {
	if session := p.remoteSession(); session != nil {
		_ = session.Apply(lobby.Request{Verb: how}) // closing never fails
	}
	// A player who was to join by another wire may never have been told where.
	if how == lobby.Strand {
		if begun := p.begun.Load(); begun != nil && begun.Pass != "" {
			begun.Match.Run.Strand(begun.Seat)
		}
	}
}

// newEvent has all but a MatchStart, and the lounge that a view refers to.
func newEvent(route routeID, happened lobby.Event) event {
	sent := event{Route: route}
	switch h := happened.(type) {
	case lobby.Queued:
		sent.Queued = &h
	case lobby.JoinedLounge:
		sent.Joined = &h
	case *lobby.LoungeView:
		sent.View = true
	case lobby.Notice:
		sent.Notice = h
	case lobby.ChallengeState:
		sent.Challenge = &h
	case lobby.Stakes:
		sent.Stakes = &h
	case lobby.MatchEnd:
		sent.End = &h
	case lobby.Unseated:
		sent.Unseated = h.Reason
	}
	return sent
}

// Route implements lobby.Router.
func (p *proxy) Route(r lobby.Request) error { return p.remoteSession().Apply(r) }

// Forward implements lobby.Router.
func (p *proxy) Forward([]byte) {}

// Activity implements lobby.Router.
func (p *proxy) Activity() lobby.Activity { return lobby.Activity{} }

// Notify implements lobby.Router.
func (p *proxy) Notify(happened lobby.Event) {
	sent := newEvent(p.route, happened)
	switch h := happened.(type) {
	case lobby.MatchStart:
		sent.Start = p.start(h)
	case lobby.MatchEnd, lobby.Unseated:
		sent.Counters = p.remoteSession().Counters()
	}
	p.node.send(p.home, kindEvent, sent)
	if sent.Start != nil && sent.Start.Setup != nil {
		go p.feedMirror(happened.(lobby.MatchStart).Match.Run)
	}
}

func (p *proxy) start(begun lobby.MatchStart) *start {
	m := begun.Match
	p.begun.Store(&begun)
	s := &start{MatchStart: begun, Live: describe(m), Void: m.VoidRecord()}
	s.Match = nil
	if begun.Pass != "" {
		if join := p.node.config.Join(begun, p.remoteSession().Player); join != nil {
			s.Join = encode(join)
		}
	} else if p.claim.Draws {
		s.Setup = new(m.Run.Setup())
	}
	return s
}

// feedMirror has its own goroutine, because a sink may not call back into the match.
func (p *proxy) feedMirror(run *match.Run) {
	prefix := p.route.prefix()
	feed(run, p.ticked, func(more []byte) bool {
		return p.node.proxy(p.route) == p && p.node.mesh.Send(p.home, kindRecording, prefix, more)
	})
}

// Carry implements lobby.Router.
func (p *proxy) Carry(game *games.Info) (match.Sink, string) {
	if format, carried := p.claim.Formats[game.Name]; carried {
		return p, format
	}
	return nil, ""
}

// Ready implements match.Sink.
func (p *proxy) Ready() bool { return !p.behind.Load() }

// Send implements match.Sink.
func (p *proxy) Send(message []byte) {
	if len(p.frames) == 0 {
		p.frames = append(append(p.frames, p.route...), 0)
	}
	p.frames = append(binary.LittleEndian.AppendUint32(p.frames, uint32(len(message))), message...)
}

// Flush implements match.Sink.
func (p *proxy) Flush() {
	if len(p.frames) > 0 {
		p.node.mesh.Send(p.home, kindFrames, p.frames)
	}
	p.frames = p.frames[:0]
	if cap(p.frames) > 64<<10 {
		p.frames = nil // only a first frame is that large
	}
	select {
	case p.ticked <- struct{}{}:
	default:
	}
}
