package rules

import (
	"image"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// ViewRadius is half the side of the square that a player sees. The camera is at Pos - ViewRadius.
const ViewRadius = 64

// View is what one reader may know, and nothing else. Pictures and house bots are made from it alone.
type View struct {
	Config Config // without its roster
	Map    *shipmap.Map

	Viewer    int // a slot, games.Public or games.AllSeeing
	Round     int // changes when a new lobby opens
	Tick      int
	PlayTicks int
	Phase     Phase

	Self    Self
	Players []Person // everyone at the table, by index
	Bodies  []Body   // those in sight, by slot

	Needed     int // players that the lobby waits for
	StartTimer int // ticks of the lobby's countdown; 0 before it starts
	TasksLeft  int

	// Meeting is filled in during MeetingCall, Voting and VoteResult, but for its Cursors. Its
	// slices are the game's own: they last until the game changes, and must not be modified.
	Meeting Meeting
	Winner  Role // in GameOver; NoRole for a draw
}

// Self is what a seated viewer knows of itself, beyond its own Person.
type Self struct {
	Index int // into Players; None for a viewer with no player, whose other fields are zero

	Velocity                   image.Point
	Tasks                      []int // the stations still to do, in dealt order
	ActiveTask, TaskProgress   int
	KillCooldown, VentCooldown int // for an imposter
	ButtonCallsLeft            int
	Cursor                     int // in Voting: an index, or the number of players for Skip
}

// Person is what a viewer knows of one player.
type Person struct {
	Slot  int
	Color Color
	Name  string // "" without Config.ShowPlayerLabels
	Role  Role   // NoRole unless it is the viewer, its fellow imposter, or the game is over
	Dead  bool   // as far as the viewer knows

	Seen       bool // in Playing only; without it the fields below are zero
	Pos        image.Point
	FacingLeft bool
}

// Me is the viewer's own Person, or nil.
func (v *View) Me() *Person {
	if v.Self.Index == None {
		return nil
	}
	return &v.Players[v.Self.Index]
}

// View fills v for a slot, games.Public or games.AllSeeing, using its slices again. A slot that has
// no player knows what the public does.
func (g *Game) View(viewer int, v *View) {
	v.Config, v.Map = *g.Config, g.Map
	v.Config.Slots, v.Config.Players = nil, nil
	v.Viewer = viewer
	v.Round = g.Round
	v.Tick = g.Tick
	v.PlayTicks = g.PlayTicks
	v.Phase = g.Phase
	v.Needed = g.Config.Needed()
	v.StartTimer = g.timers.start
	v.TasksLeft = g.TasksLeft
	v.Winner = g.Winner
	v.Meeting = Meeting{}
	if g.Phase == MeetingCall || g.Phase == Voting || g.Phase == VoteResult {
		v.Meeting = g.Meeting
		v.Meeting.Cursors = nil
	}
	self := g.viewSelf(g.Index(viewer), &v.Self)
	allSeeing := viewer == games.AllSeeing
	looking := self != nil && g.Phase == Playing

	v.Players = slices.Grow(v.Players[:0], MaxSeats)[:len(g.Players)]
	named := allSeeing || g.Config.ShowPlayerLabels
	over := g.Phase == GameOver
	dealt := g.Phase != Lobby
	imposter := self != nil && self.Role == Imposter
	for i := range g.Players {
		p, person := &g.Players[i], &v.Players[i]
		*person = Person{Slot: p.Slot, Color: p.Color, Dead: p.knownDead}
		if named {
			person.Name = p.Name
		}
		if allSeeing || looking && (p == self || p.Pos.Sub(self.Pos).In(figureArea) && g.seesPlayer(self, p)) {
			person.Seen = true
			person.Pos = p.Pos
			person.FacingLeft = p.FacingLeft
		}
		if person.Seen || p == self || over {
			person.Dead = !p.Alive
		}
		if dealt && (allSeeing || p == self || over || imposter && p.Role == Imposter) {
			person.Role = p.Role
		}
	}

	v.Bodies = slices.Grow(v.Bodies[:0], MaxSeats)
	for _, body := range g.Bodies {
		if allSeeing || looking && g.seesBody(self, body) {
			v.Bodies = append(v.Bodies, body)
		}
	}
	// The game's own order would tell which of two unseen kills came first.
	if len(v.Bodies) > 1 {
		slices.SortFunc(v.Bodies, func(a, b Body) int { return a.Slot - b.Slot })
	}
}

func (g *Game) viewSelf(index int, self *Self) *Player {
	*self = Self{Index: index, Tasks: slices.Grow(self.Tasks[:0], g.Config.TasksPerPlayer)}
	if index == None {
		return nil
	}
	p := &g.Players[index]
	self.Velocity = p.Velocity
	self.ActiveTask = p.ActiveTask
	self.TaskProgress = p.TaskProgress
	self.KillCooldown, self.VentCooldown = p.KillCooldown, p.VentCooldown
	self.ButtonCallsLeft = g.Config.ButtonCalls - p.ButtonCalls
	if g.Phase == Voting {
		self.Cursor = g.Meeting.Cursors[index]
	}
	left := self.Tasks
	for _, station := range p.Tasks {
		if !g.TaskDone(index, station) {
			left = append(left, station)
		}
	}
	self.Tasks = left
	return p
}

var (
	viewArea = image.Rect(-ViewRadius, -ViewRadius, ViewRadius, ViewRadius)
	// figureArea holds the offsets at which a player's picture touches the view.
	figureArea = image.Rect(-72, -68, 73, 77)
)

// seesPlayer is for a player within figureArea.
func (g *Game) seesPlayer(viewer, p *Player) bool {
	if !viewer.Alive {
		return true
	}
	offset := p.Pos.Sub(viewer.Pos)
	offset.X, offset.Y = max(-ViewRadius, min(offset.X, ViewRadius-1)), max(-ViewRadius, min(offset.Y, ViewRadius-1))
	return p.Alive && !g.Map.Shadowed(viewer.Pos, offset)
}

func (g *Game) seesBody(viewer *Player, body Body) bool {
	offset := body.Pos.Sub(viewer.Pos)
	return offset.In(viewArea) && (!viewer.Alive || !g.Map.Shadowed(viewer.Pos, offset))
}
