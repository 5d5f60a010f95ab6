package table

import (
	"fmt"
	"slices"
)

// MaxLatency is the most that Config.Latency may be.
const MaxLatency = 256

// CheckLatency refuses a Config.Latency that is out of range.
func CheckLatency(ticks int) error {
	if ticks < 0 || ticks > MaxLatency {
		return fmt.Errorf("the latency must be from 0 to %d ticks, not %d", MaxLatency, ticks)
	}
	return nil
}

// delayLine holds inputs that are on their way: a ring, with a place for each tick up to the latency.
type delayLine [][]delayedInput

type delayedInput struct {
	seat  int
	input []byte
}

// add keeps an input that was given after some ticks.
func (d delayLine) add(ticks, seat int, input []byte) {
	due := &d[(ticks+len(d)-1)%len(d)]
	*due = slices.Grow(*due, 1)[:len(*due)+1] // reuses the bytes of an earlier input
	last := &(*due)[len(*due)-1]
	last.seat = seat
	last.input = append(last.input[:0], input...)
}

// deliver gives the match the inputs that are due.
func (t *Table) deliver() {
	due := &t.delayed[t.ticks%len(t.delayed)]
	for _, d := range *due {
		if !t.seats[d.seat].Gone {
			_ = t.target.Input(d.seat, d.input) // it may be passed over, like any other
		}
	}
	*due = (*due)[:0]
}

func (d delayLine) clone() delayLine {
	clone := slices.Clone(d)
	for i, inputs := range d {
		clone[i] = nil
		for _, in := range inputs {
			clone[i] = append(clone[i], delayedInput{in.seat, slices.Clone(in.input)})
		}
	}
	return clone
}
