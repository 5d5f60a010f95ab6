package play

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

// Lines builds the server's lines, without their newlines, for a bot of one game that has no
// connection. host.Describe and host.Result make the events.
type Lines struct{ Game games.Game }

// Hi is the first line.
func (l Lines) Hi() []byte { return encode(newHi(l.Game.Info())) }

// Welcome follows it.
func (l Lines) Welcome(name string) []byte {
	player := store.Player{Handle: name, Bot: true}
	return encode(newWelcome(l.Game.Info(), player, rating.Anchor(rating.Start), nil))
}

// Queued answers a queue line, and says what that line picked.
func (l Lines) Queued(request []byte) (line []byte, pick int) {
	c := l.conn()
	var ticket lobby.Ticket
	ticket, c.warning = readTicket(gjson.ParseBytes(request), c.games)
	ticket.Game = l.Game.Info().Name
	return encode(c.confirm("queued", ticket, cmp.Or(ticket.Opponents, store.Everyone))), ticket.Pick
}

// MatchStart comes before the first observation.
func (l Lines) MatchStart(start lobby.MatchStart) []byte { return encode(l.conn().matchStart(start)) }

// MatchEnd comes after the last.
func (l Lines) MatchEnd(end lobby.MatchEnd) []byte { return encode(l.conn().matchEnd(end)) }

func (l Lines) conn() *conn { return &conn{server: &Server{}, games: games.Catalog{l.Game}} }

func encode(message any) []byte {
	line, _ := json.Marshal(message) // these hold only text and finite numbers
	return line
}
