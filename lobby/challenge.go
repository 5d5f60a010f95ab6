package lobby

import (
	"errors"
	"fmt"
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

// challenge is from one session, to a member on any of its sessions.
type challenge struct {
	from           *member
	to             *listing
	game           *games.Info
	expiry         *time.Timer
	sent, received ChallengeState
}

func (c *challenge) stateFor(l *listing) ChallengeState {
	if l == c.to {
		return c.received
	}
	return c.sent
}

// target is whom a member could challenge: another member, a house level or a hosted bot.
type target struct {
	game    *games.Info
	member  *member // nil for the arena's own bots
	entrant Entrant
}

// findTarget returns a notice if there is no such opponent for the member.
func (m *Matchmaker) findTarget(from *member, r Request) (target, Notice, error) {
	if r.Text == "" {
		return target{}, "", ErrNoTarget
	}
	game, err := m.findGame(r.Ticket.Game)
	if err != nil {
		return target{}, "", err
	}
	t := target{game: game.Info()}
	if listed := m.lounge.listings[r.Text]; listed != nil {
		t.member = listed.newest()
	}
	level := slices.IndexFunc(t.game.House, func(level games.HouseLevel) bool {
		return strings.EqualFold(r.Text, HouseTarget+level.Name)
	})
	switch bot, hosted := m.hosted.find(t.game.Name, r.Text); {
	case level >= 0:
		t.entrant = HouseEntrant(t.game, level)
	case hosted:
		t.entrant = bot.Entrants(t.game, 0)[0]
	case t.member == nil:
		return t, "PLAYER IS NO LONGER AVAILABLE", nil
	case t.member.history == from.history:
		return t, "YOU CANNOT CHALLENGE YOURSELF", nil
	case t.member.player.Bot && t.member.ticket.Game != t.game.Name:
		return t, Notice(fmt.Sprintf("%s PLAYS ONLY %s", t.member.name(), strings.ToUpper(t.member.ticket.Game))), nil
	default:
		t.entrant = t.member.entrant(t.game, m.config.Rating)
	}
	return t, "", nil
}

// challengeTable is the match that would come of a challenge.
func (m *Matchmaker) challengeTable(game *games.Info, from *member, opponent Entrant) Table {
	entrants := []Entrant{from.entrant(game, m.config.Rating), opponent}
	assignSides(game, entrants)
	if opponent.Bot != nil {
		entrants = append(entrants[:1], opponent.Bot.Entrants(game, entrants[1].Side)...)
	}
	return m.NewTable(game, ByChallenge, entrants)
}

// challenge takes the lock itself, and lets go of it while it reads the stakes.
func (m *Matchmaker) challenge(session string, r Request) error {
	var invited *member
	var table Table
	err := m.withMember(session, func(from *member) error {
		t, refusal, err := m.findTarget(from, r)
		if err != nil {
			return err
		}
		if refusal == "" {
			refusal = m.admitChallenge(from, t.member)
		}
		if refusal != "" {
			from.notify(refusal)
			return nil
		}
		invited, table = t.member, m.challengeTable(t.game, from, t.entrant)
		if invited == nil {
			_ = m.send(table, []*participant{&from.participant}, nil) // which has told the member of a refusal
		}
		return nil
	})
	if err != nil || invited == nil {
		return err
	}
	theirs := m.readStakes(table, invited.id)
	mine := m.readStakes(table, session)
	return m.withMember(session, func(from *member) error {
		refusal := whyBusy(from, invited)
		if len(invited.members) == 0 {
			refusal = "PLAYER IS NO LONGER AVAILABLE"
		}
		if refusal != "" {
			from.notify(refusal)
			return nil
		}
		m.lounge.offer(&challenge{from: from, to: invited.listing, game: m.queues[table.Game].game}, mine, theirs)
		return nil
	})
}

// whyBusy is empty if both are free for a challenge. to may be nil.
func whyBusy(from, to *member) Notice {
	switch {
	case from.challenge != nil:
		return "FINISH YOUR CURRENT CHALLENGE FIRST"
	case to != nil && to.challenge != nil:
		return Notice(to.name() + " IS ALREADY BUSY")
	}
	return ""
}

// admitChallenge counts a challenge against the limit, or says why it cannot be made now.
func (m *Matchmaker) admitChallenge(from, to *member) Notice {
	if busy := whyBusy(from, to); busy != "" {
		return busy
	}
	err := m.limits.challenges.Take(from.who, 1)
	if refusal, refused := errors.AsType[*share.Refusal](err); refused {
		return Notice(fmt.Sprintf("TOO MANY CHALLENGES: WAIT %d S", refusal.Seconds()))
	}
	return ""
}

func (m *Matchmaker) answerChallenge(by *member, verb Verb) error {
	c := by.challenge
	switch incoming := c != nil && c.to == by.listing; {
	case verb == Accept && incoming:
		table := m.challengeTable(c.game, c.from, by.entrant(c.game, m.config.Rating))
		// Whoever is refused is told, and leaves the lounge, which ends the challenge.
		_ = m.send(table, []*participant{&c.from.participant, &by.participant}, nil)
	case verb == Decline && incoming:
		c.end(by.name()+" DECLINED YOUR CHALLENGE", "DECLINED "+c.from.name())
	case verb == Cancel && c != nil && !incoming:
		c.end("CANCELLED CHALLENGE TO "+c.sent.Outgoing.Name, by.name()+" CANCELLED THE CHALLENGE")
	case verb == Cancel:
		by.tell("NO OUTGOING CHALLENGE")
	}
	return nil
}

func (g *lounge) offer(c *challenge, forChallenger, forChallenged *Stakes) {
	from := g.describe(c.from)
	to := g.describe(c.to.newest())
	c.sent = ChallengeState{Outgoing: &to, Game: c.game.Name, Stakes: forChallenger}
	c.received = ChallengeState{Incoming: &from, Game: c.game.Name, Stakes: forChallenged}
	c.from.challenge, c.to.challenge = c, c
	c.expiry = g.after(challengeLife, func() {
		if c.from.challenge == c {
			c.end("CHALLENGE TO "+to.Name+" EXPIRED", "CHALLENGE FROM "+from.Name+" EXPIRED")
		}
	})
	c.from.tell("CHALLENGE SENT TO %s", to.Name)
	c.from.notifyAll(c.sent)
	c.to.notifyAll(Notice(from.Name + " CHALLENGED YOU"))
	c.to.notifyAll(c.received)
}

// end clears a challenge. The sessions in quiet are leaving the lounge, and are not told.
func (c *challenge) end(toChallenger, toChallenged string, quiet ...*participant) {
	c.expiry.Stop()
	c.from.endChallenge(toChallenger, quiet)
	c.to.endChallenge(toChallenged, quiet)
}

func (l *listing) endChallenge(notice string, quiet []*participant) {
	l.challenge = nil
	for _, m := range l.members {
		if slices.Contains(quiet, &m.participant) {
			continue
		}
		if notice != "" {
			m.notify(Notice(notice))
		}
		m.notify(ChallengeState{})
	}
}

// withdraw ends a challenge that cannot go on without a session that is leaving.
func (m *member) withdraw() {
	switch c := m.challenge; {
	case c == nil:
	case c.from == m:
		c.end("", m.name()+" CANCELLED THE CHALLENGE", &m.participant)
	case c.to == m.listing && len(m.members) == 1:
		c.end(m.name()+" LEFT THE LOUNGE", "", &m.participant)
	}
}
