package cluster

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/arenad/arenad/lobby"
)

// traveller routes for a session whose connection is on this node.
type traveller struct {
	node    *Node
	session *lobby.Session
	client  lobby.Client

	// routing is held through a request, so that a session makes one at a time and is claimed only
	// between two. It is taken before the lobby's lock, and mu after.
	routing sync.Mutex

	mu     sync.Mutex
	trips  int
	trip   trip
	closed bool
	// wish is the Queue or JoinLounge request that the session is waiting on, and at is the hall that
	// has it. If that is not the leader's, the wish must be made again.
	wish       *lobby.Request
	at         leader
	asked      leader // the last hall to be asked, which keeps a stand-in until it is told not to
	repeating  bool   // the client has had the confirmation already
	challenged bool
	host       string // the node that has claimed the session, until it is idle again
	relay      *relay // once its match there has begun
}

// Attach implements lobby.Cluster.
func (n *Node) Attach(session *lobby.Session, client lobby.Client) (lobby.Router, lobby.Client) {
	t := &traveller{node: n, session: session, client: client}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.travellers[session.ID] = t
	return t, t
}

func (n *Node) traveller(name trip) *traveller {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.travellers[name.session()]
}

func (n *Node) allTravellers() []*traveller {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Collect(maps.Values(n.travellers))
}

// Relayed implements lobby.Cluster.
func (n *Node) Relayed() (count int) {
	for _, t := range n.allTravellers() {
		if t.position().host != "" {
			count++
		}
	}
	return count
}

// position is where a traveller is at one moment.
type position struct {
	trip trip
	wish *lobby.Request
	at   leader
	host string
}

func (t *traveller) position() position {
	t.mu.Lock()
	defer t.mu.Unlock()
	return position{t.trip, t.wish, t.at, t.host}
}

func (p position) waitsIn(verb lobby.Verb) bool {
	return p.host == "" && p.wish != nil && p.wish.Verb == verb
}

// busy says why the session cannot start something new with a request.
func (p position) busy(verb lobby.Verb) error {
	switch lounging := verb == lobby.JoinLounge; {
	case p.host != "":
		return lobby.ErrInMatch
	case p.waitsIn(lobby.Queue) && lounging:
		return lobby.ErrQueued
	case p.waitsIn(lobby.Queue):
		return lobby.ErrAlreadyQueued
	case p.wish != nil && lounging:
		return lobby.ErrAlreadyInLounge
	case p.wish != nil:
		return lobby.ErrInLounge
	}
	return nil
}

// Route implements lobby.Router.
func (t *traveller) Route(r lobby.Request) error {
	t.routing.Lock()
	defer t.routing.Unlock()
	if p := t.position(); p.host != "" && p.wish != nil {
		// It has been claimed, and what a request means depends on whether that match begins.
		_ = t.node.call(p.host, kindAwait, p.trip, nil) // a lost host has let go of it too
	}
	switch p := t.position(); r.Verb {
	case lobby.Queue, lobby.JoinLounge:
		return t.enterHall(p, r)
	case lobby.Resume:
		return t.resume(p, r)
	case lobby.Dequeue, lobby.LeaveLounge:
		if r.Verb == lobby.Dequeue && p.waitsIn(lobby.Queue) || r.Verb == lobby.LeaveLounge && p.waitsIn(lobby.JoinLounge) {
			t.leaveHall()
		}
	case lobby.Leave, lobby.Quit, lobby.Drop:
		t.leaveHall()
		t.leaveSeat(p, r.Verb)
	default:
		if p.waitsIn(lobby.JoinLounge) && r.Verb != lobby.MeetBot || p.waitsIn(lobby.Queue) && r.Verb == lobby.MeetBot {
			return t.node.call(p.at.node, kindAskHall, hallRequest{Term: p.at.term, Trip: p.trip, Request: r}, nil)
		}
	}
	// What is left is this node's: a match that it hosts, a room, or the refusal of one who is not waiting.
	return t.session.Apply(r)
}

// setOut begins a trip.
func (t *traveller) setOut(change func()) trip {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.trips++
	t.trip = newTrip(t.session.ID, t.trips)
	change()
	return t.trip
}

func (t *traveller) enterHall(p position, r lobby.Request) error {
	if err := p.busy(r.Verb); err != nil {
		return err
	}
	if err := t.session.Vet(&r); err != nil {
		return err
	}
	err := t.makeWish(r, false)
	if errors.Is(err, ErrAway) {
		// There is a new leader within moments, and the wish is then made again.
		if err = nil; r.Verb == lobby.Queue {
			t.hear("", event{Trip: t.position().trip, Queued: &lobby.Queued{Ticket: r.Ticket}})
		} else {
			t.hear("", event{Trip: t.position().trip, Joined: &lobby.JoinedLounge{Ticket: r.Ticket}})
		}
	}
	if err != nil {
		t.leaveHall()
	} else if t.position().waitsIn(lobby.Queue) {
		t.session.Wait(r.Ticket)
	}
	return err
}

func (t *traveller) makeWish(r lobby.Request, repeating bool) error {
	at, papers := t.node.leader(), t.session.Papers()
	name := t.setOut(func() { t.wish, t.at, t.asked, t.repeating = &r, at, at, repeating })
	err := t.node.call(at.node, kindAskHall, hallRequest{Term: at.term, Trip: name, Papers: &papers, Request: r}, nil)
	if err != nil {
		t.mu.Lock()
		t.at = leader{}
		t.mu.Unlock()
	}
	return err
}

func (t *traveller) leaveHall() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.asked.node != "" {
		t.node.post(t.asked.node, kindAskHall, hallRequest{Term: t.asked.term, Trip: t.trip, Request: lobby.Request{Verb: lobby.Drop}})
	}
	t.wish, t.asked, t.challenged = nil, leader{}, false
}

func (t *traveller) leaveSeat(p position, how lobby.Verb) {
	n := t.node
	if how != lobby.Leave {
		n.mu.Lock()
		delete(n.travellers, t.session.ID)
		n.mu.Unlock()
	}
	t.mu.Lock()
	t.closed = t.closed || how != lobby.Leave
	t.comeHome()
	t.mu.Unlock()
	if p.host == "" || p.host == n.config.ID {
		return
	}
	if how == lobby.Drop && n.lobby.Trouble().Is(lobby.ErrClosing) {
		how = lobby.Strand
	}
	var last lobby.Papers
	if n.call(p.host, kindAskSeat, seatRequest{p.trip, how}, &last) == nil {
		t.session.Returned(last.Counters)
	}
}

// resume looks for the seat here, and then on each other node.
func (t *traveller) resume(p position, r lobby.Request) error {
	err := p.busy(r.Verb)
	if err == nil {
		err = t.session.Apply(r)
	}
	askedAll := t.node.mesh.Trouble() == nil
	for _, id := range t.node.others() {
		if !errors.Is(err, lobby.ErrNoSeat) {
			break
		}
		name := t.setOut(func() { t.host = id })
		refusal := t.node.call(id, kindResume, resumeRequest{t.describe(name), r}, nil)
		if refusal == nil {
			return nil
		}
		askedAll = askedAll && !errors.Is(refusal, ErrAway)
		t.node.post(id, kindAskSeat, seatRequest{name, lobby.Drop}) // in case it was only slow
		t.setOut(t.comeHome)
	}
	if !askedAll && r.Text != "" && errors.Is(err, lobby.ErrNoSeat) {
		return ErrAway // the match that the player names may be on a node that has not answered
	}
	return err
}

func (t *traveller) describe(name trip) claim {
	c := claim{Trip: name, Papers: t.session.Papers(), Formats: map[string]string{}}
	_, c.Draws = t.client.(interface{ DrawsMatch() })
	for _, game := range t.node.lobby.Games() {
		if sink, format := t.client.Carry(game.Info()); sink != nil {
			c.Formats[game.Info().Name] = format
		}
	}
	return c
}

// onClaim gives a session to the host of its table, unless it has stopped waiting.
func (n *Node) onClaim(host string, name trip) work {
	t := n.traveller(name)
	if t == nil {
		return done(lobby.ErrNoSeat)
	}
	return func() (any, error) {
		t.routing.Lock()
		defer t.routing.Unlock()
		if n.lobby.Trouble().Is(lobby.ErrDraining) {
			t.hear(host, event{Trip: name, Unseated: lobby.ErrDraining})
		}
		t.mu.Lock()
		// Without a hall it has been released, perhaps by this very host, which is then no longer waiting.
		waiting := t.trip == name && t.wish != nil && t.host == "" && t.at != leader{}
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

// tendTravellers brings wishes to a new leader, and does what else cannot wait for a message.
func (n *Node) tendTravellers() {
	leader, draining := n.leader(), n.lobby.Trouble().Is(lobby.ErrDraining)
	var repeats sync.WaitGroup
	defer repeats.Wait()
	for _, t := range n.allTravellers() {
		t.checkPace()
		switch p := t.position(); {
		case draining && p.waitsIn(lobby.Queue):
			t.hear("", event{Trip: p.trip, Unseated: lobby.ErrDraining})
		case p.wish != nil && p.host == "" && p.at != leader && leader.node != "" && t.routing.TryLock():
			repeats.Go(func() {
				defer t.routing.Unlock()
				t.repeatWish()
			})
		}
	}
}

func (t *traveller) repeatWish() {
	p := t.position()
	if p.wish == nil || p.host != "" {
		return
	}
	t.mu.Lock()
	if t.challenged {
		t.client.Notify(lobby.ChallengeState{}) // it went with the old hall
	}
	t.mu.Unlock()
	t.leaveHall()
	err := t.makeWish(*p.wish, true)
	if refusal, ok := errors.AsType[*lobby.Error](err); ok && !refusal.Is(ErrAway) {
		t.hear("", event{Trip: t.position().trip, Unseated: refusal})
	} else if t.position().waitsIn(lobby.Queue) {
		t.session.Wait(p.wish.Ticket)
	}
}
