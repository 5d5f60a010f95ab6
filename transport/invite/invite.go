// Package invite is what a server and its clients tell each other about a connect token. netcode
// answers every bad token with silence, so the reasons have to travel another way.
package invite

import (
	"encoding/hex"
	"net/url"

	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/transport/netcode"
)

// Note is the JSON in a token's padding.
type Note struct {
	Map     string `json:"map"`
	MapHash string `json:"sha256"`
	URL     string `json:"url,omitempty"` // where the server answers HTTP
	Boot    string `json:"boot"`          // new each time the server starts
}

// MapURL is where the map can be fetched.
func (n *Note) MapURL() string { return n.URL + "/api/maps/" + url.PathEscape(n.Map) }

// StatusURL is where a token's Status can be fetched.
func (n *Note) StatusURL(id netcode.TokenID) string {
	return n.URL + "/api/invites/" + hex.EncodeToString(id[:])
}

// Status is the server's view of a token.
type Status struct {
	Spent    bool    `json:"spent"`
	Boot     string  `json:"boot"`
	Protocol uint64  `json:"protocol,string"`
	Ended    *Ending `json:"ended,omitempty"`
}

// Ending is why the connection that a token made has ended. netcode's own goodbye has no words.
type Ending struct {
	Reason  disconnect.Reason `json:"reason"`
	Message string            `json:"message"`
}
