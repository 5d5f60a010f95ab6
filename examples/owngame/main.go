// Command owngame is arenad with a fourth game, Fireflies.
package main

import (
	"github.com/arenad/arenad"
	botstrikes "github.com/arenad/arenad/games/botstrikes/plugin"
	crewrift "github.com/arenad/arenad/games/crewrift/plugin"
	sshfighter "github.com/arenad/arenad/games/sshfighter/plugin"

	"example.com/owngame/fireflies"
)

func main() {
	arenad.Main(sshfighter.New(), crewrift.New(), botstrikes.New(), fireflies.Plugin())
}
