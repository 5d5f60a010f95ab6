package rules

import (
	"cmp"
	"image"

	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// maxSlide is how many pixels a player may slip sideways to get past a corner.
const maxSlide = 3

// Direction is where a mask points, as -1, 0 or 1 on each axis. Opposite buttons cancel.
func (b Buttons) Direction() image.Point {
	return image.Pt(bit(b&Right != 0)-bit(b&Left != 0), bit(b&Down != 0)-bit(b&Up != 0))
}

func (g *Game) move(p *Player, direction image.Point) {
	c := g.Config
	p.Velocity = image.Pt(c.accelerate(p.Velocity.X, direction.X), c.accelerate(p.Velocity.Y, direction.Y))
	if direction.X != 0 {
		p.FacingLeft = direction.X < 0
	}
	p.Carry = p.Carry.Add(p.Velocity)
	if !p.Alive {
		c.drift(&p.Pos.X, &p.Carry.X, &p.Velocity.X, g.Map.Width)
		c.drift(&p.Pos.Y, &p.Carry.Y, &p.Velocity.Y, g.Map.Height)
		return
	}
	g.walk(&p.Pos, &p.Carry.X, p.Velocity.X, image.Pt(1, 0), cmp.Or(direction.Y, p.Velocity.Y))
	g.walk(&p.Pos, &p.Carry.Y, p.Velocity.Y, image.Pt(0, 1), cmp.Or(direction.X, p.Velocity.X))
}

func (c *Config) accelerate(velocity, direction int) int {
	switch {
	case direction != 0:
		return max(-c.MaxSpeed, min(velocity+direction*c.Accel, c.MaxSpeed))
	case velocity == 0:
		return 0
	}
	velocity = velocity * c.FrictionNum / c.FrictionDen
	if abs(velocity) < c.StopThreshold {
		return 0
	}
	return velocity
}

// drift moves a ghost along one axis, through everything but the edge of the map.
func (c *Config) drift(position, carry, velocity *int, size int) {
	wanted := *position + *carry/c.MotionScale
	*carry %= c.MotionScale
	*position = max(0, min(wanted, size-1))
	if *position != wanted {
		*carry = 0
		if (*velocity < 0) == (wanted < 0) {
			*velocity = 0
		}
	}
}

// walk spends the carry of one axis, a pixel at a time. lean is the motion on the other axis, which
// decides the side to slide to first. A wall stops the carry but not the velocity.
func (g *Game) walk(pos *image.Point, carry *int, velocity int, axis image.Point, lean int) {
	scale, floor := g.Config.MotionScale, &g.Map.Floor
	for abs(*carry) >= scale {
		sign := cmp.Compare(*carry, 0)
		step := axis.Mul(sign)
		next := pos.Add(step)
		if !floor.At(next.X, next.Y) {
			side := image.Pt(axis.Y, axis.X)
			if lean <= 0 {
				side = side.Mul(-1)
			}
			reach := min(max(abs(*carry)/scale, (abs(velocity)+scale-1)/scale), maxSlide)
			var ok bool
			next, ok = slide(floor, *pos, step, side, reach)
			if !ok {
				*carry = 0
				return
			}
		}
		*pos = next
		*carry -= sign * scale
	}
}

// slide finds the nearest way forward within reach to either side, trying side first.
func slide(floor *shipmap.Mask, from, step, side image.Point, reach int) (to image.Point, ok bool) {
	var blocked [2]bool
	for k := 1; k <= reach; k++ {
		for i, offset := range [...]int{k, -k} {
			beside := from.Add(side.Mul(offset))
			blocked[i] = blocked[i] || !floor.At(beside.X, beside.Y)
			to = beside.Add(step)
			if !blocked[i] && floor.At(to.X, to.Y) {
				return to, true
			}
		}
	}
	return from, false
}

func (p *Player) teleport(to image.Point) {
	p.Pos = to
	p.Velocity = image.Point{}
	p.Carry = image.Point{}
}

func abs(v int) int { return max(v, -v) }

// SquaredDistance is the square of the straight distance between two pixels.
func SquaredDistance(a, b image.Point) int {
	d := a.Sub(b)
	return d.X*d.X + d.Y*d.Y
}

// Within reports whether two pixels are at most reach apart, as every range in the game is measured.
func Within(a, b image.Point, reach int) bool { return SquaredDistance(a, b) <= reach*reach }
