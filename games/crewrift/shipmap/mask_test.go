package shipmap

import (
	"image"
	"testing"
)

func TestCoversMissesNoHole(t *testing.T) {
	layer := image.NewNRGBA(image.Rect(0, 0, 140, 3))
	for i := range layer.Pix {
		layer.Pix[i] = 255
	}
	for _, hole := range []image.Point{{0, 1}, {63, 1}, {64, 1}, {139, 1}} {
		layer.Pix[layer.PixOffset(hole.X, hole.Y)+3] = 0
		m := maskOf(layer)
		layer.Pix[layer.PixOffset(hole.X, hole.Y)+3] = 255
		for left := -1; left <= m.Width; left++ {
			for right := left; right <= m.Width; right++ {
				want := left >= 0 && right < m.Width && (hole.X < left || hole.X > right)
				if m.Covers(image.Pt(right, 0), image.Pt(left, 2)) != want {
					t.Fatalf("with a hole at %v, columns %d to %d: want %v", hole, left, right, want)
				}
			}
		}
	}
}
