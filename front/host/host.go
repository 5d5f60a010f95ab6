// Package host is what a wire needs to seat a connection. The ladder is one host and a private table
// is another, so each wire is served by one piece of code.
package host

import (
	"context"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// A Host knows players and gives them seats. It is safe for concurrent use.
type Host interface {
	Games() games.Catalog
	// Public reports whether strangers connect, who are paced and cut off when idle.
	Public() bool
	// Closed is closed when the host is stopping.
	Closed() <-chan struct{}

	// BotByKey, Player and Redeem identify a client by its API key, its id or the pass of a seat. The
	// first two give store.ErrNotFound for a stranger.
	BotByKey(ctx context.Context, key string) (store.Player, error)
	Player(ctx context.Context, id int64) (store.Player, error)
	Redeem(pass string) (store.Player, *lobby.LiveMatch, error)

	// Connect starts a session, whose end the caller must report with Disconnected.
	Connect(player store.Player, from share.Client, client lobby.Client) (Session, error)
}

// A Session is one connection at a host. The methods that lobby.Session has too are described there.
type Session interface {
	Queue(lobby.Ticket) error
	ResumeOrQueue(lobby.Ticket) error
	Play(lobby.Ticket) error
	JoinLounge(lobby.Ticket) error
	Resume(matchID string) error
	ResumeIn(game string) error
	Dequeue()
	LeaveLounge()
	Leave()
	Receive(message []byte) error

	// Refused says what was wrong with a message that the wire has turned down.
	Refused(why error)
	// Disconnected ends the session. Its seat is kept for the player to resume.
	Disconnected(disconnect.Reason)
}

// Ladder is the lobby as a host.
type Ladder struct {
	*lobby.Lobby
	Store *store.Store
}

// Public implements Host.
func (Ladder) Public() bool { return true }

// BotByKey implements Host.
func (l Ladder) BotByKey(ctx context.Context, key string) (store.Player, error) {
	return l.Store.BotByKey(ctx, key)
}

// Player implements Host.
func (l Ladder) Player(ctx context.Context, id int64) (store.Player, error) {
	return l.Store.Player(ctx, id)
}

// Connect implements Host. The session is a LadderSession.
func (l Ladder) Connect(player store.Player, from share.Client, client lobby.Client) (Session, error) {
	session, err := l.Lobby.Connect(player, from, client)
	if err != nil {
		return nil, err
	}
	return LadderSession{session}, nil
}

// LadderSession also has what only the lobby offers: ratings, chat and challenges.
type LadderSession struct{ *lobby.Session }

// Refused implements Session. The client has been told, and nobody else needs to know.
func (LadderSession) Refused(error) {}

// Disconnected implements Session.
func (s LadderSession) Disconnected(disconnect.Reason) { s.Close(false) }
