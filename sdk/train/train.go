// Package train is for bots that learn. It offers each game's observations and actions in two ways that agree to
// the bit: a Batch steps many matches in this process, and a Client reads and writes the ladder's messages.
package train

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	shooter "github.com/arenad/arenad/games/botstrikes/training"
	"github.com/arenad/arenad/games/crewrift"
	crew "github.com/arenad/arenad/games/crewrift/training"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/internal/hint/spell"
)

// The kinds of observation.
const (
	Features = features.Features // float32, most of them from -1 to 1
	Pixels   = features.Pixels   // a byte for each
)

type (
	// Spec describes what a policy sees and does in one game.
	Spec = features.Spec
	// A Task is a game with one kind of observation and one set of actions.
	Task = features.Task
	// A Player is one seat as a policy knows it.
	Player = features.Player
	// A Client is a Player on the ladder.
	Client = features.Client
	// Shooter is the Player for BotStrikes, whose connection is an Agent of sdk/botstrikes.
	Shooter = shooter.Shooter
)

// Find looks up a task of SSH Fighter, Crewrift or BotStrikes. An empty name is the first that fits. Its NewPlayer
// makes a Client, or for BotStrikes a Shooter. For any other game, use features.Find.
func Find(game, observation, actionSet string) (*Task, error) {
	_, task, err := Config{Game: game, Observation: observation, ActionSet: actionSet}.find()
	return task, err
}

// Starter returns the config with the choices of one of its game's starter tasks, any of which may then be changed.
func (c Config) Starter(name string) (Config, error) {
	game, err := c.findGame()
	if err != nil {
		return c, err
	}
	starter, err := features.FindStarter(game, name)
	if err != nil {
		return c, err
	}
	c.Observation = starter.Observation
	c.ActionSet = starter.ActionSet
	c.Reward = starter.Reward
	c.Seats = starter.Seats
	c.House = starter.House
	c.Rotate = starter.Rotate
	c.FrameSkip = starter.FrameSkip
	c.Setup = starter.Setup
	return c, nil
}

func (c Config) find() (games.Game, *Task, error) {
	game, err := c.findGame()
	if err != nil {
		return nil, nil, err
	}
	task, err := features.Find(game, c.Observation, c.ActionSet)
	if err != nil {
		return nil, nil, err
	}
	if task.Game == crewrift.Name && task.Observation == Features && task.ActionSet == features.Buttons {
		task.NewPlayer = func() Player { return new(CrewClient) }
	}
	if task.Game == crewrift.Name && task.ActionSet == crew.Goals {
		task.NewPlayer = newGoalClient
	}
	return game, task, nil
}

func (c Config) findGame() (games.Game, error) {
	if c.Games != nil {
		return c.Games.Find(c.Game)
	}
	which, err := spell.Choose("game", c.Game, []string{sshfighter.Name, crewrift.Name, botstrikes.Name})
	if err != nil {
		return nil, err
	}
	return []games.Settings{sshfighter.Settings{}, crewrift.Settings{}, botstrikes.Settings{}}[which].Open()
}
