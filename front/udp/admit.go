package udp

import (
	"net/netip"
	"time"

	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/netcode"
)

// Limits are the operator's choices for an arena's port.
type Limits struct {
	Connections, AddressConnections int
}

// A used invitation is remembered until it expires, so there may not be any number of them.
const (
	invitePeriod                   = 2 * time.Minute
	invitesPerPlayer, invitesInAll = 60, 20_000
)

func (a *Arena) makeShares() {
	a.invitations = a.Shares.Rate(share.Limit{
		Name: "invitations", What: "invitations", Total: invitesInAll, Player: invitesPerPlayer,
	}, invitePeriod)
	a.slots = a.Shares.Pool(share.Limit{
		Name: "udp_connections", What: "UDP connections", ForSeats: true,
		Total: int64(a.Limits.Connections), Address: int64(a.Limits.AddressConnections),
	})
}

// origin is the address that a client counts against. That is where it asked for its invitation, if
// known, since the source of a handshake can be forged or be a proxy's.
func (c claim) origin(source netip.AddrPort) share.Client {
	if from := share.At(c.askedFrom); from.Address.IsValid() {
		return from
	}
	return share.At(source.Addr())
}

// admit takes a slot for the whole of a handshake and its connection.
func (a *Arena) admit(source netip.AddrPort, data *netcode.UserData) netcode.Permit {
	c := readClaim(data)
	if a.Gate.CheckBan(source.Addr()) != nil || a.Gate.CheckBan(c.askedFrom) != nil {
		return nil
	}
	hold, err := a.slots.Take(lobby.ClientOf(c.origin(source), store.Player{ID: c.playerID}), 1)
	if err != nil {
		return nil // the wire has one word for it, "denied"
	}
	return hold
}
