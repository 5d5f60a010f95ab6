package replay

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/arenad/arenad/games"
)

// MismatchError names the first tick that did not come out as recorded.
type MismatchError struct{ Tick int }

func (e *MismatchError) Error() string {
	return fmt.Sprintf("tick %d does not match its recorded hash", e.Tick)
}

// Player simulates a replay again, checking every tick.
type Player struct {
	Game  *games.Info
	Match games.Match
	// OnInput, if set, is shown each input before the tick that applies it. It must not keep it.
	OnInput func(seat int, input []byte)
	// OnSeat, if set, is told of each change of a seat, before the match is.
	OnSeat func(seat int, event games.SeatEvent)

	replay *Replay
	offset int // into the tape
	tick   int
	last   [games.MaxSeats][]byte
}

// Open decodes a replay file and sets up its match.
func Open(file []byte, catalog games.Catalog) (*Replay, *Player, error) {
	recording, err := Decode(file)
	if err != nil {
		return nil, nil, err
	}
	player, err := recording.Play(catalog)
	return recording, player, err
}

// Play sets up the replay's match, before its first tick.
func (r *Replay) Play(catalog games.Catalog) (*Player, error) {
	game, err := catalog.Find(r.Game)
	if err != nil {
		return nil, err
	}
	if engine := game.Info().Engine; r.Engine != engine {
		return nil, fmt.Errorf("the replay is from engine %.40q and this arenad has %q: play it with the arenad "+
			"that recorded it (commit %.40q)",
			r.Engine, engine, r.Commit)
	}
	match, err := game.NewMatch(r.Setup)
	if err != nil {
		return nil, fmt.Errorf("the replay's setup: %w", err)
	}
	return &Player{Game: game.Info(), Match: match, replay: r}, nil
}

// Tick is the number of ticks played.
func (p *Player) Tick() int { return p.tick }

// Ended reports whether the last tick has been played.
func (p *Player) Ended() bool { return p.tick == p.replay.Ticks() }

// Step plays the next tick. It returns false at the end of the recording.
func (p *Player) Step() (bool, error) {
	tape := p.replay.tape
	for p.offset < len(tape) {
		kind, seat := tape[p.offset]&^seatMask, int(tape[p.offset]&seatMask)
		rest := tape[p.offset+1:]
		switch {
		case kind == recordStep:
			p.offset++
			err := p.runTick()
			return err == nil, err
		case seat >= len(p.replay.Setup.Seats), kind == recordSeat && len(rest) == 0:
			return false, errDamaged
		case kind == recordSeat:
			if p.OnSeat != nil {
				p.OnSeat(seat, games.SeatEvent(rest[0]))
			}
			p.Match.Seat(seat, games.SeatEvent(rest[0]))
			rest = rest[1:]
		default:
			var ok bool
			p.last[seat], rest, ok = cutInput(rest, kind, p.last[seat])
			if !ok {
				return false, errDamaged
			}
			if p.OnInput != nil {
				p.OnInput(seat, p.last[seat])
			}
			if err := p.Match.Input(seat, p.last[seat]); err != nil {
				return false, &MismatchError{Tick: p.tick + 1}
			}
		}
		p.offset = len(tape) - len(rest)
	}
	if p.tick != p.replay.Ticks() {
		return false, errDamaged
	}
	return false, nil
}

func (p *Player) runTick() error {
	if p.tick == p.replay.Ticks() {
		return errDamaged
	}
	p.Match.Step()
	hash := p.Match.Hash()
	check := binary.LittleEndian.Uint16(p.replay.checks[2*p.tick:])
	p.tick++
	if fold(hash) != check || p.tick == p.replay.Ticks() && hash != p.replay.FinalHash {
		return &MismatchError{Tick: p.tick}
	}
	return nil
}

// Each plays to the end, and calls visit, if it is not nil, after every tick.
func (p *Player) Each(visit func()) error {
	for {
		if more, err := p.Step(); !more {
			return err
		}
		if visit != nil {
			visit()
		}
	}
}

// Clone copies the player at its present tick, for seeking back to it.
func (p *Player) Clone() *Player {
	clone := &Player{Game: p.Game, Match: p.Match.Clone(), replay: p.replay, offset: p.offset, tick: p.tick}
	for seat, input := range p.last {
		clone.last[seat] = slices.Clone(input)
	}
	return clone
}

// Mark is how much of a growing recording a follower has.
type Mark struct{ tape, checks int }

// AppendSince appends what has been recorded since a mark, for Extend, and moves the mark.
func (r *Replay) AppendSince(dst []byte, mark *Mark) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, r.FinalHash)
	dst = append(appendBlock(dst, r.tape[mark.tape:]), r.checks[mark.checks:]...)
	*mark = Mark{len(r.tape), len(r.checks)}
	return dst
}

// Extend adds to a copy of a recording what AppendSince gave.
func (r *Replay) Extend(more []byte) error {
	tape, checks, ok := cutBlock(more[min(8, len(more)):])
	if !ok {
		return errDamaged
	}
	r.FinalHash = binary.LittleEndian.Uint64(more)
	r.tape = append(r.tape, tape...)
	r.checks = append(r.checks, checks...)
	return nil
}
