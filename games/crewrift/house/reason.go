package house

import (
	"math"
	"math/bits"

	"github.com/arenad/arenad/games/crewrift/rules"
)

// A stance is the strongest thing that one player has said or done about another.
type stance uint8

const (
	noStance stance = iota
	cleared
	votedFor
	accused
	swore       // to a kill or a vent, in a meeting that someone else called
	sworeAtOnce // in its own meeting, as a true witness does
	perjured    // to what the listener saw to be otherwise
)

// odds say how likely a stance is, by who are imposters. They are 1 between two of the crew.
type odds struct{ target, speaker, both float64 }

// No stance makes its speaker look better unless it hits an imposter, so trust cannot be bought with words. Partners
// can as cheaply stage a quarrel, so only a vote speaks against two being a pair.
var stanceOdds = [...]odds{
	noStance:    {1, 1, 1},
	cleared:     {0.15, 1, 1},
	votedFor:    {1.6, 1.6, 0.5},
	accused:     {2.5, 2.5, 2.5},
	swore:       {6, 30, 30},
	sworeAtOnce: {50, 35, 35},
	perjured:    {3, 100, 100},
}

// doubling is the suspicion that doubles a player's odds of being an imposter.
const doubling = 13

// testimony is what a bot has heard in all of a game's meetings.
type testimony struct {
	stances [rules.MaxSeats][rules.MaxSeats]stance // by the slots of speaker and target
	ejected uint16                                 // a bit for each slot
}

func (t *testimony) note(speaker, target int, s stance) {
	t.stances[speaker][target] = max(t.stances[speaker][target], s)
}

// stanceOf weighs a claim against what the bot saw.
func (b *Bot) stanceOf(v *rules.View, speaker, target int, claim Claim) stance {
	caller := v.Meeting.Caller
	switch {
	case claim == Clears:
		return cleared
	case claim == Accuses:
		return accused
	case caller == rules.None || v.Players[caller].Slot != speaker:
		return swore
	}
	// A witness reports within moments, so whoever was here then, far from the body, was not seen to kill.
	const momentTicks = 36
	m := &b.memory
	if v.Meeting.BodySlot != rules.None && !m.of[v.Meeting.BodySlot].bodySeen {
		moment := m.playUntil - momentTicks
		if d := &m.of[target]; d.SeenAt >= moment && d.SeenSince <= moment && m.of[speaker].SeenAt < moment {
			return perjured
		}
	}
	return sworeAtOnce
}

// likeliest is the index of the living player most likely to be an imposter, with that chance. It weighs every set
// of players that could be the imposters, so two who back each other up count for no more than two liars would.
func (b *Bot) likeliest(v *rules.View) (index int, chance float64) {
	var possible, living uint // a bit for each index
	var own [rules.MaxSeats]float64
	for i, other := range v.Players {
		if !other.Dead {
			living |= 1 << i
		}
		if i != v.Self.Index && (!other.Dead || b.testimony.ejected>>other.Slot&1 != 0) {
			possible |= 1 << i
		}
		own[i] = math.Exp2(float64(b.memory.of[other.Slot].Case()) / doubling)
	}
	var total float64
	var chances [rules.MaxSeats]float64
	for set := possible; set != 0; set = (set - 1) & possible {
		atLarge := bits.OnesCount(set & living)
		gameGoesOn := atLarge > 0 && 2*atLarge <= bits.OnesCount(living)
		if bits.OnesCount(set) != v.Config.Imposters(len(v.Players)) || !gameGoesOn {
			continue
		}
		weight := b.testimony.weigh(v, set)
		for rest := set; rest != 0; rest &= rest - 1 {
			weight *= own[bits.TrailingZeros(rest)]
		}
		total += weight
		for rest := set & living; rest != 0; rest &= rest - 1 {
			chances[bits.TrailingZeros(rest)] += weight
		}
	}
	index = rules.None
	for i := range v.Players {
		if chances[i] > chance*total {
			index, chance = i, chances[i]/total
		}
	}
	return index, chance
}

// weigh is how well a set of imposters, by index, explains what the others have said and voted.
func (t *testimony) weigh(v *rules.View, set uint) float64 {
	weight := 1.0
	for i := range v.Players {
		for j := range v.Players {
			o := &stanceOdds[t.stances[v.Players[i].Slot][v.Players[j].Slot]]
			switch speaker, target := set>>i&1 != 0, set>>j&1 != 0; {
			case speaker && target:
				weight *= o.both
			case speaker:
				weight *= o.speaker
			case target:
				weight *= o.target
			}
		}
	}
	return weight
}

// noteVotes adds the others' votes so far to the testimony.
func (t *testimony) noteVotes(v *rules.View) {
	for voter, target := range v.Meeting.Votes {
		if target >= 0 && voter != v.Self.Index {
			t.note(v.Players[voter].Slot, v.Players[target].Slot, votedFor)
		}
	}
}

// reply is a second line, which speaks for whoever needs it most: a partner, or one seen to finish a task.
func (b *Bot) reply(v *rules.View) string {
	line, most := "", math.MinInt
	for i, other := range v.Players {
		d := &b.memory.of[other.Slot]
		need := b.meeting.heard[other.Slot]
		trusted := d.WorkedAt > 0 && d.Case() < 0 || other.Role == rules.Imposter && need > 0
		if i != v.Self.Index && !other.Dead && trusted && need > most {
			line, most = Defence(other.Color), need
		}
	}
	return line
}
