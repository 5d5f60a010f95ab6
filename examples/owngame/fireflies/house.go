package fireflies

import (
	"fmt"
	"image"

	"github.com/arenad/arenad/games"
)

// skill is how a house level plays.
type skill struct {
	thinkTicks int  // between decisions
	load       int  // the catch at which it goes home
	steals     bool // it dashes into a loaded rival
}

// skills are in the order of info.House.
var skills = []skill{{thinkTicks: 5, load: 4}, {thinkTicks: 4, load: 4}, {thinkTicks: 3, load: 4, steals: true}}

func (m *match) NewBot(seat int, spec games.BotSpec) (games.Bot, error) {
	if spec.Level < 0 || spec.Level >= len(skills) {
		return nil, fmt.Errorf("%s has no level %d", Name, spec.Level)
	}
	return &bot{&m.meadow, seat, skills[spec.Level]}, nil
}

// bot reads only what a state message holds.
type bot struct {
	meadow *meadow
	seat   int
	skill
}

func (b *bot) Act(dst []byte) []byte {
	m := b.meadow
	if m.tick%b.thinkTicks != 0 {
		return dst
	}
	me, rival := &m.catchers[b.seat], &m.catchers[1-b.seat]
	lastTrip := m.lastTick-m.tick < 4*tickRate
	goal, dash := m.nearestFly(me.at), false
	switch {
	case me.net >= b.load || me.net > 0 && lastTrip:
		goal = jars[b.seat]
	case b.steals && me.recharge == 0 && rival.net > 1 && near(me.at, rival.at, 3*reach):
		goal, dash = rival.at, true
	}
	// The division drops a small gap on either axis, so that the bot does not zigzag.
	return append(dst, buttons(goal.Sub(me.at).Div(4*pixel), dash))
}

func (m *meadow) nearestFly(from image.Point) image.Point {
	nearest := m.flies[0].at
	for _, fly := range m.flies[1:] {
		if squaredDistance(from, fly.at) < squaredDistance(from, nearest) {
			nearest = fly.at
		}
	}
	return nearest
}
