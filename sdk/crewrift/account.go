package crewrift

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/arenad/arenad/games/crewrift/house"
	"github.com/arenad/arenad/games/crewrift/pilot"
	"github.com/arenad/arenad/games/crewrift/rules"
)

// Event is one thing that the seat saw or heard.
type Event struct {
	Tick int    `json:"tick"`
	Kind string `json:"kind"` // company, task, vent, kill, body, meeting, last_seen, chat, votes or ejection
	Text string `json:"text"`
}

const (
	companyKind  = "company"
	companyTicks = 2 * rules.TickRate // between two notes of who is in sight
	// linesKept is how many of each speaker's last lines outlast a meeting, so that no one can flood a prompt.
	linesKept = 4
)

// account is the seat's story of one game.
type account struct {
	events     []Event
	seen       [rules.MaxSeats]sighting // by colour
	phase      rules.Phase
	roundSince int // the tick at which play last began
	bodies     int // of the pilot's, that have been noted
	tasks      int // of its own that were left
	mourned    [rules.MaxSeats]bool
	chat       []rules.ChatLine // of the current meeting

	inSight, notedInSight uint16 // a bit for each colour, since the last note and in it
	notedRoom             string
}

type sighting struct {
	tick      int // 0 for never
	at        image.Point
	gathering bool // it has been seen only where the round began
}

// note takes what the pilot has made of a frame, and the frame's own view.
func (a *account) note(p *pilot.Pilot, v *rules.View) {
	entered := v.Phase != a.phase
	if entered && a.phase == rules.Voting {
		a.noteVotes(p)
	}
	a.phase = v.Phase
	switch {
	case p.View.Me() == nil:
	case v.Phase == rules.Playing:
		if entered {
			a.roundSince, a.bodies = v.Tick, 0
			a.inSight, a.notedRoom = 0, ""
		}
		a.noteOthers(p)
		a.noteBodies(p)
		a.noteSelf(p)
	case v.Phase == rules.MeetingCall && entered:
		a.add(v.Tick, "meeting", "Meeting: %s.", meetingCause(v, p.Bodies))
	case v.Phase == rules.Voting:
		a.chat = v.Meeting.Chat
		if entered {
			a.noteLastSightings(p)
		}
	case v.Phase == rules.VoteResult && entered && v.Meeting.Ejected == rules.None:
		a.add(v.Tick, "ejection", "Nobody was ejected.")
	case v.Phase == rules.VoteResult && entered:
		ejected := v.Players[v.Meeting.Ejected].Color
		a.mourned[ejected] = true
		a.add(v.Tick, "ejection", "%s was ejected.", ejected)
	}
}

func (a *account) add(tick int, kind, format string, values ...any) {
	a.events = append(a.events, Event{tick, kind, fmt.Sprintf(format, values...)})
}

func (a *account) noteOthers(p *pilot.Pilot) {
	v := &p.View
	for i, person := range v.Players {
		record := p.Record(person.Color)
		if person.Seen {
			atHome := record.SeenSince == a.roundSince && v.Map.RoomAt(person.Pos) == v.Map.RoomAt(v.Map.HomeSpot)
			a.seen[person.Color] = sighting{v.Tick, person.Pos, atHome}
		}
		if person.Seen && i != v.Self.Index {
			a.inSight |= 1 << person.Color
		}
		if record.VentedAt == v.Tick {
			a.add(v.Tick, "vent", "You saw %s vanish into a vent in %s.", person.Color, v.Map.RoomAt(record.Pos))
		}
		if record.WorkedAt == v.Tick {
			a.add(v.Tick, "task", "%s seemed to finish a task in %s: it stood still, and the crew's count fell.",
				person.Color, v.Map.RoomAt(record.Pos))
		}
	}
}

func (a *account) noteBodies(p *pilot.Pilot) {
	v := &p.View
	for _, body := range p.Bodies[a.bodies:] {
		record, room := p.Record(body.Color), v.Map.RoomAt(body.Pos)
		beside := names(record.Beside)
		switch {
		case body.Color == v.Me().Color:
			a.add(v.Tick, "kill", "You were killed in %s. Within reach: %s.", room, beside)
		case record.SeenToDie && p.JustKilled:
			a.add(v.Tick, "kill", "You killed %s in %s.", body.Color, room)
		case record.SeenToDie:
			a.add(v.Tick, "kill", "You saw %s killed in %s. Within reach: %s.", body.Color, room, beside)
		default:
			a.add(v.Tick, "body", "You found %s's body in %s. Seen near it: %s.", body.Color, room, beside)
		}
	}
	a.bodies = len(p.Bodies)
}

func (a *account) noteSelf(p *pilot.Pilot) {
	v := &p.View
	room := v.Map.RoomAt(v.Me().Pos)
	if len(v.Self.Tasks) < a.tasks {
		a.add(v.Tick, "task", "You finished a task in %s.", room)
	}
	a.tasks = len(v.Self.Tasks)
	if (v.Tick-a.roundSince)%companyTicks != 0 {
		return
	}
	if room != a.notedRoom || a.inSight != a.notedInSight {
		a.add(v.Tick, companyKind, "You were in %s and saw %s.", room, names(a.inSight))
	}
	a.notedRoom, a.notedInSight = room, a.inSight
	a.inSight = 0
}

// noteLastSightings keeps what the gathering after the meeting would otherwise overwrite.
func (a *account) noteLastSightings(p *pilot.Pilot) {
	v := &p.View
	for i, person := range v.Players {
		if i == v.Self.Index || a.mourned[person.Color] {
			continue
		}
		who := person.Color.String()
		if person.Dead {
			a.mourned[person.Color] = true
			who += ", who is dead,"
		}
		a.add(v.Tick, "last_seen", "%s was %s.", who, a.lastSighting(v, person.Color, p.Record(person.Color)))
	}
}

func (a *account) lastSighting(v *rules.View, color rules.Color, record *house.Record) string {
	last := a.seen[color]
	if last.gathering || last.tick < a.roundSince {
		return "not seen after the start of the round"
	}
	return fmt.Sprintf("last seen at %s in %s, with %s", clock(last.tick), v.Map.RoomAt(last.at), names(record.Company))
}

func (a *account) noteVotes(p *pilot.Pilot) {
	var linesLeft [rules.MaxSeats]int
	for _, line := range a.chat {
		linesLeft[line.Color]++
	}
	for _, line := range a.chat {
		if linesLeft[line.Color] <= linesKept {
			a.add(line.Tick, "chat", "%s said %q", line.Color, line.Text)
		}
		linesLeft[line.Color]--
	}
	a.chat = nil
	var votes []string
	for _, person := range p.View.Players {
		if vote := p.Known[person.Color].Vote; vote != rules.None {
			votes = append(votes, fmt.Sprint(person.Color, " voted ", p.TargetName(pilot.Goal{Target: vote})))
		}
	}
	if votes != nil {
		a.add(p.View.Tick, "votes", "Votes: %s.", strings.Join(votes, ", "))
	}
}

// meetingCause says why the meeting was called, or "" if there is none.
func meetingCause(v *rules.View, found []rules.Body) string {
	m := &v.Meeting
	if m.Caller < 0 || m.Caller >= len(v.Players) {
		return ""
	}
	caller := v.Players[m.Caller].Color
	if m.BodySlot == rules.None {
		return caller.String() + " pressed the button"
	}
	cause := fmt.Sprintf("%s reported %s's body", caller, m.BodyColor)
	if i := slices.IndexFunc(found, func(body rules.Body) bool { return body.Color == m.BodyColor }); i >= 0 {
		cause += ", which you saw in " + v.Map.RoomAt(found[i].Pos)
	}
	return cause
}

// names lists the colours in a set.
func names(set uint16) string {
	var list []string
	for color := range rules.Color(rules.MaxSeats) {
		if set>>color&1 != 0 {
			list = append(list, color.String())
		}
	}
	if list == nil {
		return "nobody else"
	}
	return strings.Join(list, ", ")
}

// clock is a tick as minutes and seconds.
func clock(tick int) string {
	seconds := tick / rules.TickRate
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
