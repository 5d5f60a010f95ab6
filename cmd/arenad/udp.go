package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/udp"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

const lookupLimit = 2 * time.Second

// openUDP opens the BotStrikes port. It follows openHTTP, since invitations name that port too.
func (a *arena) openUDP() error {
	s := a.settings
	if s.UDPPort == portOff {
		return nil
	}
	game, err := a.lobby.Games().Find(botstrikes.Name)
	if err != nil {
		return err
	}
	config, err := udpConfig(s.UDPPort.on(s.Listen), s.PublicHost, game.(*botstrikes.Game).Map(), s.TokenLifetime, a.log)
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
	s.UDPPort = port(front.Addr().Port())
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

// udpConfig describes a BotStrikes port, all but its URL.
func udpConfig(listen, publicHost string, played *games.Map, lifetime time.Duration, log *zap.Logger) (udp.Config, error) {
	config := udp.Config{ProtocolID: wire.ProtocolID, Maps: []*games.Map{played}, Lifetime: lifetime}
	if lifetime < time.Second {
		return config, errors.New("--token-lifetime must be at least 1s")
	}
	for _, name := range maps.Names() {
		file, err := maps.BuiltIn(name)
		if err != nil {
			return config, err
		}
		config.Maps = append(config.Maps, file)
	}
	addr, err := net.ResolveUDPAddr("udp", listen)
	if err != nil {
		return config, fmt.Errorf("--listen: %w", err)
	}
	if addr.IP == nil {
		addr.IP = net.IPv6unspecified
	}
	config.Listen = netip.AddrPortFrom(addr.AddrPort().Addr().Unmap(), addr.AddrPort().Port())
	for _, ip := range publicIPs(config.Listen.Addr(), strings.Trim(publicHost, "[]"), log) {
		config.Public = append(config.Public, netip.AddrPortFrom(ip, 0))
	}
	return config, nil
}

// publicIPs is where invitations send clients, since a connect token cannot hold a name.
func publicIPs(bound netip.Addr, publicHost string, log *zap.Logger) (ips []netip.Addr) {
	if publicHost != "" {
		network := "ip"
		if bound.Is4() {
			network = "ip4"
		}
		ctx, cancel := context.WithTimeout(context.Background(), lookupLimit)
		defer cancel()
		found, err := net.DefaultResolver.LookupNetIP(ctx, network, publicHost)
		if err == nil {
			if bound.IsUnspecified() && found[0].IsLoopback() {
				log.Warn("--public-host has a loopback address here, so only this machine can use BotStrikes invitations", zap.Stringer("address", found[0]))
			}
			return found
		}
		log.Warn("--public-host has no address, so invitations name this machine's own", zap.Error(err))
	}
	if !bound.IsUnspecified() {
		return []netip.Addr{bound}
	}
	own, _ := net.InterfaceAddrs() // without them, loopback is left
	for _, addr := range own {
		if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr().IsGlobalUnicast() && (bound.Is6() || prefix.Addr().Is4()) {
			ips = append(ips, prefix.Addr())
		}
	}
	return append(ips, netip.AddrFrom4([4]byte{127, 0, 0, 1}))
}
