package shipmap

import (
	"errors"
	"fmt"
	"image"
	"math"
)

// Mask is one bit for each pixel: pixel (x, y) is bit x%64 of Words[y*Stride+x/64].
type Mask struct {
	Width, Height, Stride int
	Words                 []uint64
}

// maskOf sets the pixels that are not fully transparent.
func maskOf(layer *image.NRGBA) Mask {
	size := layer.Rect.Size()
	m := Mask{Width: size.X, Height: size.Y, Stride: (size.X + 63) / 64}
	m.Words = make([]uint64, m.Stride*m.Height)
	for y := range m.Height {
		row := layer.Pix[y*layer.Stride:]
		for x := range m.Width {
			if row[4*x+3] > 0 {
				m.Words[y*m.Stride+x/64] |= 1 << (x % 64)
			}
		}
	}
	return m
}

// Inside reports whether a pixel is on the map.
func (m *Mask) Inside(x, y int) bool { return uint(x) < uint(m.Width) && uint(y) < uint(m.Height) }

// At is false outside the map.
func (m *Mask) At(x, y int) bool {
	return m.Inside(x, y) && m.Words[y*m.Stride+x>>6]>>(x&63)&1 != 0
}

// Covers reports whether every pixel is set in the box that has these two at its corners.
func (m *Mask) Covers(a, b image.Point) bool {
	if !m.Inside(a.X, a.Y) || !m.Inside(b.X, b.Y) {
		return false
	}
	left, right := min(a.X, b.X), max(a.X, b.X)
	top, bottom := min(a.Y, b.Y), max(a.Y, b.Y)
	for column := left >> 6; column <= right>>6; column++ {
		wanted := ^uint64(0) << max(left-column<<6, 0) & (^uint64(0) >> max(column<<6+63-right, 0))
		for y := top; y <= bottom; y++ {
			if m.Words[y*m.Stride+column]&wanted != wanted {
				return false
			}
		}
	}
	return true
}

// tally counts a mask's pixels in any box with four lookups. Each entry is the count above and to
// the left of a pixel, modulo 65536.
type tally struct {
	stride int
	counts []uint16
}

func tallyOf(m *Mask) tally {
	t := tally{m.Width + 1, make([]uint16, (m.Width+1)*(m.Height+1))}
	for y := range m.Height {
		above := t.counts[y*t.stride+1:][:m.Width]
		row := t.counts[(y+1)*t.stride+1:][:m.Width]
		words := m.Words[y*m.Stride:]
		var sum uint16
		for x := range row {
			sum += uint16(words[x>>6] >> (x & 63) & 1)
			row[x] = above[x] + sum
		}
	}
	return t
}

// isClear reports that a small box, with these two pixels at its corners, is inside and has no wall.
func (m *Map) isClear(a, b image.Point) bool {
	left := min(a.X, b.X)
	right := max(a.X, b.X) + 1
	top := min(a.Y, b.Y)
	bottom := max(a.Y, b.Y) + 1
	if left|top < 0 || right >= m.walls.stride || bottom > m.Walls.Height ||
		(right-left)*(bottom-top) > math.MaxUint16 {
		return false
	}
	counts := m.walls.counts
	first := top * m.walls.stride
	last := bottom * m.walls.stride
	return counts[last+right]-counts[last+left] == counts[first+right]-counts[first+left]
}

// BlocksSight is true of walls, and of everything outside the map.
func (m *Map) BlocksSight(x, y int) bool { return !m.Walls.Inside(x, y) || m.Walls.At(x, y) }

// Shadowed reports whether the pixel at an offset from a viewer is hidden: whether, with
// n = max(|dx|, |dy|), any point from + offset*k/n for k = 1..n blocks sight.
func (m *Map) Shadowed(from, offset image.Point) bool {
	if m.isClear(from, from.Add(offset)) {
		return false // as in most rooms, and much quicker than walking the line
	}
	stepX, runX := signAndSize(offset.X)
	stepY, runY := signAndSize(offset.Y)
	n := max(runX, runY)
	// Carrying the remainders gives the truncated quotients without dividing.
	restX, restY := 0, 0
	for range n {
		restX += runX
		if restX >= n {
			restX -= n
			from.X += stepX
		}
		restY += runY
		if restY >= n {
			restY -= n
			from.Y += stepY
		}
		if m.BlocksSight(from.X, from.Y) {
			return true
		}
	}
	return false
}

func signAndSize(v int) (sign, size int) {
	if v < 0 {
		return -1, -v
	}
	return 1, v
}

// maxSnap is how far from the floor the home point or a task's centre may be.
const maxSnap = 128

// Snap finds the floor pixel nearest to p, searching square rings from their top left.
func (m *Map) Snap(p image.Point) (spot image.Point, found bool) {
	for radius := 0; radius <= maxSnap; radius++ {
		for dy := -radius; dy <= radius; dy++ {
			step := 2 * radius
			if dy == -radius || dy == radius {
				step = 1
			}
			for dx := -radius; dx <= radius; dx += step {
				if m.Floor.At(p.X+dx, p.Y+dy) {
					return image.Pt(p.X+dx, p.Y+dy), true
				}
			}
		}
	}
	return p, false
}

// measureTasks finds how far each task is from home on foot, which the deal depends on.
func (m *Map) measureTasks() error {
	var found bool
	m.HomeSpot, found = m.Snap(m.Home)
	if !found {
		return errors.New("there is no floor near the home point: the second layer of the .aseprite file is the floor")
	}
	visits := m.flood()
	for id := range m.Tasks {
		task := &m.Tasks[id]
		task.Spot, found = m.Snap(task.Centre())
		if !found || visits[task.Spot.Y*m.Width+task.Spot.X] == 0 {
			return fmt.Errorf("no floor leads from the home point %v to task %d at %v", m.Home, id, task.Centre())
		}
		task.HomeDistance = int(visits[task.Spot.Y*m.Width+task.Spot.X]) - 1
	}
	return nil
}

// flood gives each pixel one more than its 4-connected distance from HomeSpot, or 0 if it is cut off.
func (m *Map) flood() []int32 {
	visits := make([]int32, m.Width*m.Height)
	visits[m.HomeSpot.Y*m.Width+m.HomeSpot.X] = 1
	front := []image.Point{m.HomeSpot}
	next := []image.Point(nil)
	for visit := int32(2); len(front) > 0; visit++ {
		for _, p := range front {
			for _, q := range [...]image.Point{{p.X - 1, p.Y}, {p.X + 1, p.Y}, {p.X, p.Y - 1}, {p.X, p.Y + 1}} {
				if m.Floor.At(q.X, q.Y) && visits[q.Y*m.Width+q.X] == 0 {
					visits[q.Y*m.Width+q.X] = visit
					next = append(next, q)
				}
			}
		}
		front, next = next, front[:0]
	}
	return visits
}
