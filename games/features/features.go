// Package features is the contract between a game and a policy that learns it: a fixed-size observation, and a
// table of actions. Batches, hosted policies and clients on the ladder all use it, so they agree to the bit.
//
// To seat a policy in a match of any game:
//
//	task, err := features.Find(game, "", "")
//	seat, err := task.NewSeat(match, number)
//	seat.Observe(observation)                // whenever the policy is to decide
//	seat.Choose(action)
//	match.Input(number, seat.Input(nil))     // on every tick, unless it is empty
package features

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/arenad/arenad/games"
)

// The usual names of observations. A game may have others too.
const (
	Features = "features" // float32, most of them from -1 to 1
	Pixels   = "pixels"   // a byte for each
	RGB      = "rgb"      // the same picture as planes of red, green and blue
)

// Spec describes what a policy sees and does in one game.
type Spec struct {
	Game        string   `json:"game"`
	Observation string   `json:"observation"` // such as Features or Pixels
	ActionSet   string   `json:"actionSet"`   // names the table of actions; a game may leave Buttons empty
	Shape       []int    `json:"shape"`
	Features    []string `json:"features"` // the name of each, or none for pixels
	Actions     []string `json:"actions"`  // the name of each; the first presses nothing
	// Factors, if set, say that each action is one choice from each of several lists, and give their lengths. The
	// last choice changes fastest in Actions. A policy learns sooner if it makes the choices separately.
	Factors []int `json:"factors"`
}

// ObservationBytes is the size of one seat's observation.
func (s *Spec) ObservationBytes() int {
	size := 1
	for _, length := range s.Shape {
		size *= length
	}
	if len(s.Features) > 0 {
		return 4 * size
	}
	return size
}

// CheckAction refuses a number that is not in the table.
func (s *Spec) CheckAction(action int) error {
	if action < 0 || action >= len(s.Actions) {
		return fmt.Errorf("there is no action %d: those of %s run from 0 to %d", action, s.Game, len(s.Actions)-1)
	}
	return nil
}

// A Player is one seat as a policy knows it.
type Player interface {
	// Observe writes Spec.ObservationBytes to dst, which is aligned for float32.
	Observe(dst []byte)
	// Choose takes an index into Spec.Actions. Its keys are pressed on each tick until the next choice.
	Choose(action int)
}

// Masked is a Player with actions that do nothing at times.
type Masked interface {
	// Legal marks the actions that can be taken at the latest observation. The first always can.
	Legal(dst []bool)
}

// Legal marks the actions that a player can take, which are all unless it is Masked.
func Legal(player Player, dst []bool) {
	if masked, ok := player.(Masked); ok {
		masked.Legal(dst)
		return
	}
	for i := range dst {
		dst[i] = true
	}
}

// A Client is a Player on the ladder.
type Client interface {
	Player
	// Hear takes a message from the server.
	Hear(message []byte) error
	// Reply appends the message that answers the latest tick.
	Reply(dst []byte) []byte
}

// A Seat is a Player inside a match, which it reads without encoding anything. It shows no more than that seat may
// know. Only the match's owner may use it.
type Seat interface {
	Player
	// Input appends the input for the next tick, if there is one.
	Input(dst []byte) []byte
	// MoveTo makes the same player in a clone of its match.
	MoveTo(games.Match) Seat
}

// An Imitator is a Seat that can follow somebody else's play, for learning from replays.
type Imitator interface {
	// Imitate is called after each step in place of Choose, with the inputs that its ticks had from the seat. It
	// returns the nearest action.
	Imitate(inputs [][]byte) int
}

// Drawing is a match that draws itself for videos of training. One with games.SpriteFormat need not.
type Drawing interface {
	Draw() *image.NRGBA
}

// A Task is one of a game's observations with one of its sets of actions. Once released it never changes, because
// trained policies depend on it.
type Task struct {
	Spec
	// NewSeat puts a player in a seat of one of the game's matches.
	NewSeat func(match games.Match, seat int) (Seat, error)
	// NewPlayer makes a player for the ladder's wire, which is usually a Client. It may be nil.
	NewPlayer func() Player
}

// Buttons is the name of a game's first set of actions.
const Buttons = "buttons"

// Trainable is a game that policies can play.
type Trainable interface {
	games.Game
	// Tasks makes the list anew. The first is the default. Spec.Game may be left empty.
	Tasks() []*Task
}

// Find looks a game's task up by name. An empty name is the first that the game lists.
func Find(game games.Game, observation, actionSet string) (*Task, error) {
	tasks, err := List(game, observation, actionSet)
	if err != nil {
		return nil, err
	}
	return tasks[0], nil
}

// List gives a game's tasks that have these names, in the game's order. An empty name is any.
func List(game games.Game, observation, actionSet string) ([]*Task, error) {
	name := game.Info().Name
	var tasks []*Task
	if trainable, ok := game.(Trainable); ok {
		tasks = trainable.Tasks()
	}
	if len(tasks) == 0 {
		return nil, fmt.Errorf("%s has no features for training", name)
	}
	for _, task := range tasks {
		task.Game = name
		task.ActionSet = cmp.Or(task.ActionSet, Buttons)
	}
	tasks, err := narrow(tasks, name+" observation", observation, func(t *Task) string { return t.Observation })
	if err != nil {
		return nil, err
	}
	return narrow(tasks, name+" action set", actionSet, func(t *Task) string { return t.ActionSet })
}

// narrow keeps the tasks that have the wanted name.
func narrow(tasks []*Task, what, wanted string, nameOf func(*Task) string) ([]*Task, error) {
	if wanted == "" {
		return tasks, nil
	}
	first, err := choose(what, wanted, tasks, nameOf)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(tasks, func(t *Task) bool { return nameOf(t) != nameOf(first) }), nil
}
