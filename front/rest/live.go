package rest

import (
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
)

func (a *API) live(r *http.Request) (any, error) {
	game, err := a.game(r)
	if err != nil {
		return nil, err
	}
	live := []Object{}
	for _, m := range a.Lobby.Live(game.Name) {
		if row := a.liveRow(m); row != nil {
			live = append(live, row)
		}
	}
	c := a.Lobby.Census(game.Name)
	return Object{
		"players": c.Seated + c.Queued(), "matches": c.Matches, "queued": c.Queued(), "lounge": c.Lounge,
		"queue": Object{"humans": c.QueuedHumans, "bots": c.QueuedBots}, "ops": a.ops.latest(), "live": live,
	}, nil
}

// liveRow holds only what every seat knows. It is nil if the match has just ended.
func (a *API) liveRow(m *lobby.LiveMatch) Object {
	var summary any
	var tick int
	running := m.Run.Inspect(func(played games.Match, ticks int) {
		summary = played.Summary()
		tick = ticks
	})
	if !running {
		return nil
	}
	row := Object{"mid": m.ID, "game": m.Game.Name, "stage": m.Arena, "tick": tick}
	if fields := a.byGame[m.Game.Name].LiveFields; fields != nil {
		return with(row, fields(m, summary))
	}
	row["summary"] = summary
	seats := m.Seats
	if m.Game.DealsSides {
		// Who sits where is part of what such a game hides.
		seats = slices.SortedFunc(slices.Values(seats), func(a, b lobby.LiveSeat) int {
			return strings.Compare(a.Name, b.Name)
		})
	}
	row["seats"] = mapped(seats, func(seat lobby.LiveSeat) Object {
		return Object{"name": seat.Name, "bot": seat.Kind.IsBot()}
	})
	return row
}

func (a *API) liveMatch(r *http.Request) (any, error) {
	notLive := NotFound("match not live")
	m := a.Lobby.Find(r.PathValue("id"))
	if m == nil {
		return nil, notLive
	}
	if describe := a.byGame[m.Game.Name].LiveMatch; describe != nil {
		if answer := describe(m); answer != nil {
			return answer, nil
		}
		return nil, notLive
	}
	if row := a.liveRow(m); row != nil {
		return row, nil
	}
	return nil, notLive
}

func (a *API) chat(r *http.Request) (any, error) {
	before, err := whole(r, "before", math.MaxInt64)
	if err != nil {
		return nil, err
	}
	messages, err := a.Store.ChatBefore(r.Context(), before, number(r, "limit", 40, lobby.ChatHistory))
	c := a.Lobby.Census("")
	return Object{"messages": messages, "lounge": c.Lounge, "players": c.Seated + c.Queued()}, err
}
