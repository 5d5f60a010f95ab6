package fireflies

import (
	"cmp"
	"image"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/features"
)

// observation is what a policy sees. It is mirrored so that the seat's own jar is always on the left.
type observation struct {
	TimeLeft, Lead float32
	Home           offset
	You, Rival     catcherFeatures
	Flies          [3]offset // nearest first
}

// offset is from the seat's catcher, over the meadow's height.
type offset struct{ X, Y float32 }

type catcherFeatures struct {
	At                  offset
	Net, CanDash, Dizzy float32
}

type action struct {
	way  image.Point // to the right is away from home
	dash bool
}

// actions are the nine ways to go, walking and then dashing.
var actions, actionNames = func() (actions []action, names []string) {
	steps := []int{0, -1, 1}
	for _, dash := range []string{"", "dash"} {
		for y, vertical := range []string{"", "up", "down"} {
			for x, horizontal := range []string{"", "back", "forward"} {
				actions = append(actions, action{image.Pt(steps[x], steps[y]), dash != ""})
				names = append(names, features.ActionName(vertical, horizontal, dash))
			}
		}
	}
	return actions, names
}()

// Tasks implements features.Trainable.
func (*game) Tasks() []*features.Task {
	return []*features.Task{{
		Spec: features.Describe[observation](actionNames),
		NewSeat: func(m games.Match, seat int) (features.Seat, error) {
			return &learner{meadow: &m.(*match).meadow, seat: seat}, nil
		},
	}}
}

// learner is a policy's seat.
type learner struct {
	meadow *meadow
	seat   int
	held   uint8
}

func (l *learner) mirror(p image.Point) image.Point { return image.Pt(p.X*(1-2*l.seat), p.Y) }

func (l *learner) Choose(action int) {
	l.held = buttons(l.mirror(actions[action].way), actions[action].dash)
}

func (l *learner) Input(dst []byte) []byte { return append(dst, l.held) }

func (l *learner) MoveTo(m games.Match) features.Seat {
	return &learner{meadow: &m.(*match).meadow, seat: l.seat, held: l.held}
}

func (l *learner) Observe(dst []byte) {
	m := l.meadow
	me, rival := &m.catchers[l.seat], &m.catchers[1-l.seat]
	to := func(at image.Point) offset {
		gap := l.mirror(at.Sub(me.at))
		return offset{float32(gap.X) / height, float32(gap.Y) / height}
	}
	describe := func(c *catcher) catcherFeatures {
		return catcherFeatures{
			At:      to(c.at),
			Net:     float32(c.net) / netSize,
			CanDash: features.Flag(c.recharge == 0),
			Dizzy:   features.Flag(c.dizzy > 0),
		}
	}
	out := features.In[observation](dst)
	out.TimeLeft = float32(m.lastTick-m.tick) / float32(m.lastTick)
	out.Lead = float32(me.jar-rival.jar) / 10
	out.Home = to(jars[l.seat])
	out.You, out.Rival = describe(me), describe(rival)
	flies := m.flies
	slices.SortStableFunc(flies[:], func(a, b firefly) int {
		return cmp.Compare(squaredDistance(me.at, a.at), squaredDistance(me.at, b.at))
	})
	for i := range out.Flies {
		out.Flies[i] = to(flies[i].at)
	}
}
