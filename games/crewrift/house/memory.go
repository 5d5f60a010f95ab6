package house

import (
	"image"
	"math/bits"

	"github.com/arenad/arenad/games/crewrift/rules"
)

// A clue is a reason to suspect someone. Later ones weigh more.
type clue uint8

const (
	noClue clue = iota
	lastWithVictim
	nearBody
	vented
	killed
)

// Suspicion is counted in points, and certain is what seeing a kill is worth.
const certain = 100

var clueWeights = [...]int{lastWithVictim: 25, nearBody: 35, vented: certain, killed: certain}

const (
	recentTicks  = 72 // for which a sighting near a body counts
	nearbyPixels = 60
	stridePixels = 6 // further than anyone walks in a tick
)

// playerRecord is what a bot remembers of one player.
type playerRecord struct {
	seenAt    int // tick of the latest sighting, or 0
	seenSince int // tick at which that run of sightings began
	pos       image.Point
	stillFor  int    // ticks spent standing there
	company   uint16 // a bit for each slot that was near it then
	bodySeen  bool
	counted   bool // its death has been weighed

	suspicion int
	clue      clue   // the weightiest since the last meeting
	room      string // where that was
	vouched   bool   // was seen to finish a task
}

// memory is what a bot has gathered in one game.
type memory struct {
	of        [rules.MaxSeats]playerRecord // by slot
	playSince int                          // tick at which the last meeting ended
	playUntil int
	tasksLeft int

	body      rules.Body
	foundBody bool
	hasNews   bool // worth the button
}

func (m *memory) beginPlay(v *rules.View) {
	m.playSince = v.Tick
	m.foundBody = false
	m.hasNews = false
	m.tasksLeft = v.TasksLeft
	for slot := range m.of {
		d := &m.of[slot]
		d.seenAt = 0
		d.company = 0
		d.clue = noClue
	}
}

// watch draws conclusions from what has changed since the last tick, and then remembers this one.
func (m *memory) watch(v *rules.View, s *skill) {
	for _, body := range v.Bodies {
		if !m.of[body.Slot].bodySeen {
			m.body, m.foundBody = body, true
			m.examine(v, body)
		}
	}
	for i := range v.Players {
		other, d := &v.Players[i], &m.of[v.Players[i].Slot]
		if i == v.Self.Index || other.Dead {
			continue
		}
		if s.deduces && m.usedVent(v, other) {
			m.hasNews = m.hasNews || d.clue < vented
			m.blame(other.Slot, vented, 1, v.Map.RoomAt(v.Me().Pos))
		}
		// The counter is public, and drops at the very tick at which a real task ends.
		late := d.stillFor - v.Config.TaskCompleteTicks
		if s.vouches && v.TasksLeft < m.tasksLeft && other.Seen && late >= -8 && late <= 0 {
			d.vouched = true
		}
	}
	m.noteSightings(v)
}

// noteSightings remembers who is where.
func (m *memory) noteSightings(v *rules.View) {
	m.playUntil, m.tasksLeft = v.Tick, v.TasksLeft
	for _, body := range v.Bodies {
		m.of[body.Slot].bodySeen = true
	}
	for i := range v.Players {
		other := &v.Players[i]
		if !other.Seen {
			continue
		}
		d := &m.of[other.Slot]
		if d.seenAt != v.Tick-1 {
			d.seenSince = v.Tick
		}
		d.stillFor++
		if d.pos != other.Pos {
			d.stillFor = 0
		}
		d.seenAt = v.Tick
		d.pos = other.Pos
		d.company = 0
		for j := range v.Players {
			near := &v.Players[j]
			if j != i && j != v.Self.Index && near.Seen && span(near.Pos, other.Pos) <= nearbyPixels {
				d.company |= 1 << near.Slot
			}
		}
	}
}

// examine shares the blame for a body that has just come into sight.
func (m *memory) examine(v *rules.View, body rules.Body) {
	kind := nearBody
	reach := nearbyPixels
	since := v.Tick - recentTicks
	if m.of[body.Slot].seenAt == v.Tick-1 {
		kind = killed
		reach = v.Config.KillRange + stridePixels
		since = v.Tick
	}
	var suspects uint16
	for i := range v.Players {
		other := &v.Players[i]
		pos, at := m.of[other.Slot].pos, m.of[other.Slot].seenAt
		if other.Seen {
			pos, at = other.Pos, v.Tick
		}
		if i != v.Self.Index && other.Slot != body.Slot && at >= max(since, 1) && rules.Within(pos, body.Pos, reach) {
			suspects |= 1 << other.Slot
		}
	}
	m.share(suspects, kind, v.Map.RoomAt(body.Pos))
}

// usedVent reports whether a player has just vanished from beside a vent in plain sight.
func (m *memory) usedVent(v *rules.View, other *rules.Person) bool {
	d := &m.of[other.Slot]
	me := v.Me()
	if other.Seen || d.seenAt != v.Tick-1 || d.bodySeen ||
		span(me.Pos, d.pos) >= rules.ViewRadius-stridePixels || m.foundBody {
		return false
	}
	byVent := false
	for _, vent := range v.Map.Vents {
		byVent = byVent || rules.Within(d.pos, vent.Centre(), v.Config.VentRange+stridePixels)
	}
	// It may have stepped into a shadow instead.
	for dy := -stridePixels; byVent && dy <= stridePixels; dy++ {
		for dx := -stridePixels; dx <= stridePixels; dx++ {
			if p := d.pos.Add(image.Pt(dx, dy)); v.Map.Floor.At(p.X, p.Y) && v.Map.Shadowed(me.Pos, p.Sub(me.Pos)) {
				return false
			}
		}
	}
	return byVent
}

// weighDeaths goes over the deaths that a meeting has revealed.
func (m *memory) weighDeaths(v *rules.View, s *skill) {
	const alibiWeight, dispersalTicks, staleTicks = 40, 300, 500
	for i := range v.Players {
		victim := &m.of[v.Players[i].Slot]
		if !v.Players[i].Dead || victim.counted {
			continue
		}
		victim.counted = true
		if !s.deduces || victim.seenAt == 0 {
			continue
		}
		// Everyone is together just after a meeting, and an old sighting says little.
		if victim.seenAt > max(m.playSince+dispersalTicks, m.playUntil-staleTicks) {
			m.share(victim.company, lastWithVictim, v.Map.RoomAt(victim.pos))
		}
		for slot := range m.of {
			if d := &m.of[slot]; d.clue < vented && d.seenAt == m.playUntil && d.seenSince <= victim.seenAt {
				d.suspicion -= alibiWeight
			}
		}
	}
}

// share splits a clue's weight between the slots in a set.
func (m *memory) share(suspects uint16, kind clue, room string) {
	for slot := range m.of {
		if suspects>>slot&1 != 0 {
			m.blame(slot, kind, bits.OnesCount16(suspects), room)
		}
	}
}

func (m *memory) blame(slot int, kind clue, among int, room string) {
	d := &m.of[slot]
	d.suspicion += clueWeights[kind] / among
	if kind == killed && among > 1 {
		kind = nearBody // it is no use swearing to what might have been someone else
	}
	if kind > d.clue {
		d.clue, d.room = kind, room
	}
}

// sawCrewBesides reports whether a living crew member other than one has been seen since a tick.
func (m *memory) sawCrewBesides(v *rules.View, slot, since int) bool {
	for i := range v.Players {
		other := &v.Players[i]
		d := &m.of[other.Slot]
		if other.Slot != slot && other.Role != rules.Imposter && !d.bodySeen && d.seenAt >= since {
			return true
		}
	}
	return false
}
