package picture

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/scene"
)

func checkShadow(t *testing.T, m *shipmap.Map, s *sight, from image.Point) {
	var mask scene.Mask
	s.shade(&mask, from)
	for i := range screenSize * screenSize {
		offset := image.Pt(i%screenSize-radius, i/screenSize-radius)
		want := !m.BlocksSight(from.X+offset.X, from.Y+offset.Y) && m.Shadowed(from, offset)
		if got := mask[i/64]>>(i%64)&1 != 0; got != want {
			t.Fatalf("from %v, the pixel at %v is shaded: %v, want %v", from, offset, got, want)
		}
	}
}

func TestShadowsFollowTheRuleForOnePixel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, oneIn := range []int{2, 8, 30, 100, 400, 5000} {
		const width, height, stride = 192, 150, 3
		walls := shipmap.Mask{Width: width, Height: height, Stride: stride, Words: make([]uint64, stride*height)}
		for range width * height / oneIn {
			walls.Words[random.IntN(len(walls.Words))] |= 1 << random.IntN(64)
		}
		m := &shipmap.Map{Width: width, Height: height, Walls: walls}
		s := newSight(m)
		for _, from := range []image.Point{{0, 0}, {width - 1, height - 1}, {70, 70}} {
			checkShadow(t, m, s, from)
		}
		for range 8 {
			checkShadow(t, m, s, image.Pt(random.IntN(width), random.IntN(height)))
		}
	}
	m := builtinMap(t)
	tasks := m.Tasks
	if testing.Short() {
		tasks = tasks[:4]
	}
	for _, task := range tasks {
		checkShadow(t, m, worldOf(m).sight, task.Spot)
	}
}

func BenchmarkShadow(b *testing.B) {
	m := builtinMap(b)
	random := rand.New(rand.NewPCG(1, 2))
	var spots []image.Point
	for len(spots) < 4096 {
		if at := image.Pt(random.IntN(m.Width), random.IntN(m.Height)); m.Floor.At(at.X, at.Y) {
			spots = append(spots, at)
		}
	}
	s := worldOf(m).sight
	var mask scene.Mask
	for i := 0; b.Loop(); i++ {
		s.shade(&mask, spots[i%len(spots)])
	}
}
