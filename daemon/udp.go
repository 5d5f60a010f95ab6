package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arenad/arenad/front/udp"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/plugin/toolkit"
)

// openUDP opens the port of the game that has datagrams. It follows openHTTP, since invitations name that port too.
func (a *arena) openUDP() error {
	s := a.settings
	which := slices.IndexFunc(a.plugins, func(p plugin.Plugin) bool { return p.UDP != nil })
	if which < 0 {
		s.UDPPort = toolkit.PortOff
	}
	if s.UDPPort == toolkit.PortOff {
		return nil
	}
	game := a.lobby.Games()[which]
	spec := a.plugins[which].UDP
	maps, err := spec.Maps(game)
	if err != nil {
		return err
	}
	config, err := toolkit.UDPConfig(spec.ProtocolID, maps, s.UDPPort.On(s.Listen), s.PublicHost,
		s.TokenLifetime, a.log)
	if err != nil {
		return err
	}
	config.URL = s.site()
	if s.MaxUDPConnections < 1 {
		return errors.New("max-udp-connections must be above 0")
	}
	front := &udp.Arena{
		Game: game.Info(), Lobby: a.lobby, Store: a.store, Log: a.log, Registry: a.registry, Disconnects: a.disconnects,
		Gate: a.gate, Shares: a.shares,
		Limits: udp.Limits{Connections: s.MaxUDPConnections, AddressConnections: s.Gate.MaxAddressConnections},
	}
	if err := front.Open(config); err != nil {
		return fmt.Errorf("%w (choose another port with --udp-port)", err)
	}
	s.UDPPort = toolkit.Port(front.Addr().Port())
	a.play.Joiners[games.Datagrams] = front.Join
	a.commands.Commands = append(a.commands.Commands, front.Command())
	a.rest.Handle("POST /api/invites", front.Invite)
	for pattern, route := range front.Routes() {
		a.rest.Handle(pattern, route)
	}
	a.services = append(a.services, service{
		serve: func() error { <-front.Done(); return nil },
		stop:  func(context.Context) { front.Close() },
	})
	return nil
}
