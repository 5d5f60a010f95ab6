package main

import (
	"context"
	"crypto/rand"
	"io"
	random "math/rand/v2"
	"net"
	"regexp"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	botstrikes "github.com/arenad/arenad/games/botstrikes/plugin"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/tools/load"
	"github.com/arenad/arenad/transport/netcode"
)

// A link is a pest's connection, which closes when its context ends.
type link struct {
	send    func([]byte) error
	receive func() error
	valid   string // a message that the arena accepts on it
}

// A dialer makes one kind of connection to the arena.
type dialer func(context.Context, *arena) (link, error)

// A misbehavior is one way to misbehave, kept up for some time below its limit.
type misbehavior struct {
	limit   time.Duration
	reads   bool
	burst   int // messages every burstEvery
	garbage bool
}

const burstEvery = 50 * time.Millisecond

var misbehaviors = []misbehavior{
	{limit: time.Second, reads: true, burst: 1},                     // churn
	{limit: 3 * time.Second, reads: true, burst: 300},               // a flood, past the limit of 5,000 a second
	{limit: 30 * time.Second, burst: 1},                             // a stalled reader
	{limit: 3 * time.Second, reads: true, burst: 10, garbage: true}, // garbage
}

// releasePests keeps two clients of each misbehavior at work until ctx ends, each using the dialers in turn.
func releasePests(ctx context.Context, a *arena, pests *sync.WaitGroup) {
	dialers := []dialer{fighter, lounger, terminal, crewmate, spectator, striker, stranger}
	for _, v := range misbehaviors {
		for range 2 {
			pests.Go(func() {
				for turn := random.IntN(len(dialers)); ctx.Err() == nil; turn++ {
					v.run(ctx, a, dialers[turn%len(dialers)])
				}
			})
		}
	}
	pests.Go(func() { browse(ctx, a) })
}

// run reports nothing, since being refused or cut off is a pest's due.
func (v misbehavior) run(ctx context.Context, a *arena, connect dialer) {
	ctx, cancel := context.WithTimeout(ctx, burstEvery+random.N(v.limit))
	defer cancel()
	defer func() { <-ctx.Done() }() // so that a refused pest does not spin
	l, err := connect(ctx, a)
	if err != nil {
		return
	}
	if v.reads {
		go func() {
			for l.receive() == nil {
			}
		}()
	}
	for ; ctx.Err() == nil; time.Sleep(burstEvery) {
		for range v.burst {
			message := []byte(l.valid)
			if v.garbage {
				noise := make([]byte, 1+random.IntN(1<<random.IntN(11)))
				rand.Read(noise)
				message = append(message[:random.IntN(len(message))], noise...)
			}
			if err := l.send(message); err != nil {
				return
			}
		}
	}
}

func streamLink(stream io.ReadWriter, greeting, valid string) (link, error) {
	buffer := make([]byte, 32<<10)
	_, err := io.WriteString(stream, greeting)
	return link{
		send:    func(message []byte) error { _, err := stream.Write(message); return err },
		receive: func() error { _, err := stream.Read(buffer); return err },
		valid:   valid,
	}, err
}

func overSSH(ctx context.Context, a *arena, command, greeting, valid string) (link, error) {
	stream, err := load.DialSSH(ctx, a.ssh, "pest", command)
	if err != nil {
		return link{}, err
	}
	return streamLink(stream, greeting, valid)
}

func fighter(ctx context.Context, a *arena) (link, error) {
	return overSSH(ctx, a, "play", `{"t":"queue"}`+"\n", `{"t":"input","punch":true}`+"\n")
}

func lounger(ctx context.Context, a *arena) (link, error) {
	return overSSH(ctx, a, "play", `{"t":"joinLounge"}`+"\n", `{"t":"chat","message":"hello"}`+"\n"+`{"t":"help"}`+"\n")
}

func terminal(ctx context.Context, a *arena) (link, error) {
	return overSSH(ctx, a, "", "", "\r\x1b[C")
}

// stranger never gets as far as signing in, on any of the ports.
func stranger(ctx context.Context, a *arena) (link, error) {
	ports := []struct{ network, address, valid string }{
		{"tcp", a.ssh, "SSH-2.0-pest\r\n"}, {"tcp", a.http, "GET /api/live HTTP/1.1\r\nHost: arena\r\n\r\n"},
		{"tcp", a.bots, `{"t":"help"}` + "\n"}, {"udp", a.udp, "\x00NETCODE 1.02\x00"},
	}
	port := ports[random.IntN(len(ports))]
	conn, err := new(net.Dialer).DialContext(ctx, port.network, port.address)
	if err != nil {
		return link{}, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return streamLink(conn, "", port.valid)
}

func overWebSocket(ctx context.Context, a *arena, path string) (link, error) {
	socket, _, err := websocket.DefaultDialer.DialContext(ctx, "ws://"+a.http+path, nil)
	if err != nil {
		return link{}, err
	}
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	return link{
		send:    func(message []byte) error { return socket.WriteMessage(websocket.BinaryMessage, message) },
		receive: func() error { _, _, err := socket.NextReader(); return err },
		valid:   "\x84\x05",
	}, nil
}

func crewmate(ctx context.Context, a *arena) (link, error) {
	key, err := load.MintKey(ctx, a.ssh, "pest")
	if err != nil {
		return link{}, err
	}
	return overWebSocket(ctx, a, "/player?token="+key)
}

func spectator(ctx context.Context, a *arena) (link, error) {
	return overWebSocket(ctx, a, "/ws/watch/"+anyMatch(ctx, a, "/api/live"))
}

func striker(ctx context.Context, a *arena) (link, error) {
	client, err := botstrikes.DialStriker(ctx, a.ssh, "pest")
	if err != nil {
		return link{}, err
	}
	var mu sync.Mutex // a client is for one goroutine at a time
	locked := func(use func() error) error {
		mu.Lock()
		defer mu.Unlock()
		return use()
	}
	context.AfterFunc(ctx, func() { _ = locked(func() error { client.Close(); return nil }) })
	var commands wire.Commands
	commands.Push(wire.UserCmd{Sequence: 1, Buttons: wire.Forward})
	return link{
		send: func(message []byte) error {
			return locked(func() error { return client.Send(message[:min(len(message), netcode.MaxPayload)]) })
		},
		receive: func() error {
			time.Sleep(time.Second / (2 * wire.TickRate))
			return locked(func() error { _, err := client.Receive(); return err })
		},
		valid: string(commands.Append(nil)),
	}, nil
}

var matchIDs = regexp.MustCompile(`"m?id":"(\w+)"`)

// anyMatch picks a match of any game from a REST list, or gives an id that names none.
func anyMatch(ctx context.Context, a *arena, list string) string {
	game := []string{"sshfighter", "crewrift", "botstrikes"}[random.IntN(3)]
	body, _ := fetch(ctx, a.http, list+"?game="+game) // the honest clients notice a dead arena
	if found := matchIDs.FindAllStringSubmatch(body, -1); found != nil {
		return found[random.IntN(len(found))][1]
	}
	return "none"
}

// browse reads pages, the ones that simulate a replay among them.
func browse(ctx context.Context, a *arena) {
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		match := "/matches/" + anyMatch(ctx, a, "/api/matches")
		for _, path := range []string{"/ladder", "/api/leaderboard", match, "/api" + match} {
			_, _ = fetch(ctx, a.http, path) // as in anyMatch
		}
	}
}
