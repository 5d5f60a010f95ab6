package training

import (
	"math"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/features"
)

const shaped = "shaped"

// Starters lists the starter tasks, easiest first.
func Starters() []features.Starter {
	starter := func(name, house string, rotate bool, setup string) features.Starter {
		return features.Starter{
			Name: name, Observation: Senses, ActionSet: Aim, Reward: shaped, Seats: []int{0}, House: house,
			Rotate: rotate, FrameSkip: 4, Setup: []byte(setup),
		}
	}
	return []features.Starter{
		starter("range", "", false, `{"mode":"ffa","players":4,"seconds":20,"unarmed":[1,2,3]}`),
		starter("plant", "", false, `{"players":2,"rounds":1,"warmup_seconds":0.01,"unarmed":[0,1]}`),
		starter("duel", "fair", true, `{"players":2,"rounds":1,"warmup_seconds":0.01}`),
		starter("team", "fair", true, `{"rounds":1,"warmup_seconds":0.01}`),
	}
}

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
	last progress
}

type progress struct {
	playing  bool
	target   int     // the seat of the nearest enemy in sight, or -1
	aim      float32 // the logarithm of its error
	goal     geom.Vec
	metres   float32 // to the goal
	turn     float32 // to the goal, in half turns
	work     float32
	magazine uint16
}

func (s *shaper) MoveTo(match games.Match) features.Shaper {
	moved := *s
	moved.match = match.(Match)
	moved.router = router{}
	return &moved
}

func (s *shaper) Pay(_ int, own float32) float32 {
	before := s.last
	now := s.measure()
	s.last = now
	if !before.playing || !now.playing {
		return own
	}
	pay := own
	if now.target >= 0 && now.target == before.target {
		pay += float32(aimPay * (before.aim - now.aim))
	}
	if now.goal == before.goal {
		pay += float32(workPay * (now.work - before.work))
	}
	if now.target >= 0 || before.target >= 0 {
		return pay
	}
	if now.goal == before.goal {
		pay += float32(metrePay*(before.metres-now.metres)) + float32(facePay*(before.turn-now.turn))
	}
	if now.magazine < before.magazine {
		pay -= float32(shotCost * float32(before.magazine-now.magazine))
	}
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
