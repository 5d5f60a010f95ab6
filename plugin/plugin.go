// Package plugin is what a game brings to the program besides its rules: settings, commands, routes, pages and
// screens. Nothing else in the program names a game. The page on adding a game, under docs/, walks through it.
package plugin

import (
	"context"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/commands"
	"github.com/arenad/arenad/front/rest"
	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

// Plugin is one game. It needs only Name and Settings.
type Plugin struct {
	// Name is the same as the game's Info.Name.
	Name string
	// Settings is the zero value of the game's settings, a struct with the tags of github.com/alecthomas/kong.
	// Its fields become flags of serve and duel, so that TeamSize is --NAME-team-size.
	Settings games.Settings

	Site web.Game
	REST rest.Game
	// Terminal is for a game that can be played over `ssh HOST`. An arena uses the first that it is given.
	Terminal *terminal.Game
	// UDP is for a game whose wire is games.Datagrams. An arena has at most one.
	UDP   *UDP
	Serve Serve
	Duel  Duel

	Commands []Command
	// RewriteArgs may change the command line before it is parsed.
	RewriteArgs func(args []string) []string
	// ConvertReplay reads another program's replay of this game, or returns replay.ErrNotReplay. mapPath is the
	// user's --map.
	ConvertReplay func(data []byte, mapPath string) (*replay.Replay, error)
}

// Command is a command of the program.
type Command struct {
	// Parent is Host or Load, or empty for a command of its own.
	Parent     string
	Name, Help string
	// Value is a struct with kong's tags. It, or each of its subcommands, has a method Run that returns an error,
	// and may take a context.Context, which ends at Ctrl-C.
	Value any
}

// The commands under which games have theirs.
const (
	Host = "host"
	Load = "load"
)

// Serve is a game's part in `arenad serve`.
type Serve struct {
	// Flags points to a struct of further flags, which get no prefix.
	Flags any
	// Open, if set, stands in for settings.Open, once Flags are filled in. ctx ends when the arena stops.
	Open func(ctx context.Context, settings games.Settings, log *zap.Logger) (games.Game, error)
	// SSHCommands are the game's own under `ssh HOST`.
	SSHCommands func(Arena) []commands.Command
}

// Arena is the daemon as a game's commands see it.
type Arena struct {
	Game   games.Game
	Lobby  *lobby.Lobby
	Store  *store.Store
	Hosted *hosted.Service
}

// UDP describes a game's datagrams.
type UDP struct {
	ProtocolID   uint64 // as netcode has it
	MapExtension string // with its dot
	// Maps are offered to clients. The first is the one that this game plays.
	Maps func(games.Game) ([]*games.Map, error)
}

// Duel is a game's part in `arenad duel`.
type Duel struct {
	// Placeholders says, for --help, how a program is told where to connect. Example is a duel's arguments.
	Placeholders, Example string
	// URLVariables are the environment variables that give a program its WebSocket's address.
	URLVariables []string
	// Files is for a game whose bots can be files.
	Files *BotFiles
}

// BotFiles are bots that a duel is given as FILE or FILE@OPTION.
type BotFiles struct {
	What       string   // in the plural
	Usage      string   // for --help
	Extensions []string // in lower case, with their dots
	Read       func(file, option string) (*games.BotSpec, error)
}
