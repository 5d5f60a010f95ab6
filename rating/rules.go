package rating

import (
	"errors"
	"math"
	"slices"
)

// Why a rating stands still.
const (
	GuestPlayed = "guest"      // a guest played
	DailyCap    = "daily_cap"  // these opponents have met too often today
	Newcomers   = "newcomers"  // an established entry met a provisional one
	WeakHouse   = "weak_house" // a win over far weaker house bots, when there are stronger ones
)

const (
	// provisionalCeiling is as high as provisional opponents can lift anybody.
	provisionalCeiling = 1300
	// rivalLimit is the most that an entry can take from one opponent who may be a friend.
	rivalLimit = 140
	// placingOpponents is how many it takes to be placed in an arena without house bots.
	placingOpponents = 3
)

// Rules are the operator's settings for the ladder.
type Rules struct {
	K           int `name:"k" default:"32" help:"Elo's K, for matches between provisional entries and for leaving."`
	Established int `default:"10" help:"Matches, played out against established opponents, that place an entry."`
	DailyCap    int `default:"50" help:"Rated live matches that two opponents may play in one UTC day."`
	HouseGap    int `default:"400" help:"Beating house bots rated this far below gives a placed player nothing."`
	// NoHouse lets provisional opponents place an entry, since nobody else could place the first.
	NoHouse bool `kong:"-"`
}

// Check refuses settings under which the ladder would not work.
func (r Rules) Check() error {
	if r.K < 1 || r.Established < 0 || r.DailyCap < 1 || r.HouseGap < 1 {
		return errors.New(
			"rating-k, rating-daily-cap and rating-house-gap must be above 0, and rating-established not below")
	}
	return nil
}

// Kind is what plays for an entry.
type Kind uint8

// The kinds of entry.
const (
	Connected Kind = iota // a person or a bot on a connection, who can change
	Hosted                // one version of a hosted bot
	House
	Guest
)

// Match is what the rules need to know about a result.
type Match struct {
	Entries   []Entry
	Advantage float64 // Elo points that side 0 is worth
	Forfeit   bool    // it was decided by somebody's leaving
	Live      bool    // the players know whom they meet, and may have chosen to
}

// Entry is one rated party to a match, which may hold several seats of a side.
type Entry struct {
	Rating
	Kind  Kind
	Side  int
	Seats int     // 0 counts as 1
	Score float64 // 1 for a win, 0.5 for a draw, 0 for a loss
	Left  bool    // before the match was decided
	// Strongest marks the top house level, which is worth beating from however far above.
	Strongest bool
	// MetToday is the most rated live matches today against any one of these opponents.
	MetToday int
	// Taken is the most that the entry has netted from any one of these opponents: see Change.PerRival.
	Taken float64
	// Opponents is how many different ones it has played a match out against, this one included.
	Opponents int
}

// Change is what a match does to one rating. A rating is the sum of its first guess and its changes.
type Change struct {
	Mean, Variance float64
	Proves         bool // the match counts towards placing the entry
	Unrated        string
}

// PerRival is what the change adds to Entry.Taken for each opponent that is not a house bot.
func (c Change) PerRival(rivals int) float64 { return c.Mean / float64(max(1, rivals)) }

// Rate gives the change for each entry. A side is as strong as the mean of its seats.
func (r Rules) Rate(m Match) []Change {
	changes := make([]Change, len(m.Entries))
	for i, e := range m.Entries {
		if e.Kind == House {
			continue
		}
		changes[i] = r.rate(&m, e)
		changes[i].Mean = max(changes[i].Mean, min(0, lowest-e.Mean))
	}
	return changes
}

// Stakes is what a win and a loss would do to the first entry of a match that has yet to be played.
func (r Rules) Stakes(m Match) (win, loss Change) {
	m.Entries = slices.Clone(m.Entries)
	scoring := func(score float64) Change {
		for i, e := range m.Entries {
			m.Entries[i].Score = 1 - score
			if e.Side == m.Entries[0].Side {
				m.Entries[i].Score = score
			}
		}
		return r.Rate(m)[0]
	}
	return scoring(1), scoring(0)
}

func (r Rules) rate(m *Match, e Entry) Change {
	opponents := slices.DeleteFunc(slices.Clone(m.Entries), func(other Entry) bool { return other.Side == e.Side })
	metProvisional := slices.ContainsFunc(opponents, Entry.Provisional)
	// A hosted bot that fails is as weak as that makes it. Any other leaving says nothing of strength.
	cutShort := m.Forfeit && slices.ContainsFunc(m.Entries, Entry.walkedOut)
	switch {
	case slices.ContainsFunc(m.Entries, func(other Entry) bool { return other.Kind == Guest }):
		return Change{Unrated: GuestPlayed}
	case e.walkedOut():
		return Change{Mean: r.eloStep(m, e)}
	case e.MetToday >= r.DailyCap:
		return Change{Unrated: DailyCap}
	case metProvisional && !e.Provisional():
		return Change{Unrated: Newcomers}
	case metProvisional:
		step := min(r.eloStep(m, e), max(0, provisionalCeiling-e.Mean))
		return Change{Mean: step, Proves: r.NoHouse && !cutShort && e.metEnough()}
	case r.beatWeakHouse(e, opponents):
		return Change{Unrated: WeakHouse}
	}
	change := learn(m, e)
	if cutShort {
		change = Change{Mean: min(change.Mean, r.eloStep(m, e))}
	}
	weight := rivalWeight(m, e, opponents, change.Mean)
	change.Mean *= weight
	change.Variance *= weight
	change.Proves = !cutShort
	return change
}

func (e Entry) walkedOut() bool { return e.Left && e.Kind == Connected }

// metEnough holds back the match that would place an entry until it has met several opponents.
func (e Entry) metEnough() bool {
	return e.Proven+1 < e.Needed || e.Opponents >= placingOpponents
}

func (r Rules) beatWeakHouse(e Entry, opponents []Entry) bool {
	if e.Kind != Connected || e.Score != 1 || e.Provisional() {
		return false
	}
	return !slices.ContainsFunc(opponents, func(other Entry) bool {
		return other.Kind != House || other.Strongest || e.Mean-other.Mean < float64(r.HouseGap)
	})
}

// share is how much of its side's strength an entry makes up.
func (m *Match) share(e Entry) float64 {
	seats := 0
	for _, other := range m.Entries {
		if other.Side == e.Side {
			seats += max(1, other.Seats)
		}
	}
	return float64(max(1, e.Seats)) / float64(seats)
}

// lead is what is known of how much stronger a side is than the other.
func (m *Match) lead(side int) Belief {
	lead := Belief{Mean: m.Advantage}
	if side != 0 {
		lead.Mean = -m.Advantage
	}
	for _, e := range m.Entries {
		share := m.share(e)
		if e.Side != side {
			share = -share
		}
		lead.Mean += share * e.Mean
		lead.Variance += share * share * e.Variance
	}
	return lead
}

// eloStep is plain Elo, in whole points. A win or a loss moves at least one.
func (r Rules) eloStep(m *Match, e Entry) float64 {
	// Rounding away from zero gives the winner exactly what the loser pays.
	step := math.Round(float64(r.K) * (e.Score - Expected(m.lead(e.Side).Mean)))
	switch e.Score {
	case 1:
		return max(1, step)
	case 0:
		return min(-1, step)
	}
	return step
}

// learn is the step that the uncertainty warrants.
func learn(m *Match, e Entry) Change {
	lead := m.lead(e.Side)
	share := m.share(e)
	found := weigh(lead, e.Score)
	reach := share * e.Variance
	change := Change{Mean: reach * found.pull, Variance: -reach * reach * found.narrowing}
	if e.Kind == Connected {
		change.Variance = max(change.Variance, min(0, changingVariance-e.Variance))
		return change
	}
	// A hosted version has no least variance, so it could come to be surer than its opponents allow.
	weight := trust(e.Variance, lead.Variance-share*reach)
	return Change{Mean: change.Mean * weight, Variance: change.Variance * weight}
}

// rivalWeight is how much a result counts when one side keeps taking points from the other, as it
// would if the other threw its matches. The loser's step shrinks too, or honest rivals would both sink.
func rivalWeight(m *Match, e Entry, opponents []Entry, step float64) float64 {
	canThrow := func(other Entry) bool { return other.Kind == Connected || other.Kind == Hosted && m.Live }
	left := func(taken float64) float64 { return max(0, min(1-taken/rivalLimit, 1)) }
	if step > 0 && slices.ContainsFunc(opponents, canThrow) {
		const firstShare = 0.9 // of the limit, at most, so that a second win still earns something
		return left(e.Taken) * min(1, firstShare*rivalLimit/step)
	}
	if step < 0 && canThrow(e) {
		weight := 0.0
		for _, other := range opponents {
			weight += left(other.Taken) / float64(len(opponents))
		}
		return weight
	}
	return 1
}
