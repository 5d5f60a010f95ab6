package shipmap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"

	"github.com/klauspost/compress/zlib"
)

// The parts of an .aseprite file that a map needs. All integers are little-endian.
//
//	header  128 bytes: magic at 4, frames at 6, width at 8, height at 10, depth at 12, transparent index at 28
//	frame   u32 size, u16 magic, u16 chunks, 4 other bytes, u32 chunks (if not 0), then the chunks
//	chunk   u32 size (with these 6 bytes), u16 type, body
//	cel     u16 layer, i16 x, i16 y, u8 opacity, u16 kind, 7 other bytes, u16 width, u16 height, pixels
const (
	headerSize, frameHeaderSize, chunkHeaderSize, celHeaderSize = 128, 16, 6, 20

	fileMagic, frameMagic = 0xA5E0, 0xF1FA

	oldPaletteChunk, layerChunk, celChunk, paletteChunk = 0x0004, 0x2004, 0x2005, 0x2019

	rawCel, zlibCel = 0, 2

	mapLayers  = 3
	maxCelSide = 2 * MaxSide
)

var errTruncated = errors.New("the file is cut short")

func u16(b []byte) int { return int(binary.LittleEndian.Uint16(b)) }
func u32(b []byte) int { return int(binary.LittleEndian.Uint32(b)) }

// sprite is the first frame of a file, with its cels still packed.
type sprite struct {
	width, height int
	pixelBytes    int
	transparent   byte
	palette       [256]color.NRGBA
	hasPalette    bool // in the newer form, which wins over the old
	layers        int
	cels          [mapLayers][]byte
}

// readAseprite returns the first three layers of the first frame.
func readAseprite(data []byte) (layers [mapLayers]*image.NRGBA, err error) {
	s, err := readHeader(data)
	if err != nil {
		return layers, err
	}
	if err := s.readFrame(data[headerSize:]); err != nil {
		return layers, err
	}
	if s.layers < mapLayers {
		return layers, fmt.Errorf("%d layers, but a map needs three: picture, floor and walls", s.layers)
	}
	for i, cel := range s.cels {
		layers[i] = image.NewNRGBA(image.Rect(0, 0, s.width, s.height))
		if cel == nil {
			continue
		}
		if err := s.draw(layers[i], cel); err != nil {
			return layers, fmt.Errorf("layer %d: %w", i, err)
		}
	}
	return layers, nil
}

func readHeader(data []byte) (*sprite, error) {
	switch {
	case len(data) > MaxAsepriteBytes:
		return nil, fmt.Errorf("larger than %d bytes", MaxAsepriteBytes)
	case len(data) < 6 || u16(data[4:]) != fileMagic:
		return nil, errors.New("not in the Aseprite format")
	case len(data) < headerSize+frameHeaderSize:
		return nil, errTruncated
	}
	depth := u16(data[12:])
	s := &sprite{width: u16(data[8:]), height: u16(data[10:]), pixelBytes: depth / 8, transparent: data[28]}
	switch {
	case min(s.width, s.height) < 1 || max(s.width, s.height) > MaxSide:
		return nil, fmt.Errorf("the picture is %d x %d, but each side must be 1 to %d", s.width, s.height, MaxSide)
	case depth != 8 && depth != 16 && depth != 32:
		return nil, fmt.Errorf("%d bits a pixel, not 8, 16 or 32", depth)
	}
	return s, nil
}

func (s *sprite) readFrame(frame []byte) error {
	if u16(frame[4:]) != frameMagic {
		return errors.New("the first frame is damaged")
	}
	chunks := u32(frame[12:])
	if chunks == 0 {
		chunks = u16(frame[6:])
	}
	rest := frame[frameHeaderSize:]
	for range chunks {
		if len(rest) < chunkHeaderSize || u32(rest) < chunkHeaderSize || u32(rest) > len(rest) {
			return errTruncated
		}
		if !s.readChunk(u16(rest[4:]), rest[chunkHeaderSize:u32(rest)]) {
			return fmt.Errorf("a chunk of type %#04x is damaged", u16(rest[4:]))
		}
		rest = rest[u32(rest):]
	}
	return nil
}

func (s *sprite) readChunk(kind int, body []byte) (ok bool) {
	switch kind {
	case layerChunk:
		s.layers++
	case celChunk:
		if len(body) < 2 {
			return false
		}
		if layer := u16(body); layer < mapLayers {
			s.cels[layer] = body
		}
	case paletteChunk:
		s.hasPalette = true
		return s.readPalette(body)
	case oldPaletteChunk:
		return s.hasPalette || s.readOldPalette(body)
	}
	return true
}

// readPalette reads u32 size, u32 first, u32 last, 8 other bytes, then for each colour u16 flags,
// RGBA and, with flag 1, a name.
func (s *sprite) readPalette(body []byte) (ok bool) {
	if len(body) < 20 {
		return false
	}
	first := u32(body[4:])
	last := u32(body[8:])
	rest := body[20:]
	for i := first; i <= last && i < len(s.palette); i++ {
		size := 6
		if len(rest) >= size+2 && rest[0]&1 != 0 {
			size += 2 + u16(rest[size:])
		}
		if len(rest) < size {
			return false
		}
		s.palette[i] = color.NRGBA{rest[2], rest[3], rest[4], rest[5]}
		rest = rest[size:]
	}
	return true
}

// readOldPalette reads u16 packets, each u8 colours to skip, u8 colours (0 for 256) and their RGB.
func (s *sprite) readOldPalette(body []byte) (ok bool) {
	if len(body) < 2 {
		return false
	}
	index, rest := byte(0), body[2:]
	for range u16(body) {
		if len(rest) < 2 {
			return false
		}
		index += rest[0]
		count := int(rest[1]-1) + 1
		rest = rest[2:]
		if len(rest) < 3*count {
			return false
		}
		for range count {
			s.palette[index] = color.NRGBA{rest[0], rest[1], rest[2], 255}
			index, rest = index+1, rest[3:]
		}
	}
	return true
}

// draw unpacks a cel a row at a time, so that a small file cannot claim much memory.
func (s *sprite) draw(layer *image.NRGBA, cel []byte) (err error) {
	if len(cel) < celHeaderSize {
		return errTruncated
	}
	left := int(int16(u16(cel[2:])))
	top := int(int16(u16(cel[4:])))
	kind := u16(cel[7:])
	width := u16(cel[16:])
	height := u16(cel[18:])
	var pixels io.Reader = bytes.NewReader(cel[celHeaderSize:])
	switch {
	case kind != rawCel && kind != zlibCel:
		return fmt.Errorf("a cel of kind %d, such as a tilemap, is not a plain image", kind)
	case max(width, height) > maxCelSide:
		return fmt.Errorf("the cel is %d x %d, over the limit of %d a side", width, height, maxCelSide)
	case kind == zlibCel:
		if pixels, err = zlib.NewReader(pixels); err != nil {
			return fmt.Errorf("damaged pixels: %w", err)
		}
	}
	row := make([]byte, width*s.pixelBytes)
	for y := top; y < top+height; y++ {
		if _, err := io.ReadFull(pixels, row); err != nil {
			return fmt.Errorf("damaged pixels: %w", err)
		}
		if from, to := max(left, 0), min(left+width, s.width); y >= 0 && y < s.height && from < to {
			s.convert(layer.Pix[layer.PixOffset(from, y):layer.PixOffset(to, y)], row[(from-left)*s.pixelBytes:])
		}
	}
	// Reading past the last pixel is what checks the zlib checksum.
	if _, err := io.CopyN(io.Discard, pixels, 1); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("damaged pixels: %w", err)
	}
	return nil
}

// convert fills rgba from pixels of the file's depth.
func (s *sprite) convert(rgba, pixels []byte) {
	if s.pixelBytes == 4 {
		copy(rgba, pixels)
		return
	}
	for ; len(rgba) > 0; rgba, pixels = rgba[4:], pixels[s.pixelBytes:] {
		var c color.NRGBA
		if s.pixelBytes == 2 {
			c = color.NRGBA{pixels[0], pixels[0], pixels[0], pixels[1]}
		} else if pixels[0] != s.transparent {
			c = s.palette[pixels[0]]
		}
		rgba[0], rgba[1], rgba[2], rgba[3] = c.R, c.G, c.B, c.A
	}
}
