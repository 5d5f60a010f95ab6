package lobby

import "errors"

// Verb is a kind of request.
type Verb string

// The verbs, each described at the Session method that sends it.
const (
	Queue       Verb = "queue"
	Dequeue     Verb = "dequeue"
	MeetBot     Verb = "meetBot"
	JoinLounge  Verb = "joinLounge"
	LeaveLounge Verb = "leaveLounge"
	Chat        Verb = "chat"
	AskStakes   Verb = "stakes"
	Challenge   Verb = "challenge"
	Accept      Verb = "accept"
	Decline     Verb = "decline"
	Cancel      Verb = "cancel"
	Resume      Verb = "resume"
	Leave       Verb = "leave"
	Quit        Verb = "quit"   // Close, with a forfeit
	Drop        Verb = "drop"   // Close, keeping the seat
	Strand      Verb = "strand" // a Drop that is the server's fault
)

// Request is something that a session asks. It is data, so that a cluster can take it to the node
// where it belongs.
type Request struct {
	Verb   Verb
	Ticket Ticket `json:",omitzero"`
	Text   string `json:",omitempty"` // a line of chat, a member's id, a match's id or a pass
	// KeptOnly makes a Resume pass over the seats that still have a connection.
	KeptOnly bool `json:",omitempty"`
}

// Waits reports whether the matchmaker waits for the database to carry such a request out.
func (v Verb) Waits() bool { return v == Chat || v == Challenge || v == AskStakes }

// Scope is where a Router takes a request.
type Scope uint8

// The scopes.
const (
	ForNode       Scope = iota // Session.Apply
	ForMatchmaker              // Matchmaker.Apply
	EndsWaiting                // Matchmaker.Remove, and then Session.Apply
)

// Scope says where a request belongs, other than Queue and JoinLounge, for a session in some state.
func (r Request) Scope(state State) Scope {
	switch r.Verb {
	case Leave, Quit, Drop:
		return EndsWaiting
	case Dequeue:
		if state == InQueue {
			return EndsWaiting
		}
	case LeaveLounge:
		if state == InLounge {
			return EndsWaiting
		}
	case MeetBot:
		if state == InQueue {
			return ForMatchmaker
		}
	case Chat, AskStakes, Challenge, Accept, Decline, Cancel:
		if state == InLounge {
			return ForMatchmaker
		}
	}
	return ForNode
}

func (s *Session) do(r Request) error {
	if err := s.meter(r.Verb); err != nil {
		return err
	}
	s.requests.Lock()
	defer s.requests.Unlock()
	if r.Verb == Queue || r.Verb == JoinLounge {
		if err := s.prepareEntry(&r); err != nil {
			return err
		}
	}
	return s.router.Route(r)
}

// prepareEntry checks a request to queue or join the lounge, and completes its ticket.
func (s *Session) prepareEntry(r *Request) error {
	mu := s.lock()
	err := s.checkIdle(r.Verb)
	mu.Unlock()
	if err != nil {
		return err
	}
	if _, err := s.lobby.complete(&r.Ticket); err != nil {
		return err
	}
	if r.Verb == JoinLounge {
		r.Ticket.Party, r.Ticket.PartySize = "", 0
	} else if refusal := s.lobby.capacity.noRoom(0); refusal != nil { // another node may have the seats
		return refusal
	}
	return s.nameVersion(r.Ticket)
}

// Apply carries out this node's part of a request. It is for a Router.
func (s *Session) Apply(r Request) error {
	defer s.lock().Unlock()
	switch r.Verb {
	case Dequeue:
		s.closeRoom()
	case Chat, AskStakes, Challenge, Accept, Decline, Cancel:
		return ErrNotInLounge
	case Resume:
		return s.resume(r)
	case Leave:
		s.leave()
	case Quit, Drop, Strand:
		if conn := s.conn.Load(); conn != nil && r.Verb == Strand {
			conn.Strand()
		}
		s.close(r.Verb == Quit)
	}
	return nil
}

// Queue waits for a match. Queued is sent first, and MatchStart may follow at once.
func (s *Session) Queue(ticket Ticket) error { return s.do(Request{Verb: Queue, Ticket: ticket}) }

// Dequeue leaves the queue, if the session is in one.
func (s *Session) Dequeue() { _ = s.do(Request{Verb: Dequeue}) }

// MeetBot ends a wait at once, against bots from the queue or else the house. It does nothing if
// the session is not queued.
func (s *Session) MeetBot() error { return s.do(Request{Verb: MeetBot}) }

// JoinLounge enters the lounge. The ticket names the game, and the pick, for challenges.
func (s *Session) JoinLounge(ticket Ticket) error {
	return s.do(Request{Verb: JoinLounge, Ticket: ticket})
}

// LeaveLounge leaves the lounge, if the session is there.
func (s *Session) LeaveLounge() { _ = s.do(Request{Verb: LeaveLounge}) }

// Chat says something in the lounge. It waits for the database.
func (s *Session) Chat(text string) error { return s.do(Request{Verb: Chat, Text: text}) }

// AskStakes has Stakes sent, for the challenge that Challenge would make. It waits for the database.
func (s *Session) AskStakes(targetID, game string) error {
	return s.do(Request{Verb: AskStakes, Text: targetID, Ticket: Ticket{Game: game}})
}

// Challenge invites a member, a house level or a hosted bot to a game. What comes of it is told in
// notices. It waits for the database.
func (s *Session) Challenge(targetID, game string) error {
	return s.do(Request{Verb: Challenge, Text: targetID, Ticket: Ticket{Game: game}})
}

// AcceptChallenge starts the match that the session was challenged to, if any.
func (s *Session) AcceptChallenge() error { return s.do(Request{Verb: Accept}) }

// DeclineChallenge refuses the incoming challenge, if any.
func (s *Session) DeclineChallenge() error { return s.do(Request{Verb: Decline}) }

// CancelChallenge takes back the outgoing challenge.
func (s *Session) CancelChallenge() error { return s.do(Request{Verb: Cancel}) }

// Resume takes back the player's seat, from a dropped or half-dead connection. It is named by its pass
// or its match's id. With neither, any will do.
func (s *Session) Resume(name string) error { return s.do(Request{Verb: Resume, Text: name}) }

// ResumeIn is Resume for any match of one game.
func (s *Session) ResumeIn(game string) error {
	return s.do(Request{Verb: Resume, Ticket: Ticket{Game: game}})
}

// Play is for a connection that knows only its game's wire: it resumes the player's seat in that
// game if there is one, and queues otherwise.
func (s *Session) Play(ticket Ticket) error { return s.resumeOrQueue(ticket, false) }

// ResumeOrQueue is Play for a bot that may be playing other matches on other connections, and so takes
// only a seat that has lost its own.
func (s *Session) ResumeOrQueue(ticket Ticket) error { return s.resumeOrQueue(ticket, true) }

func (s *Session) resumeOrQueue(ticket Ticket, keptOnly bool) error {
	if _, err := s.lobby.complete(&ticket); err != nil {
		return err
	}
	err := s.do(Request{Verb: Resume, Ticket: ticket, KeptOnly: keptOnly})
	if !errors.Is(err, ErrNoSeat) {
		return err
	}
	return s.Queue(ticket)
}

// Leave forfeits the match, or leaves the queue, the lounge or practice. No MatchEnd follows.
func (s *Session) Leave() { _ = s.do(Request{Verb: Leave}) }

// Close ends the session. If it held a seat, that is kept for a while for the player to resume;
// with forfeit it is given up at once. Closing twice does nothing.
func (s *Session) Close(forfeit bool) {
	verb := Drop
	if forfeit {
		verb = Quit
	}
	_ = s.do(Request{Verb: verb})
}
