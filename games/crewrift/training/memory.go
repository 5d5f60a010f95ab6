package training

import (
	"github.com/arenad/arenad/games/crewrift/house"
	"github.com/arenad/arenad/games/crewrift/pilot"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/features"
)

// memoryFeatures say what the seat has seen and heard so far. Outside play and votes they hold only the mask.
type memoryFeatures struct {
	Playing, Voting        float32
	Ghost, Imposter        float32
	PhaseTime              float32 // over 10 s in a vote and a minute in play
	KillCharge, KillReady  float32
	X, Y                   float32 // over the map's size
	TasksLeft, OwnTasks    float32 // the crew's over 64, and the seat's over 8
	TaskProgress           float32
	Living                 float32 // as far as the seat knows, over 8
	InSight, JustSeen      float32 // players, partners apart, over 4; the second in the last second
	Alone                  float32 // with just one of those in that second
	BodyInSight, BodyFound float32
	Voted, Skips           float32
	Goal                   [pilot.Kinds]float32

	Nearest, Suspect, Accused memberFeatures                 // copies of the rows of those whom the actions mean
	Players                   [rules.MaxSeats]memberFeatures // by colour
	Legal                     [goalCount]float32
}

type memberFeatures struct {
	Living, Self, Imposter, Target float32 // Target is of the goal

	// Seen since the last meeting. Freshness falls from 1 to 0 in 20 s.
	InSight, DX, DY, Freshness      float32
	Killed, Vented, NearBody        float32 // the weightiest clue
	LastWithVictim                  float32
	Worked, Suspicion               float32 // over the whole game
	Sworn, Accused, Cleared, Votes  float32 // by the others in the latest meeting, over 4
	AccusesMe, VotedForMe, HasVoted float32
}

// Observe implements features.Player.
func (g *GoalPlayer) Observe(dst []byte) {
	out := features.In[memoryFeatures](dst)
	*out = memoryFeatures{}
	var legal [goalCount]bool
	g.Legal(legal[:])
	for i := range legal {
		out.Legal[i] = features.Flag(legal[i])
	}
	v := &g.Pilot.View
	if v.Phase != rules.Playing && v.Phase != rules.Voting || v.Me() == nil {
		return
	}
	out.describeSelf(g.Pilot)
	for i := range v.Players {
		out.Players[v.Players[i].Color].describe(g, &v.Players[i])
	}
	found := g.standIns()
	for which, row := range [...]*memberFeatures{&out.Nearest, &out.Suspect, &out.Accused} {
		if found[which] != rules.None {
			*row = out.Players[found[which]]
		}
	}
}

func (out *memoryFeatures) describeSelf(p *pilot.Pilot) {
	v, me := &p.View, p.View.Me()
	out.Ghost, out.Imposter = features.Flag(me.Dead), features.Flag(me.Role == rules.Imposter)
	out.TasksLeft, out.OwnTasks = float32(v.TasksLeft)/64, float32(len(v.Self.Tasks))/8
	out.BodyFound = features.Flag(len(p.Bodies) > 0)
	out.Goal[p.Goal().Kind] = 1
	for i := range v.Players {
		other := &v.Players[i]
		out.Living += features.Flag(!other.Dead) / 8
		out.Skips += features.Flag(p.Known[other.Color].Vote == rules.Skip) / 4
		if other != me && !other.Dead && other.Role != rules.Imposter && v.Phase == rules.Playing {
			out.InSight += features.Flag(other.Seen) / 4
			out.JustSeen += features.Flag(v.Tick-p.Record(other.Color).SeenAt < rules.TickRate) / 4
		}
	}
	if v.Phase == rules.Voting {
		out.Voting, out.PhaseTime = 1, elapsed(v.Tick-p.PhaseSince, 10)
		out.Voted = features.Flag(p.Known[me.Color].Vote != rules.None)
		return
	}
	out.Playing, out.PhaseTime = 1, elapsed(v.Tick-p.PhaseSince, 60)
	out.X, out.Y = float32(me.Pos.X)/float32(v.Map.Width), float32(me.Pos.Y)/float32(v.Map.Height)
	out.KillCharge, out.KillReady = float32(p.KillCharge)/100, features.Flag(p.KillCharge == 100)
	out.TaskProgress = float32(p.TaskProgress) / 100
	out.Alone = features.Flag(out.JustSeen == 1.0/4)
	out.BodyInSight = features.Flag(len(v.Bodies) > 0)
}

func (out *memberFeatures) describe(g *GoalPlayer, person *rules.Person) {
	if person.Dead {
		return
	}
	p := g.Pilot
	me := p.View.Me()
	record, known := p.Record(person.Color), &p.Known[person.Color]
	out.Living = 1
	out.Self, out.Imposter = features.Flag(person == me), features.Flag(person.Role == rules.Imposter)
	if goal := p.Goal(); goal.Kind == pilot.Follow || goal.Kind == pilot.Kill || goal.Kind == pilot.Vote {
		out.Target = features.Flag(goal.Target == person.Slot)
	}
	if person.Seen {
		out.InSight = 1
		out.DX, out.DY = offset(me.Pos, person.Pos)
	}
	if record.SeenAt > 0 {
		out.Freshness = 1 - elapsed(p.View.Tick-record.SeenAt, 20)
	}
	out.Killed, out.Vented = features.Flag(record.Clue == house.Killed), features.Flag(record.Clue == house.Vented)
	out.NearBody = features.Flag(record.Clue == house.NearBody)
	out.LastWithVictim = features.Flag(record.Clue == house.LastWithVictim)
	out.Worked = features.Flag(record.WorkedAt > 0)
	out.Suspicion = max(-1, min(float32(record.Case())/100, 1))
	said := g.saidOf(person.Color)
	out.Sworn, out.Accused = float32(said.claims[house.Swears])/4, float32(said.claims[house.Accuses])/4
	out.Cleared, out.Votes = float32(said.claims[house.Clears])/4, float32(said.votes)/4
	out.AccusesMe = features.Flag(known.Claims[me.Color] >= house.Accuses)
	out.VotedForMe, out.HasVoted = features.Flag(known.Vote == me.Slot), features.Flag(known.Vote != rules.None)
}

// elapsed rises from 0 to 1 over so many seconds.
func elapsed(ticks, seconds int) float32 {
	return min(float32(ticks)/float32(seconds*rules.TickRate), 1)
}
