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
	links, lines := make([]games.Link, len(seats)), make([][]byte, len(seats))
	for i, seat := range seats {
		var err error
		if links[i], err = player.Match.NewLink(seat, format, nil); err != nil {
			return err
		}
	}
	var inputs [games.MaxSeats][][]byte
	player.OnInput = func(seat int, input []byte) { inputs[seat] = append(inputs[seat], bytes.Clone(input)) }
	writer, text := bufio.NewWriterSize(out, 256<<10), player.Game.Text(format)
	for {
		for i, link := range links {
			lines[i] = appendSeen(lines[i][:0], player.Tick(), seats[i], link, text)
		}
		clear(inputs[:])
		more, err := player.Step()
		if !more {
			return errors.Join(err, writer.Flush())
		}
		for i, seat := range seats {
			var err error
			lines[i], err = appendDone(lines[i], player, seat, inputs[seat])
			if err == nil {
				_, err = writer.Write(lines[i])
			}
			if err != nil {
				return err
			}
		}
	}
}

// appendSeen starts a line, before its tick.
func appendSeen(dst []byte, tick, seat int, link games.Link, text bool) []byte {
	dst = strconv.AppendInt(append(dst, `{"tick":`...), int64(tick), 10)
	dst = strconv.AppendInt(append(dst, `,"seat":`...), int64(seat), 10)
	dst = AppendObservation(append(dst, `,"obs":`...), link, text)
	if acknowledging, ok := link.(games.Acknowledging); ok {
		acknowledging.AcknowledgeAll()
	}
	return dst
}

// appendDone ends a line, after its tick. A game that does not explain actions has them in base64.
func appendDone(dst []byte, player *replay.Player, seat int, inputs [][]byte) ([]byte, error) {
	var action any = inputs
	if game, ok := player.Match.(games.Explaining); ok {
		action = game.Action(seat, inputs)
	}
	encoded, err := json.Marshal(action)
	if err != nil {
		return nil, fmt.Errorf("tick %d: %w", player.Tick(), err)
	}
	dst = append(append(dst, `,"action":`...), encoded...)
	dst = strconv.AppendFloat(append(dst, `,"reward":`...), player.Match.Reward(seat), 'f', -1, 64)
	return append(strconv.AppendBool(append(dst, `,"done":`...), player.Ended()), "}\n"...), nil
}
