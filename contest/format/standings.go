package format

import (
	"cmp"
	"math"
	"slices"

	"github.com/arenad/arenad/store"
)

// Record counts an entry's games, forfeits included.
type Record struct {
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

func (r *Record) add(outcome store.Outcome) {
	switch outcome {
	case store.Win:
		r.Wins++
	case store.Draw:
		r.Draws++
	case store.Loss:
		r.Losses++
	default:
	}
}

func (r Record) games() float64 { return float64(r.Wins + r.Draws + r.Losses) }

// score is the mean and variance of one game's points. The variance counts a further win and loss, so that a short
// clean sweep is not taken for a certainty.
func (r Record) score() (mean, variance float64) {
	wins, draws := float64(r.Wins), float64(r.Draws)
	padded := (wins + 1 + draws/2) / (r.games() + 2)
	return (wins + draws/2) / r.games(), (wins+1+draws/4)/(r.games()+2) - padded*padded
}

// tooClose reports whether a's lead over b is within chance at 95%. In shared of their games they sat together,
// where one's gain may be the other's loss.
func tooClose(a, b Record, shared int) bool {
	if a.games() == 0 || b.games() == 0 {
		return true
	}
	meanA, varianceA := a.score()
	meanB, varianceB := b.score()
	variance := varianceA/a.games() + varianceB/b.games() +
		2*float64(shared)*math.Sqrt(varianceA*varianceB)/(a.games()*b.games())
	return meanA-meanB <= 1.96*math.Sqrt(variance)
}

// Standing is an entry's line in the table.
type Standing struct {
	Entry int `json:"-"`
	Record
	Points float64 `json:"points"`
	// TooClose means that the games do not tell this entry from the next.
	TooClose bool `json:"too_close_to_call"`
	// Reached is the last round of a knockout that it is in, and one more for the winner.
	Reached int `json:"reached,omitempty"`

	last       *Meeting
	headToHead float64 // points in meetings with those level on points
	opposition float64 // Buchholz in a Swiss, and Sonneborn-Berger in a round robin
}

// TieBreaks states the order that Standings uses.
func (r Rules) TieBreaks() string {
	switch r.Format {
	case Swiss:
		return "Level points are split by the opponents' points (Buchholz), then the games between those level, " +
			"then wins, then seed."
	case Knockout:
		return "A level meeting plays up to two more sets of games, and then goes to the better seed. " +
			"Those who go out together are ordered by their points in that round, then seed."
	}
	return "Level points are split by the games between those level, then the strength of those beaten " +
		"(Sonneborn-Berger), then wins, then seed."
}

// Standings ranks the entries, best first. meetings are those of the fixtures.
func (r Rules) Standings(fixtures []store.Fixture, meetings []Meeting) []Standing {
	table := make([]Standing, r.Entries)
	for i := range table {
		table[i].Entry = i
	}
	for _, f := range fixtures {
		for _, seat := range f.Seats {
			s := &table[seat.Entry]
			s.add(seat.Outcome)
			s.Points += points(seat.Outcome)
			if f.State == store.Bye && r.Format == Swiss {
				s.Points += float64(r.Games)
			}
		}
	}
	for i := range meetings {
		r.weigh(table, &meetings[i])
	}
	slices.SortFunc(table, func(a, b Standing) int {
		keyA, keyB := r.key(&a), r.key(&b)
		return cmp.Or(slices.Compare(keyB[:], keyA[:]), a.Entry-b.Entry)
	})
	r.markClose(table, meetings)
	return table
}

// weigh adds a meeting to its entries' tie-breaks.
func (r Rules) weigh(table []Standing, m *Meeting) {
	for at, entry := range m.Entries {
		s := &table[entry]
		s.last = m
		if r.Format == Knockout {
			s.Reached = m.Round
			if m.Decided == len(m.Games) && slices.Contains(r.Winners(*m), entry) {
				s.Reached++
			}
		}
		for _, other := range m.Entries {
			if other == entry {
				continue
			}
			if table[other].Points == s.Points {
				s.headToHead += m.Points[at]
			}
			if r.Format == Swiss {
				s.opposition += table[other].Points
			} else {
				s.opposition += m.Points[at] * table[other].Points
			}
		}
	}
}

// key orders the standings, the greatest first.
func (r Rules) key(s *Standing) [4]float64 {
	switch {
	case r.Format == Swiss:
		return [4]float64{s.Points, s.opposition, s.headToHead, float64(s.Wins)}
	case r.Format == Knockout && s.last != nil:
		return [4]float64{float64(s.Reached), s.last.PointsOf(s.Entry)}
	}
	return [4]float64{s.Points, s.headToHead, s.opposition, float64(s.Wins)}
}

func (r Rules) markClose(table []Standing, meetings []Meeting) {
	place := make([]int, len(table))
	for i, s := range table {
		place[s.Entry] = i
	}
	shared := make([]int, len(table)) // by place: games with the next
	for _, m := range meetings {
		for _, a := range m.Entries {
			if slices.ContainsFunc(m.Entries, func(b int) bool { return place[b] == place[a]+1 }) {
				shared[place[a]] += m.Decided
			}
		}
	}
	for i := range len(table) - 1 {
		a, b := &table[i], &table[i+1]
		switch {
		case r.Format != Knockout:
			a.TooClose = tooClose(a.Record, b.Record, shared[i])
		case a.last != nil && a.last == b.last:
			a.TooClose = tooClose(a.last.recordOf(a.Entry), a.last.recordOf(b.Entry), a.last.Decided)
		default:
			a.TooClose = a.Reached == b.Reached
		}
	}
}

func (m Meeting) recordOf(entry int) (record Record) {
	at := slices.Index(m.Entries, entry)
	for _, f := range m.Games {
		record.add(f.Seats[at].Outcome)
	}
	return record
}
