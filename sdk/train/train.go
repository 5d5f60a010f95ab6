// Package train is for bots that learn. It gives each game a fixed-size observation and a table of
// actions, and offers them in two ways that agree to the bit: a Batch steps many matches in this
// process, and a Client reads and writes the ladder's messages.
package train

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unsafe"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/spell"
)

// The kinds of observation.
const (
	Features = "features" // float32, most of them from -1 to 1
	Pixels   = "pixels"   // a byte for each
)

// Spec describes what a policy sees and does in one game.
type Spec struct {
	Game        string   `json:"game"`
	Observation string   `json:"observation"` // Features or Pixels
	Shape       []int    `json:"shape"`
	Features    []string `json:"features"` // the name of each, or none for pixels
	Actions     []string `json:"actions"`  // the name of each; the first presses nothing
}

// ObservationBytes is the size of one seat's observation.
func (s *Spec) ObservationBytes() int {
	if s.Observation == Pixels {
		return s.Shape[0] * s.Shape[1]
	}
	return 4 * s.Shape[0]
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

// A Client is a Player on the ladder.
type Client interface {
	Player
	// Hear takes a message from the server.
	Hear(message []byte) error
	// Reply appends the message that answers the latest tick.
	Reply(dst []byte) []byte
}

// seat is a Player inside a match, which it reads without encoding anything.
type seat interface {
	Player
	// input appends the input for the next tick, if there is one.
	input(dst []byte) []byte
	// moveTo makes the same player in a clone of its match.
	moveTo(games.Match) seat
}

// A Task is a game with one kind of observation.
type Task struct {
	Spec
	settings  games.Settings
	newSeat   func(match games.Match, seat int) (seat, error)
	newPlayer func() Player
}

// NewPlayer makes a player for the ladder: a Client, or for BotStrikes a *Shooter.
func (t *Task) NewPlayer() Player { return t.newPlayer() }

// Find looks a task up. The empty observation is Features.
func Find(game, observation string) (*Task, error) {
	byGame := [][]*Task{{fighterTask()}, {crewTask(), crewPixelsTask()}, {shooterTask()}}
	var names, kinds []string
	for _, tasks := range byGame {
		names = append(names, tasks[0].Game)
	}
	which, err := spell.Choose("game", game, names)
	if err != nil {
		return nil, err
	}
	for _, task := range byGame[which] {
		kinds = append(kinds, task.Observation)
	}
	kind, err := spell.Choose(names[which]+" observation", cmp.Or(observation, Features), kinds)
	if err != nil {
		return nil, err
	}
	return byGame[which][kind], nil
}

// featureSpec describes a struct that holds nothing but float32.
func featureSpec[T any](game string, actions []string) Spec {
	names := featureNames("", reflect.TypeFor[T]())
	return Spec{Game: game, Observation: Features, Shape: []int{len(names)}, Features: names, Actions: actions}
}

func featureNames(path string, t reflect.Type) (names []string) {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			names = append(names, featureNames(path+"."+snakeCase(field.Name), field.Type)...)
		}
	case reflect.Array:
		for i := range t.Len() {
			names = append(names, featureNames(fmt.Sprint(path, ".", i), t.Elem())...)
		}
	default:
		names = []string{path[1:]}
	}
	return names
}

func snakeCase(name string) string {
	var snake []rune
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) && unicode.IsLower(rune(name[i-1])) {
			snake = append(snake, '_')
		}
		snake = append(snake, unicode.ToLower(letter))
	}
	return string(snake)
}

// featuresIn lays a struct of features over an observation.
func featuresIn[T any](dst []byte) *T {
	var features *T
	return (*T)(unsafe.Pointer(&dst[:unsafe.Sizeof(*features)][0]))
}

// flag is 1 or 0, without a branch to mispredict.
func flag(set bool) float32 {
	n := 0
	if set {
		n = 1
	}
	return float32(n)
}

// actionName joins the parts of an action that are not empty.
func actionName(parts ...string) string {
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, "+")
}
