package treebot

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// angles is a view, or the difference of two, in the game's degrees.
type angles struct{ yaw, pitch float32 }

func (v angles) plus(w angles) angles  { return angles{geom.Turn(0, v.yaw+w.yaw), v.pitch + w.pitch} }
func (v angles) minus(w angles) angles { return angles{geom.Turn(w.yaw, v.yaw), v.pitch - w.pitch} }
func (v angles) times(k float32) angles {
	return angles{float32(v.yaw * k), float32(v.pitch * k)}
}
func (v angles) size() float32 { return geom.Vec{X: v.yaw, Y: v.pitch}.Len() }

func (b *Bot) realView() angles {
	return angles{b.view.Motor.Yaw.Degrees(), b.view.Motor.Pitch.Degrees()}
}

// toward is the view that looks at a point.
func (b *Bot) toward(p geom.Vec) angles {
	way := p.Sub(b.eye)
	if way != b.line { // several nodes ask about one target, and a bot at its post asks on every tick
		b.line = way
		b.lineView.yaw, b.lineView.pitch = way.Angles()
	}
	yaw, pitch := b.lineView.yaw, b.lineView.pitch
	if way.Flat() == (geom.Vec{}) {
		yaw = b.facing.yaw
	}
	return angles{yaw, geom.Clamp(pitch, -wire.MaxPitchDegrees, wire.MaxPitchDegrees)}
}

type lookKind uint8

const (
	looksNowhere lookKind = iota
	watching              // a move's own look, which the others override
	looking               // an exact turn
	aiming                // a turn with the skill's errors
)

type lookRequest struct {
	kind   lookKind
	target tree.Entry // unless looking
	view   angles
}

// turn moves the wanted view as the tick's winning node asks.
func (b *Bot) turn() {
	switch {
	case b.look.kind == aiming:
		b.facing = b.aim.follow(b, &b.look.target)
	case b.look.kind == looking:
		b.facing = b.look.view
	case b.look.kind == watching:
		b.ease(b.toward(aimPoint(&b.look.target)))
	case b.move.lookAhead && b.walk.node == b.move.node:
		b.ease(b.toward(b.walk.ahead.Up(physics.StandEye)).plus(b.glance.next(b)))
	}
	b.facing.pitch = geom.Clamp(b.facing.pitch, -wire.MaxPitchDegrees, wire.MaxPitchDegrees)
}

// ease turns toward a view as someone does who is in no hurry.
func (b *Bot) ease(view angles) {
	const share = 0.15 // of what is left, on each tick
	b.facing = b.facing.plus(view.minus(b.facing).times(share))
}

// A swing carries an offset to its end over some ticks, along a curve.
type swing struct {
	tick, ticks int32
	bias        float32 // the share that is done at half time
}

func newSwing(ticks int32, bias float64) swing {
	return swing{ticks: max(1, ticks), bias: geom.Clamp(float32(bias), 0.01, 0.99)}
}

func (s *swing) over() bool { return s.tick >= s.ticks }

// advance returns the share of what is left that this tick covers, so that the start and the end
// may move while a swing is under way.
func (s *swing) advance() float32 {
	left := func() float32 {
		t := float32(s.tick) / float32(s.ticks)
		return 1 - t/(float32((1/s.bias-2)*(1-t))+1)
	}
	before := left()
	s.tick++
	if s.over() || before <= 0 {
		return 1
	}
	return 1 - left()/before
}

// glance is how a walking bot looks about.
type glance struct {
	swing
	offset, end angles
	nextAt      int32
}

func (g *glance) next(b *Bot) angles {
	a, skill := b.agent, b.skill
	if b.now >= g.nextAt {
		// The sum of two draws makes wide glances rare.
		within := func(widest float64) float32 {
			return float32((a.Between(-widest, widest) + a.Between(-widest, widest)) / 2)
		}
		g.end = angles{within(min(skill.glanceYaw, 180)), within(min(skill.glancePitch, 90))}
		g.swing = newSwing(skill.glanceTime.ticks(a), skill.glanceBias)
		g.nextAt = b.now + g.ticks + skill.glanceInterval.ticks(a)
	}
	if !g.over() {
		g.offset = g.offset.plus(g.end.minus(g.offset).times(g.advance()))
	}
	return g.offset
}

// aim is the hand on the mouse. The bot reads the target's position and speed now and then, follows
// where it believes the target to be, and swings the gap between that and its view shut: first with
// misses that shrink, then with small corrections.
type aim struct {
	swing
	lastAt   int32  // the last tick on which the bot aimed
	lastTrue angles // toward the target then
	tracking bool
	miss     float32 // degrees
	gap, end angles
	allowing bool // for recoil, in this correction

	id             int32
	read, velocity geom.Vec // metres, and metres a tick
	readAt, nextAt int32
}

func (m *aim) follow(b *Bot, target *tree.Entry) angles {
	const forgetTicks = tree.TickRate / 2
	a := b.agent
	skill := b.skill
	direct := b.toward(aimPoint(target))
	fresh := m.lastAt == 0 || b.now-m.lastAt > forgetTicks ||
		direct.minus(m.lastTrue).size() > float32(skill.newTargetBeyond)
	resumed := m.lastAt != b.now-1
	m.lastAt, m.lastTrue = b.now, direct

	believed := b.toward(m.believed(b.now))
	if fresh || resumed || b.now >= m.nextAt || target.ID != m.id {
		before := believed
		m.readTarget(b, target, fresh)
		believed = b.toward(m.read)
		m.gap = m.gap.plus(before.minus(believed))
		if fresh || resumed {
			m.gap = b.facing.minus(believed)
		}
	}
	switch {
	case fresh:
		// A bot that already points near the target does not swing away from it.
		m.tracking, m.miss = false, min(float32(skill.miss.draw(a)), m.gap.size())
		m.begin(b)
	case m.over():
		m.miss = float32(m.miss * geom.Clamp(float32(skill.missRatio), 0, 1))
		m.begin(b)
	}
	end := m.end
	if m.allowing {
		end = end.minus(recoil(b))
	}
	m.gap = m.gap.plus(end.minus(m.gap).times(m.advance()))
	return believed.plus(m.gap)
}

func recoil(b *Bot) angles { return angles{b.view.Player.RecoilYaw, b.view.Player.RecoilPitch} }

func (m *aim) believed(now int32) geom.Vec {
	return m.read.Add(m.velocity.Scale(float32(now - m.readAt)))
}

func (m *aim) readTarget(b *Bot, target *tree.Entry, fresh bool) {
	const fastestMetres = 7.0 / tree.TickRate // a tick; anything faster has respawned
	p := aimPoint(target)
	if target.Kind == tree.Player {
		p, _ = b.exposed(target)
	}
	velocity := p.Sub(m.read).Flat().Scale(1 / float32(max(1, b.now-m.readAt)))
	if fresh || target.Kind != tree.Player || target.ID != m.id || target.Time != b.now ||
		velocity.Len() > fastestMetres {
		velocity = geom.Vec{}
	}
	m.id = target.ID
	m.read = p
	m.velocity = velocity
	m.readAt, m.nextAt = b.now, b.now+b.skill.focusInterval.ticks(b.agent)
}

// begin starts the next swing or correction.
func (m *aim) begin(b *Bot) {
	a, skill := b.agent, b.skill
	m.allowing = a.Rand.Float64() < skill.recoilChance
	m.tracking = m.tracking || m.gap.size() < float32(skill.acquiredWithin)
	if m.tracking {
		m.swing = newSwing(skill.trackTime.ticks(a), skill.trackBias)
		m.end = angles{}
		return
	}
	sin, cos := geom.SinCos(float32(a.Between(0, 360)))
	m.swing, m.end = newSwing(skill.swingTime.ticks(a), skill.swingBias), angles{cos, sin}.times(min(m.miss, 90))
	m.tracking = m.miss < float32(skill.acquiredWithin)
}

// onTarget reports whether the real view is near enough to fire. Up close a body is wider than the
// skill's tolerance.
func (b *Bot) onTarget(target *tree.Entry) bool {
	const halfWidthDegrees = 14 // of a body at one metre
	p := aimPoint(target)
	tolerance := float32(b.skill.readyWithin)
	if target.Kind == tree.Player {
		tolerance = max(tolerance, halfWidthDegrees/max(1, p.Dist(b.eye)))
		if b.aim.id == target.ID && b.aim.lastAt == b.now-1 {
			p.Y = b.aim.read.Y // the head, if that is all there is to see
		}
	}
	off := b.realView().minus(b.toward(p))
	return min(off.size(), off.plus(recoil(b)).size()) < tolerance
}
