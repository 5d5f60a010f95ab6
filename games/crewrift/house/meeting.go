package house

import (
	"fmt"

	"github.com/arenad/arenad/games/crewrift/rules"
)

const (
	speakEveryTicks = 14  // bots take turns, as the screen holds only a few lines
	listenTicks     = 48  // after the last turn, before voting
	longestPause    = 120 // that a bot waits for its second line
	votingTicks     = 48  // enough to move the cursor anywhere
	distrusted      = 45  // the suspicion at which a speaker is not believed
	worthSaying     = 12  // the suspicion that earns an accusation
	eyewitness      = 60  // what a bot makes of another's claim to have seen a kill or a vent
	hearsay         = 18  // and of any other accusation
	voteWeight      = 10  // and of another's vote
	vouchedWeight   = -50 // for someone seen to finish a task
)

// likelyEnough is the chance of being an imposter that earns the vote of a bot that reasons.
const likelyEnough = 0.55

// meeting is a bot's state during one vote.
type meeting struct {
	speakAt, replyAt, voteAt int // ticks
	nextLine                 int // the number of the first chat line not yet read
	heard                    [rules.MaxSeats]int
	claimed                  [rules.MaxSeats]bool // by speaker: only its first claim counts
	doubted                  [rules.MaxSeats]bool // by speaker: its vote does not count
	choice                   int                  // the cursor position to vote at, or rules.None
}

func (b *Bot) openMeeting(v *rules.View) {
	b.memory.weighDeaths(v, &b.skill)
	n := len(v.Players)
	turn := (v.Self.Index - v.Meeting.Caller + n) % max(n, 1) // whoever called speaks first
	latest := v.Tick + v.Meeting.VoteTimer - votingTicks
	b.meeting = meeting{
		speakAt: min(v.Tick+(turn+1)*speakEveryTicks, latest),
		voteAt:  min(v.Tick+n*speakEveryTicks+listenTicks+b.random.IntN(listenTicks), latest),
		replyAt: rules.MaxSetting,
		choice:  rules.None,
	}
	if m := &b.meeting; b.reasons {
		pause := min(v.Config.MessageCooldownTicks, longestPause) + 1
		m.replyAt, m.voteAt = m.speakAt+pause, min(m.voteAt+pause, latest)
	}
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
	stance := b.stanceOf(v, line.Slot, target, claim)
	b.testimony.note(line.Slot, target, stance)
	if m.claimed[line.Slot] {
		return
	}
	m.claimed[line.Slot] = true
	switch {
	case target == me.Slot && weight == eyewitness:
		b.memory.of[line.Slot].suspicion += certain // crew know it for a lie, and an imposter for a threat
	case b.doubts && me.Role == rules.Crew && claim == Swears && b.isDoubtful(target, stance):
		m.doubted[line.Slot] = true
		m.heard[line.Slot] += hearsay
	case !b.deduces || b.memory.of[line.Slot].suspicion+m.heard[line.Slot] < distrusted:
		m.heard[target] += weight
	}
}

// isDoubtful reports whether an oath goes against what the bot saw, or has nothing to back it.
func (b *Bot) isDoubtful(target int, s stance) bool {
	against := b.memory.of[target].Case()
	return against < 0 || against < worthSaying && s != sworeAtOnce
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
			for voter, vote := range v.Meeting.Votes {
				if vote == i && !b.meeting.doubted[v.Players[voter].Slot] {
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
	if b.reasons && v.Me().Role == rules.Crew {
		b.testimony.noteVotes(v)
		if index, chance := b.likeliest(v); index != rules.None && (chance >= likelyEnough || lastChance) {
			return index
		}
		return len(v.Players)
	}
	needed := b.convicts
	if v.Me().Role == rules.Imposter || lastChance {
		needed = worthSaying
	}
	if index, points := b.suspect(v, true); points >= needed {
		return index
	}
	return len(v.Players)
}

// statement is a bot's one line of a meeting.
func (b *Bot) statement(v *rules.View) string {
	me := v.Me()
	if index, points := b.suspect(v, false); points >= worthSaying {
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
