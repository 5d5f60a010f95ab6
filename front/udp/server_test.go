package udp

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/internal/testkit/tug"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/netcode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openTug(t *testing.T) (*Server, *host.Seats) {
	game := must(tug.Settings{}.Open())
	seats := must(host.NewSeats(match.Config{Game: game, Setup: must(game.Prepare(games.Request{}))}, zap.NewNop()))
	server := must(Open(Config{
		Listen: netip.MustParseAddrPort("127.0.0.1:0"), Maps: []*games.Map{games.NewMap("rope", nil)},
		Lifetime: time.Minute,
	}, seats, zap.NewNop()))
	t.Cleanup(server.Close)
	return server, seats
}

func dial(t *testing.T, server *Server, player store.Player) (*netcode.Client, netcode.TokenID) {
	token := must(netcode.ParseToken(server.Token(player)))
	client := must(netcode.Dial(t.Context(), token))
	t.Cleanup(client.Close)
	return client, token.ID()
}

// ending waits until the server has hung up on a token, and says why.
func ending(t *testing.T, server *Server, token netcode.TokenID) disconnect.Reason {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if ended := server.endings.find(token); ended != nil {
			return ended.Reason
		}
	}
	t.Fatal("the connection did not end")
	return ""
}

func TestAClientPlaysTheSeatOfItsToken(t *testing.T) {
	server, seats := openTug(t)
	client, _ := dial(t, server, seats.Players[1])
	<-seats.Arrivals
	go seats.Match.Run.Drive(t.Context(), match.Pace{Period: 5 * time.Millisecond, Poll: server.Poll})
	for t.Context().Err() == nil {
		select {
		case <-seats.Match.Run.Done():
			if result := seats.Match.Run.Outcome(); result.Winner != 1 || result.End != "pulled" {
				t.Errorf("%+v", result)
			}
			return
		case <-time.After(time.Millisecond):
			must(0, client.Send([]byte(tug.Pull)))
		}
	}
}

func TestANewConnectionTakesTheSeatOver(t *testing.T) {
	server, seats := openTug(t)
	_, first := dial(t, server, seats.Players[0])
	<-seats.Arrivals
	_, second := dial(t, server, seats.Players[0])
	if reason := ending(t, server, first); reason != disconnect.Replaced || server.endings.find(second) != nil {
		t.Errorf("the first connection ended as %s, and the second as %v", reason, server.endings.find(second))
	}
}

func TestASeatThatIsGivenUpIsRefused(t *testing.T) {
	server, seats := openTug(t)
	seats.Match.Run.Leave(0)
	_, token := dial(t, server, seats.Players[0])
	if reason := ending(t, server, token); reason != disconnect.Refused {
		t.Errorf("it ended as %s", reason)
	}
}

func TestAClaimSurvivesItsToken(t *testing.T) {
	ticket := lobby.Ticket{
		Party: strings.Repeat("p", lobby.MaxParty), PartySize: 5,
		Opponents: "humans", Version: strings.Repeat("v", lobby.MaxVersion),
	}
	want := claim{playerID: 7, ticket: ticket, askedFrom: netip.MustParseAddr("2001:db8::1")}
	if got := readClaim(want.userData()); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestTheWordsOfInvite(t *testing.T) {
	want := inviteRequest{Game: "tug", Party: "x", Opponents: "bots"}
	if got, ok := readWords([]string{"tug", "--party=x", "Opponents", "bots"}); !ok || got != want {
		t.Errorf("got %+v", got)
	}
	for _, words := range [][]string{nil, {"tug", "party"}, {"tug", "colour=red"}} {
		if _, ok := readWords(words); ok {
			t.Errorf("%q was taken", words)
		}
	}
}
