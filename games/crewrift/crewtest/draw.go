package crewtest

import (
	"encoding/binary"
	"fmt"
	"image"
	"maps"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/crewrift/shipmap"
)

var le = binary.LittleEndian

// Chunk is one chunk of an .aseprite file.
func Chunk(kind uint16, body []byte) []byte {
	return append(le.AppendUint16(le.AppendUint32(nil, uint32(6+len(body))), kind), body...)
}

// Cel is the chunk of a layer's uncompressed pixels.
func Cel(layer int, at image.Rectangle, pixels []byte) []byte {
	body := make([]byte, 20)
	for offset, value := range map[int]int{0: layer, 2: at.Min.X, 4: at.Min.Y, 16: at.Dx(), 18: at.Dy()} {
		le.PutUint16(body[offset:], uint16(value))
	}
	return Chunk(0x2005, append(body, pixels...))
}

// Aseprite is a file of one frame, with three layers and the given chunks.
func Aseprite(size image.Point, depth int, chunks ...[]byte) []byte {
	file := make([]byte, 128+16)
	for offset, value := range map[int]int{
		4: 0xA5E0, 6: 1, 8: size.X, 10: size.Y, 12: depth, 132: 0xF1FA, 134: 3 + len(chunks),
	} {
		le.PutUint16(file[offset:], uint16(value))
	}
	return slices.Concat(file, slices.Repeat(Chunk(0x2004, nil), 3), slices.Concat(chunks...))
}

// Resources lists rectangles under their names.
func Resources(rects map[string][]image.Rectangle) (text []byte) {
	for _, name := range slices.Sorted(maps.Keys(rects)) {
		for _, r := range rects[name] {
			text = fmt.Appendf(text,
				"/* %s */\nleft: %dpx;\ntop: %dpx;\nwidth: %dpx;\nheight: %dpx;\nbackground: #ff0000;\n\n",
				name, r.Min.X, r.Min.Y, r.Dx(), r.Dy())
		}
	}
	return text
}

// Draw makes a map that is wall wherever it is not floor.
func Draw(t testing.TB, size image.Point, floor []image.Rectangle, rects map[string][]image.Rectangle) *shipmap.Map {
	t.Helper()
	var floorPixels, wallPixels []byte // grey and alpha
	for i := range size.X * size.Y {
		var alpha byte
		if slices.ContainsFunc(floor, image.Pt(i%size.X, i/size.X).In) {
			alpha = 255
		}
		floorPixels = append(floorPixels, 0, alpha)
		wallPixels = append(wallPixels, 0, ^alpha)
	}
	whole := image.Rectangle{Max: size}
	m, err := shipmap.Parse(Resources(rects), Aseprite(size, 16, Cel(1, whole, floorPixels), Cel(2, whole, wallPixels)))
	check(t, err)
	return m
}
