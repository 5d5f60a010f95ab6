package fireflies

import (
	"image"
	"math/rand/v2"

	"github.com/arenad/arenad/scene"
)

// Positions are whole numbers, so that every processor gets the same ones.
const (
	pixel  = 16 // units
	width  = 192 * pixel
	height = 100 * pixel

	flyCount  = 7
	netSize   = 5
	reach     = 7 * pixel
	jarReach  = 11 * pixel
	walkSpeed = 44 // units a tick
	flyWeight = 4  // what each firefly in the net takes off that
	dashSpeed = 100

	countdownTicks = 2 * tickRate
	dashTicks      = 5
	rechargeTicks  = 2 * tickRate // from the start of a dash
	dizzyTicks     = 14
)

var jars = [seats]image.Point{{12 * pixel, height / 2}, {width - 12*pixel, height / 2}}

// meadow is the whole state of play. It holds no pointers, so an assignment copies it.
type meadow struct {
	tick, lastTick int
	catchers       [seats]catcher
	flies          [flyCount]firefly
	random         rand.PCG
}

type catcher struct {
	at       image.Point
	held     uint8 // buttons, as in package scene
	net, jar int   // fireflies
	recharge int   // ticks until the next dash
	dizzy    int   // ticks until it can move

	// On the latest tick.
	delivered, stole int
	// In the whole match.
	caught, stolen int
}

type firefly struct{ at, velocity image.Point }

func newMeadow(seed int64, seconds int) meadow {
	m := meadow{lastTick: countdownTicks + seconds*tickRate}
	m.random.Seed(uint64(seed), 0)
	for seat := range m.catchers {
		m.catchers[seat].at = jars[seat].Add(image.Pt((1-2*seat)*16*pixel, 0))
	}
	for i := range m.flies {
		m.flies[i] = m.newFly()
	}
	return m
}

// between draws a number from low to high.
func (m *meadow) between(low, high int) int { return low + int(m.random.Uint64()%uint64(high-low+1)) }

func (m *meadow) newFly() firefly {
	return firefly{
		at:       image.Pt(m.between(width/5, width*4/5), m.between(0, height)),
		velocity: image.Pt(m.between(-10, 10), m.between(-10, 10)),
	}
}

func (m *meadow) step() {
	m.tick++
	for i := range m.flies {
		m.flies[i].drift()
	}
	if m.tick <= countdownTicks {
		return
	}
	for seat := range m.catchers {
		m.catchers[seat].move()
	}
	m.steal()
	// The seats take turns at being first, so that neither wins every tie.
	m.catch(m.tick % seats)
	m.catch(1 - m.tick%seats)
	for seat := range m.catchers {
		m.catchers[seat].deliver(jars[seat])
	}
}

func (f *firefly) drift() {
	f.at = f.at.Add(f.velocity)
	if f.at.X < width/8 || f.at.X > width*7/8 {
		f.velocity.X = -f.velocity.X
	}
	if f.at.Y < 0 || f.at.Y > height {
		f.velocity.Y = -f.velocity.Y
	}
}

func (c *catcher) dashing() bool { return c.recharge > rechargeTicks-dashTicks }

func (c *catcher) move() {
	c.delivered, c.stole = 0, 0
	c.recharge = max(0, c.recharge-1)
	if c.dizzy > 0 {
		c.dizzy--
		return
	}
	way := direction(c.held)
	if c.held&scene.ButtonA != 0 && c.recharge == 0 && way != (image.Point{}) {
		c.recharge = rechargeTicks
	}
	speed := walkSpeed - flyWeight*c.net
	if c.dashing() {
		speed = dashSpeed
	}
	if way.X != 0 && way.Y != 0 {
		speed = speed * 7 / 10
	}
	c.at.X = min(max(c.at.X+way.X*speed, 0), width)
	c.at.Y = min(max(c.at.Y+way.Y*speed, 0), height)
}

// steal moves the catch of one who is dashed into to the dasher's net. What does not fit is lost.
func (m *meadow) steal() {
	for seat := range m.catchers {
		thief, victim := &m.catchers[seat], &m.catchers[1-seat]
		if thief.dashing() && !victim.dashing() && victim.net > 0 && near(thief.at, victim.at, reach) {
			thief.stole = min(victim.net, netSize-thief.net)
			thief.net += thief.stole
			thief.stolen += thief.stole
			victim.net = 0
			victim.dizzy = dizzyTicks
		}
	}
}

func (m *meadow) catch(seat int) {
	c := &m.catchers[seat]
	for i, fly := range m.flies {
		if c.net < netSize && c.dizzy == 0 && near(c.at, fly.at, reach) {
			c.net++
			c.caught++
			m.flies[i] = m.newFly()
		}
	}
}

func (c *catcher) deliver(jar image.Point) {
	if near(c.at, jar, jarReach) {
		c.delivered = c.net
		c.jar += c.net
		c.net = 0
	}
}

func squaredDistance(a, b image.Point) int {
	gap := a.Sub(b)
	return gap.X*gap.X + gap.Y*gap.Y
}

func near(a, b image.Point, within int) bool { return squaredDistance(a, b) <= within*within }

// direction is -1, 0 or 1 on each axis.
func direction(held uint8) image.Point {
	down := func(button uint8) int { return int(held & button / button) }
	return image.Pt(down(scene.ButtonRight)-down(scene.ButtonLeft), down(scene.ButtonDown)-down(scene.ButtonUp))
}

// buttons is the reverse of direction, by the sign on each axis.
func buttons(way image.Point, dash bool) (held uint8) {
	hold := func(button uint8, down bool) {
		if down {
			held |= button
		}
	}
	hold(scene.ButtonLeft, way.X < 0)
	hold(scene.ButtonRight, way.X > 0)
	hold(scene.ButtonUp, way.Y < 0)
	hold(scene.ButtonDown, way.Y > 0)
	hold(scene.ButtonA, dash)
	return held
}
