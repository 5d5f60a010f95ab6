package training

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/arenad/arenad/scene"
)

func TestPixelsAreTheBitscreensIndices(t *testing.T) {
	frame, pixels := make([]byte, scene.BitscreenBytes), make([]byte, 2*scene.BitscreenBytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(frame)
	unpack(pixels, frame)
	want, err := scene.DecodeBitscreen(frame)
	if err != nil || !bytes.Equal(pixels, want.Pix) {
		t.Error("they differ", err)
	}
}
