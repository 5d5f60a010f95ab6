package format

import (
	"cmp"
	"slices"

	"github.com/arenad/arenad/store"
)

// Meeting is the games of one pair or table in one round. One with a single entry is a bye.
type Meeting struct {
	Number, Round int
	Entries       []int
	Points        []float64 // of each of Entries
	Games         []*store.Fixture
	Decided       int // of Games
}

func points(outcome store.Outcome) float64 {
	switch outcome {
	case store.Win:
		return 1
	case store.Draw:
		return 0.5
	default:
		return 0
	}
}

// Meetings groups fixtures, in the order of the meetings' numbers.
func Meetings(fixtures []store.Fixture) (meetings []Meeting) {
	for i := range fixtures {
		f := &fixtures[i]
		if f.Meeting > len(meetings) {
			m := Meeting{Number: f.Meeting, Round: f.Round, Points: make([]float64, len(f.Seats))}
			for _, seat := range f.Seats {
				m.Entries = append(m.Entries, seat.Entry)
			}
			meetings = append(meetings, m)
		}
		m := &meetings[f.Meeting-1]
		m.Games = append(m.Games, f)
		if f.State != store.Owed {
			m.Decided++
		}
		for at, seat := range f.Seats {
			m.Points[at] += points(seat.Outcome)
		}
	}
	return meetings
}

// PointsOf is what one of its entries has scored in the meeting.
func (m Meeting) PointsOf(entry int) float64 { return m.Points[slices.Index(m.Entries, entry)] }

// Order is the entries by their points in the meeting, and then by seed.
func (m Meeting) Order() []int {
	return slices.SortedFunc(slices.Values(m.Entries), func(a, b int) int {
		return cmp.Or(cmp.Compare(m.PointsOf(b), m.PointsOf(a)), a-b)
	})
}
