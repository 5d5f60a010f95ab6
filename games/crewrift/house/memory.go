package house

import (
	"image"
	"math/bits"
	"slices"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// A Clue is a reason to suspect someone. Later ones weigh more.
type Clue uint8

// The clues.
const (
	NoClue Clue = iota
	LastWithVictim
	NearBody
	Vented
	Killed
)

// Suspicion is counted in points, and certain is what seeing a kill is worth.
const certain = 100

var clueWeights = [...]int{LastWithVictim: 25, NearBody: 35, Vented: certain, Killed: certain}

const (
	recentTicks  = 72 // for which a sighting near a body counts
	nearbyPixels = 60
	stridePixels = 6 // further than anyone walks in a tick
)

// A Record is what a bot remembers of one player.
type Record struct {
	SeenAt    int // tick of the latest sighting, or 0
	SeenSince int // tick at which that run of sightings began
	Pos       image.Point
	stillFor  int    // ticks spent standing there
	Company   uint16 // a bit for each slot that was near it then
	bodySeen  bool
	counted   bool // its death has been weighed
	SeenToDie bool
	Beside    uint16 // a bit for each slot that was by its body
	VentedAt  int    // tick at which it was last seen to vent, or 0
	WorkedAt  int    // and to finish a task

	suspicion int
	Clue      Clue   // the weightiest since the last meeting
	room      string // where that was
}

// Case is the suspicion, less what speaks for the player.
func (r *Record) Case() int {
	if r.WorkedAt > 0 && r.Clue < Vented {
		return r.suspicion + vouchedWeight
	}
	return r.suspicion
}

// memory is what a bot has gathered in one game.
type memory struct {
	of        [rules.MaxSeats]Record // by slot
	playSince int                    // tick at which the last meeting ended
	playUntil int
	tasksLeft int // the whole crew's
	ownTasks  int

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
		d.SeenAt = 0
		d.Company = 0
		d.Clue = NoClue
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
		if s.deduces && m.usedVent(v, other, s) {
			m.hasNews = m.hasNews || d.Clue < Vented
			d.VentedAt = v.Tick
			m.blame(other.Slot, Vented, 1, v.Map.RoomAt(v.Me().Pos))
		}
	}
	if s.vouches {
		m.noteWork(v)
	}
	m.noteSightings(v)
}

// noteWork clears whoever has just finished a task. The counter is public, and drops at the very tick at which a real
// task ends. An imposter that only waits beside a worker stands still for as long, so there must be no other worker.
func (m *memory) noteWork(v *rules.View) {
	if v.TasksLeft >= m.tasksLeft || len(v.Self.Tasks) < m.ownTasks {
		return
	}
	var worker *Record
	for i := range v.Players {
		other, d := &v.Players[i], &m.of[v.Players[i].Slot]
		late := d.stillFor - v.Config.TaskCompleteTicks
		if i == v.Self.Index || !other.Seen || other.Dead || late < -8 || late > 0 || !atStation(v.Map, other.Pos) {
			continue
		}
		if worker != nil {
			return
		}
		worker = d
	}
	if worker != nil {
		worker.WorkedAt = v.Tick
	}
}

func atStation(m *shipmap.Map, p image.Point) bool {
	return slices.ContainsFunc(m.Tasks, func(task shipmap.Task) bool { return task.Contains(p) })
}

// noteSightings remembers who is where.
func (m *memory) noteSightings(v *rules.View) {
	m.playUntil = v.Tick
	m.tasksLeft, m.ownTasks = v.TasksLeft, len(v.Self.Tasks)
	for _, body := range v.Bodies {
		m.of[body.Slot].bodySeen = true
	}
	var earlier uint // a bit for each index, of the others in sight so far
	for i := range v.Players {
		other := &v.Players[i]
		if !other.Seen {
			continue
		}
		d := &m.of[other.Slot]
		if d.SeenAt != v.Tick-1 {
			d.SeenSince = v.Tick
		}
		d.stillFor++
		if d.Pos != other.Pos {
			d.stillFor = 0
		}
		d.SeenAt = v.Tick
		d.Pos = other.Pos
		d.Company = 0
		if i == v.Self.Index {
			continue
		}
		for rest := earlier; rest != 0; rest &= rest - 1 {
			if near := &v.Players[bits.TrailingZeros(rest)]; span(near.Pos, other.Pos) <= nearbyPixels {
				d.Company |= 1 << near.Slot
				m.of[near.Slot].Company |= 1 << other.Slot
			}
		}
		earlier |= 1 << i
	}
}

// examine shares the blame for a body that has just come into sight.
func (m *memory) examine(v *rules.View, body rules.Body) {
	kind := NearBody
	reach := nearbyPixels
	since := v.Tick - recentTicks
	if m.of[body.Slot].SeenAt == v.Tick-1 {
		kind = Killed
		reach = v.Config.KillRange + stridePixels
		since = v.Tick
	}
	var suspects uint16
	for i := range v.Players {
		other := &v.Players[i]
		pos, at := m.of[other.Slot].Pos, m.of[other.Slot].SeenAt
		if other.Seen {
			pos, at = other.Pos, v.Tick
		}
		if i != v.Self.Index && other.Slot != body.Slot && at >= max(since, 1) && rules.Within(pos, body.Pos, reach) {
			suspects |= 1 << other.Slot
		}
	}
	m.of[body.Slot].SeenToDie, m.of[body.Slot].Beside = kind == Killed, suspects
	m.share(suspects, kind, v.Map.RoomAt(body.Pos))
}

// usedVent reports whether a player has just vanished from beside a vent in plain sight.
func (m *memory) usedVent(v *rules.View, other *rules.Person, s *skill) bool {
	d := &m.of[other.Slot]
	me := v.Me()
	if other.Seen || d.SeenAt != v.Tick-1 || d.bodySeen ||
		span(me.Pos, d.Pos) >= rules.ViewRadius-stridePixels || m.foundBody {
		return false
	}
	byVent := false
	for _, vent := range v.Map.Vents {
		byVent = byVent || rules.Within(d.Pos, vent.Centre(), v.Config.VentRange+stridePixels)
	}
	// It may have stepped into a shadow instead.
	for dy := -stridePixels; byVent && dy <= stridePixels; dy++ {
		for dx := -stridePixels; dx <= stridePixels; dx++ {
			if p := d.Pos.Add(image.Pt(dx, dy)); v.Map.Floor.At(p.X, p.Y) && s.mayHide(v.Map, me.Pos, p) {
				return false
			}
		}
	}
	return byVent
}

// mayHide reports whether a pixel could be in shadow.
func (s *skill) mayHide(ship *shipmap.Map, from, to image.Point) bool {
	if !s.floorOnly {
		return ship.Shadowed(from, to.Sub(from))
	}
	steps := span(from, to)
	for step := 1; step <= steps; step++ {
		if p := from.Add(to.Sub(from).Mul(step).Div(steps)); !ship.Floor.At(p.X, p.Y) {
			return true
		}
	}
	return false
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
		if !s.deduces || victim.SeenAt == 0 {
			continue
		}
		// Everyone is together just after a meeting, and an old sighting says little.
		if victim.SeenAt > max(m.playSince+dispersalTicks, m.playUntil-staleTicks) {
			m.share(victim.Company, LastWithVictim, v.Map.RoomAt(victim.Pos))
		}
		for slot := range m.of {
			if d := &m.of[slot]; d.Clue < Vented && d.SeenAt == m.playUntil && d.SeenSince <= victim.SeenAt {
				d.suspicion -= alibiWeight
			}
		}
	}
}

// share splits a clue's weight between the slots in a set.
func (m *memory) share(suspects uint16, kind Clue, room string) {
	for slot := range m.of {
		if suspects>>slot&1 != 0 {
			m.blame(slot, kind, bits.OnesCount16(suspects), room)
		}
	}
}

func (m *memory) blame(slot int, kind Clue, among int, room string) {
	d := &m.of[slot]
	d.suspicion += clueWeights[kind] / among
	if kind == Killed && among > 1 {
		kind = NearBody // it is no use swearing to what might have been someone else
	}
	if kind > d.Clue {
		d.Clue, d.room = kind, room
	}
}

// sawCrewBesides reports whether a living crew member other than one has been seen since a tick.
func (m *memory) sawCrewBesides(v *rules.View, slot, since int) bool {
	for i := range v.Players {
		other := &v.Players[i]
		d := &m.of[other.Slot]
		if other.Slot != slot && other.Role != rules.Imposter && !d.bodySeen && d.SeenAt >= since {
			return true
		}
	}
	return false
}
