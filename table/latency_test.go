package table

import (
	"slices"
	"testing"

	"github.com/arenad/arenad/games"
)

// listener notes the tick at which each seat's inputs reach the match.
type listener struct {
	games.Match
	ticks   int
	arrived [2][]int
}

func (l *listener) Step() { l.ticks++ }

func (l *listener) Input(seat int, _ []byte) error {
	l.arrived[seat] = append(l.arrived[seat], l.ticks)
	return nil
}

type presser struct{}

func (presser) Act(dst []byte) []byte { return append(dst, 1) }

func TestLatencyDelaysAllButHouseBots(t *testing.T) {
	match := &listener{}
	table := &Table{target: match, config: &Config{}, seats: make([]Seat, 2), delayed: make(delayLine, 3+1)}
	table.sit(0, presser{}, true)
	table.Sit(1, presser{})
	for range 5 {
		table.Step()
	}
	if !slices.Equal(match.arrived[0], []int{0, 1, 2, 3, 4}) || !slices.Equal(match.arrived[1], []int{3, 4}) {
		t.Error(match.arrived)
	}
}
