package train

import (
	"errors"
	"image"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
)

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

// CrewActions is the size of Crewrift's action table: each direction alone, with A and with B.
const CrewActions = len(crewDirections) * len(crewButtons)

// CrewMask is the buttons of a Crewrift action.
func CrewMask(action int) rules.Buttons {
	return crewDirections[action/len(crewButtons)] | crewButtons[action%len(crewButtons)]
}

// CrewAction is the action nearest to a mask: opposite directions cancel, Select is dropped, and A
// wins over B.
func CrewAction(mask rules.Buttons) (action int) {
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

func crewActionNames() (names []string) {
	for action := range CrewActions {
		names = append(names, actionName(games.PressedNames(uint(CrewMask(action)), crewrift.ButtonNames)...))
	}
	return names
}

func crewTask() *Task {
	return &Task{
		Spec:     featureSpec[crewFeatures](crewrift.Name, crewActionNames()),
		settings: crewrift.Settings{},
		newSeat: func(match games.Match, slot int) (seat, error) {
			game := match.(*crewrift.Match).Game()
			if !game.Config.ShowTaskArrows {
				return nil, errors.New("the features need showTaskArrows, since they say where the nearest task is")
			}
			return &crewSeat{game: game, slot: slot}, nil
		},
		newPlayer: func() Player { return new(CrewClient) },
	}
}

// pad holds a seat's buttons.
type pad struct{ held, sent rules.Buttons }

func (p *pad) Choose(action int) { p.held = CrewMask(action) }

// Press holds any mask, in place of an action.
func (p *pad) Press(mask rules.Buttons) { p.held = mask }

func (p *pad) input(dst []byte) []byte {
	if p.held == p.sent {
		return dst
	}
	p.sent = p.held
	return append(dst, byte(scene.Buttons), byte(p.held))
}

// Reply has the buttons every time, since the server lets go of them when a seat moves from the
// queue's lobby to its game.
func (p *pad) Reply(dst []byte) []byte {
	return append(dst, byte(scene.Buttons), byte(p.held), byte(scene.Ready))
}

type crewSeat struct {
	pad
	game *rules.Game
	slot int
	view rules.View
}

func (s *crewSeat) moveTo(match games.Match) seat {
	return &crewSeat{pad: s.pad, game: match.(*crewrift.Match).Game(), slot: s.slot}
}

func (s *crewSeat) Observe(dst []byte) {
	s.game.View(s.slot, &s.view)
	featuresIn[crewFeatures](dst).describe(&s.view)
}

// describe reads only those parts of a view that are on the seat's screen, and as finely.
func (out *crewFeatures) describe(v *rules.View) {
	*out = crewFeatures{}
	if v.Phase != rules.Playing && v.Phase != rules.Voting || v.Me() == nil {
		return
	}
	me := v.Me()
	out.Ghost, out.Imposter = flag(me.Dead), flag(me.Role == rules.Imposter)
	for i := range v.Players {
		p := &v.Players[i]
		row := &out.Players[p.Color]
		row.Self = flag(p == me)
		row.Imposter = flag(p.Role == rules.Imposter && (p == me || v.Config.RoleRevealTicks > 0))
		if p.Seen || v.Phase == rules.Voting {
			row.Present, row.Dead = 1, flag(p.Dead)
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
	out.Playing, out.OnButton = 1, flag(ship.Button.Contains(me.Pos))
	out.X, out.Y = float32(me.Pos.X)/float32(ship.Width), float32(me.Pos.Y)/float32(ship.Height)
	out.TasksLeft, out.OwnTasks = float32(v.TasksLeft)/64, float32(len(v.Self.Tasks))/8
	if me.Role == rules.Imposter && !me.Dead {
		full := v.Config.KillCooldownTicks
		out.KillCharge, out.KillReady = share(full-v.Self.KillCooldown, full), flag(v.Self.KillCooldown == 0)
	}
	for i, probe := range &crewProbes {
		out.Floor[i] = flag(ship.Floor.At(me.Pos.X+probe.X, me.Pos.Y+probe.Y))
	}
	for _, body := range v.Bodies {
		row := &out.Players[body.Color]
		row.Body = 1
		row.BodyDX, row.BodyDY = offset(me.Pos, body.Pos)
	}
	nearest, least := rules.None, 0
	for _, task := range v.Self.Tasks {
		gap := rules.SquaredDistance(me.Pos, ship.Tasks[task].Spot)
		if nearest == rules.None || gap < least || gap == least && task < nearest {
			nearest, least = task, gap
		}
	}
	if nearest != rules.None {
		out.Task.DX, out.Task.DY = offset(me.Pos, ship.Tasks[nearest].Spot)
		out.Task.Inside = flag(ship.Tasks[nearest].Contains(me.Pos))
	}
	if v.Self.ActiveTask != rules.None {
		out.Task.Progress = share(v.Self.TaskProgress, v.Config.TaskCompleteTicks)
	}
}

func (out *crewFeatures) describeVote(v *rules.View) {
	const oneVote = 1.0 / 8
	out.Voting, out.Skip.Cursor = 1, flag(v.Self.Cursor == len(v.Players))
	for voter, target := range v.Meeting.Votes {
		row := &out.Players[v.Players[voter].Color]
		row.Cursor, row.Voted = flag(v.Self.Cursor == voter), flag(target != rules.None)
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
func share(done, total int) float32 {
	if done >= total {
		return 1
	}
	return float32(done*100/total) / 100
}
