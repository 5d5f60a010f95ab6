package botstrikes

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/front/udp"
	"github.com/arenad/arenad/games"
	game "github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/transport/netcode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// privateMatch is a private match on loopback.
type privateMatch struct {
	*udp.Server
	seats *host.Seats
	t     *testing.T
	run   *match.Run
}

func newTable(t *testing.T, options string) *privateMatch {
	rules := must(game.Settings{}.Open())
	setup := must(rules.Prepare(games.Request{Seed: 1, Options: []byte(options)}))
	seats := must(host.NewSeats(match.Config{Game: rules, Setup: setup}, zap.NewNop()))
	mux := http.NewServeMux()
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	port := must(udp.Open(udp.Config{
		ProtocolID: wire.ProtocolID, Listen: netip.MustParseAddrPort("127.0.0.1:0"),
		URL: web.URL, Maps: []*games.Map{setup.Map}, Lifetime: time.Minute,
	}, seats, zap.NewNop()))
	t.Cleanup(port.Close)
	for pattern, route := range port.Routes() {
		mux.Handle(pattern, route.Handler(zap.NewNop()))
	}
	return &privateMatch{port, seats, t, seats.Match.Run}
}

func (tb *privateMatch) Invite(seat int) []byte { return tb.Token(tb.seats.Players[seat]) }

// play ticks the match until it or the test ends, and then hangs up.
func (tb *privateMatch) play(pace match.Pace) {
	pace.Poll = tb.Poll
	go func() {
		tb.run.Drive(tb.t.Context(), pace)
		tb.Close()
	}()
}

func (tb *privateMatch) connect(token []byte) *Agent {
	tb.t.Helper()
	agent, err := Connect(tb.t.Context(), token, Options{})
	if err != nil {
		tb.t.Fatal(err)
	}
	tb.t.Cleanup(agent.Close)
	return agent
}

// edited changes the public half of a token.
func edited(token []byte, edit func(*netcode.Token)) []byte {
	parsed := must(netcode.ParseToken(token))
	edit(parsed)
	return must(parsed.Marshal())
}

// until plays until done says so.
func until(t *testing.T, agent *Agent, action Action, done func(*Observation) bool) *Observation {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for {
		o, err := agent.Next(ctx)
		if err == nil {
			err = agent.Act(action)
		}
		if err != nil {
			t.Fatal(err)
		}
		if done(o) {
			return o
		}
	}
}
