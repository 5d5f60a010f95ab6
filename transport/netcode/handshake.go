package netcode

import (
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	minHandshakes = 4096 // allowed at once, however few clients are
	maxHistory    = 1 << 18
	pruneEvery    = 10 * time.Second
)

// handshake is a client that has been challenged.
type handshake struct {
	grant  *grant
	use    *tokenUse
	permit Permit
	opener opener
	began  time.Time
}

func (s *Server) handleRequest(from netip.AddrPort, packet []byte) Drop {
	g, use, reason := openRequest(packet, s.tokenKey, s.config.ProtocolID, s.now)
	if reason != accepted {
		return reason
	}
	if !slices.ContainsFunc(g.Servers, func(a netip.AddrPort) bool { return slices.Contains(s.config.Public, a) }) {
		return DropWrongServer
	}
	if s.conns[from] != nil || s.clients[g.clientID] {
		return DropConnected
	}
	use.from = from
	use, reason = s.history.note(use)
	if reason != accepted {
		return reason
	}
	crowded := len(s.handshakes) >= max(minHandshakes, s.config.MaxClients)
	if s.denyIfFull(from, g) || s.handshakes[from] == nil && crowded {
		return DropFull
	}
	permit := s.admit(from, g, use)
	if permit == nil {
		s.greet(from, g, typeDenied, nil)
		return DropFull
	}
	s.handshakes[from] = &handshake{
		grant: g, use: use, permit: permit, began: s.now,
		opener: opener{box: newBox(&g.clientKey, s.config.ProtocolID), takes: 1 << typeResponse},
	}
	s.greet(from, g, typeChallenge, s.challenger.issue(g))
	return accepted
}

// admit keeps the permit of a request that is only repeated.
func (s *Server) admit(from netip.AddrPort, g *grant, use *tokenUse) Permit {
	if old := s.handshakes[from]; old != nil {
		if old.use == use {
			return old.permit
		}
		old.permit.Release()
		delete(s.handshakes, from)
	}
	if s.config.Admit == nil {
		return freePermit{}
	}
	return s.config.Admit(from, &g.userData)
}

func (s *Server) handleResponse(from netip.AddrPort, packet []byte) Drop {
	h := s.handshakes[from]
	if h == nil && len(packet) > 0 && packetType(packet[0]&15) == typeDisconnect {
		return DropGoodbye
	} else if h == nil {
		return DropStranger
	}
	_, body, reason := h.opener.open(packet)
	switch {
	case reason != accepted:
		return reason
	case !s.challenger.answers(body, h.grant):
		return DropForged
	case s.clients[h.grant.clientID]:
		return DropConnected
	case s.denyIfFull(from, h.grant):
		return DropFull
	}
	delete(s.handshakes, from)
	s.history.spend(h.use)

	c := &Conn{
		out: &s.out, addr: from, grant: h.grant, tokenID: h.use.id, permit: h.permit,
		lastHeard: s.now, slot: uint32(len(s.conns)),
		opener: opener{box: h.opener.box, takes: fromClient},
		sealer: sealer{box: newBox(&h.grant.serverKey, s.config.ProtocolID)},
	}
	if last := len(s.freeSlots) - 1; last >= 0 {
		c.slot, s.freeSlots = s.freeSlots[last], s.freeSlots[:last]
	}
	le.AppendUint32(le.AppendUint32(c.keepAlive[:0], c.slot), uint32(s.config.MaxClients))
	s.conns[from], s.clients[h.grant.clientID] = c, true
	c.sendKeepAlive()
	c.handler = s.config.Accept(c)
	s.Flush()
	return accepted
}

func (s *Server) denyIfFull(to netip.AddrPort, g *grant) (full bool) {
	full = len(s.conns) >= s.config.MaxClients
	if full {
		s.greet(to, g, typeDenied, nil)
	}
	return full
}

// greet sends a packet to a client that has no connection yet.
func (s *Server) greet(to netip.AddrPort, g *grant, t packetType, body []byte) {
	s.out.add(to, &sealer{box: newBox(&g.serverKey, s.config.ProtocolID), sequence: s.greetings}, t, body)
	s.greetings++
	s.Flush()
}

// Spent reports whether an unexpired token has already won a connection.
func (s *Server) Spent(id TokenID) bool {
	s.history.mu.Lock()
	defer s.history.mu.Unlock()
	use := s.history.uses[id]
	return use != nil && use.spent
}

// history remembers each token until it expires. A second connection on one token would start
// again at sequence 0, and so use each nonce twice.
type history struct {
	mu        sync.Mutex
	uses      map[TokenID]*tokenUse
	nextPrune time.Time
}

type tokenUse struct {
	id      TokenID
	expires time.Time
	from    netip.AddrPort // the first address to show it
	spent   bool
}

// note returns the token's record if this use of it is allowed. A full history refuses new tokens
// rather than forget old ones.
func (h *history) note(use *tokenUse) (*tokenUse, Drop) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if known := h.uses[use.id]; known != nil {
		if known.spent || known.from != use.from {
			return nil, DropSpent
		}
		return known, accepted
	}
	if len(h.uses) >= maxHistory {
		return nil, DropFull
	}
	h.uses[use.id] = use
	return use, accepted
}

func (h *history) spend(use *tokenUse) {
	h.mu.Lock()
	defer h.mu.Unlock()
	use.spent = true
}

func (h *history) prune(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if now.After(h.nextPrune) {
		h.nextPrune = now.Add(pruneEvery)
		maps.DeleteFunc(h.uses, func(_ TokenID, use *tokenUse) bool { return now.After(use.expires) })
	}
}
