package rating

import "fmt"

// Rating is what the ladder knows of one entry.
type Rating struct {
	Belief
	Proven int // matches played out against established opponents
	Needed int // how many of those place it
}

// New is the rating of an entry that has not played.
func New(needed int) Rating {
	return Rating{Belief: Belief{Mean: Start, Variance: startVariance}, Needed: needed}
}

// Anchor is a house bot's rating, which is exact by definition.
func Anchor(elo int) Rating { return Rating{Belief: Belief{Mean: float64(elo)}} }

// Afresh is the rating of a new version, which keeps the number as a first guess.
func (r Rating) Afresh() Rating {
	fresh := New(r.Needed)
	fresh.Mean = r.Mean
	return fresh
}

// Provisional reports whether the entry has yet to be placed.
func (r Rating) Provisional() bool { return r.Proven < r.Needed }

// Apply adds a change to a rating.
func (r Rating) Apply(c Change) Rating {
	r.Mean += c.Mean
	r.Variance += c.Variance
	if c.Proves {
		r.Proven++
	}
	return r
}

// Undo takes a change back, however many have followed it. The rating grows as unsure again as the
// change made it sure, so it soon recovers from losing a large early step.
func (r Rating) Undo(c Change) Rating {
	r.Mean -= c.Mean
	r.Variance = min(r.Variance-c.Variance, startVariance)
	if c.Proves {
		r.Proven = max(0, r.Proven-1)
	}
	return r
}

// Peak is an entry's best rating, given the one before. The wide swings of placing do not count.
func (r Rating) Peak(before int) int {
	if r.Provisional() && r.Mean > provisionalCeiling {
		return before
	}
	return max(before, r.Elo())
}

// Sureness is "±48", and empty for a house bot.
func (r Rating) Sureness() string {
	if r.Variance == 0 {
		return ""
	}
	return fmt.Sprintf("±%.0f", r.Margin())
}

// Placing is "provisional, 4 of 10", and empty once the entry is placed.
func (r Rating) Placing() string {
	if !r.Provisional() {
		return ""
	}
	return fmt.Sprintf("provisional, %d of %d", r.Proven, r.Needed)
}

// String is such as "1512 ±48" or "1512 ±310 (provisional, 4 of 10)".
func (r Rating) String() string {
	text := fmt.Sprint(r.Elo())
	if r.Variance > 0 {
		text += " " + r.Sureness()
	}
	if r.Provisional() {
		text += " (" + r.Placing() + ")"
	}
	return text
}

// Brief is for a narrow column: "1512", or "1512?" while it is provisional.
func (r Rating) Brief() string {
	if r.Provisional() {
		return fmt.Sprint(r.Elo(), "?")
	}
	return fmt.Sprint(r.Elo())
}
