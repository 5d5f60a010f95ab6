package web

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"net/http"
	"strings"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/scene"
)

const (
	// demoPrefix and a game's name are the id of a match between house bots, which is played when
	// first asked for. It gives a quiet arena something to show.
	demoPrefix  = "demo-"
	demoSeconds = 90
	demoSeed    = 7
)

// demos are by game.
type demos map[string]demo

type demo struct {
	file, poster func() ([]byte, error)
}

func newDemos(catalog games.Catalog) demos {
	all := demos{}
	for _, game := range catalog {
		file := sync.OnceValues(func() ([]byte, error) { return playDemo(game, demoSeconds) })
		all[game.Info().Name] = demo{file, sync.OnceValues(func() ([]byte, error) {
			recording, err := file()
			if err != nil {
				return nil, err
			}
			return drawPoster(game, recording)
		})}
	}
	return all
}

func playDemo(game games.Game, seconds int) ([]byte, error) {
	info := game.Info()
	if len(info.House) == 0 {
		return nil, NotFound("This game has no house bots.")
	}
	best := len(info.House) - 1
	request := games.Request{Purpose: games.Ladder, Seed: demoSeed}
	house := map[int]games.BotSpec{}
	for seat := range info.Seats {
		house[seat] = games.BotSpec{Level: best}
		request.Seats = append(request.Seats, games.Seat{
			Name: lobby.HouseName(info.House[best]), Side: 2 * seat / info.Seats, Pick: seat % max(1, len(info.Picks)),
		})
	}
	setup, err := games.Prepare(game, request)
	if err != nil {
		return nil, err
	}
	run, err := match.New(match.Config{ID: demoPrefix + info.Name, Game: game, Setup: setup, House: house})
	if err != nil {
		return nil, err
	}
	for range seconds * info.TickRate {
		run.Tick()
	}
	run.Abort(match.ServerStopped)
	return run.Outcome().Replay.File()
}

// drawPoster pictures the moment before one of the demo's events.
func drawPoster(game games.Game, file []byte) ([]byte, error) {
	indexed, err := indexReplay(file, games.Catalog{game})
	if err != nil {
		return nil, err
	}
	tick := indexed.Ticks / 2
	if len(indexed.Events) > 0 {
		tick = indexed.Events[len(indexed.Events)/3].Tick - 1
	}
	link, err := indexed.at(tick).Match.NewLink(games.AllSeeing, games.SpriteFormat, nil)
	if err != nil {
		return nil, NotFound("This game has no poster.")
	}
	var screen scene.Decoder
	link.Observe(func(message []byte) { err = screen.Apply(message) })
	if err != nil {
		return nil, err
	}
	return EncodePNG(screen.Scene().Image())
}

// EncodePNG makes an image's file.
func EncodePNG(img image.Image) ([]byte, error) {
	var file bytes.Buffer
	err := png.Encode(&file, img)
	return file.Bytes(), err
}

func (s *Site) poster(w http.ResponseWriter, r *http.Request) error {
	demo, ok := s.demos[r.PathValue("game")]
	if !ok {
		return NotFound("There is no such game.")
	}
	file, err := demo.poster()
	if err == nil {
		ServeBytes(w, r, "poster.png", file)
	}
	return err
}

func (s *Site) replayFile(ctx context.Context, id string) ([]byte, error) {
	if game, ok := strings.CutPrefix(id, demoPrefix); ok && s.demos[game].file != nil {
		return s.demos[game].file()
	}
	return s.Store.Replay(ctx, id)
}
