package house

import (
	"fmt"

	"github.com/arenad/arenad/games/crewrift/rules"
)

const (
	speakEveryTicks = 14  // bots take turns, as the screen holds only a few lines
	listenTicks     = 48  // after the last turn, before voting
	longestPause    = 120 // that a bot waits for its second line, or for the others' votes
	votingTicks     = 48  // enough to move the cursor anywhere
	distrusted      = 45  // the suspicion at which a speaker is not believed
	worthSaying     = 12  // the suspicion that earns an accusation
	eyewitness      = 60  // what a bot makes of another's claim to have seen a kill or a vent
	hearsay         = 18  // and of any other accusation
	voteWeight      = 10  // and of another's vote
	vouchedWeight   = -50 // for someone seen to finish a task
)

// meeting is a bot's state during one vote.
type meeting struct {
	speakAt, replyAt, voteAt int // ticks
	lastCall                 int // the tick at which it stops waiting for the others' votes
	nextLine                 int // the number of the first chat line not yet read
	heard                    [rules.MaxSeats]int
	claimed                  [rules.MaxSeats]bool // by speaker: only its first claim counts
	choice                   int                  // the cursor position to vote at, or rules.None
}

func (b *Bot) openMeeting(v *rules.View) {
	b.memory.weighDeaths(v, &b.skill)
	n := len(v.Players)
	turn := turnOf(v, v.Self.Index)
	latest := v.Tick + v.Meeting.VoteTimer - votingTicks
	b.meeting = meeting{
		speakAt: min(v.Tick+(turn+1)*speakEveryTicks, latest),
		voteAt:  min(v.Tick+n*speakEveryTicks+listenTicks+b.random.IntN(listenTicks), latest),
		replyAt: rules.MaxSetting,
		choice:  rules.None,
	}
	if m := &b.meeting; b.replies {
		pause := min(v.Config.MessageCooldownTicks, longestPause) + 1
		m.replyAt, m.voteAt = m.speakAt+pause, min(m.voteAt+pause, latest)
	}
	b.meeting.lastCall = min(b.meeting.voteAt+longestPause, latest)
}

// turnOf is a player's place in the order of speaking. Whoever called the meeting is first.
func turnOf(v *rules.View, index int) int {
	n := len(v.Players)
	return (index - v.Meeting.Caller + n) % max(n, 1)
}

// confer plays a tick of a vote as a living player.
func (b *Bot) confer(v *rules.View) (buttons rules.Buttons, say string) {
	m := &b.meeting
	for _, line := range v.Meeting.Chat {
		if line.Number >= m.nextLine {
			m.nextLine = line.Number + 1
			b.hear(v, line)
		}
	}
	if v.Tick >= m.speakAt {
		m.speakAt, say = rules.MaxSetting, b.statement(v)
	} else if v.Tick >= m.replyAt {
		m.replyAt, say = rules.MaxSetting, b.reply(v)
	}
	if v.Tick < m.voteAt || v.Meeting.Votes[v.Self.Index] != rules.None {
		// It looks in now and then for new lines, and in case its vote is handed back.
		b.waitUntil = min(v.Tick+speakEveryTicks, m.speakAt, m.replyAt)
		if v.Tick < m.voteAt {
			b.waitUntil = min(b.waitUntil, m.voteAt)
		}
		return 0, say
	}
	if b.liesLow(v) && v.Tick < m.lastCall && !crewHasVoted(v) {
		return 0, say
	}
	skip := len(v.Players)
	if m.choice == rules.None || m.choice > skip || m.choice < skip && v.Players[m.choice].Dead {
		m.choice = b.verdict(v)
	}
	if v.Self.Cursor != m.choice {
		return b.tap(rules.Right), say
	}
	return b.tap(rules.A), say
}

var claimWeights = [...]int{Clears: -hearsay, Accuses: hearsay, Swears: eyewitness}

// hear weighs a line of chat.
func (b *Bot) hear(v *rules.View, line rules.ChatLine) {
	target, claim := ReadClaim(v, line)
	weight := claimWeights[claim]
	m := &b.meeting
	me := v.Me()
	if claim == NoClaim || line.Slot == me.Slot {
		return
	}
	b.testimony.note(line.Slot, target, b.stanceOf(v, line.Slot, target, claim))
	if m.claimed[line.Slot] {
		return
	}
	m.claimed[line.Slot] = true
	switch {
	case target == me.Slot && weight == eyewitness:
		b.memory.of[line.Slot].suspicion += certain // crew know it for a lie, and an imposter for a threat
	case !b.deduces || b.memory.of[line.Slot].suspicion+m.heard[line.Slot] < distrusted:
		m.heard[target] += weight
	}
}

// suspect is the index of the living player that looks worst, with the case against it. An imposter
// looks for a scapegoat in the same way, leaving out its partners.
func (b *Bot) suspect(v *rules.View, withOthers bool) (index, points int) {
	index = rules.None
	for i, other := range v.Players {
		if other.Dead || other.Role != rules.NoRole {
			continue
		}
		d := &b.memory.of[other.Slot]
		against := d.Case()
		if withOthers {
			against += b.meeting.heard[other.Slot]
			for _, vote := range v.Meeting.Votes {
				if vote == i {
					against += voteWeight
				}
			}
		}
		if index == rules.None || against > points {
			index, points = i, against
		}
	}
	return index, points
}

// verdict is the cursor position to vote at.
func (b *Bot) verdict(v *rules.View) int {
	living := 0
	for _, other := range v.Players {
		if !other.Dead {
			living++
		}
	}
	// One more kill may end the game, so a skip is no safer than a guess.
	lastChance := b.deduces && living <= 2*v.Config.Imposters(len(v.Players))+1
	imposter := v.Me().Role == rules.Imposter
	switch {
	case b.liesLow(v):
		return mostVotedCrew(v)
	case !imposter && b.likelyEnough > 0:
		b.testimony.noteVotes(v)
		if index, chance := b.likeliest(v); index != rules.None && (chance >= b.likelyEnough || lastChance) {
			return index
		}
		return len(v.Players)
	}
	needed := b.convicts
	if imposter || lastChance {
		needed = worthSaying
	}
	if index, points := b.suspect(v, true); points >= needed {
		return index
	}
	return len(v.Players)
}

func (b *Bot) liesLow(v *rules.View) bool { return b.joinsVotes && v.Me().Role == rules.Imposter }

// crewHasVoted is for an imposter, who knows who the crew are.
func crewHasVoted(v *rules.View) bool {
	for i, p := range v.Players {
		if !p.Dead && p.Role != rules.Imposter && v.Meeting.Votes[i] == rules.None {
			return false
		}
	}
	return true
}

// mostVotedCrew is, for an imposter, the cursor position of the crew member with the most votes, or else of Skip.
func mostVotedCrew(v *rules.View) int {
	var votes [rules.MaxSeats + 1]int
	most := len(v.Players)
	for _, vote := range v.Meeting.Votes {
		if vote < 0 || v.Players[vote].Role == rules.Imposter {
			continue
		}
		votes[vote]++
		if votes[vote] > votes[most] {
			most = vote
		}
	}
	return most
}

// statement is a bot's one line of a meeting.
func (b *Bot) statement(v *rules.View) string {
	me := v.Me()
	if index, points := b.suspect(v, false); points >= worthSaying && !b.liesLow(v) {
		other := v.Players[index]
		if me.Role == rules.Imposter {
			return fmt.Sprintf("%s is lying", other.Color)
		}
		return b.memory.of[other.Slot].Accusation(other.Color)
	}
	if b.memory.foundBody {
		return fmt.Sprintf("found %s in %s", b.memory.body.Color, place(v.Map.RoomAt(b.memory.body.Pos)))
	}
	for _, other := range v.Players {
		if b.memory.of[other.Slot].WorkedAt > 0 && !other.Dead {
			return Defence(other.Color)
		}
	}
	return "I was in " + place(v.Map.RoomAt(b.memory.of[me.Slot].Pos))
}
