package lobby

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

const (
	// noShowLimit is how long a contest goes on with nothing being played, before it gives up on
	// the bots that have not come back.
	noShowLimit = 30 * time.Second
	// maxFixtures bounds a contest, and with it the cost of looking for the next match.
	maxFixtures = 20_000
)

// Fixture is one match of a contest. First takes the first side.
type Fixture struct {
	First, Second store.Player
	Match         *store.Match // nil if it was never played

	matchID string
}

// contest is a round robin in progress. There are no rounds to wait for: any two who are free and
// still owe each other a match play it.
type contest struct {
	game     games.Game
	owed     map[identity][]*Fixture // not yet started
	running  []*Fixture
	finished chan *Fixture // has room for all
}

// RoundRobin has every two bots that are now queued for a game, playing it or in the lounge for it
// meet this many times, changing sides. They need only queue again after each match, as on the ladder.
// report is called for each fixture as it ends, and last for those never played.
func (l *Lobby) RoundRobin(ctx context.Context, gameName string, meetings int, report func(Fixture)) error {
	if l.config.Cluster != nil {
		if l = l.config.Cluster.Hall(); l == nil {
			return errors.New("run this on the node that leads the cluster, which `admin status` names")
		}
	}
	c, count, err := l.openContest(gameName, meetings)
	if err != nil {
		return err
	}
	idle := time.NewTimer(noShowLimit)
	defer idle.Stop()
	for count > 0 && ctx.Err() == nil {
		select {
		case f := <-c.finished:
			report(*f)
			count--
		case <-idle.C:
			l.mu.Lock()
			// Bots whose match has only just ended have yet to have their time to come back.
			if len(c.running) == 0 && len(c.finished) == 0 {
				count = 0
			}
			l.mu.Unlock()
		case <-l.stop:
			count = 0
		case <-ctx.Done():
		}
		idle.Reset(noShowLimit)
	}
	for _, f := range l.closeContest(c) {
		report(f)
	}
	return ctx.Err()
}

func (l *Lobby) openContest(gameName string, meetings int) (c *contest, count int, err error) {
	game, err := l.findGame(gameName)
	if err != nil {
		return nil, 0, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	bots := l.contestants(game.Info().Name)
	count = len(bots) * (len(bots) - 1) / 2 * min(meetings, maxFixtures+1)
	switch {
	case l.contest != nil:
		return nil, 0, errors.New("a round robin is running already")
	case len(bots) < 2:
		return nil, 0, fmt.Errorf("a round robin needs two bots that are queued for %s, playing it or in the lounge, and there are %d", game.Info().Name, len(bots))
	case meetings < 1 || count > maxFixtures:
		return nil, 0, fmt.Errorf("%d bots meeting %d times is not between 1 and %d matches", len(bots), meetings, maxFixtures)
	}
	c = &contest{game: game, owed: map[identity][]*Fixture{}, finished: make(chan *Fixture, count)}
	for meeting := range meetings {
		for i, first := range bots {
			for j, second := range bots[:i] {
				f := &Fixture{First: first, Second: second}
				if (meeting+i+j)%2 == 0 {
					f.First, f.Second = second, first
				}
				for _, player := range []store.Player{first, second} {
					c.owed[identify(player)] = append(c.owed[identify(player)], f)
				}
			}
		}
	}
	l.contest = c
	for s := range l.sessions {
		l.tryFixture(s)
	}
	return c, count, nil
}

// wish is the ticket with which a bot waits for a game, in its queue or the lounge.
func (s *Session) wish(game string) (ticket Ticket, waiting bool) {
	if s.waiter != nil {
		ticket = s.waiter.ticket
	} else if s.member != nil {
		ticket = s.member.ticket
	}
	return ticket, s.Player.Bot && ticket.Game == game && ticket.Opponents.Admits(true)
}

func (l *Lobby) contestants(game string) (bots []store.Player) {
	for _, p := range l.people {
		if i := slices.IndexFunc(p.sessions, func(s *Session) bool {
			_, waiting := s.wish(game)
			return waiting || s.Player.Bot && (s.sentTo == game || s.place != nil && s.place.match.Game.Name == game)
		}); i >= 0 {
			bots = append(bots, p.sessions[i].Player)
		}
	}
	slices.SortFunc(bots, func(a, b store.Player) int { return int(a.ID - b.ID) })
	return bots
}

// closeContest returns the fixtures never played, and frees their bots for the ladder.
func (l *Lobby) closeContest(c *contest) (unplayed []Fixture) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.contest = nil
	for who, fixtures := range c.owed {
		for _, f := range fixtures {
			if identify(f.First) == who {
				unplayed = append(unplayed, *f)
			}
		}
	}
	for s := range l.sessions {
		if s.waiter != nil && len(c.owed[s.person.identity]) > 0 && !l.closing {
			l.tryMatch(s.waiter)
		}
	}
	return unplayed
}

// engaged reports whether a session is being kept for a contest's matches.
func (l *Lobby) engaged(s *Session) bool {
	if l.contest == nil {
		return false
	}
	_, waiting := s.wish(l.contest.game.Info().Name)
	return waiting && len(l.contest.owed[s.person.identity]) > 0
}

// tryFixture starts the first of an engaged session's fixtures whose other bot is waiting too.
func (l *Lobby) tryFixture(s *Session) {
	if !l.engaged(s) {
		return
	}
	c := l.contest
	for _, f := range c.owed[s.person.identity] {
		first, second := l.waitingSession(f.First), l.waitingSession(f.Second)
		if first == nil || second == nil {
			continue
		}
		var entrants []entrant
		for _, s := range []*Session{first, second} {
			ticket, _ := s.wish(c.game.Info().Name)
			ticket.Party = ""
			entrants = append(entrants, entrant{session: s, ticket: ticket})
			l.dequeue(s)
			l.leaveLounge(s)
		}
		if f.matchID = l.start(c.game, entrants, byContest); f.matchID != "" {
			c.running = append(c.running, f)
			for _, who := range []identity{first.person.identity, second.person.identity} {
				c.owed[who] = slices.DeleteFunc(c.owed[who], func(other *Fixture) bool { return other == f })
			}
		}
		return
	}
}

func (l *Lobby) waitingSession(player store.Player) *Session {
	if p := l.people[identify(player)]; p != nil {
		if i := slices.IndexFunc(p.sessions, l.engaged); i >= 0 {
			return p.sessions[i]
		}
	}
	return nil
}

// noteFixture passes a result on, if the match was a contest's.
func (l *Lobby) noteFixture(matchID string, result *store.Match) {
	if l.contest == nil {
		return
	}
	c := l.contest
	if i := slices.IndexFunc(c.running, func(f *Fixture) bool { return f.matchID == matchID }); i >= 0 {
		c.running[i].Match = result
		c.finished <- c.running[i]
		c.running = slices.Delete(c.running, i, i+1)
	}
}
