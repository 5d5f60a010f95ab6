// Package house holds Crewrift's house bots. A bot reads only its seat's rules.View.
package house

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/rules"
)

// Levels are the bots' strengths. TestRatings measures the ratings and CrewAdvantage.
var Levels = []games.HouseLevel{
	{Name: "easy", Rating: 1110}, {Name: "medium", Rating: 1200}, {Name: "hard", Rating: 1310},
	{Name: "champion", Rating: 1425},
}

// CrewAdvantage is what the crew side is worth between equal bots on the ladder, in Elo points.
const CrewAdvantage = -40

// skill is what sets the levels apart.
type skill struct {
	// restPercent scales the time that a crew member spends looking around between tasks. That
	// grows with the kill cooldown, as otherwise the tasks would be done before a second kill.
	restPercent int
	convicts    int  // the suspicion that earns its vote, unless it reasons
	deduces     bool // notices vents, who was with a victim and who has an alibi
	vouches     bool // clears those whom it sees finish a task, and says so
	// A bot with likelyEnough reasons: it weighs every set of imposters, and votes at that chance of being right.
	likelyEnough float64
	replies      bool // speaks a second time, for a partner or for one it has cleared
	floorOnly    bool // takes all but floor for wall, as the wire carries no map of the walls

	stalkTicks int // of cooldown left when an imposter stops faking tasks and hunts
	trailTicks int // for which it goes after prey that has gone out of sight
	warySpan   int // ticks for which it fears a witness who has gone out of sight
	rashOneIn  int // it ignores witnesses on one hunt in so many; 0 for never
	vents      bool
	pounces    bool // kills from the edge of its range
	shunsPairs bool // moves on from prey that has company, which would remember it
	joinsVotes bool // accuses nobody, waits for the crew's votes, and adds to the largest against the crew
}

var skills = [...]skill{
	{restPercent: 315, convicts: 34, rashOneIn: 2},
	{restPercent: 255, convicts: 30, deduces: true, stalkTicks: 80, warySpan: 4, rashOneIn: 6, vents: true},
	{
		restPercent: 280, deduces: true, vouches: true, likelyEnough: 0.48,
		stalkTicks: 200, trailTicks: 60, warySpan: 12, vents: true,
	},
	{
		restPercent: 220, deduces: true, vouches: true, likelyEnough: 0.42, replies: true,
		stalkTicks: 200, trailTicks: 60, warySpan: 6, vents: true, pounces: true, shunsPairs: true, joinsVotes: true,
	},
}

// Bot plays one seat.
type Bot struct {
	skill
	random    *rand.Rand
	navigator navigator
	held      rules.Buttons
	goals     []image.Point // scratch

	waitUntil int // tick before which it does nothing new in this phase
	round     int
	phase     rules.Phase
	memory    memory
	testimony testimony
	plan      plan
	meeting   meeting
}

// plan is what a bot is doing between two meetings.
type plan struct {
	task      int // the station that it is bound for, or rules.None
	restUntil int // tick until which it strolls instead of working
	stroll    image.Point
	strolling bool
	stayUntil int // tick until which it stays at the end of the stroll, or 0 on the way there

	prey      int  // slot, or rules.None
	rash      bool // on this hunt
	fleeUntil int
	escapeBy  int // the vent to flee through, or rules.None
}

// New makes a bot of a level from Levels. Its choices depend only on the seed, the slot and its views.
func New(level int, seed int64, slot int) *Bot {
	return &Bot{skill: skills[level], random: rand.New(rand.NewPCG(uint64(seed), uint64(slot))), round: -1}
}

// Act gives the buttons to hold in the next tick, and what to say, if anything.
func (b *Bot) Act(v *rules.View) (buttons rules.Buttons, say string) {
	me := v.Me()
	if v.Round != b.round || v.Phase != b.phase {
		b.enterPhase(v)
	}
	switch {
	case me == nil:
	case v.Phase == rules.Voting && !me.Dead:
		buttons, say = b.confer(v)
	case v.Phase == rules.Playing && me.Role == rules.Crew:
		buttons = b.crew(v)
	case v.Phase == rules.Playing && !me.Dead:
		buttons = b.imposter(v)
	default:
		b.waitUntil = math.MaxInt
	}
	if v.Phase == rules.Playing && me != nil && buttons == b.held && isAlone(v) {
		b.waitUntil = max(b.waitUntil, v.Tick+b.glanceTicks(v, buttons))
	}
	b.held = buttons
	return buttons, say
}

// glanceTicks is how soon a bot that is alone, and keeps its buttons, looks again. Most of what a bot costs is
// working out what it sees.
func (b *Bot) glanceTicks(v *rules.View, buttons rules.Buttons) int {
	const standing, walking = 6, 2
	switch {
	case buttons&^rules.A == 0 && v.Self.Velocity == image.Point{}:
		return standing
	case b.navigator.clearAt == v.Tick:
		return walking
	}
	return 1
}

// isAlone reports whether a player has nobody to watch. A ghost's sightings are of no use.
func isAlone(v *rules.View) bool {
	for i := range v.Players {
		if v.Players[i].Seen && i != v.Self.Index {
			return v.Me().Dead
		}
	}
	return true
}

// Waits reports that the bot will keep its buttons and say nothing, so it need not be shown this tick.
func (b *Bot) Waits(round int, phase rules.Phase, tick int) bool {
	return tick < b.waitUntil && phase == b.phase && round == b.round
}

func (b *Bot) enterPhase(v *rules.View) {
	if v.Round != b.round {
		b.memory, b.testimony = memory{}, testimony{}
	}
	b.round, b.phase = v.Round, v.Phase
	b.waitUntil = 0
	b.plan = plan{task: rules.None, prey: rules.None, escapeBy: rules.None, rash: b.rollRash()}
	switch v.Phase {
	case rules.Playing:
		b.memory.beginPlay(v)
	case rules.Voting:
		b.openMeeting(v)
	case rules.VoteResult:
		b.testimony.noteVotes(v)
		if ejected := v.Meeting.Ejected; ejected != rules.None {
			b.testimony.ejected |= 1 << v.Players[ejected].Slot
		}
	}
}

// tap presses a button afresh, letting go first if it is down.
func (b *Bot) tap(button rules.Buttons) rules.Buttons { return button &^ b.held }

// stroll wanders from station to station, and stands at each for so many ticks.
func (b *Bot) stroll(v *rules.View, linger int) rules.Buttons {
	p := &b.plan
	if !p.strolling {
		p.stroll = v.Map.Tasks[b.random.IntN(len(v.Map.Tasks))].Spot
		p.strolling = true
		p.stayUntil = 0
	}
	if span(v.Me().Pos, p.stroll) <= cellSize {
		p.stayUntil = cmp.Or(p.stayUntil, v.Tick+linger)
		p.strolling = v.Tick+1 < p.stayUntil
		return 0
	}
	var buttons rules.Buttons
	buttons, p.strolling = b.navigator.toward(v, p.stroll)
	return buttons
}
