package cluster

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

// envoy is the client and the sink of a stand-in session. It passes everything home.
type envoy struct {
	node    *Node
	hall    *hall // nil in a match
	home    string
	trip    trip
	session atomic.Pointer[lobby.Session]

	// The rest is for a match.
	ready  chan struct{} // closed when the session has its seat, or never will
	claim  claim
	begun  atomic.Pointer[lobby.MatchStart]
	behind atomic.Bool
	frames []byte        // of this tick; the match's lock guards it
	ticked chan struct{} // for a home that keeps a mirror
}

// event is a lobby.Event on its way home. It has one of the fields after Trip.
type event struct {
	Trip      trip
	Queued    *lobby.Queued         `json:",omitempty"`
	Joined    *lobby.JoinedLounge   `json:",omitempty"`
	View      bool                  `json:",omitempty"`
	Notice    lobby.Notice          `json:",omitempty"`
	Challenge *lobby.ChallengeState `json:",omitempty"`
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

// standIn is nil for a nil envoy, and until the session is made.
func (e *envoy) standIn() *lobby.Session {
	if e == nil {
		return nil
	}
	return e.session.Load()
}

func (e *envoy) close(how lobby.Verb) {
	if session := e.standIn(); session != nil {
		_ = session.Apply(lobby.Request{Verb: how}) // closing never fails
	}
	// A player who was to join by another wire may never have been told where.
	if how == lobby.Strand {
		if begun := e.begun.Load(); begun != nil && begun.Pass != "" {
			begun.Match.Run.Strand(begun.Seat)
		}
	}
}

// Notify implements lobby.Client.
func (e *envoy) Notify(happened lobby.Event) {
	sent := event{Trip: e.trip}
	switch h := happened.(type) {
	case lobby.Queued:
		sent.Queued = &h
	case lobby.JoinedLounge:
		sent.Joined = &h
	case *lobby.LoungeView:
		e.hall.show(e.home, h)
		sent.View = true
	case lobby.Notice:
		sent.Notice = h
	case lobby.ChallengeState:
		sent.Challenge = &h
	case lobby.MatchStart:
		sent.Start = e.start(h)
	case lobby.MatchEnd:
		sent.End, sent.Counters = &h, e.standIn().Counters()
	case lobby.Unseated:
		sent.Unseated, sent.Counters = h.Reason, e.standIn().Counters()
	}
	e.node.send(e.home, kindEvent, sent)
	if sent.Start != nil && sent.Start.Setup != nil {
		go e.feedMirror(happened.(lobby.MatchStart).Match.Run)
	}
}

func (e *envoy) start(begun lobby.MatchStart) *start {
	m := begun.Match
	m.MarkRelayed()
	e.begun.Store(&begun)
	s := &start{MatchStart: begun, Live: describe(m), Void: m.VoidRecord()}
	s.Match = nil
	if begun.Pass != "" {
		if join := e.node.config.Join(begun, e.standIn().Player); join != nil {
			s.Join = encode(join)
		}
	} else if e.claim.Draws {
		s.Setup = new(m.Run.Setup())
	}
	return s
}

// feedMirror has its own goroutine, because a sink may not call back into the match.
func (e *envoy) feedMirror(run *match.Run) {
	prefix := e.trip.prefix()
	feed(run, e.ticked, func(more []byte) bool {
		return e.node.envoy(e.trip) == e && e.node.mesh.Send(e.home, kindTape, prefix, more)
	})
}

// Carry implements lobby.Client.
func (e *envoy) Carry(game *games.Info) (match.Sink, string) {
	if format, carried := e.claim.Formats[game.Name]; carried {
		return e, format
	}
	return nil, ""
}

// Ready implements match.Sink.
func (e *envoy) Ready() bool { return !e.behind.Load() }

// Send implements match.Sink.
func (e *envoy) Send(message []byte) {
	if len(e.frames) == 0 {
		e.frames = append(append(e.frames, e.trip...), 0)
	}
	e.frames = append(binary.LittleEndian.AppendUint32(e.frames, uint32(len(message))), message...)
}

// Flush implements match.Sink.
func (e *envoy) Flush() {
	if len(e.frames) > 0 {
		e.node.mesh.Send(e.home, kindFrames, e.frames)
	}
	if e.frames = e.frames[:0]; cap(e.frames) > 64<<10 {
		e.frames = nil // only a first frame is that large
	}
	select {
	case e.ticked <- struct{}{}:
	default:
	}
}
