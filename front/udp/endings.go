package udp

import (
	"cmp"
	"sync"

	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/transport/invite"
	"github.com/arenad/arenad/transport/netcode"
)

// maxEndings is how many ended connections a port can still explain. A client asks at once.
const maxEndings = 8192

// endings remembers why the latest connections ended. It is safe for concurrent use.
type endings struct {
	mu      sync.Mutex
	byToken map[netcode.TokenID]*invite.Ending
	order   []netcode.TokenID // oldest first
}

// note records why a connection ended, unless that is known already, and returns the reason that stands.
// An empty message is the reason's own.
func (e *endings) note(conn *netcode.Conn, reason disconnect.Reason, message string) disconnect.Reason {
	e.mu.Lock()
	defer e.mu.Unlock()
	id := conn.TokenID()
	if known := e.byToken[id]; known != nil {
		return known.Reason
	}
	if e.byToken == nil {
		e.byToken = map[netcode.TokenID]*invite.Ending{}
	}
	if len(e.order) == maxEndings {
		delete(e.byToken, e.order[0])
		e.order = e.order[1:]
	}
	e.byToken[id] = &invite.Ending{Reason: reason, Message: cmp.Or(message, reason.Text())}
	e.order = append(e.order, id)
	return reason
}

func (e *endings) find(id netcode.TokenID) *invite.Ending {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.byToken[id]
}

// hangUp disconnects a client, which can then ask why.
func (e *endings) hangUp(conn *netcode.Conn, reason disconnect.Reason, message string) {
	e.note(conn, reason, message)
	conn.Close()
}
