package training

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/house"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/features"
)

// What the shaped reward pays. The result counts for little, as one seat of eight seldom decides it.
const (
	resultPay     = 0.5 // and as much is taken for a loss
	deathPay      = -0.5
	missedVotePay = -0.5
	taskPay       = 0.3 // in step with the task's progress, and taken back if that is lost
	verdictPay    = 0.5 // for a vote or a meeting's first accusation; taken if it hits the seat's own side
	ejectionPay   = 1.5 // for having voted for whoever is ejected; taken likewise
	unseenKillPay = 1.5
	seenKillPay   = -0.5
)

// shaper pays the change in a score of the whole game so far, so that nothing can be earned twice.
type shaper struct {
	game *rules.Game
	slot int
	paid float32

	judged                        float32 // earned by kills, votes and accusations
	kills                         int
	votedIn, accusedIn, ejectedIn int // the number of the last meeting that was paid for
	view                          rules.View
}

func (s *shaper) MoveTo(match games.Match) features.Shaper {
	c := *s
	c.game, c.view = match.(Match).Game(), rules.View{}
	return &c
}

func (s *shaper) Pay(int, float32) float32 {
	p := s.game.Player(s.slot)
	if p == nil {
		return 0
	}
	if kills := s.game.Account(p).Kills; kills > s.kills {
		s.kills = kills
		s.judged += s.judgeKill()
	}
	s.judgeMeeting()
	before := s.paid
	s.paid = s.score(p)
	return s.paid - before
}

// judgeKill looks for witnesses at the end of the step. A meeting so soon means that there was one.
func (s *shaper) judgeKill() float32 {
	s.game.View(s.slot, &s.view)
	seen := s.view.Phase == rules.MeetingCall
	for _, other := range s.view.Players {
		seen = seen || other.Seen && other.Role != rules.Imposter
	}
	if seen {
		return seenKillPay
	}
	return unseenKillPay
}

// judgeMeeting looks at the latest one, whatever the phase, as a step may pass over all of its result.
func (s *shaper) judgeMeeting() {
	m, index := &s.game.Meeting, s.game.Index(s.slot)
	if index >= len(m.Votes) {
		return
	}
	vote := m.Votes[index]
	if vote >= 0 && s.votedIn != m.Number {
		s.votedIn = m.Number
		s.judge(verdictPay, &s.game.Players[vote])
	}
	if vote >= 0 && vote == m.Ejected && s.ejectedIn != m.Number {
		s.ejectedIn = m.Number
		s.judge(ejectionPay, &s.game.Players[vote])
	}
	for _, line := range m.Chat {
		if line.Slot != s.slot || s.accusedIn == m.Number {
			continue
		}
		s.game.View(s.slot, &s.view)
		if target, claim := house.ReadClaim(&s.view, line); claim >= house.Accuses {
			s.accusedIn = m.Number
			s.judge(verdictPay, s.game.Player(target))
		}
	}
}

// judge pays for a move against the other side, and takes as much for one against the seat's own.
func (s *shaper) judge(pay float32, against *rules.Player) {
	if against.Role == s.game.Player(s.slot).Role {
		pay = -pay
	}
	s.judged += pay
}

func (s *shaper) score(p *rules.Player) float32 {
	g, account := s.game, s.game.Account(p)
	tasks := float32(p.TasksDone) + float32(p.TaskProgress)/float32(max(g.Config.TaskCompleteTicks, 1))
	score := s.judged + taskPay*tasks + missedVotePay*float32(account.MissedVotes) + deathPay*features.Flag(!p.Alive)
	switch {
	case g.Phase != rules.GameOver || g.Winner == rules.NoRole:
		return score
	case g.Winner == p.Role:
		return score + resultPay
	}
	return score - resultPay
}
