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
	Route   routeID
	Profile lobby.Profile
	Formats map[string]string // for each game that the connection carries
	Draws   bool              // its front draws from the match itself, so it needs a mirror
}

// released tells a home that a route's table came to nothing.
type released struct {
	Route  routeID
	ByHost bool // otherwise by the matchmaker, which does not know whether the match began
}

func (n *Node) newProxy(home string, name routeID) *proxy {
	e := &proxy{node: n, home: home, route: name, ready: make(chan struct{}), ticked: make(chan struct{}, 1)}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.proxies[name] = e
	return e
}

func (n *Node) proxy(name routeID) *proxy {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.proxies[name]
}

func (n *Node) removeProxies(chosen func(*proxy) bool) (removed []*proxy) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.proxies, func(_ routeID, e *proxy) bool {
		if chosen(e) {
			removed = append(removed, e)
		}
		return chosen(e)
	})
	return removed
}

// dismiss forgets a proxy and closes its remote session.
func (n *Node) dismiss(e *proxy, how lobby.Verb) {
	n.mu.Lock()
	if n.proxies[e.route] == e {
		delete(n.proxies, e.route)
	}
	n.mu.Unlock()
	e.close(how)
}

// host claims a table's sessions from their homes and starts its match. If one of them has gone
// meanwhile, the rest go back to waiting.
func (n *Node) host(t table) {
	proxies := make([]*proxy, len(t.Players))
	errs := make([]error, len(t.Players))
	var claims sync.WaitGroup
	for i, g := range t.Players {
		proxies[i] = n.newProxy(g.Home, g.Route)
		defer close(proxies[i].ready)
		claims.Go(func() { errs[i] = n.call(g.Home, kindClaim, g.Route, &proxies[i].claim) })
	}
	claims.Wait()
	sessions := map[string]*lobby.Session{}
	for i, e := range proxies {
		if e.home == n.config.ID {
			// A local connection needs no relay.
			if local := n.router(e.route); local != nil {
				sessions[e.route.session()] = local.session
			}
		} else if errs[i] == nil {
			e.session.Store(n.lobby.ConnectRemote(e.claim.Profile, e))
			sessions[e.route.session()] = e.remoteSession()
		}
	}
	homeLost := func(e *proxy) bool { return n.proxy(e.route) != e }
	whole := errors.Join(errs...) == nil && len(sessions) == len(t.Sessions()) &&
		!slices.ContainsFunc(proxies, homeLost)
	// A node's own trouble, which the matchmaker had not heard of yet, is no reason to turn anybody away.
	started := whole && n.lobby.Trouble() == nil
	if started {
		refusals := n.lobby.Host(t.Table, sessions)
		started = len(refusals) == 0
		for id, session := range sessions {
			if why := refusals[id]; why != nil {
				session.Tell(lobby.Unseated{Reason: why})
			}
		}
	}
	if !started {
		n.release(t, true)
		n.lobby.Publish(lobby.News{Ended: t.MatchID})
	}
	for _, e := range proxies {
		if !started || e.home == n.config.ID || homeLost(e) {
			n.dismiss(e, lobby.Strand)
		}
	}
}

func (n *Node) onAwait(_ string, name routeID) work {
	e := n.proxy(name)
	return func() (any, error) {
		if e != nil {
			<-e.ready
		}
		return nil, nil
	}
}

// release sends those of a table's sessions that have not been seated or turned away back to waiting.
func (n *Node) release(t table, byHost bool) {
	for _, g := range t.Players {
		n.send(g.Home, kindRelease, released{g.Route, byHost})
	}
}

// seatRequest closes a remote session: with Leave, Quit, Drop or Strand.
type seatRequest struct {
	Route routeID
	Verb  lobby.Verb
}

// onAskSeat answers with the remote session's last profile.
func (n *Node) onAskSeat(_ string, r seatRequest) work {
	e := n.proxy(r.Route)
	if e == nil {
		return done(lobby.ErrNoSeat)
	}
	return func() (any, error) {
		<-e.ready
		session := e.remoteSession()
		if session == nil {
			return nil, lobby.ErrNoSeat
		}
		how := r.Verb
		if how == lobby.Leave {
			_ = session.Apply(lobby.Request{Verb: lobby.Leave}) // leaving never fails
			how = lobby.Drop
		}
		n.dismiss(e, how)
		return session.Profile(), nil
	}
}

// resumeRequest looks for a player's seat on another node.
type resumeRequest struct {
	Claim   claim
	Request lobby.Request
}

func (n *Node) onResume(from string, r resumeRequest) work {
	e := n.newProxy(from, r.Claim.Route)
	defer close(e.ready)
	e.claim = r.Claim
	e.session.Store(n.lobby.ConnectRemote(r.Claim.Profile, e))
	err := e.remoteSession().Apply(r.Request)
	if err != nil {
		n.dismiss(e, lobby.Drop)
	}
	return done(err)
}

// KeptSeats implements lobby.Network. The matches have no Run.
func (n *Node) KeptSeats(session *lobby.Session) (matches []*lobby.LiveMatch) {
	t := n.router(routeID(session.ID))
	if t == nil {
		return nil
	}
	return n.askForMatches(kindKept, t.describe(""))
}

// Playing implements lobby.Network.
func (n *Node) Playing(player store.Player) []*lobby.LiveMatch {
	return n.askForMatches(kindPlaying, player)
}

func (n *Node) askForMatches(question byte, about any) (matches []*lobby.LiveMatch) {
	for _, answer := range askAll[[]liveMatch](n, question, about) {
		for _, described := range answer {
			if m, err := n.rebuild(described); err == nil {
				matches = append(matches, m)
			}
		}
	}
	return matches
}

func (n *Node) onPlaying(_ string, player store.Player) work {
	return func() (any, error) { return describeAll(n.lobby.PlayingHere(player)), nil }
}

func describeAll(matches []*lobby.LiveMatch) (described []liveMatch) {
	for _, m := range matches {
		described = append(described, describe(m))
	}
	return described
}

func (n *Node) onKept(from string, c claim) work {
	return func() (any, error) {
		e := &proxy{node: n, home: from, claim: c}
		e.session.Store(n.lobby.ConnectRemote(c.Profile, e))
		defer e.close(lobby.Drop)
		return describeAll(e.remoteSession().KeptSeatsHere()), nil
	}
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

// Redeem implements lobby.Network. The match has no Run.
func (n *Node) Redeem(pass string) (store.Player, *lobby.LiveMatch, error) {
	if !lobby.IsPass(pass) {
		return store.Player{}, nil, lobby.ErrNoSeat // and an API key does not travel
	}
	host, found := askAny[redeemed](n, kindRedeem, pass)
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
	Route  routeID
	Behind bool
}

func (n *Node) onPace(_ string, p pace) {
	if e := n.proxy(p.Route); e != nil {
		e.behind.Store(p.Behind)
	}
}
