package gym

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
)

// Export writes a replay as training data. For each tick and each of the seats there is one line:
// what the seat saw, what it did about that, and what the next tick earned it.
func Export(out io.Writer, player *replay.Player, seats []int, format string) error {
	writers := make([]seatWriter, len(seats))
	text := player.Game.Text(format)
	for i, seat := range seats {
		link, err := player.Match.NewLink(seat, format, nil)
		if err != nil {
			return err
		}
		writers[i] = seatWriter{
			seat: seat,
			appendObservation: func(dst []byte) []byte {
				dst = AppendObservation(dst, link, text)
				if acknowledging, ok := link.(games.Acknowledging); ok {
					acknowledging.AcknowledgeAll()
				}
				return dst
			},
			action: func(inputs [][]byte) any {
				if game, ok := player.Match.(games.Explaining); ok {
					return game.Action(seat, inputs)
				}
				return inputs // in base64
			},
		}
	}
	return export(out, player, writers, 1)
}

// seatWriter makes one seat's lines.
type seatWriter struct {
	seat              int
	appendObservation func(dst []byte) []byte
	action            func(inputs [][]byte) any
	beforeTick        func() // may be nil

	line   []byte
	inputs [][]byte // since the line began
	reward float64
}

// export writes a line for each seat and each frameSkip ticks.
func export(out io.Writer, player *replay.Player, seats []seatWriter, frameSkip int) error {
	player.OnInput = func(seat int, input []byte) {
		for i := range seats {
			if w := &seats[i]; w.seat == seat {
				w.inputs = append(w.inputs, bytes.Clone(input))
			}
		}
	}
	writer := bufio.NewWriterSize(out, 256<<10)
	for {
		for i := range seats {
			seats[i].startLine(player.Tick())
		}
		played, err := playStep(player, seats, frameSkip)
		if !played {
			return errors.Join(err, writer.Flush())
		}
		for i := range seats {
			w := &seats[i]
			if err := w.endLine(player); err != nil {
				return err
			}
			if _, err := writer.Write(w.line); err != nil {
				return err
			}
		}
	}
}

// playStep plays a line's ticks, or as many as the match has left. It reports whether there is a line to write.
func playStep(player *replay.Player, seats []seatWriter, ticks int) (bool, error) {
	for range ticks {
		for i := range seats {
			if seats[i].beforeTick != nil {
				seats[i].beforeTick()
			}
		}
		more, err := player.Step()
		if !more {
			return false, err
		}
		for i := range seats {
			seats[i].reward += player.Match.Reward(seats[i].seat)
		}
		if player.Ended() {
			break
		}
	}
	return true, nil
}

// startLine comes before the line's ticks.
func (w *seatWriter) startLine(tick int) {
	w.inputs = nil
	w.reward = 0
	line := strconv.AppendInt(append(w.line[:0], `{"tick":`...), int64(tick), 10)
	line = strconv.AppendInt(append(line, `,"seat":`...), int64(w.seat), 10)
	w.line = w.appendObservation(append(line, `,"obs":`...))
}

// endLine comes after them.
func (w *seatWriter) endLine(player *replay.Player) error {
	action, err := json.Marshal(w.action(w.inputs))
	if err != nil {
		return fmt.Errorf("tick %d: %w", player.Tick(), err)
	}
	line := append(append(w.line, `,"action":`...), action...)
	line = strconv.AppendFloat(append(line, `,"reward":`...), w.reward, 'f', -1, 64)
	w.line = append(strconv.AppendBool(append(line, `,"done":`...), player.Ended()), "}\n"...)
	return nil
}
