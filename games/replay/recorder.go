package replay

import (
	"encoding/binary"

	"github.com/arenad/arenad/games"
)

// Recorder is a match that remembers what it is told.
type Recorder struct {
	games.Match
	replay Replay
	last   [games.MaxSeats][]byte
}

// Record starts a match and records it.
func Record(game games.Game, setup games.Setup) (*Recorder, error) {
	match, err := game.NewMatch(setup)
	if err != nil {
		return nil, err
	}
	header := Header{Game: game.Info().Name, Engine: game.Info().Engine, Setup: setup, FinalHash: match.Hash()}
	return &Recorder{Match: match, replay: Replay{Header: header}}, nil
}

// Replay is the recording, which goes on growing with the match. A Player may follow it.
func (r *Recorder) Replay() *Replay { return &r.replay }

// Seat passes the event on and records it.
func (r *Recorder) Seat(seat int, event games.SeatEvent) {
	r.replay.tape = append(r.replay.tape, recordSeat|byte(seat), byte(event))
	r.Match.Seat(seat, event)
}

// Input passes the input on, and records it unless the match refuses it.
func (r *Recorder) Input(seat int, input []byte) error {
	if err := r.Match.Input(seat, input); err != nil {
		return err
	}
	r.replay.tape = appendInput(r.replay.tape, seat, r.last[seat], input)
	r.last[seat] = append(r.last[seat][:0], input...)
	return nil
}

// Step runs a tick and records its hash.
func (r *Recorder) Step() {
	r.Match.Step()
	r.replay.FinalHash = r.Hash()
	r.replay.tape = append(r.replay.tape, recordStep)
	r.replay.checks = binary.LittleEndian.AppendUint16(r.replay.checks, fold(r.replay.FinalHash))
}
