package house

import "github.com/arenad/arenad/games/sshfighter/rules"

// One clean hit can begin a string that takes the whole round, most of it past the horizon. These costs, in health,
// stand for the rest of it.
const (
	jumpRisk   = 23 // since there is no guard in the air
	safeLoss   = 8  // a punch's, or some chip
	stringRisk = 2  // for each point lost beyond that
)

// underFireTicks is how long after a projectile the rival is taken to be keeping its distance.
const underFireTicks = 45

func (b *Bot) noteShots(f *rules.Fight) {
	b.shotAt = max(0, b.shotAt-1)
	for i := range f.Projectiles {
		if f.Projectiles[i].Owner != b.side {
			b.shotAt = underFireTicks
		}
	}
}

// risk is what the future that an action has just led to may go on to cost. Under fire it counts for nothing, since a
// careful fighter would never get through.
func (b *Bot) risk(a *action) float64 {
	if !b.level.punishes || b.shotAt > 0 {
		return 0
	}
	lost := b.present.Fighters[b.side].HP - b.future.Fighters[b.side].HP
	cost := stringRisk * max(0, lost-safeLoss)
	if a.buttons == rules.JumpButton {
		cost += jumpRisk
	}
	return float64(cost)
}
