package training

import (
	"encoding/binary"
	"fmt"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/picture"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/scene"
)

// crewPixelsTask shows the seat's Bitscreen, as rows of palette indices.
func crewPixelsTask(actions []string) *features.Task {
	shape := []int{scene.ScreenSize, scene.ScreenSize}
	return screenTask(features.Spec{Observation: features.Pixels, Shape: shape, Actions: actions}, unpack)
}

// crewRGBTask shows the same in the form that convolutional networks take.
func crewRGBTask(actions []string) *features.Task {
	shape := []int{3, scene.ScreenSize, scene.ScreenSize}
	return screenTask(features.Spec{Observation: features.RGB, Shape: shape, Actions: actions}, unpackRGB)
}

// An unpacker writes the observation of a frame.
type unpacker func(dst, frame []byte)

func screenTask(spec features.Spec, unpack unpacker) *features.Task {
	return &features.Task{
		Spec: spec,
		NewSeat: func(match games.Match, slot int) (features.Seat, error) {
			return newPixelSeat(match, slot, pad{}, unpack), nil
		},
		NewPlayer: func() features.Player { return &pixelClient{unpack: unpack} },
	}
}

type pixelSeat struct {
	pad
	game   *rules.Game
	slot   int
	screen *picture.Screen
	unpack unpacker
}

func newPixelSeat(match games.Match, slot int, keys pad, unpack unpacker) features.Seat {
	game := match.(Match).Game()
	return &pixelSeat{keys, game, slot, picture.NewScreen(game.Map, slot, picture.Bitscreen), unpack}
}

func (s *pixelSeat) MoveTo(match games.Match) features.Seat {
	return newPixelSeat(match, s.slot, s.pad, s.unpack)
}

func (s *pixelSeat) Observe(dst []byte) { s.unpack(dst, s.screen.Frame(s.game)) }

type pixelClient struct {
	pad
	frame  [scene.BitscreenBytes]byte
	unpack unpacker
}

func (c *pixelClient) Hear(message []byte) error {
	if len(message) != len(c.frame) {
		return fmt.Errorf("a Bitscreen frame has %d bytes, not %d: connect with protocol=bitscreen",
			len(c.frame), len(message))
	}
	copy(c.frame[:], message)
	return nil
}

func (c *pixelClient) Observe(dst []byte) { c.unpack(dst, c.frame[:]) }

// unpack gives each of a frame's pixels a byte of its own, eight at a time.
func unpack(dst, frame []byte) {
	for ; len(frame) >= 4; dst, frame = dst[8:], frame[4:] {
		v := uint64(binary.LittleEndian.Uint32(frame))
		v = (v | v<<16) & 0x0000ffff0000ffff
		v = (v | v<<8) & 0x00ff00ff00ff00ff
		binary.LittleEndian.PutUint64(dst, (v|v<<4)&0x0f0f0f0f0f0f0f0f)
	}
}

func unpackRGB(dst, frame []byte) {
	const plane = scene.ScreenSize * scene.ScreenSize
	unpack(dst, frame)
	for i, index := range dst[:plane] {
		colour := scene.Palette[index]
		dst[i] = colour.R
		dst[plane+i] = colour.G
		dst[2*plane+i] = colour.B
	}
}
