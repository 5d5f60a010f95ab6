package cluster

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

// claim is what a host learns of a session that it is about to seat.
type claim struct {
	Trip    trip
	Papers  lobby.Papers
	Formats map[string]string // for each game that the connection carries
	Draws   bool              // its front draws from the match itself, so it needs a mirror
}

// released tells a home that a trip's table came to nothing.
type released struct {
	Trip   trip
	ByHost bool // otherwise by the hall, which does not know whether the match began
}

func (n *Node) newEnvoy(home string, name trip) *envoy {
	e := &envoy{node: n, home: home, trip: name, ready: make(chan struct{}), ticked: make(chan struct{}, 1)}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.envoys[name] = e
	return e
}

func (n *Node) envoy(name trip) *envoy {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.envoys[name]
}

func (n *Node) removeEnvoys(chosen func(*envoy) bool) (removed []*envoy) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.envoys, func(_ trip, e *envoy) bool {
		if chosen(e) {
			removed = append(removed, e)
		}
		return chosen(e)
	})
	return removed
}

// dismiss forgets an envoy and closes its stand-in.
func (n *Node) dismiss(e *envoy, how lobby.Verb) {
	n.mu.Lock()
	if n.envoys[e.trip] == e {
		delete(n.envoys, e.trip)
	}
	n.mu.Unlock()
	e.close(how)
}

// host claims a table's sessions from their homes and starts its match. If one of them has gone
// meanwhile, the rest go back to waiting.
func (n *Node) host(t table) {
	envoys, errs := make([]*envoy, len(t.Guests)), make([]error, len(t.Guests))
	var claims sync.WaitGroup
	for i, g := range t.Guests {
		envoys[i] = n.newEnvoy(g.Home, g.Trip)
		defer close(envoys[i].ready)
		claims.Go(func() { errs[i] = n.call(g.Home, kindClaim, g.Trip, &envoys[i].claim) })
	}
	claims.Wait()
	sessions := map[string]*lobby.Session{}
	for i, e := range envoys {
		if e.home == n.config.ID {
			// A local connection needs no relay.
			if local := n.traveller(e.trip); local != nil {
				sessions[e.trip.session()] = local.session
			}
		} else if errs[i] == nil {
			e.session.Store(n.lobby.StandIn(e.claim.Papers, e))
			sessions[e.trip.session()] = e.standIn()
		}
	}
	homeLost := func(e *envoy) bool { return n.envoy(e.trip) != e }
	whole := errors.Join(errs...) == nil && len(sessions) == t.players() && !slices.ContainsFunc(envoys, homeLost)
	// A node's own trouble, which the hall had not heard of yet, is no reason to turn anybody away.
	started := whole && n.lobby.Trouble() == nil && n.lobby.Host(t.Table, sessions)
	if !started {
		n.release(t, true)
		n.lobby.Publish(lobby.News{Ended: t.MatchID})
	}
	for _, e := range envoys {
		if !started || e.home == n.config.ID || homeLost(e) {
			n.dismiss(e, lobby.Strand)
		}
	}
}

func (n *Node) onAwait(_ string, name trip) work {
	e := n.envoy(name)
	return func() (any, error) {
		if e != nil {
			<-e.ready
		}
		return nil, nil
	}
}

func (t table) players() (count int) {
	for _, entrant := range t.Entrants {
		if entrant.Session != "" {
			count++
		}
	}
	return count
}

// release sends those of a table's sessions that have not been seated or turned away back to waiting.
func (n *Node) release(t table, byHost bool) {
	for _, g := range t.Guests {
		n.send(g.Home, kindRelease, released{g.Trip, byHost})
	}
}

// seatRequest closes a stand-in: with Leave, Quit, Drop or Strand.
type seatRequest struct {
	Trip trip
	Verb lobby.Verb
}

// onAskSeat answers with the stand-in's last papers.
func (n *Node) onAskSeat(_ string, r seatRequest) work {
	e := n.envoy(r.Trip)
	if e == nil {
		return done(lobby.ErrNoSeat)
	}
	return func() (any, error) {
		<-e.ready
		session := e.standIn()
		if session == nil {
			return nil, lobby.ErrNoSeat
		}
		how := r.Verb
		if how == lobby.Leave {
			_, how = session.Apply(lobby.Request{Verb: lobby.Leave}), lobby.Drop
		}
		n.dismiss(e, how)
		return session.Papers(), nil
	}
}

// resumeRequest looks for a player's seat on another node.
type resumeRequest struct {
	Claim   claim
	Request lobby.Request
}

func (n *Node) onResume(from string, r resumeRequest) work {
	e := n.newEnvoy(from, r.Claim.Trip)
	defer close(e.ready)
	e.claim = r.Claim
	e.session.Store(n.lobby.StandIn(r.Claim.Papers, e))
	err := e.standIn().Apply(r.Request)
	if err != nil {
		n.dismiss(e, lobby.Drop)
	}
	return done(err)
}

type redeemed struct {
	Player store.Player
	Live   liveMatch
}

func (n *Node) onRedeem(_ string, pass string) work {
	return func() (any, error) {
		player, m, err := n.lobby.RedeemHere(pass)
		if err != nil {
			return nil, err
		}
		return redeemed{player, describe(m)}, nil
	}
}

// Redeem implements lobby.Cluster. The match has no Run.
func (n *Node) Redeem(pass string) (store.Player, *lobby.LiveMatch, error) {
	if !lobby.IsPass(pass) {
		return store.Player{}, nil, lobby.ErrNoSeat // and an API key does not travel
	}
	host, found := askAll[redeemed](n, kindRedeem, pass)
	if host == "" {
		return store.Player{}, nil, lobby.ErrNoSeat
	}
	m, err := n.rebuild(found.Live)
	return found.Player, m, err
}

func (n *Node) rebuild(m liveMatch) (*lobby.LiveMatch, error) {
	game, err := n.lobby.Games().Find(m.Game)
	if err != nil {
		return nil, err
	}
	return &lobby.LiveMatch{ID: m.ID, Game: game.Info(), Arena: m.Arena, Seats: m.Seats}, nil
}

// pace tells a host whether a reader is behind.
type pace struct {
	Trip   trip
	Behind bool
}

func (n *Node) onPace(_ string, p pace) {
	if e := n.envoy(p.Trip); e != nil {
		e.behind.Store(p.Behind)
	}
}
