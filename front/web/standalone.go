package web

import (
	"context"
	"net/http"
	"strings"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// This file has the pages that work without an arena.

// ReplayViewer serves the viewer for one replay file at /. Its sockets close when ctx ends.
func ReplayViewer(
	ctx context.Context, file []byte, catalog games.Catalog, views Games, log *zap.Logger,
) (http.Handler, error) {
	recording, player, err := replay.Open(file, catalog)
	if err != nil {
		return nil, err
	}
	result := recording.Result
	if result == nil {
		_ = player.Each(nil) // the viewer says so if it stops early
		result = new(player.Match.Result())
	}
	m := describeRecording(recording, player.Game, result)
	shares := share.NewRegistry(nil)
	replays := newReplayServer(catalog, views, func(_ context.Context, id string) ([]byte, error) {
		if id != m.ID {
			return nil, store.ErrNotFound
		}
		return file, nil
	}, shares, shares.CPU("simulation", "time to play replays", 1), ctx.Done())
	mux := http.NewServeMux()
	replays.register(mux, log)
	rd := newRenderer(views, log)
	rd.registerStatic(mux)
	mux.Handle("GET /matches/{id}/map", Handler(replays.mapFile).logTo(log))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { rd.render(w, r, replayPage(m, "")) })
	return mux, nil
}

// describeRecording trusts no index in the result, since the file may be a stranger's.
func describeRecording(recording *replay.Replay, game *games.Info, result *games.Result) matchRow {
	m := matchRow{Info: game, Match: store.Match{
		ID: "local", Arena: result.Arena, Winner: games.Draw, End: result.End, Ticks: recording.Ticks(),
		StartedAt: recording.StartedAt,
	}}
	if result.Winner == 0 || result.Winner == 1 {
		m.Winner = result.Winner
	}
	for i, seat := range recording.Setup.Seats {
		row := store.Seat{Name: seat.Name, Side: seat.Side}
		if i < len(result.Seats) {
			played := result.Seats[i]
			row.Side = played.Side
			row.Role = played.Role
			row.Score = played.Score
			row.Stats = played.Stats
			row.Health = played.Health
		}
		m.Seats = append(m.Seats, row)
	}
	return m
}

// RegisterClients adds the browser pages of a private table, whose sockets are at /player, /global,
// /admin and /replay.
func RegisterClients(mux *http.ServeMux, game *games.Info, view Game, log *zap.Logger) {
	rd := newRenderer(Games{game.Name: view}, log)
	rd.registerStatic(mux)
	for _, socket := range []string{"player", "global", "admin", "replay"} {
		view := stage{Mode: modeWatch, Game: game}
		if socket == "player" {
			view.Mode = modePlay
		}
		handle := func(w http.ResponseWriter, r *http.Request) {
			query := r.URL.Query()
			p := Page{Template: "client", Title: game.Title, Script: "client", Data: struct {
				Stage  stage
				Socket string
			}{view, "/" + socket}}
			if view.Mode == modePlay &&
				strings.TrimSpace(query.Get("name")+query.Get("token")+query.Get("slot")) == "" {
				p = Page{Template: "client-name", Title: game.Title, Data: game}
			}
			rd.render(w, r, &p)
		}
		mux.HandleFunc("GET /client/"+socket, handle)
		mux.HandleFunc("GET /clients/"+socket, handle)
	}
}
