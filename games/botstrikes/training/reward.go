package training

import (
	"math"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/features"
)

const shaped = "shaped"

// Rewards lists the shaped rewards.
func Rewards() []features.Reward {
	return []features.Reward{{Name: shaped, NewShaper: func(match games.Match, number int) features.Shaper {
		s := &shaper{seat: newSeat(match, number)}
		s.arena = s.match.Arena()
		return s
	}}}
}

// What the shaped reward adds to the game's own. All but the costs are paid on a change, so going back and forth
// earns nothing.
const (
	aimPay   = 0.15 // for dividing the error of the aim, plus a degree, by e
	facePay  = 0.3  // for half a turn toward the goal
	metrePay = 0.02 // for each metre toward it
	workPay  = 0.5  // for all of a plant or a defuse
	shotCost = 0.02 // for each shot with no enemy in sight
)

// A shaper measures a seat's progress from what that seat knows, whichever actions it uses.
type shaper struct {
	seat
	knowledge
	account account
}

type progress struct {
	playing  bool
	target   int     // the seat of the nearest enemy in sight, or -1
	aim      float32 // the logarithm of its error
	living   [wire.MaxSeats]bool
	goal     geom.Vec
	metres   float32 // to the goal
	turn     float32 // to the goal, in half turns
	work     float32
	magazine uint16
}

// An account is what has been paid for so far.
type account struct {
	last    progress
	calm    progress // the latest with no enemy in sight
	aimPaid float32  // since the target came into sight
}

func (s *shaper) MoveTo(match games.Match) features.Shaper {
	moved := *s
	moved.match = match.(Match)
	moved.router = router{}
	return &moved
}

func (s *shaper) Pay(_ int, own float32) float32 { return own + s.account.settle(s.measure()) }

func (a *account) settle(now progress) (pay float32) {
	if !a.last.playing || !now.playing {
		*a = account{last: now, calm: now}
		return 0
	}
	pay = a.settleAim(&now)
	if now.goal == a.last.goal {
		pay += float32(workPay * (now.work - a.last.work))
	}
	if now.target < 0 {
		pay += a.settleWalk(&now)
	}
	if now.target < 0 && a.last.target < 0 && now.magazine < a.last.magazine {
		pay -= float32(shotCost * float32(a.last.magazine-now.magazine))
	}
	a.last = now
	return pay
}

// settleAim takes its pay back when a target gets away, or each new glimpse of it would earn that again.
func (a *account) settleAim(now *progress) (pay float32) {
	switch target := a.last.target; {
	case target < 0:
		return 0
	case target == now.target:
		pay = float32(aimPay * (a.last.aim - now.aim))
		a.aimPaid += pay
		return pay
	case now.living[target]:
		pay = -a.aimPaid
	}
	a.aimPaid = 0
	return pay
}

// settleWalk covers any fight since the last calm. A turn counts even toward a new goal, since a seat can change its
// goal with one step between two sites.
func (a *account) settleWalk(now *progress) float32 {
	pay := float32(facePay * (a.calm.turn - now.turn))
	if now.goal == a.calm.goal {
		pay += float32(metrePay * (a.calm.metres - now.metres))
	}
	a.calm = *now
	return pay
}

func (s *shaper) measure() progress {
	s.match.Glance(s.number, &s.snapshot)
	s.update()
	me := &s.snapshot.Player
	cmd := s.match.Applied(s.number)
	yaw, pitch := cmd.Yaw.Degrees()+me.RecoilYaw, cmd.Pitch.Degrees()+me.RecoilPitch
	phase := s.snapshot.Round.Phase
	now := progress{
		playing: me.Alive && phase != wire.PhaseWarmup && phase != wire.PhaseOver,
		target:  -1, work: float32(s.snapshot.Bomb.Progress) / 100, magazine: heldGun(me).Magazine,
	}
	for seat := range now.living {
		now.living[seat] = s.snapshot.Roster[seat].Alive
	}
	if s.inSight > 0 {
		yawError, pitchError := aimError(s.enemies[0].line, yaw, pitch)
		now.target = int(s.enemies[0].body.Seat)
		now.aim = float32(math.Log1p(float64(geom.Vec{X: yawError, Y: pitchError}.Len())))
	}
	if s.goal.found {
		turn, _ := aimError(s.goal.next.Sub(me.Position), yaw, 0)
		now.goal = s.goal.to
		now.metres = s.goal.length(me.Position)
		now.turn = geom.Abs(turn) / 180
	}
	return now
}
