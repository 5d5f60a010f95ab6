package house

import (
	"math"
	"sync"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

const (
	threatGaps    = 16
	threatGapStep = 8  // pixels
	threatTicks   = 40 // long enough for any special's last hit
)

// A threat is what a special does to a fighter who neither moves nor guards.
type threat struct {
	ticks  int // until its first hit
	damage int // of all its hits
}

// threats are those of one fighter's specials, from each gap.
type threats [threatGaps][3]threat

// rosterThreats are found by trying each special, since frame data leaves out dashes, shots and further hits.
var rosterThreats = sync.OnceValue(func() *[len(rules.Roster)]threats {
	var all [len(rules.Roster)]threats
	for cursor := range all {
		for step := range all[cursor] {
			for special := range all[cursor][step] {
				gap := nearestGap + step*threatGapStep + threatGapStep/2
				all[cursor][step][special] = trySpecial(cursor, special, float64(gap))
			}
		}
	}
	return &all
})

func trySpecial(cursor, special int, gap float64) (found threat) {
	const start = 50 // leaves room for the widest gap
	f := rules.NewFight(rules.Config{Cursors: [2]int{cursor, cursor}})
	f.Phase = rules.Fighting
	f.Fighters[0].X = start
	f.Fighters[1].X = start + gap
	f.Pending[0] = rules.Roster[cursor].Specials[special].Input(+1)
	for tick := range threatTicks {
		f.HitStop = 0
		f.Step()
		if found.damage == 0 {
			found.ticks = tick
		}
		found.damage = rules.MaxHP - f.Fighters[1].HP
	}
	return found
}

// worst is the special, counted from 1, that hurts most of those which land before the target can guard. It is 0 if
// there is none.
func (t *threats) worst(f, target *rules.Fighter) (special, damage int) {
	step := max(0, int(math.Abs(f.X-target.X)-nearestGap)/threatGapStep)
	if step >= threatGaps {
		return 0, 0
	}
	const reachedHeight, reachedAfter = 46, 6 // by most specials, in pixels and ticks
	openTicks := busyTicks(target)
	if !target.LowEnoughToGuard() && target.HeightAfter(reachedAfter) < reachedHeight {
		openTicks = max(openTicks, airborneTicks)
	}
	for i, found := range t[step] {
		if found.damage > damage && found.ticks < openTicks {
			special = i + 1
			damage = found.damage
		}
	}
	return special, damage
}
