// Package house holds the trees that the house bots run. They double as the tutorial, in the order
// first.kv3, deathmatch.kv3, bomb.kv3.
package house

import (
	"embed"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/champion"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/treebot"
)

// Folder is where every bundle finds these files, unless it has its own of the same name.
const Folder = "house"

// Files is the trees, modules and config.
//
//go:embed *.kv3
var Files embed.FS

// The default tree of each mode, compiled on first use.
var (
	Bomb       = builtIn("bomb.kv3")
	Deathmatch = builtIn("deathmatch.kv3")
)

// Levels has one level for each of treebot.Skills, and then the champion's. TestTheRatingsAreTheMeasuredOnes measures
// them, and normal is where a newcomer starts.
func Levels() []games.HouseLevel {
	ratings := [len(treebot.Skills) + len(champion.Levels)]int{
		420, 870, 1200, 1490, 1840, 2070, 2300, 2430, 3100, 3700, 4600, 5460, 5970,
	}
	var levels []games.HouseLevel
	add := func(name string) {
		levels = append(levels, games.HouseLevel{Name: name, Rating: ratings[len(levels)], Usual: name == "tough"})
	}
	for _, name := range treebot.Skills {
		add(name)
	}
	for _, level := range champion.Levels {
		add(level.Name)
	}
	return levels
}

// Read is the source of the built-in files alone.
func Read(name string) ([]byte, error) {
	folder, file := path.Split(name)
	if !strings.EqualFold(folder, Folder+"/") {
		return nil, fmt.Errorf("it is not in %s/", Folder)
	}
	return tree.FromFS(Files)(file)
}

// Under puts the built-in files beneath a bundle's own.
func Under(own tree.Source) tree.Source {
	return func(name string) ([]byte, error) {
		data, err := own(name)
		if err != nil && strings.EqualFold(path.Dir(name), Folder) {
			return Read(name)
		}
		return data, err
	}
}

func builtIn(name string) func() *tree.Tree {
	return sync.OnceValue(func() *tree.Tree {
		compiled, _, diagnostics := treebot.Library().Compile(Read, path.Join(Folder, name))
		if compiled == nil {
			panic(fmt.Sprint("a built-in tree does not load: ", diagnostics))
		}
		return compiled
	})
}
