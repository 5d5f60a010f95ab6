package scene

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"iter"
	"slices"
	"sort"
)

// A Mosaic turns scenes into terminal cells. From one frame to the next it works only where objects
// have changed, and allocates nothing. The zero value is ready.
type Mosaic struct {
	grid          Grid
	window        image.Rectangle
	blocks        Blocks
	placed, were  []placement
	damage        []image.Rectangle // where they differ; no two overlap
	pixels, last  []byte            // the window as RGBA, now and as the cells show it
	columns, rows []span            // the pixels of each sample
	changed       []bool            // by column of pixels, within one row of cells
}

type span struct{ from, to int }

// placement is an object as it is painted.
type placement struct {
	sprite  *Sprite
	version uint64
	at      image.Point
	clip    image.Rectangle
}

// Fit scales a window of the scene, which is not empty, to a size in cells. The grid is the
// mosaic's own, and the caller must not change it.
func (m *Mosaic) Fit(s *Scene, window image.Rectangle, size image.Point, blocks Blocks) *Grid {
	fresh := window != m.window || size != m.grid.Bounds().Max || blocks != m.blocks
	if fresh {
		m.reshape(window, size, blocks)
	}
	m.place(s)
	if fresh {
		m.damage = append(m.damage[:0], window)
	}
	for _, area := range m.damage {
		m.repaint(area)
	}
	for _, area := range m.damage {
		m.refit(area.Sub(window.Min), fresh)
	}
	return &m.grid
}

// refit brings the cells over a rectangle of the pixels up to date.
func (m *Mosaic) refit(area image.Rectangle, all bool) {
	first := sort.Search(m.grid.Width, func(x int) bool { return m.columns[(x+1)*sampleColumns-1].to > area.Min.X })
	for y := range m.grid.Height {
		rows := m.rows[y*sampleRows:][:sampleRows]
		band := image.Rect(area.Min.X, rows[0].from, area.Max.X, rows[sampleRows-1].to).Intersect(area)
		if band.Empty() || !all && !m.findChanges(band) {
			continue
		}
		cells := m.grid.Row(y)
		for x := first; x < len(cells) && m.columns[x*sampleColumns].from < area.Max.X; x++ {
			columns := m.columns[x*sampleColumns:][:sampleColumns]
			if all || slices.Contains(m.changed[columns[0].from:columns[sampleColumns-1].to], true) {
				cells[x] = m.fitCell(columns, rows)
			}
		}
	}
	for from, to := range m.lines(area) {
		copy(m.last[from:to], m.pixels[from:])
	}
}

func (m *Mosaic) reshape(window image.Rectangle, size image.Point, blocks Blocks) {
	m.window, m.blocks = window, blocks
	m.grid.Resize(size.X, size.Y)
	m.pixels, m.last = resized(m.pixels, 4*window.Dx()*window.Dy()), resized(m.last, 4*window.Dx()*window.Dy())
	m.columns, m.rows = spans(m.columns, window.Dx(), size.X*sampleColumns), spans(m.rows,
		window.Dy(), size.Y*sampleRows)
	m.changed = resized(m.changed, window.Dx())
}

// place lists the scene's objects, and the damage done by those that differ from the last frame's.
func (m *Mosaic) place(s *Scene) {
	m.were, m.placed = m.placed, m.were[:0]
	m.damage = m.damage[:0]
	s.paint(m.window, func(sprite *Sprite, at image.Point, clip image.Rectangle) {
		m.placed = append(m.placed, placement{sprite, sprite.version, at, clip})
	})
	for _, lists := range [2][2][]placement{{m.placed, m.were}, {m.were, m.placed}} {
		for i, p := range lists[0] {
			if i >= len(lists[1]) || p != lists[1][i] {
				m.addDamage(p.clip)
			}
		}
	}
}

func (m *Mosaic) addDamage(area image.Rectangle) {
	for i := 0; i < len(m.damage); i++ {
		if area.Overlaps(m.damage[i]) {
			area = area.Union(m.damage[i])
			m.damage = slices.Delete(m.damage, i, i+1)
			i = -1 // the larger area may now overlap an earlier one
		}
	}
	m.damage = append(m.damage, area)
}

func (m *Mosaic) repaint(damage image.Rectangle) {
	for from, to := range m.lines(damage.Sub(m.window.Min)) {
		clear(m.pixels[from:to])
	}
	for _, p := range m.placed {
		m.blend(p.sprite, p.at, p.clip.Intersect(damage))
	}
}

// lines yields the bytes of each row of a rectangle of the pixels.
func (m *Mosaic) lines(r image.Rectangle) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for y := r.Min.Y; y < r.Max.Y && yield(m.offset(r.Min.X, y), m.offset(r.Max.X, y)); y++ {
		}
	}
}

// spans shares pixels out among samples, each of which gets one at least.
func spans(dst []span, pixels, samples int) []span {
	dst = resized(dst, samples)
	edge := func(i int) int { return (2*i*pixels + min(pixels, samples)) / (2 * samples) }
	for i := range dst {
		from := min(edge(i), pixels-1)
		dst[i] = span{from, max(from+1, edge(i+1))}
	}
	return dst
}

func (m *Mosaic) offset(x, y int) int { return 4 * (y*m.window.Dx() + x) }

// blend is several times faster than image/draw on pixel art, which is nearly all opaque or clear.
func (m *Mosaic) blend(sprite *Sprite, at image.Point, clip image.Rectangle) {
	img := sprite.Image()
	for y := clip.Min.Y; y < clip.Max.Y; y++ {
		src := img.Pix[img.PixOffset(clip.Min.X-at.X, y-at.Y):][:4*clip.Dx()]
		dst := m.pixels[m.offset(clip.Min.X-m.window.Min.X, y-m.window.Min.Y):][:len(src)]
		const twoAlphas = 0xFF000000_FF000000
		opaque := 0
		for opaque+8 <= len(src) && binary.LittleEndian.Uint64(src[opaque:])&twoAlphas == twoAlphas {
			opaque += 8
		}
		for i := copy(dst, src[:opaque]); i < len(src); i += 4 {
			switch over, under := (*[4]byte)(src[i:]), (*[4]byte)(dst[i:]); over[3] {
			case 0:
			case 255:
				*under = *over
			default:
				c := Mix(color.NRGBA{R: under[0], G: under[1], B: under[2]},
					color.NRGBA{R: over[0], G: over[1], B: over[2]}, int(over[3])*100/255)
				*under = [4]byte{c.R, c.G, c.B, 255}
			}
		}
	}
}

// findChanges marks the columns in which a rectangle of the pixels differs from the last frame's.
func (m *Mosaic) findChanges(r image.Rectangle) (found bool) {
	clear(m.changed)
	changed := m.changed[r.Min.X:r.Max.X]
	for from, to := range m.lines(r) {
		now, before := m.pixels[from:to], m.last[from:to]
		if bytes.Equal(now, before) {
			continue
		}
		for x := range changed {
			if [4]byte(now[4*x:]) != [4]byte(before[4*x:]) {
				changed[x], found = true, true
			}
		}
	}
	return found
}

func (m *Mosaic) fitCell(columns, rows []span) Cell {
	var s samples
	for i := range s {
		if column, row := columns[i%sampleColumns], rows[i/sampleColumns]; column.to-column.from+row.to-row.from == 2 {
			p := m.pixels[m.offset(column.from, row.from):][:3]
			s[i] = sumOf(p[0], p[1], p[2])
		} else {
			s[i] = m.average(column, row)
		}
	}
	return m.blocks.fit(&s)
}

// average looks at no more than maxSpan pixels each way, which is as many as a sum can hold.
func (m *Mosaic) average(column, row span) sum {
	const maxSpan = 64
	width, height := min(column.to-column.from, maxSpan), min(row.to-row.from, maxSpan)
	var total sum
	for y := range height {
		for p := m.pixels[m.offset(column.from, row.from+y):][:4*width]; len(p) >= 4; p = p[4:] {
			total += sumOf(p[0], p[1], p[2])
		}
	}
	if width*height == 1 {
		return total
	}
	mean := total.mean(width * height)
	return sumOf(mean.R, mean.G, mean.B)
}
