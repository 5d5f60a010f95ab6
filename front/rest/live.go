package rest

import (
	"net/http"
	"slices"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/lobby"
)

func (a *API) live(r *http.Request) (any, error) {
	game, err := a.game(r)
	if err != nil {
		return nil, err
	}
	live := []object{}
	for _, m := range a.lobby.Live(game.Name) {
		if row := liveRow(m); row != nil {
			live = append(live, row)
		}
	}
	c := a.lobby.Census(game.Name)
	return object{
		"players": c.Seated + c.Queued(), "matches": c.Matches, "queued": c.Queued(), "lounge": c.Lounge,
		"queue": object{"humans": c.QueuedHumans, "bots": c.QueuedBots}, "ops": a.ops.latest(), "live": live,
	}, nil
}

// liveRow holds only what every seat knows. It is nil if the match has just ended.
func liveRow(m *lobby.LiveMatch) object {
	var summary any
	var tick int
	if !m.Run.Inspect(func(played games.Match, ticks int) { summary, tick = played.Summary(), ticks }) {
		return nil
	}
	row := object{"mid": m.ID, "game": m.Game.Name, "stage": m.Arena, "tick": tick}
	if fight, ok := summary.(sshfighter.Summary); ok {
		return with(row, liveFight(m, fight))
	}
	row["summary"] = summary
	seats := m.Seats
	if m.Game.DealsSides {
		// Who sits where is part of what such a game hides.
		seats = slices.SortedFunc(slices.Values(seats), func(a, b lobby.LiveSeat) int { return strings.Compare(a.Name, b.Name) })
	}
	row["seats"] = mapped(seats, func(seat lobby.LiveSeat) object { return object{"name": seat.Name, "bot": seat.Kind.IsBot()} })
	return row
}

func (a *API) liveMatch(r *http.Request) (any, error) {
	if m := a.lobby.Find(r.PathValue("id")); m != nil && m.Game.Name == sshfighter.Name {
		if picture := livePicture(m); picture != nil {
			return picture, nil
		}
	} else if m != nil {
		if row := liveRow(m); row != nil {
			return row, nil
		}
	}
	return nil, NotFound("match not live")
}

func (a *API) chat(r *http.Request) (any, error) {
	messages, err := a.store.Chat(r.Context(), number(r, "limit", 40, lobby.ChatHistory))
	c := a.lobby.Census("")
	return object{"messages": messages, "lounge": c.Lounge, "players": c.Seated + c.Queued()}, err
}
