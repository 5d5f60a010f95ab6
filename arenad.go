// Package arenad is an authoritative arena for game bots, for any list of games:
//
//	func main() { arenad.Main(sshfighter.New(), mygame.Plugin()) }
//
// examples/owngame is a whole program that does so.
package arenad

import (
	"github.com/arenad/arenad/cli"
	"github.com/arenad/arenad/plugin"
)

// Main runs the whole program on os.Args, and exits if that fails. The first game is the default.
func Main(games ...plugin.Plugin) { cli.Main(games) }
