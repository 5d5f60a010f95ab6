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
	return &features.Task{
		Spec: features.Spec{Observation: features.Pixels, Shape: shape, Actions: actions},
		NewSeat: func(match games.Match, slot int) (features.Seat, error) {
			return newPixelSeat(match, slot, pad{}), nil
		},
		NewPlayer: func() features.Player { return new(pixelClient) },
	}
}

type pixelSeat struct {
	pad
	game   *rules.Game
	slot   int
	screen *picture.Screen
}

func newPixelSeat(match games.Match, slot int, keys pad) features.Seat {
	game := match.(Match).Game()
	return &pixelSeat{keys, game, slot, picture.NewScreen(game.Map, slot, picture.Bitscreen)}
}

func (s *pixelSeat) MoveTo(match games.Match) features.Seat {
	return newPixelSeat(match, s.slot, s.pad)
}

func (s *pixelSeat) Observe(dst []byte) { unpack(dst, s.screen.Frame(s.game)) }

type pixelClient struct {
	pad
	frame [scene.BitscreenBytes]byte
}

func (c *pixelClient) Hear(message []byte) error {
	if len(message) != len(c.frame) {
		return fmt.Errorf("a Bitscreen frame has %d bytes, not %d: connect with protocol=bitscreen",
			len(c.frame), len(message))
	}
	copy(c.frame[:], message)
	return nil
}

func (c *pixelClient) Observe(dst []byte) { unpack(dst, c.frame[:]) }

// unpack gives each of a frame's pixels a byte of its own, eight at a time.
func unpack(dst, frame []byte) {
	for ; len(frame) >= 4; dst, frame = dst[8:], frame[4:] {
		v := uint64(binary.LittleEndian.Uint32(frame))
		v = (v | v<<16) & 0x0000ffff0000ffff
		v = (v | v<<8) & 0x00ff00ff00ff00ff
		binary.LittleEndian.PutUint64(dst, (v|v<<4)&0x0f0f0f0f0f0f0f0f)
	}
}
