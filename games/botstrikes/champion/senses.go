package champion

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// senses is what a bot keeps of its snapshots.
type senses struct {
	friends   [wire.MaxSeats]geom.Vec // where each teammate was last known to be
	lead      clue                    // the latest sight or sound of an enemy
	loss      clue                    // the latest death of a teammate
	hurtAt    uint32
	contactAt uint32 // when enemies came into sight
	targetAt  uint32 // when an enemy was last in sight
}

// A clue is a place and a tick. The zero value is none.
type clue struct {
	at   geom.Vec
	tick uint32
}

func (b *Bot) within(tick uint32, seconds float32) bool {
	return tick != 0 && float32(b.now-tick) < seconds*wire.TickRate
}

func (b *Bot) isFriend(seat uint8) bool {
	team := b.view.Player.Team
	return seat != b.view.Seat && team != wire.NoTeam && b.view.Roster[seat].Team == team
}

// isTarget consults the roster too, which knows of a death before the delayed body shows it.
func (b *Bot) isTarget(body *wire.Remote) bool {
	return body.Alive && b.view.Roster[body.Seat].Alive && !b.isFriend(body.Seat)
}

// livingFriends yields each living teammate's seat and place.
func (b *Bot) livingFriends(yield func(seat uint8, at geom.Vec) bool) {
	for seat := range uint8(wire.MaxSeats) {
		if b.view.Roster[seat].Alive && b.isFriend(seat) && !yield(seat, b.friends[seat]) {
			return
		}
	}
}

func (b *Bot) sense() {
	for _, mate := range b.view.TeammateList() {
		b.friends[mate.Seat] = mate.Position
	}
	for _, shot := range b.view.GunshotList() {
		if at := shot.Position.Metres(); !b.friendlyFire(at) {
			b.lead = clue{at, b.now}
		}
	}
	for i := range b.view.RemoteList() {
		if body := &b.view.Remotes[i]; b.isFriend(body.Seat) {
			b.friends[body.Seat] = body.Position
		} else if b.isTarget(body) {
			b.lead = clue{body.Position, b.now}
			if !b.within(b.targetAt, 0.1) {
				b.contactAt = b.now
			}
			b.targetAt = b.now
		}
	}
	for _, event := range b.view.EventList() {
		if event.Type == wire.EventHurt {
			b.hurtAt = b.now
		} else if event.Type == wire.EventKill && b.isFriend(event.Victim) {
			b.loss = clue{b.friends[event.Victim], b.now}
		} else if event.Type == wire.EventKill && b.view.RemoteCount > 0 {
			b.forget(event.Victim)
		}
	}
}

// forget drops the lead if it was to someone who has just died in sight.
func (b *Bot) forget(victim uint8) {
	for _, body := range b.view.RemoteList() {
		if body.Seat == victim && body.Position.Dist(b.lead.at) < 2 {
			b.lead = clue{}
		}
	}
}

// friendlyFire reports whether a shot came from where a teammate is, or has just died.
func (b *Bot) friendlyFire(at geom.Vec) bool {
	const slackMetres = 1.5 // a shot's position is rounded
	for _, friend := range b.livingFriends {
		if friend.Dist(at) < slackMetres {
			return true
		}
	}
	return b.within(b.loss.tick, 0.5) && b.loss.at.Dist(at) < slackMetres
}

// watch looks where an enemy is likeliest to appear, which is at a given place unless there is news.
func (b *Bot) watch(usual geom.Vec) {
	const nearMetres = 30
	switch {
	case b.within(b.hurtAt, 0.5):
		b.sweep()
	case b.within(b.lead.tick, 2) && b.lead.at.Dist(b.position()) < nearMetres:
		b.lookAt(b.lead.at)
	default:
		b.lookAt(usual)
	}
}
