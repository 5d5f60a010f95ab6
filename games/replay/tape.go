package replay

import "bytes"

// The tape is what the match was told, in order. A record starts with a byte that has its kind in
// the high half and a seat in the low half. Most inputs resemble the seat's last, so they are
// stored against it.
const (
	recordStep  = iota << 4 // a tick ran
	recordSeat              // one byte follows: a games.SeatEvent
	recordInput             // a block follows
	recordSame              // the seat's last input again
	// The seat's last input with some bytes changed. For each 8 of them there follow a mask of
	// the changed ones, and what to add to each.
	recordPatch

	seatMask = 0x0f
)

// appendInput records input, given the seat's last one.
func appendInput(tape []byte, seat int, last, input []byte) []byte {
	if len(input) != len(last) {
		return appendBlock(append(tape, recordInput|byte(seat)), input)
	}
	if bytes.Equal(input, last) {
		return append(tape, recordSame|byte(seat))
	}
	tape = append(tape, recordPatch|byte(seat))
	var mask int
	for i := range input {
		if i%8 == 0 {
			mask = len(tape)
			tape = append(tape, 0)
		}
		if change := input[i] - last[i]; change != 0 {
			tape[mask] |= 1 << (i % 8)
			tape = append(tape, change)
		}
	}
	return tape
}

// cutInput reads the rest of an input record, turning the seat's last input into the new one.
func cutInput(tape []byte, kind byte, last []byte) (input, rest []byte, ok bool) {
	switch kind {
	case recordInput:
		input, rest, ok = cutBlock(tape)
		return append(last[:0], input...), rest, ok
	case recordSame:
		return last, tape, true
	case recordPatch:
		var mask byte
		for i := range last {
			if i%8 == 0 {
				if len(tape) == 0 {
					return nil, nil, false
				}
				mask, tape = tape[0], tape[1:]
			}
			if mask&(1<<(i%8)) != 0 {
				if len(tape) == 0 {
					return nil, nil, false
				}
				last[i], tape = last[i]+tape[0], tape[1:]
			}
		}
		return last, tape, true
	}
	return nil, nil, false
}

// fold shortens a hash for storing on every tick. A wrong tick slips past one check in 65,536, and
// is then caught by the next.
func fold(hash uint64) uint16 {
	return uint16(hash * 0x9e3779b97f4a7c15 >> 48)
}
