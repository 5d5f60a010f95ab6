package rest

import (
	"errors"
	"net/http"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/store"
)

// matchRow has the original's a_ and b_ fields in a game for two, and a list of seats otherwise.
func matchRow(game *games.Info) func(store.Match) Object {
	return func(m store.Match) Object {
		row := Object{
			"id": m.ID, "game": m.Game, "mode": m.Mode, "stage": m.Arena, "seed": m.Seed, "region": m.Region,
			"engine_version": m.Engine, "engine_commit": m.Build.Commit, "engine_dirty": nil,
			"winner": nil, "end_reason": m.End, "void": flag(m.Void), "unrated_reason": OrNull(m.Unrated),
			"duration_frames": m.Ticks, "started_at": m.StartedAt, "ended_at": m.EndedAt,
		}
		if m.Build.Dirty != nil {
			row["engine_dirty"] = flag(*m.Build.Dirty)
		}
		if m.Winner != games.Draw {
			row["winner"] = game.Sides[m.Winner]
		}
		if len(m.Seats) != 2 {
			row["seats"] = mapped(m.Seats, func(seat store.Seat) Object { return seatBrief(game, seat) })
			return row
		}
		for i, seat := range m.Seats {
			brief := seatBrief(game, seat)
			brief["rounds"] = seat.Score
			fields := []string{"fp", "name", "char", "is_bot", "rounds", "elo_before", "elo_after", "version"}
			for _, field := range fields {
				row[game.Sides[i]+"_"+field] = brief[field]
			}
		}
		return row
	}
}

func seatBrief(game *games.Info, seat store.Seat) Object {
	brief := Object{
		"side": game.Sides[seat.Side], "fp": OrNull(seat.Fingerprint), "name": seat.Name, "char": seat.Role,
		"is_bot": flag(seat.Kind.IsBot()), "kind": seat.Kind, "outcome": seat.Outcome,
		"elo_before": nil, "elo_after": nil, "elo_delta": nil, "unrated_reason": OrNull(seat.Unrated),
		"elo_low": nil, "elo_high": nil, "provisional": seat.Rating().Provisional(),
		"hosted": seat.Version > 0, "version": OrNull(seat.Version), "label": seat.Label,
	}
	if seat.PlayerID != 0 && seat.Variance > 0 {
		brief["elo_low"], brief["elo_high"] = seat.Rating().Interval()
	}
	if seat.Rated() || seat.Kind == store.House {
		brief["elo_before"] = seat.EloBefore
		brief["elo_after"] = seat.EloAfter
		brief["elo_delta"] = seat.EloDelta
	}
	return brief
}

func (a *API) matches(r *http.Request) (any, error) {
	game, err := a.game(r)
	if err != nil {
		return nil, err
	}
	return a.listMatches(r, game, store.NewMatchQuery(game.Name, r.URL.Query(), number(r, "limit", 25, 200)))
}

func (a *API) listMatches(r *http.Request, game *games.Info, query store.MatchQuery) ([]Object, error) {
	if r.URL.Query().Has("offset") {
		return nil, invalid("offset", "would skip or repeat matches as new ones end: use before=ID")
	}
	matches, err := a.Store.Matches(r.Context(), query)
	if bad, ok := errors.AsType[*store.BadFilter](err); ok {
		return nil, invalid(bad.Name, bad.Reason)
	}
	return mapped(matches, matchRow(game)), err
}

func (a *API) match(r *http.Request) (any, error) {
	m, err := a.Store.Match(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, orNotFound(err, "match not found")
	}
	game, err := a.Lobby.Games().Find(m.Game)
	if err != nil {
		return nil, err
	}
	players := mapped(m.Seats, func(seat store.Seat) Object {
		return with(with(counters(seat.Stats), seatBrief(game.Info(), seat)), Object{
			"match_id": m.ID, "won": flag(seat.Outcome == store.Win), "rounds_won": seat.Score, "left": flag(seat.Left),
			"health": seat.Health,
		})
	})
	report := Object{"match": matchRow(game.Info())(m), "players": players}
	// A match is still worth showing when its replay is lost, is from another engine or must wait.
	if report["events"], err = a.Costly(a.events)(r); err != nil {
		if _, expected := errors.AsType[*Problem](err); !expected {
			return nil, err
		}
		report["events"], report["events_error"] = []Object{}, err.Error()
	}
	return report, nil
}

// events are derived from the replay, so they cost nothing to store.
func (a *API) events(r *http.Request) (any, error) {
	events := []Object{}
	_, player, err := a.OpenReplay(r)
	if err != nil {
		return events, err
	}
	player.Match.OnEvent(func(event games.Event) {
		events = append(events, Object{"frame": event.Tick, "type": event.Type, "data": event.Data})
	})
	err = Unplayable(player.Each(nil))
	return events, err
}

func (a *API) replayFile(r *http.Request) (any, error) {
	file, err := a.Store.Replay(r.Context(), r.PathValue("id"))
	return File{
		ContentType: "application/octet-stream", Name: r.PathValue("id") + ".replay", Data: file,
	}, orNotFound(err, "replay not found")
}

// OpenReplay opens the replay of the match whose id is in the path.
func (a *API) OpenReplay(r *http.Request) (*replay.Replay, *replay.Player, error) {
	file, err := a.Store.Replay(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, nil, orNotFound(err, "replay not found")
	}
	recording, player, err := replay.Open(file, a.Lobby.Games())
	return recording, player, Unplayable(err)
}

// Unplayable turns a replay's error into a Problem. It passes nil on.
func Unplayable(err error) error {
	if err == nil {
		return nil
	}
	return &Problem{Status: http.StatusConflict, Code: "replay cannot be played", Message: err.Error()}
}
