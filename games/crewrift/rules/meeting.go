package rules

import (
	"bytes"
	"slices"

	"github.com/arenad/arenad/chat"
)

const (
	// MaxChatBytes is the length of the longest chat line.
	MaxChatBytes = 320
	// maxChatLines is more than a screen shows, so that lines said at once can be shown in turn.
	maxChatLines = 2 * MaxSeats
)

// Meeting is the current meeting, or what is left of the last one.
type Meeting struct {
	Number    int // counts this game's meetings, from 1
	Caller    int // index, or None once that player has been removed
	BodySlot  int // None if the button called it
	BodyColor Color
	Votes     []int // by index: an index, Skip or None
	Cursors   []int // by index: an index, or the number of players for Skip
	VoteTimer int
	Ejected   int        // index or None, from VoteResult on
	Chat      []ChatLine // the latest lines, oldest first
}

// ChatLine is one thing said in a meeting.
type ChatLine struct {
	Number int // counts this meeting's lines, from 0
	Tick   int // the one just finished when it was said
	Slot   int
	Color  Color
	Text   string // printable ASCII, which may look like any label
}

func (g *Game) callMeeting(caller *Player, bodySlot int, bodyColor Color) {
	m := &g.Meeting
	*m = Meeting{
		Number: m.Number + 1, Caller: g.Index(caller.Slot), BodySlot: bodySlot, BodyColor: bodyColor,
		Votes: m.Votes[:0], Cursors: m.Cursors[:0], Chat: m.Chat[:0], Ejected: None,
	}
	g.timers.meetingCall = MeetingCallTicks
	g.timers.voteClosing = 0
	g.timers.voteResult = 0
	g.enter(MeetingCall)
}

func (g *Game) openVoting() {
	m := &g.Meeting
	first := g.nextChoice(len(g.Players), 1)
	for i := range g.Players {
		p := &g.Players[i]
		p.chatReadyAt, p.knownDead = g.Tick, !p.Alive
		m.Votes = append(m.Votes, None)
		m.Cursors = append(m.Cursors, first)
	}
	m.VoteTimer = g.Config.VoteTimerTicks
	g.enter(Voting)
}

// nextChoice steps a cursor around the ring of living players and Skip.
func (g *Game) nextChoice(cursor, step int) int {
	n := len(g.Players)
	for {
		cursor = (cursor + step + n + 1) % (n + 1)
		if cursor == n || g.Players[cursor].Alive {
			return cursor
		}
	}
}

func (g *Game) stepVoting() {
	switch {
	case g.timers.voteClosing > 0:
		if countDown(&g.timers.voteClosing) {
			g.tally()
		}
	case countDown(&g.Meeting.VoteTimer):
		g.tally()
		return
	default:
		waiting := false
		for i := range g.Players {
			if g.Players[i].Alive && g.Meeting.Votes[i] == None && !g.ballot(i) {
				waiting = true
			}
		}
		if !waiting {
			g.timers.voteClosing = voteClosingTicks
		}
	}
	g.checkTimeLimit()
}

// ballot reads the buttons of one player who has yet to vote.
func (g *Game) ballot(index int) (voted bool) {
	p, cursor := &g.Players[index], &g.Meeting.Cursors[index]
	if step := bit(p.pad.fresh&(Down|Right) != 0) - bit(p.pad.fresh&(Up|Left) != 0); step != 0 {
		*cursor = g.nextChoice(*cursor, step)
	}
	if p.pad.fresh&A == 0 {
		return false
	}
	if *cursor == len(g.Players) {
		g.Meeting.Votes[index] = Skip
		g.emit(Event{Type: "skip", Slot: p.Slot, Target: None})
	} else {
		g.Meeting.Votes[index] = *cursor
		g.emit(Event{Type: "vote", Slot: p.Slot, Target: g.Players[*cursor].Slot})
	}
	return true
}

// tally ejects whoever has more votes than anyone else and than the skips, missing votes included.
func (g *Game) tally() {
	var counts [MaxSeats]int
	most := 0 // the count to beat, at first that of the skips
	for i := range g.Players {
		p := &g.Players[i]
		switch account, vote := &g.accounts[p.account], g.Meeting.Votes[i]; {
		case !p.Alive:
		case vote == None:
			most++
			account.MissedVotes++
			g.pay(p.Slot, missedVoteReward)
			g.emit(Event{Type: "vote_timeout", Slot: p.Slot, Target: None})
		case vote == Skip:
			most++
			account.SkipVotes++
		default:
			counts[vote]++
			account.PlayerVotes++
		}
	}
	for i, count := range counts {
		if count > most {
			g.Meeting.Ejected, most = i, count
		} else if count == most {
			g.Meeting.Ejected = None
		}
	}
	g.tallies++
	g.timers.voteResult = g.Config.VoteResultTicks
	g.enter(VoteResult)
}

func (g *Game) applyVote() {
	m := &g.Meeting
	if m.Ejected != None {
		p := &g.Players[m.Ejected]
		p.Alive, p.knownDead = false, true
		g.emit(Event{Type: "eject", Slot: p.Slot, Target: None, Role: p.Role})
	}
	g.Bodies, m.Chat = g.Bodies[:0], m.Chat[:0]
	for i := range g.Players {
		p := &g.Players[i]
		g.sendHome(p)
		if p.Alive && p.Role == Imposter && (m.BodySlot != None || g.Config.ButtonResetsKillCooldowns) {
			p.KillCooldown = g.Config.KillCooldownTicks
		}
	}
	g.enter(Playing)
}

// removeVoter closes the gap that a removed player leaves among the indices. Whoever voted for that
// player votes again.
func (g *Game) removeVoter(index int) {
	m := &g.Meeting
	renumber := func(i int) int {
		if i == index {
			return None
		}
		return i - bit(i > index)
	}
	if m.Number > 0 {
		m.Caller, m.Ejected = renumber(m.Caller), renumber(m.Ejected)
	}
	if len(m.Votes) == 0 {
		return
	}
	m.Votes, m.Cursors = slices.Delete(m.Votes, index, index+1), slices.Delete(m.Cursors, index, index+1)
	for i := range m.Votes {
		m.Votes[i] = renumber(m.Votes[i])
		m.Cursors[i] = renumber(m.Cursors[i])
		if m.Cursors[i] == None {
			m.Cursors[i] = len(g.Players)
		}
		if m.Votes[i] == None && g.Players[i].Alive {
			g.timers.voteClosing = 0
		}
	}
}

// Say offers a chat line between ticks. Only the living may speak, in a vote, within the chat limit.
func (g *Game) Say(slot int, text []byte) (accepted bool) {
	p := g.Player(slot)
	if g.Phase != Voting || p == nil || !p.Alive {
		return false
	}
	var buffer [MaxChatBytes]byte
	clean := chat.AppendASCII(buffer[:0], bytes.Trim(text, " \t\n\v\f\r"), MaxChatBytes)
	limit := chat.Limit[int]{Burst: 1, Every: g.Config.MessageCooldownTicks}
	if len(clean) == 0 {
		return false
	}
	if wait := limit.Take(&p.chatReadyAt, g.Tick); wait > 0 {
		return false
	}
	m := &g.Meeting
	line := ChatLine{Tick: g.Tick, Slot: slot, Color: p.Color, Text: string(clean)}
	if n := len(m.Chat); n > 0 {
		line.Number = m.Chat[n-1].Number + 1
	}
	if len(m.Chat) == maxChatLines {
		m.Chat = slices.Delete(m.Chat, 0, 1)
	}
	m.Chat = append(m.Chat, line)
	g.emit(Event{Type: "chat", Slot: slot, Target: None, Text: line.Text})
	return true
}
