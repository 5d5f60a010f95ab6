package gym

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/games/replay"
)

// ExportFeatures is Export in a policy's terms: the task's observation, and the nearest of its actions, once in
// frameSkip ticks.
func ExportFeatures(out io.Writer, player *replay.Player, seats []int, task *features.Task, frameSkip int) error {
	writers := make([]seatWriter, len(seats))
	observation := make([]byte, task.ObservationBytes())
	for i, number := range seats {
		seat, err := task.NewSeat(player.Match, number)
		if err != nil {
			return err
		}
		imitator, ok := seat.(features.Imitator)
		if !ok {
			return fmt.Errorf("a replay does not tell which of the actions %q a player took", task.ActionSet)
		}
		writers[i] = seatWriter{
			seat: number,
			appendObservation: func(dst []byte) []byte {
				seat.Observe(observation)
				return appendFeatures(dst, &task.Spec, observation)
			},
			action: func(inputs [][]byte) any { return imitator.Imitate(inputs) },
			// A seat may listen between its observations. The replay has the real input.
			beforeTick: func() { seat.Input(nil) },
		}
	}
	return export(out, player, writers, frameSkip)
}

// appendFeatures writes features as a list of numbers, and pixels as base64.
func appendFeatures(dst []byte, spec *features.Spec, observation []byte) []byte {
	if len(spec.Features) == 0 {
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), observation), '"')
	}
	separator := byte('[')
	for ; len(observation) > 0; observation = observation[4:] {
		value := math.Float32frombits(binary.NativeEndian.Uint32(observation))
		dst = strconv.AppendFloat(append(dst, separator), float64(value), 'g', -1, 32)
		separator = ','
	}
	return append(dst, ']')
}
