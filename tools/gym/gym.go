// Package gym plays a game in lockstep over a pair of streams: one JSON request a line, each
// answered by one line. docs/bots/gym.md describes the messages.
package gym

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/input/jsonfield"
	"github.com/arenad/arenad/transport/lines"
)

const maxLineBytes = 4 << 20

// refusal is the answer to a bad request.
type refusal struct {
	T    string `json:"t"`
	Code string `json:"code"`
	Msg  string `json:"msg"`
}

func refuse(code, format string, args ...any) *refusal {
	return &refusal{"error", code, fmt.Sprintf(format, args...)}
}

type gym struct {
	game    games.Game
	format  string
	episode *episode // nil before the first reset
}

// Serve answers requests until the input ends. format is the observation format of a reset that
// names none.
func Serve(game games.Game, format string, in io.Reader, out io.Writer) error {
	g := gym{game: game, format: format}
	reader, writer := lines.NewReader(in, maxLineBytes), bufio.NewWriterSize(out, 64<<10)
	var reply []byte
	for {
		// A client that sends requests ahead gets its answers in batches.
		if !reader.HasLine() {
			if err := writer.Flush(); err != nil {
				return err
			}
		}
		line, err := reader.Next()
		var refused *refusal
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, lines.ErrTooLong):
			refused = refuse("line_too_long", "a request may have at most %d bytes", maxLineBytes)
		case err != nil:
			return err
		case len(line) == 0:
			continue
		default:
			refused = g.handle(line)
		}
		if refused != nil {
			reply, err = json.Marshal(refused)
		} else {
			reply, err = g.episode.appendReply(reply[:0])
		}
		if err != nil {
			return err
		}
		reply = append(reply, '\n')
		_, _ = writer.Write(reply) // Flush reports a failure
	}
}

func (g *gym) handle(line []byte) *refusal {
	if !json.Valid(line) || line[0] != '{' {
		_, err := jsonfield.Object(line)
		return refuse("invalid_json", "each line must be one JSON object: %v", err)
	}
	request := gjson.ParseBytes(line)
	switch kind := request.Get("t").Str; {
	case kind == "reset":
		return g.reset(request)
	case kind != "step":
		return refuse("unknown_command", `"t" must be "reset" or "step", not %.40q`, kind)
	case g.episode == nil:
		return refuse("no_match", `send {"t":"reset"} first`)
	}
	return g.episode.step(request.Get("inputs"))
}

func (g *gym) reset(request gjson.Result) *refusal {
	var wanted games.Request
	if seed := request.Get("seed"); seed.Type != gjson.Null {
		var err error
		if wanted.Seed, err = strconv.ParseInt(seed.Raw, 10, 64); err != nil {
			return refuse("invalid_seed", "seed must be a whole number of at most 64 bits, not %.40s", seed.Raw)
		}
	}
	if setup := request.Get("setup"); setup.Type != gjson.Null {
		wanted.Options = json.RawMessage(setup.Raw)
	}
	format := g.format
	if named := request.Get("format"); named.Type != gjson.Null {
		format = named.String()
	}
	episode, err := newEpisode(g.game, wanted, format)
	if err == nil {
		err = episode.observeOnly(request.Get("observe"))
	}
	if err != nil {
		return refuse("invalid_setup", "%v", err)
	}
	g.episode = episode
	return nil
}
