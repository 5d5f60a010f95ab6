package lobby

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// Matchmaker has an arena's queues, lounge and challenges, and arranges tables for some node to host.
// It knows sessions only by their profiles, and stores nothing, so a cluster can start a new one at any
// time. It is safe for concurrent use.
type Matchmaker struct {
	*environment
	dispatch func(Table) Refusals
	opened   time.Time

	mu        sync.Mutex
	closed    bool
	histories histories
	queues    map[string]*queue  // by game
	waiters   map[string]*waiter // by session
	lounge    lounge
	tables    map[string]*tableInPlay         // by match
	reserved  map[reservation]chan<- struct{} // see Reserve
}

// participant is a session in a queue or the lounge.
type participant struct {
	id      string
	player  store.Player
	who     share.Client
	ticket  Ticket
	notify  func(Event)
	history *history
}

// tableInPlay is a table whose result has not come yet.
type tableInPlay struct {
	Table
	ended func(*store.Match) // nil unless it came from Start
}

// NewMatchmaker is for a Network. dispatch has some node host a table. It is called with the
// matchmaker's lock held.
func (l *Lobby) NewMatchmaker(ctx context.Context, dispatch func(Table) Refusals) (*Matchmaker, error) {
	chat, err := l.config.Store.Chat(ctx, ChatHistory)
	if err != nil {
		return nil, err
	}
	m := &Matchmaker{
		environment: l.environment, dispatch: dispatch, opened: time.Now(),
		histories: histories{byPlayer: map[identity]*history{}},
		queues:    map[string]*queue{}, waiters: map[string]*waiter{},
		tables: map[string]*tableInPlay{}, reserved: map[reservation]chan<- struct{}{},
	}
	m.lounge = lounge{
		environment: l.environment,
		timers:      m,
		chat:        chat,
		byID:        map[string]*member{},
		listings:    map[string]*listing{},
	}
	for _, game := range l.config.Games {
		m.queues[game.Info().Name] = newQueue(game.Info())
	}
	return m, nil
}

// Close stops the matchmaker, without a word to those who wait.
func (m *Matchmaker) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	for _, w := range m.waiters {
		m.dequeue(w)
	}
}

// after calls work, with the lock held, once a time has passed. A stopped timer may already be
// waiting for the lock, so work checks that it is still wanted.
func (m *Matchmaker) after(wait time.Duration, work func()) *time.Timer {
	return time.AfterFunc(wait, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if !m.closed {
			work()
		}
	})
}

func (m *Matchmaker) uptime() time.Duration { return time.Since(m.opened) }

// Enter takes the checked request to queue or join the lounge, of a session that is in neither.
// notify is given its events with the lock held, until it has a table or is removed.
func (m *Matchmaker) Enter(profile Profile, r Request, notify func(Event)) error {
	if m.queues[r.Ticket.Game] == nil { // its node has other games
		_, err := m.findGame(r.Ticket.Game)
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return ErrClosing
	}
	p := participant{
		id: profile.ID, player: profile.Player, who: profile.Client, ticket: r.Ticket, notify: notify,
		history: m.histories.of(profile.Player),
	}
	if len(p.history.present) == 0 {
		p.history.standing = standing{} // its own node has followed the player more closely
	}
	p.history.learn(profile.Player)
	if r.Verb == JoinLounge {
		m.lounge.join(p)
	} else {
		m.enqueue(p)
	}
	m.wakeOrganizer(&p)
	return nil
}

// Apply carries out a request of a session that has entered. Those for which Verb.Waits is true wait
// for the database.
func (m *Matchmaker) Apply(session string, r Request) error {
	switch r.Verb {
	case Chat:
		return m.chat(session, r.Text)
	case AskStakes:
		return m.tellStakes(session, r)
	case Challenge:
		return m.challenge(session, r)
	case Accept, Decline, Cancel:
		return m.withMember(session, func(from *member) error { return m.answerChallenge(from, r.Verb) })
	case MeetBot:
		m.meetBot(session)
		return nil
	}
	return fmt.Errorf("unknown request %q", r.Verb)
}

// withMember runs work, with the lock held, for a session that is in the lounge.
func (m *Matchmaker) withMember(session string, work func(*member) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	found := m.lounge.byID[session]
	switch {
	case found == nil:
		return ErrNotInLounge
	case m.closed:
		return ErrClosing
	}
	return work(found)
}

// Remove takes a session out of its queue or the lounge, if it is there.
func (m *Matchmaker) Remove(session string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.remove(session)
}

func (m *Matchmaker) remove(session string) {
	if w := m.waiters[session]; w != nil {
		m.dequeue(w)
	} else if found := m.lounge.byID[session]; found != nil {
		m.lounge.leave(found)
	}
}

func (p *participant) arrive() { p.history.present = append(p.history.present, p) }

func (p *participant) depart() {
	p.history.present = without(p.history.present, p)
	p.history.leftAt = time.Now()
}

// entrant keeps the participant's pick only for the game that it was made for.
func (p *participant) entrant(game *games.Info, rules rating.Rules) Entrant {
	e := Entrant{
		Player: p.player, Session: p.id, Rating: p.history.rating(game.Name, rules), Region: p.ticket.Region,
		sideLead: p.history.past(game.Name).sideLead,
	}
	if p.ticket.Game == game.Name {
		e.Pick = p.ticket.Pick
	}
	return e
}

// send has a table hosted, and its players stop waiting. Otherwise those who were refused are told why
// and stop waiting, the others go on, and the error is one of the refusals.
func (m *Matchmaker) send(table Table, players []*participant, ended func(*store.Match)) error {
	var refused error
	refusals := m.dispatch(table)
	for _, why := range refusals {
		refused = why
	}
	if refused != nil {
		for _, p := range players {
			if why := refusals[p.id]; why != nil {
				m.remove(p.id)
				p.notify(Unseated{why})
			}
		}
		return refused
	}
	m.tables[table.MatchID] = &tableInPlay{table, ended}
	m.noteStart(table, players)
	var left *member
	for _, p := range players {
		if w := m.waiters[p.id]; w != nil {
			m.dequeue(w)
		} else {
			left = m.lounge.byID[p.id]
			if table.Origin == ByChallenge && left.challenge != nil {
				left.challenge.end("", "", players...)
			}
			left.withdraw()
			m.lounge.drop(left)
		}
	}
	if left != nil {
		m.lounge.broadcast(left.who) // once all have left, so that none of them is sent a view
	}
	return nil
}

func (m *Matchmaker) noteStart(table Table, players []*participant) {
	q := m.queues[table.Game]
	sided := map[identity]bool{} // once for a player who fields a team
	for _, e := range table.Entrants {
		who := identify(e.Player)
		if e.Session != "" && !q.game.DealsSides && !sided[who] {
			sided[who] = true
			m.histories.of(e.Player).in(table.Game).sideLead += 1 - 2*e.Side
		}
	}
	if table.Origin != ByQueue || q.game.Seats != 2 {
		return
	}
	for i, p := range players {
		q.notePlaying(p, table.MatchID)
		if len(players) == 1 {
			p.history.in(table.Game).houseStreak++
		} else {
			p.history.in(table.Game).meet(players[1-i].history.identity)
		}
	}
}

func (m *Matchmaker) noteEnd(matchID string, result *store.Match) {
	table := m.tables[matchID]
	if table == nil {
		return
	}
	delete(m.tables, matchID)
	if table.ended != nil {
		table.ended(result)
	}
	if table.Origin != ByQueue {
		return
	}
	for i, e := range table.Entrants {
		player := m.histories.byPlayer[identify(e.Player)]
		if e.Session != "" && player != nil && result != nil {
			player.in(table.Game).noteResult(result, result.Seats[i])
		}
	}
	m.after(comebackWait, func() { m.queues[table.Game].stopExpecting(table.Table) })
}

// Hear acts on news.
func (m *Matchmaker) Hear(news News) {
	m.mu.Lock()
	defer m.mu.Unlock()
	updateStandings(news, m.histories.byPlayer)
	switch named := m.histories.byPlayer[identify(news.Player)]; {
	case news.Ended != "":
		m.noteEnd(news.Ended, news.Result)
	case news.Kick != nil && named != nil:
		for _, p := range slices.Clone(named.present) {
			m.remove(p.id)
		}
	case news.Announcement != nil:
		m.lounge.addLine(*news.Announcement, share.Client{})
	case news.Chat != nil:
		m.lounge.chat = news.Chat
		m.lounge.broadcast(share.Client{})
	}
}

func (m *Matchmaker) refreshLounge() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lounge.broadcast(share.Client{})
}

func (m *Matchmaker) emptyQueues(why *Error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, w := range m.waiters {
		m.dequeue(w)
		w.notify(Unseated{why})
	}
}

func (m *Matchmaker) census(game string) Census {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := Census{Lounge: len(m.lounge.byID)}
	for name, q := range m.queues {
		if game == "" || game == name {
			c.QueuedHumans += q.humans
			c.QueuedBots += q.bots
		}
	}
	return c
}
