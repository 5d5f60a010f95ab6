package terminal

import (
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
)

// mailbox is all of a visit that other goroutines touch: its lobby.Client and match.Sink.
type mailbox struct {
	game   *Game
	wakeup chan struct{} // holds one signal

	mu     sync.Mutex
	events []lobby.Event
}

func (m *mailbox) wake() {
	select {
	case m.wakeup <- struct{}{}:
	default:
	}
}

// Notify implements lobby.Client.
func (m *mailbox) Notify(event lobby.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.events = append(m.events, event)
	m.wake()
}

func (m *mailbox) take() []lobby.Event {
	m.mu.Lock()
	defer m.mu.Unlock()
	events := m.events
	m.events = nil
	return events
}

// Carry implements lobby.Client. The other games are played in a browser.
func (m *mailbox) Carry(game *games.Info) (match.Sink, string) {
	if game.Name != m.game.Name {
		return nil, ""
	}
	return m, m.game.Format
}

// As a match.Sink it only hears that a tick has passed. The visit then copies the match itself.

func (m *mailbox) Ready() bool { return true }
func (m *mailbox) Send([]byte) {}
func (m *mailbox) Flush()      { m.wake() }

// DrawsMatch tells a cluster that this client needs a copy of a match that is on another node.
func (m *mailbox) DrawsMatch() {}
