// Package netcodetest puts a bad network between a client and a server on loopback.
package netcodetest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"
)

// Weather is what happens to datagrams in each direction.
type Weather struct {
	Loss, Duplicates float64 // chances, from 0 to 1
	Delay            time.Duration
	Jitter           time.Duration // the most that is added to Delay; it reorders
}

// Traffic counts what was offered in one direction, before any loss.
type Traffic struct{ Datagrams, Bytes atomic.Int64 }

// A Relay carries one client's datagrams until the test ends.
type Relay struct {
	Addr     netip.AddrPort // for the client to send to
	Up, Down Traffic
}

// NewRelay starts a relay to a server.
func NewRelay(t testing.TB, server netip.AddrPort, weather Weather, seed uint64) *Relay {
	t.Helper()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	r := &Relay{Addr: conn.LocalAddr().(*net.UDPAddr).AddrPort()}
	go r.run(conn, server, weather, rand.New(rand.NewPCG(seed, 0)))
	return r
}

func (r *Relay) run(conn *net.UDPConn, server netip.AddrPort, weather Weather, random *rand.Rand) {
	var client netip.AddrPort
	buffer := make([]byte, 2048)
	for {
		size, from, err := conn.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		to, traffic := client, &r.Down
		if from != server {
			client = from
			to = server
			traffic = &r.Up
		}
		traffic.Datagrams.Add(1)
		traffic.Bytes.Add(int64(size))
		data := bytes.Clone(buffer[:size])
		for _, chance := range []float64{1 - weather.Loss, weather.Duplicates} {
			if random.Float64() < chance {
				delay := weather.Delay + time.Duration(random.Float64()*float64(weather.Jitter))
				time.AfterFunc(delay, func() { _, _ = conn.WriteToUDPAddrPort(data, to) })
			}
		}
	}
}
