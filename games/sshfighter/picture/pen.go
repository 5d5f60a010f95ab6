package picture

import (
	"image"
	"image/color"
	"math"

	"github.com/arenad/arenad/scene"
)

// vec is a point or a step, with x forward and y up.
type vec struct{ x, y float64 }

func (v vec) plus(w vec) vec          { return vec{v.x + w.x, v.y + w.y} }
func (v vec) minus(w vec) vec         { return vec{v.x - w.x, v.y - w.y} }
func (v vec) times(k float64) vec     { return vec{v.x * k, v.y * k} }
func (v vec) dot(w vec) float64       { return v.x*w.x + v.y*w.y }
func (v vec) length() float64         { return math.Sqrt(v.dot(v)) }
func (v vec) to(w vec, t float64) vec { return v.plus(w.minus(v).times(t)) }
func (v vec) unit() vec               { return v.times(1 / max(v.length(), 1e-9)) }

// turned goes anticlockwise.
func (v vec) turned(degrees float64) vec {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return vec{v.x*cos - v.y*sin, v.x*sin + v.y*cos}
}

func polar(radius, degrees float64) vec { return vec{radius, 0}.turned(degrees) }

// rgb is an opaque colour, as 0xRRGGBB.
type rgb uint32

const (
	ink   rgb = 0x140c1c // outlines
	white rgb = 0xffffff
	gold  rgb = 0xffd23f
)

func (c rgb) solid() color.NRGBA { return scene.RGB(uint32(c)) }

// faint is the colour with an opacity, in percent.
func (c rgb) faint(percent int) color.NRGBA {
	out := c.solid()
	out.A = uint8(255 * percent / 100)
	return out
}

func (c rgb) mix(other rgb, percent int) rgb {
	m := scene.Mix(c.solid(), other.solid(), percent)
	return rgb(m.R)<<16 | rgb(m.G)<<8 | rgb(m.B)
}

// Shadows lean to violet and highlights to yellow, which keeps flat colours lively.
func (c rgb) shaded() rgb { return c.mix(0x24123f, 34) }
func (c rgb) lit() rgb    { return c.mix(0xfff6d8, 28) }

// A pen draws shapes with hard edges, on an image whose pixel (0, 0) lies just below the origin.
type pen struct{ img *image.NRGBA }

func newPen(left, bottom, right, top int) pen {
	return pen{image.NewNRGBA(image.Rect(left, -top, right, -bottom))}
}

func pixelAt(v vec) image.Point { return image.Pt(int(math.Floor(v.x)), int(math.Floor(-v.y))) }

// each visits the pixels from one corner to another, giving the middle of each.
func (p pen) each(a, b vec, visit func(at vec)) {
	box := image.Rectangle{pixelAt(a), pixelAt(b)}.Canon()
	box.Max = box.Max.Add(image.Pt(1, 1))
	box = box.Intersect(p.img.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			visit(vec{float64(x) + 0.5, -float64(y) - 0.5})
		}
	}
}

func (p pen) painted(at vec) bool {
	pixel := pixelAt(at)
	return p.img.NRGBAAt(pixel.X, pixel.Y).A > 0
}

// plot lays a colour over one pixel.
func (p pen) plot(at vec, c color.NRGBA) {
	pixel := pixelAt(at)
	if c.A == 255 {
		p.img.SetNRGBA(pixel.X, pixel.Y, c)
		return
	}
	if under := p.img.NRGBAAt(pixel.X, pixel.Y); under.A > 0 {
		alpha := int(c.A) + int(under.A)*(255-int(c.A))/255
		c = scene.Mix(under, c, 100*int(c.A)/alpha)
		c.A = uint8(alpha)
	}
	p.img.SetNRGBA(pixel.X, pixel.Y, c)
}

// A rod is a line with round ends, whose radius may differ between them.
type rod struct {
	from, to             vec
	fromRadius, toRadius float64
}

func ball(at vec, radius float64) rod { return rod{at, at, radius, radius} }

func (r rod) grown(by float64) rod { return rod{r.from, r.to, r.fromRadius + by, r.toRadius + by} }

// inside visits a rod's pixels, with each one's offset from the axis as a share of the radius.
func (p pen) inside(r rod, visit func(at, normal vec)) {
	axis := r.to.minus(r.from)
	along := axis.times(1 / max(axis.dot(axis), 1e-9))
	widest := max(r.fromRadius, r.toRadius)
	reach := vec{widest, widest}
	low := vec{min(r.from.x, r.to.x), min(r.from.y, r.to.y)}
	high := vec{max(r.from.x, r.to.x), max(r.from.y, r.to.y)}
	p.each(low.minus(reach), high.plus(reach), func(at vec) {
		offset := at.minus(r.from)
		t := offset.dot(along)
		if t < 0 { // min and max are slow for floats
			t = 0
		} else if t > 1 {
			t = 1
		}
		radius := r.fromRadius + (r.toRadius-r.fromRadius)*t
		offset = offset.minus(axis.times(t))
		if radius > 0 && offset.dot(offset) <= radius*radius {
			visit(at, offset.times(1/radius))
		}
	})
}

func (p pen) fill(r rod, c color.NRGBA) { p.inside(r, func(at, _ vec) { p.plot(at, c) }) }

// model fills a rod in three tones, lit from above and in front.
func (p pen) model(r rod, c rgb) {
	p.inside(r, func(at, normal vec) { p.plot(at, tone(c, normal).solid()) })
}

func tone(c rgb, normal vec) rgb {
	switch light := normal.dot(vec{0.66, 0.75}); {
	case light > 0.42:
		return c.lit()
	case light < -0.25:
		return c.shaded()
	}
	return c
}

// glow is a rod of light: a halo, the colour and a white core.
func (p pen) glow(r rod, c rgb) {
	p.fill(r.grown(2), c.faint(35))
	p.fill(r, c.solid())
	p.fill(rod{r.from, r.to, r.fromRadius * 0.72, r.toRadius * 0.72}, c.mix(white, 50).solid())
	p.fill(rod{r.from, r.to, r.fromRadius * 0.45, r.toRadius * 0.45}, white.solid())
}

// line joins points with a stroke of the given width.
func (p pen) line(c color.NRGBA, width float64, points ...vec) {
	for i := 1; i < len(points); i++ {
		p.fill(rod{points[i-1], points[i], width/2 + 0.05, width/2 + 0.05}, c)
	}
}

func (p pen) box(x, y, width, height float64, c color.NRGBA) {
	p.polygon(c, vec{x, y}, vec{x + width, y}, vec{x + width, y + height}, vec{x, y + height})
}

func (p pen) polygon(c color.NRGBA, corners ...vec) {
	low, high := corners[0], corners[0]
	for _, v := range corners {
		low = vec{min(low.x, v.x), min(low.y, v.y)}
		high = vec{max(high.x, v.x), max(high.y, v.y)}
	}
	p.each(low, high, func(at vec) {
		inside, a := false, corners[len(corners)-1]
		for _, b := range corners {
			if (a.y > at.y) != (b.y > at.y) && at.x < a.x+(at.y-a.y)/(b.y-a.y)*(b.x-a.x) {
				inside = !inside
			}
			a = b
		}
		if inside {
			p.plot(at, c)
		}
	})
}

func (p pen) oval(centre, radii vec, c color.NRGBA) { p.ring(centre, radii, radii.x, c) }

// ring is the edge of an oval, whose thickness is measured along x.
func (p pen) ring(centre, radii vec, thickness float64, c color.NRGBA) {
	p.each(centre.minus(radii), centre.plus(radii), func(at vec) {
		d := vec{at.x - centre.x, (at.y - centre.y) * radii.x / radii.y}.length()
		if d <= radii.x && d >= radii.x-thickness {
			p.plot(at, c)
		}
	})
}

// crescent is an arc between two angles, thickest in its middle.
func (p pen) crescent(centre vec, radius, from, to, thickness float64, c color.NRGBA) {
	const steps = 16
	var corners [2 * steps]vec
	for i := range steps {
		t := float64(i) / (steps - 1)
		angle := from + (to-from)*t
		corners[i] = centre.plus(polar(radius, angle))
		corners[len(corners)-1-i] = centre.plus(polar(radius-thickness*math.Sin(t*math.Pi), angle))
	}
	p.polygon(c, corners[:]...)
}

func (p pen) star(centre vec, points int, outer, inner, turn float64, c color.NRGBA) {
	var corners []vec
	for i := range points {
		step := 360 / float64(points)
		angle := turn + float64(i)*step
		corners = append(corners, centre.plus(polar(outer, angle)), centre.plus(polar(inner, angle+step/2)))
	}
	p.polygon(c, corners...)
}

// stamp lays an image down by its middle, turned by quarters.
func (p pen) stamp(src *image.NRGBA, centre vec, quarterTurns int) {
	size := src.Rect.Size()
	corner := vec{math.Round(centre.x), math.Round(centre.y)}
	for y := range size.Y {
		for x := range size.X {
			if c := src.NRGBAAt(src.Rect.Min.X+x, src.Rect.Min.Y+y); c.A > 0 {
				offset := vec{float64(x-size.X/2) + 0.5, float64(size.Y/2-y) - 0.5}
				p.plot(corner.plus(offset.turned(90*float64(quarterTurns))), c)
			}
		}
	}
}

// recolour changes every painted pixel.
func (p pen) recolour(change func(color.NRGBA) color.NRGBA) {
	for pix := p.img.Pix; len(pix) > 0; pix = pix[4:] {
		if pix[3] > 0 {
			c := change(color.NRGBA{pix[0], pix[1], pix[2], pix[3]})
			pix[0], pix[1], pix[2], pix[3] = c.R, c.G, c.B, c.A
		}
	}
}

// used is the smallest rectangle around what is painted, and never empty.
func (p pen) used() image.Rectangle {
	var box image.Rectangle
	for y := range p.img.Rect.Dy() {
		row := p.img.Pix[y*p.img.Stride:][:p.img.Stride]
		left, right := 0, len(row)/4
		for left < right && row[4*left+3] == 0 {
			left++
		}
		for left < right && row[4*right-1] == 0 {
			right--
		}
		box = box.Union(image.Rect(left, y, right, y+1))
	}
	if box.Empty() {
		box = image.Rect(0, 0, 1, 1)
	}
	return box.Add(p.img.Rect.Min)
}

// scatter is a fixed, well-mixed number from 0 to 1 for each n, for placing stars and sparks.
func scatter(n int) float64 {
	h := uint32(n+1) * 0x9e3779b1
	h = (h ^ h>>15) * 0x85ebca6b
	return float64((h^h>>13)*0xc2b2ae35>>8) / (1 << 24)
}
