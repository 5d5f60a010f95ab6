// Command botstrikes is an example BotStrikes bot. It finds its way, fights, plants and defuses.
//
//	go run ./examples/botstrikes -i mybot -arena ssh://MYBOT@localhost:2223 -matches 0
//	go run ./examples/botstrikes -token bot.token
//
// For a whole team with one rating, add -seats 5. Or get five invitations with `invite botstrikes partySize 5`,
// and give -token five times.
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
	"strconv"
	"sync"

	"github.com/arenad/arenad/sdk/botstrikes"
	"github.com/arenad/arenad/sdk/reconnect"
)

func main() {
	log.SetFlags(0)
	var tokenFiles []string
	flag.Func("token", "a `file` that holds an invitation; each plays one seat", func(file string) error {
		tokenFiles = append(tokenFiles, file)
		return nil
	})
	mapName := flag.String("map", "", "the server's `map`, if the invitation does not name it")
	arena := flag.String("arena", "", "the `address` to ask for invitations, such as ssh://NAME@HOST:2223")
	identity := flag.String("i", "", "the bot's private key `file` there")
	seats := flag.Int("seats", 1, "how many seats to play there, as a party")
	matches := flag.Int("matches", 1, "how many to play there; 0 for no end")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	options := botstrikes.Options{Map: *mapName}
	var err error
	if *arena == "" {
		if len(tokenFiles) == 0 {
			tokenFiles = []string{""} // a module needs none, and Join tells anybody else where to get one
		}
		err = playSeats(ctx, len(tokenFiles), func(seat int) (*botstrikes.Agent, error) {
			return botstrikes.Join(ctx, tokenFiles[seat], options)
		})
	} else {
		var party []string
		if *seats != 1 {
			party = []string{"partySize", strconv.Itoa(*seats)}
		}
		join := func(int) (*botstrikes.Agent, error) {
			token, err := botstrikes.Invite(ctx, *arena, *identity, party...)
			if err != nil {
				return nil, err
			}
			return botstrikes.Connect(ctx, token, options)
		}
		err = reconnect.Play(ctx, *matches, func() error { return playSeats(ctx, max(*seats, 1), join) })
	}
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// playSeats plays one match.
func playSeats(ctx context.Context, count int, join func(seat int) (*botstrikes.Agent, error)) error {
	failures := make([]error, count)
	var seats sync.WaitGroup
	for seat := range count {
		seats.Go(func() {
			agent, err := join(seat)
			if err == nil {
				err = play(ctx, agent)
			}
			failures[seat] = err
		})
	}
	seats.Wait()
	return errors.Join(failures...)
}

func play(ctx context.Context, agent *botstrikes.Agent) error {
	defer agent.Close()
	if agent.Map() == nil {
		return errors.New("the invitation names no map: give -map")
	}

	bot := newPolicy(agent.Map(), rand.Uint64())
	var last botstrikes.Observation
	err := agent.Run(ctx, func(o *botstrikes.Observation) botstrikes.Action {
		last = *o
		return bot.act(o)
	})
	switch ended := agent.Ended(); {
	case errors.Is(ended, reconnect.ErrLost), errors.Is(ended, botstrikes.ErrReplaced):
		return ended
	case ended != nil && err == nil:
		log.Print(ended)
	}
	log.Printf("score %d-%d; on team %d with %d kills and %d deaths",
		last.Round.Score[0], last.Round.Score[1], last.Player.Team, last.Player.Kills, last.Player.Deaths)
	return err
}
