package sshfighter

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter/wire"
	"github.com/arenad/arenad/internal/hint/spell"
)

func (m *match) NewLink(seat int, format string, previous games.Counters) (games.Link, error) {
	if !isSeat(seat) && seat != games.Public && seat != games.AllSeeing {
		return nil, noSuchSeat(seat)
	}
	switch format {
	case "", FormatJSON:
		link := &jsonLink{match: m, seat: seat}
		if len(previous) == 1 {
			link.inputs = int(previous[0])
		}
		return link, nil
	case FormatSprite:
		return &spriteLink{match: m, seat: seat}, nil
	}
	return nil, spell.Unknown("format", format, []string{FormatJSON, FormatSprite})
}

// jsonLink speaks bot protocol 2. A fight has no secrets, so a reader without a seat sees it as a does.
type jsonLink struct {
	match *match
	seat  int

	inputs      int // on this connection, over all its matches
	latest      int // the number of the latest input of this match, or 0
	latestFrame int // the frame after which it came
	earlier     int // the number of the latest input before that frame, or 0
	answer      games.Answer
}

// Counters lets ack go on in the connection's next match.
func (l *jsonLink) Counters() games.Counters { return games.Counters{uint32(l.inputs)} }

func (l *jsonLink) Receive(dst, message []byte) ([]byte, bool, error) {
	l.answer = games.Answer{}
	in, frame, err := wire.ParseInput(message)
	if err != nil || !isSeat(l.seat) {
		return dst, false, err
	}
	behind := l.match.fight.Frame - frame
	l.answer = games.Answer{Count: 1, Named: frame > 0 && behind >= 0, Behind: behind}
	l.earlier = l.ack()
	l.inputs++
	l.latest, l.latestFrame = l.inputs, l.match.fight.Frame
	return wire.AppendInput(dst, in), true, nil
}

// LastAnswer implements games.Answering.
func (l *jsonLink) LastAnswer() games.Answer { return l.answer }

// Presses implements games.Pressing.
func (*jsonLink) Presses(input []byte) bool { return presses(input) }

func presses(input []byte) bool {
	in, err := wire.UnpackInput(input)
	return err == nil && (in.MoveX != 0 || in.Buttons != 0)
}

// ack is the number of the latest input that a tick has used.
func (l *jsonLink) ack() int {
	if l.latestFrame == l.match.fight.Frame {
		return l.earlier
	}
	return l.latest
}

func (l *jsonLink) Observe(send func([]byte)) {
	send(l.match.states.Encode(l.match.fight, max(l.seat, 0), l.ack()))
}
