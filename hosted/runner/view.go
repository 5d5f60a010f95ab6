package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
)

// viewLimit ends a look into a tree. It has played these ticks within its time before.
const viewLimit = 2 * time.Minute

// SeatViews finds what a game's site makes of one seat of a replay, or returns nil.
type SeatViews func(game, name string) func(player *replay.Player, ticks, seat int) any

// View asks for a seat's view of a replay, with the tree that played there thinking along.
type View struct {
	Name   string
	Replay []byte
	Ticks  int
	Seat   int
}

// View makes a view in a worker, as JSON. The entrant is a tree, with all its seats in that match.
func (p *Pool) View(ctx context.Context, game string, tree Entrant, view View) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, viewLimit)
	defer cancel()
	// Somebody is waiting for it, as for a live match.
	worker, err := p.start(lowPriority)
	if err != nil {
		return nil, err
	}
	defer worker.stop()
	answer, err := worker.begin(ctx, request{Job: &Job{Game: game, Entrants: []Entrant{tree}}, View: &view})
	return answer.View, err
}

func (w *worker) view(game games.Game, entrant Entrant, view *View) error {
	makeView := w.views(game.Info().Name, view.Name)
	programmable, ok := game.(games.Programmable)
	if makeView == nil || !ok {
		return errors.New("the game has no such view of a tree")
	}
	program, _, err := programmable.Compile(w.files[entrant.Bot.Key], entrant.Bot.Options.Args)
	if err != nil {
		return errors.New("the tree no longer compiles") // why is its owner's business
	}
	recording, player, err := replay.Open(view.Replay, games.Catalog{game})
	if err != nil {
		return err
	}
	if recording.House == nil {
		recording.House = map[int]replay.HouseBot{}
	}
	for _, seat := range entrant.Seats {
		recording.House[seat] = replay.HouseBot{Rated: true, Program: program, Owner: ownerOf(entrant)}
	}
	encoded, err := json.Marshal(makeView(player, view.Ticks, view.Seat))
	if err == nil {
		w.finish(reply{View: encoded, Spent: true})
	}
	return err
}

// ownerOf tells entrants apart by their first seat, even two with the same tree.
func ownerOf(entrant Entrant) string { return fmt.Sprint("seat ", entrant.Seats[0]) }
