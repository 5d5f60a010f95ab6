//go:build wasip1

// Command predictor is the WebAssembly module with which a browser predicts its own player. The built module is
// committed, and module_test.go makes it.
//
// The page asks for a buffer, fills it, and calls open or predict. It holds the input history, so the only state
// here is the map.
package main

import (
	"slices"
	"unsafe"

	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

var (
	arena *level.Level
	// shared always has room for a snapshot, so that predict's answer does not move it.
	shared   = make([]byte, 0, wire.MaxSnapshotBytes)
	snapshot wire.Snapshot
)

func main() {}

//go:wasmexport buffer
func buffer(size int32) unsafe.Pointer {
	shared = slices.Grow(shared[:0], int(size))[:size]
	return unsafe.Pointer(unsafe.SliceData(shared))
}

// open reads the buffer as a map file.
//
//go:wasmexport open
func open() (ok bool) {
	var err error
	arena, err = level.Parse("map", shared)
	return err == nil
}

// predict reads the buffer as a snapshot and then packets of commands, all of one size. It writes the snapshot that
// those lead to and returns its size, or 0 if the input is not valid.
//
//go:wasmexport predict
func predict(snapshotBytes, packetBytes int32) int32 {
	if err := snapshot.Decode(shared[:snapshotBytes]); err != nil {
		return 0
	}
	var commands wire.Commands
	for packet := range slices.Chunk(shared[snapshotBytes:], int(packetBytes)) {
		if err := commands.Decode(packet); err != nil {
			return 0
		}
		for _, cmd := range commands.List() {
			sim.Predict(arena, &snapshot, cmd)
		}
	}
	return int32(len(snapshot.Append(shared[:0])))
}
