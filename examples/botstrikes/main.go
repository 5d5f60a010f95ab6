// Command botstrikes is an example BotStrikes bot. It finds its way, fights, plants and defuses.
//
//	ssh -T -i mybot -o IdentitiesOnly=yes -o IdentityAgent=none -o IdentityFile=none \
//		-p 2223 MYBOT@localhost invite botstrikes > bot.token
//	go run ./examples/botstrikes -token bot.token
//
// For a whole team with one rating, get five invitations with `invite botstrikes partySize 5`, and give
// -token five times.
//
// Built with GOOS=wasip1 GOARCH=wasm, it is a module that an arena can host.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"sync"

	"github.com/arenad/arenad/sdk/botstrikes"
)

func main() {
	log.SetFlags(0)
	var tokenFiles []string
	flag.Func("token", "a `file` that holds an invitation; each plays one seat", func(file string) error {
		tokenFiles = append(tokenFiles, file)
		return nil
	})
	mapName := flag.String("map", "", "the server's `map`, if the invitation does not name it")
	flag.Parse()
	if len(tokenFiles) == 0 {
		tokenFiles = []string{""} // a module needs none, and Join tells anybody else where to get one
	}
	failures := make([]error, len(tokenFiles))
	var seats sync.WaitGroup
	for i, file := range tokenFiles {
		seats.Go(func() { failures[i] = play(file, *mapName) })
	}
	seats.Wait()
	if err := errors.Join(failures...); err != nil {
		log.Fatal(err)
	}
}

func play(tokenFile, mapName string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	agent, err := botstrikes.Join(ctx, tokenFile, botstrikes.Options{Map: mapName})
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
