package lobby

import (
	"context"
	"sync/atomic"

	"github.com/arenad/arenad/store"
)

// standalone is the Network of an arena of one node, which runs the matchmaker and hosts every table.
type standalone struct {
	lobby      *Lobby
	matchmaker *Matchmaker
}

func newStandalone(ctx context.Context, l *Lobby) (*standalone, error) {
	n := &standalone{lobby: l}
	var err error
	n.matchmaker, err = l.NewMatchmaker(ctx, n.host)
	if err != nil {
		return nil, err
	}
	l.workers.Go(func() {
		<-l.stop
		n.matchmaker.Close()
	})
	return n, nil
}

func (n *standalone) host(table Table) Refusals {
	return n.lobby.Host(table, n.lobby.presence.find(table.Sessions()))
}

func (n *standalone) Attach(session *Session, client Client) Router {
	return &localRouter{Client: client, session: session, matchmaker: n.matchmaker}
}

func (n *standalone) Matchmaker() *Matchmaker { return n.matchmaker }
func (n *standalone) Broadcast(news News)     { n.matchmaker.Hear(news) }
func (n *standalone) Drain()                  { n.matchmaker.emptyQueues(ErrDraining) }

// There are no other nodes to ask.

func (*standalone) Relayed() int                      { return 0 }
func (*standalone) Census(string) Census              { return Census{} }
func (*standalone) Find(string) *LiveMatch            { return nil }
func (*standalone) Playing(store.Player) []*LiveMatch { return nil }
func (*standalone) KeptSeats(*Session) []*LiveMatch   { return nil }

func (*standalone) Redeem(string) (store.Player, *LiveMatch, error) {
	return store.Player{}, nil, ErrNoSeat
}

// localRouter calls a matchmaker in the same process.
type localRouter struct {
	Client
	session    *Session
	matchmaker *Matchmaker
	waiting    atomic.Pointer[Activity] // nil unless the matchmaker has the session
}

func (r *localRouter) Route(request Request) error {
	s, doing := r.session, r.Activity()
	switch request.Verb {
	case Queue:
		if err := s.checkRoom(request.Ticket.Game, false); err != nil {
			return err
		}
		defer s.OpenWaitingRoom(request.Ticket)
		return r.enter(request)
	case JoinLounge:
		return r.enter(request)
	case MeetBot:
		if doing.State == InQueue {
			if err := s.checkRoom(doing.Game, true); err != nil {
				return err
			}
		}
	}
	switch request.Scope(doing.State) {
	case ForMatchmaker:
		return r.matchmaker.Apply(s.ID, request)
	case EndsWaiting:
		if doing.State != Idle {
			r.matchmaker.Remove(s.ID)
			r.waiting.Store(nil)
		}
	}
	return s.Apply(request)
}

func (r *localRouter) enter(request Request) error {
	r.waiting.Store(new(request.Activity())) // first, because a match may start at once
	err := r.matchmaker.Enter(r.session.Profile(), request, r.session.Tell)
	if err != nil {
		r.waiting.Store(nil)
	}
	return err
}

func (r *localRouter) Notify(event Event) {
	switch event.(type) {
	case MatchStart, Unseated:
		r.waiting.Store(nil)
	}
	r.Client.Notify(event)
}

func (r *localRouter) Forward([]byte) {}

func (r *localRouter) Activity() Activity {
	if waiting := r.waiting.Load(); waiting != nil {
		return *waiting
	}
	return Activity{}
}
