package sim

import (
	"math"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/wire"
)

func TestCommandQueue(t *testing.T) {
	type packets = [][]uint32 // one a tick
	for name, c := range map[string]struct {
		arrive packets
		acks   []uint32 // after each tick
	}{
		"a lead of two ticks":     {packets{{1}, {1, 2}, {1, 2, 3}, {2, 3, 4}}, []uint32{0, 0, 1, 2, 3, 4, 4}},
		"one a tick from a burst": {packets{{5, 6, 7, 8}}, []uint32{0, 0, 5, 6, 7, 8}},
		"out of order":            {packets{{1}, {3}, {2}}, []uint32{0, 0, 1, 2, 3}},
		"a lost one is skipped":   {packets{{1}, {3}, nil, nil, {2}}, []uint32{0, 0, 1, 1, 3, 3}},
		"a late one is awaited":   {packets{{1}, nil, nil, nil, nil, {2}}, []uint32{0, 0, 1, 1, 1, 2}},
		"too far ahead":           {packets{{1}, {9}}, []uint32{0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}},
		"sequence 0":              {packets{{0}, {0, 1}}, []uint32{0, 0, 0, 1}},
		"a first one too high":    {packets{{1 << 31}, {1<<31 - 1}}, []uint32{0, 0, 0, 1<<31 - 1}},
		"a starved queue jumps to the newest": {
			append(packets{0: {1}, 10: {50}}, []uint32{49, 50, 51}), []uint32{0, 0, 1, 1, 1, 1, 1,
				1, 1, 1, 1, 1, 1, 51},
		},
		"but never back, nor round the end": {
			packets{0: {1}, 11: {math.MaxUint32}, 22: {1}}, append([]uint32{0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1},
				slices.Repeat([]uint32{math.MaxUint32}, 14)...),
		},
	} {
		s := newStage(t, 1, nil)
		s.Connect(0)
		var acks []uint32
		for tick := range c.acks {
			var packet []wire.UserCmd
			if tick < len(c.arrive) {
				for _, sequence := range c.arrive[tick] {
					packet = append(packet, wire.UserCmd{Sequence: sequence})
				}
			}
			for _, cmd := range s.Sift(0, packet) {
				s.Command(0, &cmd)
			}
			s.Step()
			acks = append(acks, s.players[0].CommandAck)
		}
		if !slices.Equal(acks, c.acks) {
			t.Errorf("%s: acknowledged %v, want %v", name, acks, c.acks)
		}
	}
}

func TestKeysHoldThroughAGapAndThenLetGo(t *testing.T) {
	s := newStage(t, 1, nil)
	s.tap(0, wire.Forward)
	for range queueWindow - 1 {
		s.Step()
	}
	expect(t, "keys after seven empty ticks", s.players[0].motor.Buttons, wire.Forward)
	s.Step()
	expect(t, "keys after eight", s.players[0].motor.Buttons, 0)
}
