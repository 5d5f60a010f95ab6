// Package house holds Crewrift's house bots. A bot reads only its seat's rules.View.
package house

import (
	"image"
	"math/rand/v2"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/rules"
)

// Levels are the bots' strengths. TestRatings measures the ratings and CrewAdvantage.
var Levels = []games.HouseLevel{
	{Name: "easy", Rating: 1110}, {Name: "medium", Rating: 1200}, {Name: "hard", Rating: 1280},
	{Name: "champion", Rating: 1320},
}

// CrewAdvantage is what the crew side is worth between equal bots on the ladder, in Elo points.
const CrewAdvantage = -23

// skill is what sets the levels apart.
type skill struct {
	// restPercent scales the time that a crew member spends looking around between tasks. That
	// grows with the kill cooldown, as otherwise the tasks would be done before a second kill.
	restPercent int
	convicts    int  // the suspicion that earns its vote
	deduces     bool // notices vents, who was with a victim and who has an alibi
	vouches     bool // clears those whom it sees finish a task, and says so
	doubts      bool // holds an oath against its speaker, unless that one called the meeting
	reasons     bool // votes by the odds of every set of imposters, and speaks a second time
	floorOnly   bool // takes all but floor for wall, as the wire carries no map of the walls

	stalkTicks int // of cooldown left when an imposter stops faking tasks and hunts
	warySpan   int // ticks for which it fears a witness who has gone out of sight
	rashOneIn  int // it ignores witnesses on one hunt in so many; 0 for never
	vents      bool
}

var skills = [...]skill{
	{restPercent: 390, convicts: 34, rashOneIn: 2},
	{restPercent: 345, convicts: 30, deduces: true, stalkTicks: 80, warySpan: 4, rashOneIn: 6, vents: true},
	{
		restPercent: 338, convicts: 17, deduces: true, vouches: true, doubts: true,
		stalkTicks: 200, warySpan: 12, vents: true,
	},
	{
		restPercent: 300, deduces: true, vouches: true, reasons: true,
		stalkTicks: 320, warySpan: 12, vents: true,
	},
}

// Bot plays one seat.
type Bot struct {
	skill
	random    *rand.Rand
	navigator navigator
	held      rules.Buttons
	goals     []image.Point // scratch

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
	lingered  int // ticks at the end of the stroll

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
	}
	b.held = buttons
	return buttons, say
}

func (b *Bot) enterPhase(v *rules.View) {
	if v.Round != b.round {
		b.memory, b.testimony = memory{}, testimony{}
	}
	b.round, b.phase = v.Round, v.Phase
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
		p.lingered = 0
	}
	if span(v.Me().Pos, p.stroll) <= cellSize {
		p.lingered++
		p.strolling = p.lingered < linger
		return 0
	}
	var buttons rules.Buttons
	buttons, p.strolling = b.navigator.toward(v, p.stroll)
	return buttons
}
