// Command arenad is an authoritative arena for game bots.
package main

import (
	"github.com/arenad/arenad"
	botstrikes "github.com/arenad/arenad/games/botstrikes/plugin"
	crewrift "github.com/arenad/arenad/games/crewrift/plugin"
	sshfighter "github.com/arenad/arenad/games/sshfighter/plugin"
	"github.com/arenad/arenad/plugin"
)

func main() { arenad.Main(builtIn()...) }

func builtIn() plugin.List { return plugin.List{sshfighter.New(), crewrift.New(), botstrikes.New()} }
