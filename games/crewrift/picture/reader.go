package picture

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/scene"
)

// A Reader is the painter in reverse, for bots: it turns a seat's Sprite v1 stream back into a view.
// The zero value is ready.
type Reader struct {
	Screen scene.Decoder
	// View has what the stream shows. Its config is the default one, except that task progress and
	// the kill cooldown are in percent. Its velocity is an estimate, its slots are known only for
	// those seen in play, and it has a Me from the first tick of play.
	View rules.View
	// Revealed is the seat's role, which the screen tells before it tells the seat's colour.
	Revealed rules.Role
	// VoteTicks is the length of a vote, or 0 if the screen that gives it was not shown.
	VoteTicks int
	// VoteLeft is the share of a vote's time that is left at least, as its bar shows.
	VoteLeft float64

	floor  *scene.Sprite
	order  []rules.Color                // of the players
	people [rules.MaxSeats]rules.Person // by colour
	me     int                          // a colour, or rules.None
}

// Apply reads one message.
func (r *Reader) Apply(message []byte) error {
	if err := r.Screen.Apply(message); err != nil {
		return err
	}
	if floor := r.Screen.Sprite(floorSprite); floor != r.floor {
		if err := r.begin(floor); err != nil {
			return fmt.Errorf("the map in the first frame: %w", err)
		}
	}
	if r.floor == nil {
		return fmt.Errorf("the stream has no sprite %d, the walkability map, so it is not Crewrift's", floorSprite)
	}
	v := &r.View
	before, elapsed := v.Phase, r.number(tickObject)-v.Tick
	v.Tick = v.Tick + elapsed
	v.Phase = r.phase()
	v.Bodies = v.Bodies[:0]
	for c := range r.people {
		r.people[c].Seen = false
	}
	if v.Phase == rules.Playing {
		r.readPlay(elapsed, before == rules.Playing)
	} else {
		r.readInterlude()
	}
	v.Players = v.Players[:0]
	for _, c := range r.order {
		v.Players = append(v.Players, r.people[c])
	}
	v.Self.Index = slices.Index(r.order, rules.Color(r.me))
	return nil
}

// begin starts a game, from the map in its first frame.
func (r *Reader) begin(floor *scene.Sprite) error {
	var rectangles []shipmap.Room
	for _, o := range r.run(markerObjects, 3*shipmap.MaxRects) {
		rect := shipmap.Rect{X: o.X, Y: o.Y, W: o.Sprite.Bounds().Dx(), H: o.Sprite.Bounds().Dy()}
		rectangles = append(rectangles, shipmap.Room{
			Rect: rect, Name: strings.TrimPrefix(o.Sprite.Label(), roomPrefix),
		})
	}
	ship, err := shipmap.Assemble(floor.Image(), rectangles)
	if err != nil {
		return err
	}
	*r = Reader{Screen: r.Screen, floor: floor, me: rules.None}
	r.View = rules.View{Config: rules.DefaultConfig(), Map: ship, Meeting: noMeeting}
	r.View.Config.TaskCompleteTicks, r.View.Config.KillCooldownTicks = 100, 100
	return nil
}

var noMeeting = rules.Meeting{Caller: rules.None, BodySlot: rules.None, Ejected: rules.None}

func (r *Reader) phase() rules.Phase {
	if _, playing := r.object(mapObject); playing {
		return rules.Playing
	}
	if _, called := r.object(causeObject); called {
		return rules.MeetingCall
	}
	return phaseTitles[r.label(textObjects)] // any other is the lobby
}

func (r *Reader) readPlay(elapsed int, wasPlaying bool) {
	v := &r.View
	ship, _ := r.object(mapObject)
	here := image.Pt(radius-ship.X, radius-ship.Y)
	position := func(o scene.Object) image.Point { return image.Pt(o.X-ship.X, o.Y-ship.Y).Add(feet) }
	v.Self.Velocity = image.Point{}
	if wasPlaying && elapsed > 0 && r.me != rules.None {
		v.Self.Velocity = here.Sub(r.people[r.me].Pos).Mul(v.Config.MotionScale).Div(elapsed)
	}
	centred := rules.None
	for slot := range rules.MaxSeats {
		if o, ok := r.object(bodyObjects + slot); ok {
			v.Bodies = append(v.Bodies, rules.Body{Slot: slot, Color: r.meet(o).Color, Pos: position(o)})
		}
		if o, ok := r.object(playerObjects + slot); ok {
			p := r.meet(o)
			p.Slot = slot
			p.Seen = true
			p.Pos = position(o)
			p.FacingLeft = o.SpriteID%2 == 1
			// Another player may stand on the very same pixel.
			if p.Pos == here && (centred == rules.None || int(p.Color) == r.me) {
				centred = int(p.Color)
			}
		}
	}
	r.me = centred
	if r.me != rules.None {
		r.readStatus(&r.people[r.me])
	}
	v.Meeting, v.TasksLeft = noMeeting, r.number(counterObject)
	v.Self.Tasks = v.Self.Tasks[:0]
	v.Self.ActiveTask = rules.None
	v.Self.TaskProgress = r.number(taskBarObject)
	bar, working := r.object(taskBarObject)
	for task := range v.Map.Tasks {
		bubble, near := r.object(bubbleObjects + task)
		if _, far := r.object(arrowObjects + task); near || far {
			v.Self.Tasks = append(v.Self.Tasks, task)
		}
		if near && working && image.Pt(bubble.X, bubble.Y).Add(taskBarOffset) == image.Pt(bar.X, bar.Y) {
			v.Self.ActiveTask = task
		}
	}
}

func (r *Reader) readStatus(me *rules.Person) {
	r.View.Self.KillCooldown = 0
	if _, hunts := r.object(cooldownBarObject); hunts {
		me.Role, r.View.Self.KillCooldown = rules.Imposter, 100-r.number(cooldownBarObject)
	} else if !me.Dead {
		me.Role = rules.Crew
	}
}

func (r *Reader) readInterlude() {
	v := &r.View
	title := r.label(textObjects)
	switch v.Phase {
	case rules.Lobby:
		r.readRoster(lobbyObjects)
	case rules.GameInfo:
		for _, o := range r.run(textObjects, rules.MaxSeats) {
			if ticks, found := strings.CutPrefix(o.Sprite.Label(), voteTimerPrefix); found {
				r.VoteTicks, _ = strconv.Atoi(strings.TrimSuffix(ticks, "T"))
			}
		}
	case rules.RoleReveal:
		r.Revealed = rules.Crew
		for _, o := range r.run(revealObjects, rules.MaxSeats) {
			if p := r.meet(o); title == impostersTitle {
				p.Role, r.Revealed = rules.Imposter, rules.Imposter
			}
		}
	case rules.MeetingCall:
		v.Meeting.Caller = r.indexOf(callerObject)
		if cause, _ := r.object(causeObject); cause.SpriteID != buttonSprite {
			body := r.meet(cause)
			v.Meeting.BodySlot, v.Meeting.BodyColor = body.Slot, body.Color
		}
	case rules.Voting:
		r.readVotes(r.readRoster(candidateObjects))
		r.readChat()
		r.readVoteTimer()
	case rules.VoteResult:
		v.Meeting.Ejected = r.indexOf(ejectedObject)
		if v.Meeting.Ejected != rules.None {
			r.people[r.order[v.Meeting.Ejected]].Dead = true
		}
	case rules.GameOver:
		v.Winner = roleOf(winnerTitles[:], title)
		for i, o := range r.readRoster(resultObjects) {
			r.meet(o).Role = roleOf(roleLabels[:], r.label(textObjects+1+i))
		}
	}
}

// readRoster takes the order of the players from a screen that shows them all.
func (r *Reader) readRoster(first int) []scene.Object {
	figures := r.run(first, rules.MaxSeats)
	r.order = r.order[:0]
	for _, o := range figures {
		r.meet(o)
	}
	return figures[:len(r.order)]
}

func (r *Reader) readVotes(cells []scene.Object) {
	v := &r.View
	if marker, ok := r.object(selfMarkerObject); ok {
		r.me = int(marker.SpriteID-selfMarkerSprites) % rules.MaxSeats
	}
	cursor, _ := r.object(cursorObject)
	v.Self.Cursor, v.Meeting.Votes = len(cells), v.Meeting.Votes[:0]
	for voter, cell := range cells {
		if cursor.SpriteID == cursorSprite && cursor.X == cell.X && cursor.Y == cell.Y-1 {
			v.Self.Cursor = voter
		}
		vote := rules.None
		if _, ok := r.object(skipVoteObjects + voter); ok {
			vote = rules.Skip
		}
		for target := range cells {
			if _, ok := r.object(voteObjects + 16*target + voter); ok {
				vote = target
			}
		}
		v.Meeting.Votes = append(v.Meeting.Votes, vote)
	}
}

func (r *Reader) readVoteTimer() {
	bar, ok := r.object(voteTimerObject)
	if !ok {
		return
	}
	img, width := bar.Sprite.Image(), bar.Sprite.Bounds().Dx()
	whole := 0 // the last pixel that is lit stands for a part
	for whole+1 < width && img.NRGBAAt(whole+1, 0) == orange {
		whole++
	}
	r.VoteLeft = float64(whole) / float64(width)
}

// readChat adds the lines that have scrolled into the panel to all that the meeting has said.
func (r *Reader) readChat() {
	speakers := r.run(speakerObjects, rules.MaxSeats)
	said := &r.View.Meeting.Chat
	shown := make([]rules.ChatLine, len(speakers))
	for i := range shown {
		c, _ := figureOf(speakers[len(speakers)-1-i])
		shown[i] = rules.ChatLine{Tick: r.View.Tick, Color: c, Text: r.label(textObjects + 1 + i)}
	}
	same := func(a, b rules.ChatLine) bool { return a.Color == b.Color && a.Text == b.Text }
	old := min(len(shown), len(*said))
	for !slices.EqualFunc((*said)[len(*said)-old:], shown[:old], same) {
		old--
	}
	for _, line := range shown[old:] {
		line.Number = len(*said)
		*said = append(*said, line)
	}
}

// meet finds the player that a figure shows, and notes if it is dead.
func (r *Reader) meet(figure scene.Object) *rules.Person {
	c, dead := figureOf(figure)
	if !slices.Contains(r.order, c) {
		r.order = append(r.order, c)
	}
	p := &r.people[c]
	p.Color, p.Dead = c, p.Dead || dead
	return p
}

func figureOf(o scene.Object) (c rules.Color, dead bool) {
	switch id := o.SpriteID; {
	case id >= bodySprites:
		return rules.Color((id - bodySprites) / 8 % rules.MaxSeats), true
	case id >= ghostSprites:
		return rules.Color((id - ghostSprites) / 2 % rules.MaxSeats), true
	default:
		return rules.Color((id - playerSprites) / 16 % rules.MaxSeats), false
	}
}

// indexOf is the index of the player that an object shows, or rules.None without that object.
func (r *Reader) indexOf(id int) int {
	o, ok := r.object(id)
	if !ok {
		return rules.None
	}
	c := r.meet(o).Color
	return slices.Index(r.order, c)
}

func (r *Reader) object(id int) (scene.Object, bool) { return r.Screen.Object(uint16(id)) }

// run is the objects from an id on, up to the first that is missing.
func (r *Reader) run(first, limit int) (objects []scene.Object) {
	for o, ok := r.object(first); ok && len(objects) < limit; o, ok = r.object(first + len(objects)) {
		objects = append(objects, o)
	}
	return objects
}

func (r *Reader) label(id int) string {
	if o, ok := r.object(id); ok {
		return o.Sprite.Label()
	}
	return ""
}

// number is the number that ends an object's label, or 0.
func (r *Reader) number(id int) int {
	label := strings.TrimSuffix(r.label(id), percentSuffix)
	n, _ := strconv.Atoi(label[strings.LastIndexByte(label, ' ')+1:])
	return n
}
