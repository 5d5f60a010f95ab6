package cluster

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/arenad/arenad/lobby"
)

// router routes for a session whose connection is on this node.
type router struct {
	node    *Node
	session *lobby.Session
	client  lobby.Client

	// routing is held through a request, so that a session makes one at a time and is claimed only
	// between two. It is taken before the lobby's lock, and mu after.
	routing sync.Mutex

	mu     sync.Mutex
	routes int
	route  routeID
	closed bool
	// waiting is the session's Queue or JoinLounge request, and at is the leader whose matchmaker has
	// it. If that is not the present one, it must be submitted again.
	waiting    *lobby.Request
	at         leader
	asked      leader // the last to be asked, which keeps the route until it is told not to
	repeating  bool   // the client has had the confirmation already
	challenged bool
	host       string // the node that has claimed the session, until it is idle again
	relay      *relay // once its match there has begun
}

// Attach implements lobby.Network.
func (n *Node) Attach(session *lobby.Session, client lobby.Client) lobby.Router {
	t := &router{node: n, session: session, client: client}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.routers[session.ID] = t
	return t
}

func (n *Node) router(name routeID) *router {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.routers[name.session()]
}

func (n *Node) allRouters() []*router {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Collect(maps.Values(n.routers))
}

// Relayed implements lobby.Network.
func (n *Node) Relayed() (count int) {
	for _, t := range n.allRouters() {
		if t.position().host != "" {
			count++
		}
	}
	return count
}

// position is where a router is at one moment.
type position struct {
	route   routeID
	waiting *lobby.Request
	at      leader
	host    string
}

func (t *router) position() position {
	t.mu.Lock()
	defer t.mu.Unlock()
	return position{t.route, t.waiting, t.at, t.host}
}

func (p position) state() lobby.State {
	switch {
	case p.host != "":
		return lobby.InMatch
	case p.waiting != nil:
		return p.waiting.Activity().State
	}
	return lobby.Idle
}

// Activity implements lobby.Router. A session that has been claimed waits until its match begins.
func (t *router) Activity() lobby.Activity {
	p := t.position()
	if p.waiting != nil {
		return p.waiting.Activity()
	}
	return lobby.Activity{State: p.state()}
}

// Route implements lobby.Router.
func (t *router) Route(r lobby.Request) error {
	t.routing.Lock()
	defer t.routing.Unlock()
	if p := t.position(); p.host != "" && p.waiting != nil {
		// It has been claimed, and what a request means depends on whether that match begins.
		_ = t.node.call(p.host, kindAwait, p.route, nil) // a lost host has let go of it too
	}
	switch r.Verb {
	case lobby.Queue, lobby.JoinLounge:
		return t.enter(r)
	case lobby.Resume:
		return t.resume(r)
	}
	switch p := t.position(); r.Scope(p.state()) {
	case lobby.ForMatchmaker:
		return t.node.call(p.at.node, kindAskMatchmaker, p.at.request(p.route, r), nil)
	case lobby.EndsWaiting:
		t.stopWaiting()
		if r.Verb != lobby.Dequeue && r.Verb != lobby.LeaveLounge {
			t.leaveSeat(p, r.Verb)
		}
	}
	return t.session.Apply(r)
}

// newRoute begins a route.
func (t *router) newRoute(change func()) routeID {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.routes++
	t.route = newRouteID(t.session.ID, t.routes)
	change()
	return t.route
}

func (l leader) request(route routeID, r lobby.Request) matchmakerRequest {
	return matchmakerRequest{Term: l.term, Route: route, Request: r}
}

func (t *router) enter(r lobby.Request) error {
	err := t.submit(r, false)
	if errors.Is(err, ErrAway) {
		// There is a new leader within moments, and the request is then submitted again.
		var confirmation lobby.Event = lobby.Queued{Ticket: r.Ticket}
		if r.Verb == lobby.JoinLounge {
			confirmation = lobby.JoinedLounge{Ticket: r.Ticket}
		}
		t.hear("", newEvent(t.position().route, confirmation))
	} else if err != nil {
		t.stopWaiting()
		return err
	}
	t.session.OpenWaitingRoom(r.Ticket)
	return nil
}

// submit gives a Queue or JoinLounge request to the present leader, on a new route.
func (t *router) submit(r lobby.Request, repeating bool) error {
	at := t.node.leader()
	profile := t.session.Profile()
	route := t.newRoute(func() {
		t.waiting = &r
		t.at, t.asked = at, at
		t.repeating = repeating
	})
	request := at.request(route, r)
	request.Profile = &profile
	err := t.node.call(at.node, kindAskMatchmaker, request, nil)
	if err != nil {
		t.mu.Lock()
		t.at = leader{}
		t.mu.Unlock()
	}
	return err
}

func (t *router) stopWaiting() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.asked.node != "" {
		t.node.post(t.asked.node, kindAskMatchmaker, t.asked.request(t.route, lobby.Request{Verb: lobby.Drop}))
	}
	t.asked = leader{}
	t.clearWaiting()
}

func (t *router) leaveSeat(p position, how lobby.Verb) {
	n := t.node
	if how != lobby.Leave {
		n.mu.Lock()
		delete(n.routers, t.session.ID)
		n.mu.Unlock()
	}
	t.mu.Lock()
	t.closed = t.closed || how != lobby.Leave
	t.endRelay()
	t.mu.Unlock()
	if p.host == "" || p.host == n.config.ID {
		return
	}
	if how == lobby.Drop && n.lobby.Trouble().Is(lobby.ErrClosing) {
		how = lobby.Strand
	}
	var last lobby.Profile
	if err := n.call(p.host, kindAskSeat, seatRequest{p.route, how}, &last); err == nil {
		t.session.SetCounters(last.Counters)
	}
}

// resume looks for the seat here, and then on each other node.
func (t *router) resume(r lobby.Request) error {
	err := t.session.Apply(r)
	askedAll := t.node.mesh.Trouble() == nil
	for _, id := range t.node.others() {
		if !errors.Is(err, lobby.ErrNoSeat) {
			break
		}
		name := t.newRoute(func() { t.host = id })
		refusal := t.node.call(id, kindResume, resumeRequest{t.describe(name), r}, nil)
		if refusal == nil {
			return nil
		}
		askedAll = askedAll && !errors.Is(refusal, ErrAway)
		t.node.post(id, kindAskSeat, seatRequest{name, lobby.Drop}) // in case it was only slow
		t.newRoute(t.endRelay)
	}
	if !askedAll && r.Text != "" && errors.Is(err, lobby.ErrNoSeat) {
		return ErrAway // the match that the player names may be on a node that has not answered
	}
	return err
}

func (t *router) describe(name routeID) claim {
	c := claim{Route: name, Profile: t.session.Profile(), Formats: map[string]string{}}
	_, c.Draws = t.client.(interface{ DrawsMatch() })
	for _, game := range t.node.lobby.Games() {
		if sink, format := t.client.Carry(game.Info()); sink != nil {
			c.Formats[game.Info().Name] = format
		}
	}
	return c
}

// onClaim gives a session to the host of its table, unless it has stopped waiting.
func (n *Node) onClaim(host string, name routeID) work {
	t := n.router(name)
	if t == nil {
		return done(lobby.ErrNoSeat)
	}
	return func() (any, error) {
		t.routing.Lock()
		defer t.routing.Unlock()
		if n.lobby.Trouble().Is(lobby.ErrDraining) {
			t.hear(host, event{Route: name, Unseated: lobby.ErrDraining})
		}
		t.mu.Lock()
		// Without a matchmaker it has been released, perhaps by this very host, which is then no longer waiting.
		waiting := t.route == name && t.waiting != nil && t.host == "" && t.at != leader{}
		if waiting {
			t.host = host
		}
		t.mu.Unlock()
		if !waiting {
			return nil, lobby.ErrNoSeat
		}
		_ = t.session.Apply(lobby.Request{Verb: lobby.Dequeue}) // closes the waiting room
		return t.describe(name), nil
	}
}

// Drain implements lobby.Network.
func (n *Node) Drain() {
	for _, t := range n.allRouters() {
		if p := t.position(); p.state() == lobby.InQueue {
			t.hear("", event{Route: p.route, Unseated: lobby.ErrDraining})
		}
	}
}

// tendRouters brings waiting sessions to a new leader, and does what else cannot wait for a message.
func (n *Node) tendRouters() {
	if n.lobby.Trouble().Is(lobby.ErrDraining) {
		n.Drain() // of those that were claimed when it began, and have been released
	}
	leader := n.leader()
	var resubmitting sync.WaitGroup
	defer resubmitting.Wait()
	for _, t := range n.allRouters() {
		t.checkPace()
		p := t.position()
		if p.waiting == nil || p.host != "" || p.at == leader || leader.node == "" {
			continue
		}
		free := t.routing.TryLock()
		if free {
			resubmitting.Go(func() {
				defer t.routing.Unlock()
				t.resubmit()
			})
		}
	}
}

func (t *router) resubmit() {
	p := t.position()
	if p.waiting == nil || p.host != "" {
		return
	}
	t.mu.Lock()
	if t.challenged {
		t.client.Notify(lobby.ChallengeState{}) // it went with the old matchmaker
	}
	t.mu.Unlock()
	t.stopWaiting()
	err := t.submit(*p.waiting, true)
	if refusal, ok := errors.AsType[*lobby.Error](err); ok && !refusal.Is(ErrAway) {
		t.hear("", event{Route: t.position().route, Unseated: refusal})
	} else {
		t.session.OpenWaitingRoom(p.waiting.Ticket)
	}
}
