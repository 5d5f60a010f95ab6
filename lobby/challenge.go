package lobby

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/share"
)

const (
	challengeLife = time.Minute
	// HouseTarget, followed by a level's name, challenges a house bot, which always accepts.
	HouseTarget = "house:"
)

type challenge struct {
	from, to *member
	game     games.Game
	expiry   *time.Timer
}

// entrant keeps the member's pick only for the game that it was made for.
func (m *member) entrant(game games.Game) entrant {
	e := entrant{session: m.session, ticket: m.ticket}
	if m.ticket.Game != game.Info().Name {
		e.ticket.Pick = 0
	}
	return e
}

func (m *member) name() string { return m.session.Player.Handle }

// handleChallenge carries out the requests that only a member of the lounge can make.
func (s *Session) handleChallenge(r Request) error {
	l, m := s.lobby, s.member
	switch {
	case m == nil:
		return ErrNotInLounge
	case l.closing:
		return ErrClosing
	}
	c := m.challenge
	switch incoming := c != nil && c.to == m; {
	case r.Verb == Challenge:
		return l.challenge(m, r.Text, r.Ticket.Game)
	case r.Verb == Accept && incoming:
		entrants := []entrant{c.from.entrant(c.game), c.to.entrant(c.game)}
		if l.turnAwayUnseatable(c.game.Info(), entrants) {
			return nil // leaving the lounge has ended the challenge
		}
		c.end("", "")
		l.removeMember(c.from)
		l.removeMember(c.to)
		l.start(c.game, entrants, byChallenge)
		l.broadcast(s.who)
	case r.Verb == Decline && incoming:
		c.end(m.name()+" DECLINED YOUR CHALLENGE", "DECLINED "+c.from.name())
	case r.Verb == Cancel && c != nil && !incoming:
		c.end("CANCELLED CHALLENGE TO "+c.to.name(), m.name()+" CANCELLED THE CHALLENGE")
	case r.Verb == Cancel:
		m.tell("NO OUTGOING CHALLENGE")
	}
	return nil
}

func (l *Lobby) challenge(m *member, targetID, gameName string) error {
	if targetID == "" {
		return ErrNoTarget
	}
	game, err := l.findGame(gameName)
	if err != nil {
		return err
	}
	target := l.lounge.byID[targetID]
	level := slices.IndexFunc(game.Info().House, func(level games.HouseLevel) bool {
		return strings.EqualFold(targetID, HouseTarget+level.Name)
	})
	switch {
	case target == nil && level < 0:
		m.tell("PLAYER IS NO LONGER AVAILABLE")
	case m.challenge != nil:
		m.tell("FINISH YOUR CURRENT CHALLENGE FIRST")
	case level >= 0:
		l.challengeHouse(m, game, level)
	case target.session.person == m.session.person:
		m.tell("YOU CANNOT CHALLENGE YOURSELF")
	case target.challenge != nil:
		m.tell("%s IS ALREADY BUSY", target.name())
	case target.session.Player.Bot && target.ticket.Game != game.Info().Name:
		m.tell("%s PLAYS ONLY %s", target.name(), strings.ToUpper(target.ticket.Game))
	case l.mayChallenge(m):
		l.offer(&challenge{from: m, to: target, game: game})
	}
	return nil
}

func (l *Lobby) challengeHouse(m *member, game games.Game, level int) {
	if !l.mayChallenge(m) {
		return
	}
	entrants := []entrant{m.entrant(game), {level: level}}
	if l.turnAwayUnseatable(game.Info(), entrants) {
		return
	}
	l.removeMember(m)
	l.start(game, entrants, byChallenge)
	l.broadcast(m.session.who)
}

// mayChallenge counts a challenge against the limit, or tells the member how long to wait.
func (l *Lobby) mayChallenge(m *member) bool {
	refusal, refused := errors.AsType[*share.Refusal](l.limits.challenges.Take(m.session.who, 1))
	if refused {
		m.tell("TOO MANY CHALLENGES: WAIT %d S", refusal.Seconds())
	}
	return !refused
}

func (l *Lobby) offer(c *challenge) {
	c.from.challenge, c.to.challenge = c, c
	c.expiry = l.after(challengeLife, func() {
		if c.from.challenge == c {
			c.end("CHALLENGE TO "+c.to.name()+" EXPIRED", "CHALLENGE FROM "+c.from.name()+" EXPIRED")
		}
	})
	game := c.game.Info().Name
	c.from.tell("CHALLENGE SENT TO %s", c.to.name())
	c.from.session.client.Notify(ChallengeState{Outgoing: new(c.to.describe()), Game: game})
	c.to.tell("%s CHALLENGED YOU", c.from.name())
	c.to.session.client.Notify(ChallengeState{Incoming: new(c.from.describe()), Game: game})
}

// end clears a challenge, and tells each party that has a notice.
func (c *challenge) end(toChallenger, toChallenged string) {
	c.expiry.Stop()
	for m, notice := range map[*member]string{c.from: toChallenger, c.to: toChallenged} {
		m.challenge = nil
		if notice != "" {
			m.tell("%s", notice)
			m.session.client.Notify(ChallengeState{})
		}
	}
}

// withdraw ends the challenge of a member who is leaving.
func (m *member) withdraw() {
	switch c := m.challenge; {
	case c == nil:
	case c.from == m:
		c.end("", m.name()+" CANCELLED THE CHALLENGE")
	default:
		c.end(m.name()+" LEFT THE LOUNGE", "")
	}
}
