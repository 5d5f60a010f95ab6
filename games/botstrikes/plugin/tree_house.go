package plugin

import (
	"context"
	"fmt"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/treefile"
)

// treeFlags choose the BotStrikes house bots, for serve and host alike.
type treeFlags struct {
	Tree     string `placeholder:"FILE" help:"The behavior tree of the BotStrikes house bots, reloaded when it is saved (default: house/bomb.kv3, or house/deathmatch.kv3 without rounds)."`
	TreeRoot string `placeholder:"DIR" help:"The folder at which the paths in --tree start (default: the nearest one above the file that has them)."`
	Skill    string `placeholder:"LEVEL" help:"Their level: low, fair, normal, tough, hard, very_hard, expert, elite or, without --tree, veteran, ace, master, contender or champion (default: normal at a private table; on the ladder, the nearest to the players)."`
}

// house loads the tree, and reloads it until ctx ends. mapName is for checking its positions.
func (f treeFlags) house(
	ctx context.Context, log *zap.Logger, mapName string, rated bool,
) (botstrikes.HouseSettings, error) {
	settings := botstrikes.HouseSettings{Skill: f.Skill}
	if f.Tree == "" {
		return settings, nil
	}
	arena, err := maps.Load(mapName)
	if err != nil {
		return settings, err
	}
	say := func(level zapcore.Level, message string) { log.Log(level, treeLogPrefix+message) }
	settings.Log = func(severity tree.Severity, message string) { say(treeLogLevels[severity], message) }

	accept := func(loaded treefile.Loaded) error {
		err := loaded.Err()
		if err == nil && rated {
			err = loaded.Tree.CheckRated()
		}
		if err != nil {
			return fmt.Errorf("%sFailed to load behavior tree '%s':\n%w", treeLogPrefix, f.Tree, err)
		}
		for _, diagnostic := range append(loaded.Diagnostics, treebot.CheckPlaces(loaded.Tree, arena)...) {
			settings.Log(diagnostic.Severity, diagnostic.Error())
		}
		say(zap.InfoLevel, fmt.Sprintf("Loaded behavior tree '%s'; bots take it up as they spawn", loaded.Tree.File))
		return nil
	}
	watcher, err := treefile.NewWatcher(f.Tree, f.TreeRoot, accept)
	if err != nil {
		return settings, err
	}
	go watcher.Run(ctx, func(err error) { log.Error(err.Error() + "\nThe bots keep the last version that loaded.") })
	settings.Tree = watcher.Tree
	return settings, nil
}

// treeLogPrefix marks the messages as Counter-Strike 2 does.
const treeLogPrefix = "[AI BT]: "

// treeLogLevels keeps notes, such as each bot's line at each spawn, for --log-level debug.
var treeLogLevels = [...]zapcore.Level{
	tree.Note: zap.DebugLevel, tree.Warning: zap.WarnLevel, tree.Error: zap.ErrorLevel,
}
