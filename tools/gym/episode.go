package gym

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/table"
)

// episode is one match in the gym.
type episode struct {
	table *table.Table
	match games.Match // the table's
	text  bool        // messages are JSON rather than binary
	links []games.Link
	// unseen are the seats whose observations the client has no use for. They cost most of a step.
	unseen [games.MaxSeats]bool
	// checkers read every message first, so that a bad request leaves the real links untouched.
	checkers []games.Link

	messages []message // of the step being handled
	bytes    []byte    // their contents
	input    []byte
}

type message struct{ seat, start, end int }

func newEpisode(game games.Game, request games.Request, format string) (*episode, error) {
	setup, err := games.Prepare(game, request)
	if err != nil {
		return nil, err
	}
	e := &episode{text: game.Info().Text(format)}
	e.table, err = table.New(table.Config{Game: game, Setup: setup})
	if err != nil {
		return nil, err
	}
	e.match = e.table.Match()
	for seat := range setup.Seats {
		e.table.Join(seat)
		for _, links := range []*[]games.Link{&e.links, &e.checkers} {
			link, err := e.match.NewLink(seat, format, nil)
			if err != nil {
				return nil, err
			}
			*links = append(*links, link)
		}
	}
	return e, nil
}

// observeOnly takes a reset's list of seats. Without one, all are observed.
func (e *episode) observeOnly(seats gjson.Result) error {
	for seat := range e.links {
		e.unseen[seat] = seats.Type != gjson.Null
	}
	for _, entry := range seats.Array() {
		seat, err := strconv.Atoi(entry.Raw)
		if err != nil || seat < 0 || seat >= len(e.links) {
			return fmt.Errorf("observe must list seats from 0 to %d, not %.40s", len(e.links)-1, entry.Raw)
		}
		e.unseen[seat] = false
	}
	return nil
}

func (e *episode) step(inputs gjson.Result) *refusal {
	if e.table.Over() {
		return refuse("match_over", `the match is over: send {"t":"reset"}`)
	}
	e.messages, e.bytes = e.messages[:0], e.bytes[:0]
	if inputs.Exists() {
		entries := inputs.Array()
		if !inputs.IsArray() || len(entries) != len(e.links) {
			return refuse("invalid_inputs",
				"inputs must be an array with one entry for each of the %d seats", len(e.links))
		}
		for seat, entry := range entries {
			// Array gives nothing for null, and any other single value as a list of one.
			for _, value := range entry.Array() {
				if err := e.check(seat, value); err != nil {
					return refuse("invalid_inputs", "seat %d: %v", seat, err)
				}
			}
		}
	}
	for _, m := range e.messages {
		// The match may still pass an input over, exactly as it would on the wire.
		e.input, _, _ = e.links[m.seat].Receive(e.input[:0], e.bytes[m.start:m.end])
		_ = e.table.Input(m.seat, e.input)
	}
	e.table.Step()
	return nil
}

// check decodes a message and keeps it if the game can read it.
func (e *episode) check(seat int, value gjson.Result) (err error) {
	start := len(e.bytes)
	switch {
	case e.text:
		e.bytes = append(e.bytes, value.Raw...)
	case value.Type != gjson.String:
		return errors.New("a message must be a base64 string")
	default:
		if e.bytes, err = base64.StdEncoding.AppendDecode(e.bytes, []byte(value.Str)); err != nil {
			return err
		}
	}
	e.messages = append(e.messages, message{seat, start, len(e.bytes)})
	e.input, _, err = e.checkers[seat].Receive(e.input[:0], e.bytes[start:])
	return err
}

func (e *episode) appendReply(dst []byte) ([]byte, error) {
	dst = strconv.AppendInt(append(dst, `{"t":"obs","tick":`...), int64(e.table.Ticks()), 10)
	dst = append(dst, `,"obs":[`...)
	for seat, link := range e.links {
		if e.unseen[seat] {
			dst = append(dst, "null,"...)
		} else {
			dst = append(AppendObservation(dst, link, e.text), ',')
		}
	}
	dst = append(dst[:len(dst)-1], `],"rewards":[`...)
	for seat := range e.links {
		dst = append(strconv.AppendFloat(dst, e.match.Reward(seat), 'f', -1, 64), ',')
	}
	done := e.table.Over()
	dst = strconv.AppendBool(append(dst[:len(dst)-1], `],"done":`...), done)
	dst = fmt.Appendf(dst, `,"hash":"%016x"`, e.match.Hash())
	if done {
		result, err := json.Marshal(e.match.Result())
		if err != nil {
			return nil, err
		}
		dst = append(append(dst, `,"result":`...), result...)
	}
	return append(dst, '}'), nil
}

// AppendObservation appends what a link has to say now as one JSON value: null for no message, an
// array for several, and each message as it is if text is set, or else in base64.
func AppendObservation(dst []byte, link games.Link, text bool) []byte {
	start, count := len(dst), 0
	dst = append(dst, '[')
	link.Observe(func(message []byte) {
		count++
		if text {
			dst = append(dst, message...)
		} else {
			dst = append(base64.StdEncoding.AppendEncode(append(dst, '"'), message), '"')
		}
		dst = append(dst, ',')
	})
	switch count {
	case 0:
		return append(dst[:start], "null"...)
	case 1:
		return append(dst[:start], dst[start+1:len(dst)-1]...)
	}
	return append(dst[:len(dst)-1], ']')
}
