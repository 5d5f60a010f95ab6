package crewrift

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/arenad/arenad/games/crewrift/rules"
)

// Report is what a seat knows, by name. Players go by their colours.
type Report struct {
	Tick       int      `json:"tick"`
	Phase      string   `json:"phase"`
	Me         *Player  `json:"me"` // nil until play starts
	Others     []Player `json:"others"`
	KillCharge int      `json:"kill_charge"` // percent, for a living imposter in play
	Tasks      []Task   `json:"tasks"`       // the seat's own that are left
	TasksLeft  int      `json:"tasks_left"`  // of the whole crew
	Bodies     []Body   `json:"bodies"`      // found since the last meeting
	Rooms      []string `json:"rooms"`
	Meeting    string   `json:"meeting"` // why it was called
	Chat       []Line   `json:"chat"`    // all of this meeting's
	Ejected    string   `json:"ejected"`
	Winner     string   `json:"winner"`
	Goal       string   `json:"goal"`
	LastGoal   string   `json:"last_goal"` // with how it ended

	Role        string   `json:"role"`         // the seat's, from its reveal on
	VoteLeft    int      `json:"vote_left"`    // percent of a vote's time
	VoteSeconds int      `json:"vote_seconds"` // the same, or 0 if the table has not told a vote's length
	LegalGoals  []string `json:"legal_goals"`
	Account     []Event  `json:"account"` // of the whole game, oldest first

	roundSince int // the tick at which play last began
}

// Place is a point of the map.
type Place struct {
	X        int    `json:"x"`
	Y        int    `json:"y"`
	Room     string `json:"room"`
	Distance int    `json:"distance"` // from the seat, in a straight line
}

// Player is what is known of one.
type Player struct {
	Color    string `json:"color"`
	Role     string `json:"role"` // "" if unknown
	Dead     bool   `json:"dead"`
	InSight  bool   `json:"in_sight"`
	LastSeen int    `json:"last_seen"` // a tick, or 0 for never
	At       Place  `json:"at"`        // then
	Vote     string `json:"vote"`      // a colour, "skip" or ""

	gathering bool // it was last seen where the round began
}

// Task is a station still to do.
type Task struct {
	ID       int   `json:"id"`
	At       Place `json:"at"`
	Progress int   `json:"progress"` // percent
}

// Body is a dead player on the floor.
type Body struct {
	Color string `json:"color"`
	At    Place  `json:"at"`
}

// Line is one thing said.
type Line struct {
	Color string `json:"color"`
	Text  string `json:"text"`
}

// Report gathers what the frames so far have shown.
func (p *Pilot) Report() Report {
	v := &p.View
	r := Report{
		Tick: v.Tick, Phase: v.Phase.String(), TasksLeft: v.TasksLeft, Winner: v.Winner.String(),
		Goal: p.Goal(), Role: p.Revealed.String(), roundSince: p.account.roundSince,
		// never null
		Others: []Player{}, Tasks: []Task{}, Bodies: []Body{}, Chat: []Line{}, Rooms: append([]string{}, p.Rooms()...),
		LegalGoals: append([]string{}, p.LegalGoals()...), Account: append([]Event{}, p.account.events...),
	}
	if last, outcome := p.core.Last(); outcome != "" {
		r.LastGoal = fmt.Sprintf("%s (%s)", p.core.Name(last), outcome)
	}
	if v.Phase == rules.Voting {
		r.VoteLeft, r.VoteSeconds = int(100*p.VoteLeft), int(p.VoteLeft*float64(p.VoteTicks))/rules.TickRate
	}
	colorOf := func(index int) string {
		if index == rules.Skip {
			return "skip"
		} else if index < 0 || index >= len(v.Players) {
			return ""
		}
		return v.Players[index].Color.String()
	}
	for i, person := range v.Players {
		player := Player{Color: colorOf(i), Role: person.Role.String(), Dead: person.Dead, InSight: person.Seen}
		if last := p.account.seen[person.Color]; last.tick > 0 {
			player.LastSeen, player.At = last.tick, p.place(last.at)
			player.gathering = last.gathering
		}
		if i < len(v.Meeting.Votes) {
			player.Vote = colorOf(v.Meeting.Votes[i])
		}
		if i == v.Self.Index {
			r.Me, r.Role = &player, cmp.Or(player.Role, r.Role)
		} else {
			r.Others = append(r.Others, player)
		}
	}
	if v.Phase == rules.Playing {
		r.KillCharge = p.core.KillCharge
	}
	for _, id := range v.Self.Tasks {
		task := Task{ID: id, At: p.place(v.Map.Tasks[id].Spot)}
		if id == v.Self.ActiveTask && v.Phase == rules.Playing {
			task.Progress = v.Self.TaskProgress
		}
		r.Tasks = append(r.Tasks, task)
	}
	for _, body := range p.core.Bodies {
		r.Bodies = append(r.Bodies, Body{body.Color.String(), p.place(body.Pos)})
	}
	r.Meeting = meetingCause(v, p.core.Bodies)
	for _, line := range v.Meeting.Chat {
		r.Chat = append(r.Chat, Line{line.Color.String(), line.Text})
	}
	r.Ejected = colorOf(v.Meeting.Ejected)
	return r
}

func (p *Pilot) place(at image.Point) Place {
	place := Place{X: at.X, Y: at.Y, Room: p.View.Map.RoomAt(at)}
	if me := p.View.Me(); me != nil {
		place.Distance = int(math.Sqrt(float64(rules.SquaredDistance(me.Pos, at))))
	}
	return place
}

// String is the report as lines for a prompt. What other players said is always in quotes.
func (r Report) String() string {
	var text strings.Builder
	line := func(format string, values ...any) { fmt.Fprintf(&text, format+"\n", values...) }
	optional := func(label, value string) {
		if value != "" {
			line("%s: %s.", label, value)
		}
	}
	line("Phase: %s, at tick %d (%d a second). The time is %s.", r.Phase, r.Tick, rules.TickRate, clock(r.Tick))
	if r.Me != nil {
		line("You are %s.", r.describe(r.Me))
	} else {
		optional("Your role", r.Role)
	}
	playing := r.Phase == rules.Playing.String()
	if playing && r.Me != nil && r.Me.Role == rules.Imposter.String() && !r.Me.Dead {
		line("Your kill is %d%% charged.", r.KillCharge)
	}
	for i := range r.Others {
		line("Player %s.", r.describe(&r.Others[i]))
	}
	for _, body := range r.Bodies {
		line("Body of %s: %s.", body.Color, body.At)
	}
	if events := r.told(); len(events) > 0 {
		line("So far:")
		for _, event := range events {
			line("  %s %s", clock(event.Tick), event.Text)
		}
	}
	if playing {
		for _, task := range r.Tasks {
			line("Your task %d: %s, %d%% done.", task.ID, task.At, task.Progress)
		}
		line("The crew has %d tasks left.", r.TasksLeft)
		optional("Rooms", strings.Join(r.Rooms, ", "))
	}
	optional("Meeting", r.Meeting)
	if r.Phase == rules.Voting.String() { // afterwards the account has the chat
		for _, said := range r.Chat {
			line("%s said %q", said.Color, said.Text)
		}
		line("The vote has %s left.", r.voteClock())
	}
	optional("Ejected", r.Ejected)
	optional("Winner", r.Winner)
	optional("Your last goal", r.LastGoal)
	optional("Your goal", r.Goal)
	optional("Goals that you can choose now", strings.Join(r.LegalGoals, ", "))
	return text.String()
}

// told is the account with only the latest of this round's notes of company, which would fill a prompt.
func (r Report) told() (events []Event) {
	notesLeft := 30
	for _, event := range slices.Backward(r.Account) {
		if event.Kind == companyKind {
			notesLeft--
		}
		if event.Kind != companyKind || notesLeft >= 0 && event.Tick >= r.roundSince {
			events = append(events, event)
		}
	}
	slices.Reverse(events)
	return events
}

func (r Report) voteClock() string {
	if r.VoteSeconds > 0 {
		return fmt.Sprintf("%d s", r.VoteSeconds)
	}
	return fmt.Sprintf("%d%% of its time", r.VoteLeft)
}

func (r Report) describe(p *Player) string {
	facts := []string{p.Color}
	if p.Role != "" {
		facts = append(facts, p.Role)
	}
	if p.Dead {
		facts = append(facts, "dead")
	}
	switch {
	case p.LastSeen == 0:
	case p == r.Me:
		facts = append(facts, "in "+p.At.Room)
	case p.Dead: // the account says where it was
	case p.gathering && !p.InSight:
		facts = append(facts, "not seen since the start of the round")
	case p.InSight:
		facts = append(facts, "in sight "+p.At.String())
	default:
		facts = append(facts, fmt.Sprintf("last seen %d s ago in %s", (r.Tick-p.LastSeen)/rules.TickRate, p.At.Room))
	}
	if p.Vote != "" {
		facts = append(facts, "voted "+p.Vote)
	}
	return strings.Join(facts, ", ")
}

func (p Place) String() string { return fmt.Sprintf("in %s, %d pixels away", p.Room, p.Distance) }
