package crewrift

import (
	"fmt"
	"image"
	"math"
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
		Goal: p.goal, LastGoal: p.outcome,
		// never null
		Others: []Player{}, Tasks: []Task{}, Bodies: []Body{}, Chat: []Line{}, Rooms: append([]string{}, p.Rooms()...),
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
		if last := p.seen[person.Color]; last.tick > 0 {
			player.LastSeen, player.At = last.tick, p.place(last.at)
		}
		if i < len(v.Meeting.Votes) {
			player.Vote = colorOf(v.Meeting.Votes[i])
		}
		if i == v.Self.Index {
			r.Me = &player
		} else {
			r.Others = append(r.Others, player)
		}
	}
	if v.Phase == rules.Playing && r.Me != nil && p.isHunter() {
		r.KillCharge = 100 - v.Self.KillCooldown
	}
	for _, id := range v.Self.Tasks {
		task := Task{ID: id, At: p.place(v.Map.Tasks[id].Spot)}
		if id == v.Self.ActiveTask && v.Phase == rules.Playing {
			task.Progress = v.Self.TaskProgress
		}
		r.Tasks = append(r.Tasks, task)
	}
	for _, body := range p.bodies {
		r.Bodies = append(r.Bodies, Body{body.Color.String(), p.place(body.Pos)})
	}
	if caller := colorOf(v.Meeting.Caller); caller != "" && v.Meeting.BodySlot == rules.None {
		r.Meeting = caller + " pressed the button"
	} else if caller != "" {
		r.Meeting = fmt.Sprintf("%s reported %s's body", caller, v.Meeting.BodyColor)
	}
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
	line("Phase: %s, at tick %d (%d a second).", r.Phase, r.Tick, rules.TickRate)
	if r.Me != nil {
		line("You are %s.", r.describe(r.Me))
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
	if playing {
		for _, task := range r.Tasks {
			line("Your task %d: %s, %d%% done.", task.ID, task.At, task.Progress)
		}
		line("The crew has %d tasks left.", r.TasksLeft)
		optional("Rooms", strings.Join(r.Rooms, ", "))
	}
	optional("Meeting", r.Meeting)
	for _, said := range r.Chat {
		line("%s said %q", said.Color, said.Text)
	}
	optional("Ejected", r.Ejected)
	optional("Winner", r.Winner)
	optional("Your last goal", r.LastGoal)
	optional("Your goal", r.Goal)
	return text.String()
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
