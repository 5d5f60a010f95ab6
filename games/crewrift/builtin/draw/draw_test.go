package main

import (
	"bytes"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/crewrift/builtin"
	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// The pixels are compared rather than the files, since zlib's output may change with Go's version.
func TestTheEmbeddedFilesAreWhatTheGeneratorDraws(t *testing.T) {
	if testing.Short() {
		t.Skip("draws the whole map")
	}
	embedded, err := shipmap.Parse(builtin.Resources, builtin.Aseprite)
	if err != nil {
		t.Fatal(err)
	}
	drawn, err := shipmap.Parse(resources(), aseprite(drawShip()))
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(resources(), builtin.Resources) || !bytes.Equal(drawn.Picture.Pix, embedded.Picture.Pix) ||
		!slices.Equal(drawn.Floor.Words, embedded.Floor.Words) ||
		!slices.Equal(drawn.Walls.Words, embedded.Walls.Words) {
		t.Error("the files are out of date: run go generate ./games/crewrift/builtin")
	}
}
