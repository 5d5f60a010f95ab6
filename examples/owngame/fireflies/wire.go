package fireflies

import (
	"errors"
	"fmt"
	"image"
	"strconv"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/scene"
)

// NewLink shows everybody all of the meadow, as this game has no secrets.
func (m *match) NewLink(seat int, format string, _ games.Counters) (games.Link, error) {
	switch format {
	case "", formatJSON:
		return &jsonLink{match: m, seat: max(seat, 0)}, nil
	case games.SpriteFormat:
		return &spriteLink{painter: newPainter(m, seat)}, nil
	}
	return nil, fmt.Errorf("%s has no format %q", Name, format)
}

// jsonLink is for bots. On each tick it sends
//
//	{"t":"state","ticksLeft":940,"home":[192,800],"you":{"at":[448,800],"net":0,"jar":0,"recharge":0,"dizzy":0},
//	 "rival":{...},"flies":[[1510,212],...]}
//
// and is answered with {"t":"input","x":1,"y":-1,"dash":false}, which holds until the next one.
type jsonLink struct {
	match *match
	seat  int
	line  []byte
}

func (l *jsonLink) Receive(dst, message []byte) (input []byte, answered bool, err error) {
	text := unsafe.String(unsafe.SliceData(message), len(message)) // a copy would allocate on every tick
	if !gjson.Valid(text) || gjson.Get(text, "t").Str != "input" {
		return dst, false, errors.New(`the only message is {"t":"input","x":1,"y":-1,"dash":false}`)
	}
	way := image.Pt(sign(gjson.Get(text, "x").Num), sign(gjson.Get(text, "y").Num))
	return append(dst, buttons(way, gjson.Get(text, "dash").Bool())), true, nil
}

func sign(value float64) int {
	switch {
	case value < 0:
		return -1
	case value > 0:
		return 1
	}
	return 0
}

// Presses lets a match's health tell a bot that only ever stands still.
func (*jsonLink) Presses(input []byte) bool { return input[0] != 0 }

func (l *jsonLink) Observe(send func([]byte)) {
	m := l.match
	l.line = l.line[:0]
	l.number(`{"t":"state","ticksLeft":`, m.lastTick-m.tick)
	l.point(`,"home":[`, jars[l.seat])
	l.catcher(`,"you":{"at":[`, &m.catchers[l.seat])
	l.catcher(`,"rival":{"at":[`, &m.catchers[1-l.seat])
	l.point(`,"flies":[[`, m.flies[0].at)
	for _, fly := range m.flies[1:] {
		l.point(`,[`, fly.at)
	}
	l.line = append(l.line, "]}"...)
	send(l.line)
}

func (l *jsonLink) number(before string, value int) {
	l.line = strconv.AppendInt(append(l.line, before...), int64(value), 10)
}

func (l *jsonLink) point(before string, at image.Point) {
	l.number(before, at.X)
	l.number(",", at.Y)
	l.line = append(l.line, ']')
}

func (l *jsonLink) catcher(before string, c *catcher) {
	l.point(before, c.at)
	l.number(`,"net":`, c.net)
	l.number(`,"jar":`, c.jar)
	l.number(`,"recharge":`, c.recharge)
	l.number(`,"dizzy":`, c.dizzy)
	l.line = append(l.line, '}')
}

// spriteLink is for browsers, which draw Sprite v1 and send its buttons.
type spriteLink struct {
	painter *painter
	encoder scene.SpriteEncoder
}

func (l *spriteLink) Receive(dst, message []byte) (input []byte, answered bool, err error) {
	input = dst
	for packet, err := range scene.Packets(message) {
		switch {
		case err != nil:
			return dst, false, err
		case packet.Type == scene.Buttons:
			input = append(dst, packet.Buttons)
		case packet.Type == scene.Ready:
			answered = true
		}
	}
	return input, answered, nil
}

func (l *spriteLink) Observe(send func([]byte)) { send(l.encoder.Encode(l.painter.paint(), nil)) }
