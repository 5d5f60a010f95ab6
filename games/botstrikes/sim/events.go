package sim

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// AllSeeing reads, in place of a seat, the kills and every line of chat.
const AllSeeing = MaxSeats

// eventLog keeps a seat's latest events: over ten seconds of the heaviest fighting.
type eventLog struct {
	count uint32
	ring  [128]wire.Event
}

func (l *eventLog) add(event wire.Event) {
	l.ring[l.count%uint32(len(l.ring))] = event
	l.count++
}

// EventCount is how many events there have been for a seat. They are indexed from 0.
func (w *World) EventCount(reader int) uint32 { return w.events[reader].count }

// ViewEvents writes as many of a seat's events as fit, from an index on, with firstID as the id of
// index 0. It returns the index that it really began at, which is later if events were forgotten.
func (w *World) ViewEvents(reader int, from uint32, firstID uint16, s *wire.Snapshot) uint32 {
	l := &w.events[reader]
	kept := uint32(len(l.ring))
	from = l.count - min(l.count-from, kept)
	s.EventCount = uint8(min(l.count-from, wire.MaxEvents))
	for i := range uint32(s.EventCount) {
		s.Events[i] = l.ring[(from+i)%kept]
		s.Events[i].ID = firstID + uint16(from+i)
	}
	return from
}

// Rewards for training.
const (
	roundReward  = 1 // to each winner of a round, and from each loser
	killReward   = 0.25
	deathReward  = -0.25
	damageReward = 0.0025 // for each point of health taken
	bombReward   = 0.5    // for a plant or a defuse
)

// Reward is what the last tick earned a seat.
func (w *World) Reward(seat int) float32 { return w.players[seat].reward }

// details is the data of an event for tools.
type details = map[string]any

func (w *World) report(kind string, data details) {
	w.Listener(games.Event{Tick: int(w.tick), Type: kind, Data: data})
}

func triple(v geom.Vec) [3]float32 { return [3]float32{v.X, v.Y, v.Z} }

func (w *World) reportBlow(kind string, victim int, blow wire.Event) {
	if w.Listener == nil {
		return
	}
	data := details{
		"victim": victim, "weapon": weapons[blow.Weapon].name, "position": triple(w.players[victim].Position),
	}
	if blow.Other != wire.NoSeat {
		data["attacker"] = int(blow.Other)
		data["zone"] = zones[blow.Zone].name
		data["through"] = blow.Through
	}
	if blow.Damage > 0 {
		data["damage"] = blow.Damage.Health()
	}
	w.report(kind, data)
}

func (w *World) reportBomb(kind string, seat int) {
	if w.Listener == nil {
		return
	}
	data := details{"position": triple(w.bomb.position)}
	if seat != wire.NoSeat {
		data["seat"] = seat
	}
	if w.bomb.site != wire.NoSite {
		data["site"] = string(rune('A' + w.bomb.site - wire.SiteA))
	}
	w.report(kind, data)
}

func (w *World) reportRound(kind, reason string) {
	if w.Listener == nil {
		return
	}
	data := details{
		"round":     int(w.round.Number),
		"attackers": int(w.round.Attackers),
		"score":     [2]int{w.Score(wire.Team1), w.Score(wire.Team2)},
	}
	if reason != "" {
		data["reason"], data["winner"] = reason, int(w.round.Winner)
	}
	if w.outcome.Decided() {
		data["winner"] = int(w.outcome.Winner)
	}
	w.report(kind, data)
}
