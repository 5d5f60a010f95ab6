// Command botstrikes is an example BotStrikes bot. It finds its way, fights, plants and defuses.
//
//	ssh -T -i mybot -o IdentitiesOnly=yes -o IdentityAgent=none -o IdentityFile=none \
//		-p 2223 MYBOT@localhost invite botstrikes > bot.token
//	go run ./examples/botstrikes -token bot.token
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"

	"github.com/arenad/arenad/sdk/botstrikes"
)

func main() {
	log.SetFlags(0)
	tokenFile := flag.String("token", "", "the `file` that holds an invitation")
	mapName := flag.String("map", "", "the server's `map`, if the invitation does not name it")
	flag.Parse()
	if err := play(*tokenFile, *mapName); err != nil {
		log.Fatal(err)
	}
}

func play(tokenFile, mapName string) error {
	if tokenFile == "" {
		return errors.New("give -token a file from `ssh HOST invite botstrikes`, or one from the --tokens folder of " +
			"`arenad host botstrikes`")
	}
	token, err := os.ReadFile(tokenFile)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	agent, err := botstrikes.Connect(ctx, token, botstrikes.Options{Map: mapName})
	if err != nil {
		return err
	}
	defer agent.Close()
	if agent.Map() == nil {
		return errors.New("the invitation names no map: give -map")
	}

	bot := newPolicy(agent.Map(), rand.Uint64())
	var last botstrikes.Observation
	err = agent.Run(ctx, func(o *botstrikes.Observation) botstrikes.Action {
		last = *o
		return bot.act(o)
	})
	if ended := agent.Ended(); ended != nil && err == nil {
		log.Print(ended)
	}
	log.Printf("score %d-%d; on team %d with %d kills and %d deaths",
		last.Round.Score[0], last.Round.Score[1], last.Player.Team, last.Player.Kills, last.Player.Deaths)
	return err
}
