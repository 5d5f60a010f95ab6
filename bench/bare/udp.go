package main

import (
	"net/netip"
	"sync"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/transport/netcode"
)

// udpPort sends every client the same snapshot, on arenad's own netcode.
type udpPort struct {
	server *netcode.Server
	conns  sync.Map
}

func listenUDP() *udpPort {
	p := &udpPort{}
	p.server = must(netcode.Listen(netcode.Config{
		ProtocolID: wire.ProtocolID, Listen: netip.MustParseAddrPort("127.0.0.1:0"),
		Accept: func(conn *netcode.Conn) netcode.Handler {
			p.conns.Store(conn, nil)
			return udpClient{p, conn}
		},
	}))
	go p.send(firstSnapshot())
	return p
}

func (p *udpPort) invite() []byte {
	return must(p.server.Issue(&netcode.UserData{}, time.Minute).Marshal())
}

func (p *udpPort) send(snapshot []byte) {
	for range time.Tick(time.Second / wire.TickRate) {
		p.server.Poll()
		for conn := range p.conns.Range {
			conn.(*netcode.Conn).Send(snapshot)
		}
		p.server.Flush()
	}
}

type udpClient struct {
	port *udpPort
	conn *netcode.Conn
}

func (udpClient) Receive([]byte) {}
func (c udpClient) Closed(error) { c.port.conns.Delete(c.conn) }

// firstSnapshot is from a real match, because the load's clients answer only what they can read.
func firstSnapshot() (snapshot []byte) {
	game := must(botstrikes.Settings{}.Open())
	match := must(game.NewMatch(must(game.Prepare(games.Request{Purpose: games.Ladder}))))
	for seat := range game.Info().Seats {
		match.Seat(seat, games.Joined)
	}
	for range wire.TickRate {
		match.Step()
	}
	must(match.NewLink(0, "", nil)).Observe(func(message []byte) { snapshot = message })
	return snapshot
}
