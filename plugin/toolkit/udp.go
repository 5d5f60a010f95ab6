package toolkit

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
)

const lookupLimit = 2 * time.Second

// UDPConfig describes a game's UDP port, all but its URL.
func UDPConfig(
	protocolID uint64, maps []*games.Map, listen, publicHost string, lifetime time.Duration, log *zap.Logger,
) (udp.Config, error) {
	config := udp.Config{ProtocolID: protocolID, Maps: maps, Lifetime: lifetime}
	if lifetime < time.Second {
		return config, errors.New("--token-lifetime must be at least 1s")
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
				log.Warn("--public-host has a loopback address here, so only this machine can use invitations",
					zap.Stringer("address", found[0]))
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
		prefix, err := netip.ParsePrefix(addr.String())
		if err == nil && prefix.Addr().IsGlobalUnicast() && (bound.Is6() || prefix.Addr().Is4()) {
			ips = append(ips, prefix.Addr())
		}
	}
	return append(ips, netip.AddrFrom4([4]byte{127, 0, 0, 1}))
}
