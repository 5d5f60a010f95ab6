// Package training is what a policy sees and does in Crewrift.
package training

import (
	"errors"
	"image"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/pilot"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/scene"
)

// Match is what this package needs of the game's matches.
type Match interface {
	Game() *rules.Game
}

// crewFeatures say only the phase, except during play and votes. Offsets are in view radii.
type crewFeatures struct {
	Playing, Voting       float32
	Ghost, Imposter       float32
	KillCharge, KillReady float32
	X, Y                  float32    // over the map's size
	Floor                 [8]float32 // a few pixels away, in the order of the action table's directions
	OnButton              float32
	TasksLeft, OwnTasks   float32 // the crew's over 64, and the seat's over 8
	Task                  struct{ DX, DY, Inside, Progress float32 }
	Skip                  struct{ Cursor, Votes float32 }
	Players               [rules.MaxSeats]crewmateFeatures // by colour
}

type crewmateFeatures struct {
	Present, Self, Imposter, Dead float32 // Present is in sight, or in the vote
	DX, DY                        float32
	Body, BodyDX, BodyDY          float32
	Cursor, Voted, Votes          float32
}

const probePixels = 6

var (
	crewDirections = [...]rules.Buttons{
		0, rules.Up, rules.Down, rules.Left, rules.Right,
		rules.Up | rules.Left, rules.Up | rules.Right, rules.Down | rules.Left, rules.Down | rules.Right,
	}
	crewButtons = [...]rules.Buttons{0, rules.A, rules.B}
	crewProbes  = func() (probes [len(crewDirections) - 1]image.Point) {
		for i, direction := range crewDirections[1:] {
			probes[i] = direction.Direction().Mul(probePixels)
		}
		return probes
	}()
)

// Actions is the size of Crewrift's action table: each direction alone, with A and with B.
const Actions = len(crewDirections) * len(crewButtons)

// Mask is the buttons of a Crewrift action.
func Mask(action int) rules.Buttons {
	return crewDirections[action/len(crewButtons)] | crewButtons[action%len(crewButtons)]
}

// Action is the action nearest to a mask: opposite directions cancel, Select is dropped, and A
// wins over B.
func Action(mask rules.Buttons) (action int) {
	for i, direction := range crewDirections {
		if direction.Direction() == mask.Direction() {
			action = i * len(crewButtons)
		}
	}
	switch {
	case mask&rules.A != 0:
		return action + 1
	case mask&rules.B != 0:
		return action + 2
	}
	return action
}

func actionNames(buttonNames []string) (names []string) {
	for action := range Actions {
		names = append(names, features.ActionName(games.PressedNames(uint(Mask(action)), buttonNames)...))
	}
	return names
}

// Tasks lists the observations and actions. buttonNames are the bits of a mask, from the lowest.
func Tasks(buttonNames []string) []*features.Task {
	actions := actionNames(buttonNames)
	return []*features.Task{crewTask(actions), crewPixelsTask(actions), goalsTask(), crewRGBTask(actions)}
}

// Describe writes the features of a view, such as one that a client has read from its screen.
func Describe(dst []byte, view *rules.View) { features.In[crewFeatures](dst).describe(view) }

var errNoArrows = errors.New("the features need showTaskArrows, since they say where the nearest task is")

func crewTask(actions []string) *features.Task {
	return &features.Task{
		Spec: features.Describe[crewFeatures](actions),
		NewSeat: func(match games.Match, slot int) (features.Seat, error) {
			game := match.(Match).Game()
			if !game.Config.ShowTaskArrows {
				return nil, errNoArrows
			}
			return &crewSeat{game: game, slot: slot}, nil
		},
	}
}

// pad holds a seat's buttons.
type pad struct{ held, sent rules.Buttons }

func (p *pad) Choose(action int) { p.held = Mask(action) }

// Press holds any mask, in place of an action.
func (p *pad) Press(mask rules.Buttons) { p.held = mask }

func (p *pad) Input(dst []byte) []byte {
	if p.held == p.sent {
		return dst
	}
	p.sent = p.held
	return append(dst, byte(scene.Buttons), byte(p.held))
}

// Reply has the buttons every time, since the server lets go of them when a seat moves from the
// queue's lobby to its game.
func (p *pad) Reply(dst []byte) []byte { return AppendReply(dst, p.held) }

// AppendReply appends the message that holds some buttons and ends the seat's tick.
func AppendReply(dst []byte, held rules.Buttons) []byte {
	return append(dst, byte(scene.Buttons), byte(held), byte(scene.Ready))
}

type crewSeat struct {
	pad
	game *rules.Game
	slot int
	view rules.View
}

func (s *crewSeat) MoveTo(match games.Match) features.Seat {
	return &crewSeat{pad: s.pad, game: match.(Match).Game(), slot: s.slot}
}

func (s *crewSeat) Observe(dst []byte) {
	s.Look()
	Describe(dst, &s.view)
}

// Look is the rules' share of an observation, which benchmarks time by itself.
func (s *crewSeat) Look() { s.game.View(s.slot, &s.view) }

// describe reads only those parts of a view that are on the seat's screen, and as finely.
func (out *crewFeatures) describe(v *rules.View) {
	*out = crewFeatures{}
	if v.Phase != rules.Playing && v.Phase != rules.Voting || v.Me() == nil {
		return
	}
	me := v.Me()
	out.Ghost, out.Imposter = features.Flag(me.Dead), features.Flag(me.Role == rules.Imposter)
	for i := range v.Players {
		p := &v.Players[i]
		row := &out.Players[p.Color]
		row.Self = features.Flag(p == me)
		row.Imposter = features.Flag(p.Role == rules.Imposter && (p == me || v.Config.RoleRevealTicks > 0))
		if p.Seen || v.Phase == rules.Voting {
			row.Present, row.Dead = 1, features.Flag(p.Dead)
		}
		if p.Seen {
			row.DX, row.DY = offset(me.Pos, p.Pos)
		}
	}
	if v.Phase == rules.Playing {
		out.describePlay(v, me)
	} else {
		out.describeVote(v)
	}
}

func (out *crewFeatures) describePlay(v *rules.View, me *rules.Person) {
	ship := v.Map
	out.Playing, out.OnButton = 1, features.Flag(ship.Button.Contains(me.Pos))
	out.X, out.Y = float32(me.Pos.X)/float32(ship.Width), float32(me.Pos.Y)/float32(ship.Height)
	out.TasksLeft, out.OwnTasks = float32(v.TasksLeft)/64, float32(len(v.Self.Tasks))/8
	if me.Role == rules.Imposter && !me.Dead {
		full := v.Config.KillCooldownTicks
		out.KillCharge, out.KillReady = share(full-v.Self.KillCooldown, full), features.Flag(v.Self.KillCooldown == 0)
	}
	for i, probe := range &crewProbes {
		out.Floor[i] = features.Flag(ship.Floor.At(me.Pos.X+probe.X, me.Pos.Y+probe.Y))
	}
	for _, body := range v.Bodies {
		row := &out.Players[body.Color]
		row.Body = 1
		row.BodyDX, row.BodyDY = offset(me.Pos, body.Pos)
	}
	closest, least := rules.None, 0
	for _, task := range v.Self.Tasks {
		gap := rules.SquaredDistance(me.Pos, ship.Tasks[task].Spot)
		if closest == rules.None || gap < least || gap == least && task < closest {
			closest, least = task, gap
		}
	}
	if closest != rules.None {
		out.Task.DX, out.Task.DY = offset(me.Pos, ship.Tasks[closest].Spot)
		out.Task.Inside = features.Flag(ship.Tasks[closest].Contains(me.Pos))
	}
	if v.Self.ActiveTask != rules.None {
		out.Task.Progress = share(v.Self.TaskProgress, v.Config.TaskCompleteTicks)
	}
}

func (out *crewFeatures) describeVote(v *rules.View) {
	const oneVote = 1.0 / 8
	out.Voting, out.Skip.Cursor = 1, features.Flag(v.Self.Cursor == len(v.Players))
	for voter, target := range v.Meeting.Votes {
		row := &out.Players[v.Players[voter].Color]
		row.Cursor, row.Voted = features.Flag(v.Self.Cursor == voter), features.Flag(target != rules.None)
		if target == rules.Skip {
			out.Skip.Votes += oneVote
		} else if target != rules.None {
			out.Players[v.Players[target].Color].Votes += oneVote
		}
	}
}

func offset(from, to image.Point) (dx, dy float32) {
	return float32(to.X-from.X) / rules.ViewRadius, float32(to.Y-from.Y) / rules.ViewRadius
}

// share is in whole percent, as a progress bar's label is.
func share(done, total int) float32 { return float32(pilot.Percent(done, total)) / 100 }
