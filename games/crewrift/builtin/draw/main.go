// Command draw writes the built-in map's two files into the working directory.
package main

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"log"
	"os"
)

func main() {
	err := errors.Join(
		os.WriteFile("kestrel.resources", resources(), 0o644),
		os.WriteFile("kestrel.aseprite", aseprite(drawShip()), 0o644),
	)
	if err != nil {
		log.Fatal(err)
	}
}

func resources() []byte {
	var out []byte
	block := func(name string, r image.Rectangle, color string) {
		out = fmt.Appendf(out, "/* %s */\nleft: %dpx;\ntop: %dpx;\nwidth: %dpx;\nheight: %dpx;\nbackground: %s;\n\n",
			name, r.Min.X, r.Min.Y, r.Dx(), r.Dy(), color)
	}
	for _, v := range vents {
		block(fmt.Sprintf("vent%d", v.group), station(v.corner), "#ff004d")
	}
	for _, corner := range tasks {
		block("task", station(corner), "#ffec27")
	}
	for _, r := range rooms {
		block(r.name, r.marker, "#29adff")
	}
	return bytes.TrimSuffix(out, []byte("\n"))
}

// A layer is one image of an Aseprite file.
type layer struct {
	name    string
	visible bool
	image   *image.NRGBA
}

// aseprite makes an RGBA file of one frame, which the Aseprite editor also opens.
func aseprite(layers []layer) []byte {
	const fileMagic, frameMagic, layerChunk, celChunk, zlibCel = 0xA5E0, 0xF1FA, 0x2004, 0x2005, 2
	type u16 = uint16
	var chunks []byte
	for _, l := range layers {
		flags := u16(2) // editable
		if l.visible {
			flags |= 1
		}
		chunks = append(chunks, sized(u16(layerChunk), flags, [10]byte{}, uint8(255), [3]byte{},
			u16(len(l.name)), []byte(l.name))...)
	}
	for i, l := range layers {
		chunks = append(chunks, sized(u16(celChunk), u16(i), [4]byte{}, uint8(255), u16(zlibCel), [7]byte{},
			u16(width), u16(height), deflate(l.image.Pix))...)
	}
	frame := sized(u16(frameMagic), u16(2*len(layers)), u16(100), u16(0), uint32(2*len(layers)), chunks)
	return sized(u16(fileMagic), u16(1), u16(width), u16(height), u16(32), [114]byte{}, frame)
}

// sized encodes fields after their total length, which counts itself.
func sized(fields ...any) []byte {
	out := make([]byte, 4)
	for _, field := range fields {
		out, _ = binary.Append(out, binary.LittleEndian, field) // every field has a fixed size
	}
	binary.LittleEndian.PutUint32(out, uint32(len(out)))
	return out
}

func deflate(data []byte) []byte {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, zlib.BestCompression) // the level is valid
	_, _ = w.Write(data)                                    // and a buffer takes everything
	w.Close()
	return out.Bytes()
}
