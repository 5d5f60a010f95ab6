// Package lobbytest gives the tests of a front a lobby for the tug of war, on a SQLite store of its own.
package lobbytest

import (
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/testkit/tug"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

var rules = rating.Rules{K: 32, Established: 10, DailyCap: 50, HouseGap: 400}

// Arena is a lobby and its store, which close when the test ends.
type Arena struct {
	Data  string // the store's folder
	Lobby *lobby.Lobby
	Store *store.Store

	t       testing.TB
	endedAt int64 // of the last match, in Unix milliseconds
}

// New opens an empty arena.
func New(t testing.TB) *Arena {
	t.Helper()
	a := &Arena{Data: t.TempDir(), t: t, endedAt: time.Now().UnixMilli()}
	game, err := tug.Settings{}.Open()
	a.check(err)
	a.Store, err = store.Open(t.Context(), a.Data)
	a.check(err)
	t.Cleanup(func() { a.check(a.Store.Close()) })
	a.Lobby, err = lobby.New(t.Context(), lobby.Config{
		Settings: lobby.Settings{HouseFill: lobby.Never, MaxPlayerSessions: 4, Rating: rules},
		Games:    games.Catalog{game},
		Store:    a.Store,
		Log:      zap.NewNop(),
	})
	a.check(err)
	t.Cleanup(a.Lobby.Close)
	return a
}

// Win stores a rated match without a replay between two bots, and makes the bots if they are new.
func (a *Arena) Win(id, winner, loser string) {
	a.t.Helper()
	a.endedAt++
	match := store.Match{ID: id, Game: a.Lobby.Games()[0].Info().Name, Mode: store.Versus, EndedAt: a.endedAt}
	for side, name := range []string{winner, loser} {
		player, err := a.Store.SignIn(a.t.Context(), "SHA256:"+name, name, true)
		a.check(err)
		seat := store.Seat{PlayerID: player.ID, Name: player.Handle, Kind: store.Bot, Side: side}
		seat.Outcome = match.OutcomeOf(seat)
		match.Seats = append(match.Seats, seat)
	}
	_, err := a.Store.Settle(a.t.Context(), store.Record{Match: match}, rules)
	a.check(err)
}

func (a *Arena) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}
