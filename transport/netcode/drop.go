package netcode

// A Drop is the reason why a datagram was ignored or not sent.
type Drop uint8

// The reasons.
const (
	accepted        Drop = iota
	DropMalformed        // wrong size or type
	DropVersion          // another version of netcode
	DropProtocol         // another protocol id, as from an outdated client
	DropExpired          // the token's time is up
	DropForged           // failed authentication, as does a token from before a restart
	DropWrongServer      // the token is for another address
	DropConnected        // a handshake from an address or client that is already connected
	DropSpent            // the token has won a slot, or was seen from another address
	DropFull             // no room for another client, handshake or token
	DropStranger         // from an address with no connection or handshake
	DropGoodbye          // the same, for a disconnect: every client that leaves sends several
	DropReplayed         // a duplicate, or too old to tell
	DropUnsent           // the system refused to send it
	numDrops
)

var dropNames = [numDrops]string{
	"accepted", "malformed", "version", "protocol", "expired", "forged", "wrong_server",
	"connected", "spent", "full", "stranger", "goodbye", "replayed", "unsent",
}

func (d Drop) String() string { return dropNames[d] }

// Drops lists the reasons.
func Drops() (reasons []Drop) {
	for reason := accepted + 1; reason < numDrops; reason++ {
		reasons = append(reasons, reason)
	}
	return reasons
}
