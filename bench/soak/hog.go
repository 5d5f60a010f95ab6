package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	random "math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/crypto/ssh"

	"github.com/arenad/arenad/tools/load"
	"github.com/arenad/arenad/transport/netcode"
)

const (
	// hogAddress is only ever text, in a PROXY or X-Forwarded-For header. hogProxy is the loopback address
	// from which the arena takes a PROXY header.
	hogAddress, hogProxy = "203.0.113.7", "127.0.0.2"
	hogKeys              = 40
)

// hog is one address with many keys, which takes all that it can of everything at once.
type hog struct {
	*arena
	keys []string
}

func newHog(ctx context.Context, a *arena) (*hog, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	h := &hog{arena: a}
	for range 2 * hogKeys {
		key, err := load.MintKey(ctx, a.ssh, "hog")
		if err != nil {
			return nil, err
		}
		h.keys = append(h.keys, key)
	}
	return h, nil
}

// release repeats each habit until ctx ends. Together they stay just under the address's connections,
// so that each meets a limit of its own.
func (h *hog) release(ctx context.Context, running *sync.WaitGroup) {
	for _, habit := range []struct {
		clients int
		pause   time.Duration
		do      func(context.Context) error
	}{
		{40, 5 * time.Second, h.stuffSSH},
		{40, 5 * time.Second, h.resizeTerminal},
		{4, 200 * time.Millisecond, h.abandonMatch},
		{4, time.Second, h.recordJunk},
		{60, time.Second, h.sitInLounge},
		{2, time.Second, h.churnLounge},
		{20, time.Second, h.askWithoutReading},
		{150, 10 * time.Second, h.playReplay},
		{60, 10 * time.Second, h.spectate},
		{600, 30 * time.Second, h.idleOnUDP},
	} {
		for range habit.clients {
			running.Go(func() {
				for sleep(ctx, random.N(habit.pause)) {
					once, cancel := context.WithCancel(ctx)
					_ = habit.do(once) // being refused is a hog's due
					cancel()
				}
			})
		}
	}
}

// sleep reports whether ctx has lasted.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

func (h *hog) anyKey() string { return h.keys[random.IntN(hogKeys)] }

// seatlessKey is in no match, so that it queues rather than takes a seat back.
func (h *hog) seatlessKey() string { return h.keys[hogKeys+random.IntN(hogKeys)] }

func (h *hog) dial(ctx context.Context, address string) (net.Conn, error) {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(hogProxy)}}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "PROXY TCP4 %s 127.0.0.1 1 2\r\n", hogAddress)
	return conn, err
}

func (h *hog) dialSSH(ctx context.Context) (*ssh.Client, error) {
	conn, err := h.dial(ctx, h.ssh)
	if err != nil {
		return nil, err
	}
	client, channels, requests, err := ssh.NewClientConn(conn, h.ssh, &ssh.ClientConfig{
		Auth: []ssh.AuthMethod{ssh.Password("")}, HostKeyCallback: ssh.InsecureIgnoreHostKey(),
	})
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(client, channels, requests), nil
}

func (h *hog) dialSocket(ctx context.Context, path string) (*websocket.Conn, error) {
	socket, _, err := websocket.DefaultDialer.DialContext(ctx, "ws://"+h.http+path,
		http.Header{"X-Forwarded-For": {hogAddress}})
	if err == nil {
		context.AfterFunc(ctx, func() { _ = socket.Close() })
	}
	return socket, err
}

func (h *hog) enterLounge(ctx context.Context) (net.Conn, error) {
	conn, err := h.dial(ctx, h.bots)
	if err == nil {
		_, err = fmt.Fprintf(conn, `{"t":"hello","key":%q}`+"\n"+`{"t":"joinLounge"}`+"\n", h.anyKey())
	}
	return conn, err
}

// stuffSSH writes to sessions that run no command.
func (h *hog) stuffSSH(ctx context.Context) error {
	client, err := h.dialSSH(ctx)
	for err == nil {
		var channel ssh.Channel
		channel, _, err = client.OpenChannel("session", nil)
		if err == nil {
			_, err = channel.Write(make([]byte, 2<<20))
		}
	}
	return err
}

// resizeTerminal has the largest screens drawn again and again.
func (h *hog) resizeTerminal(ctx context.Context) error {
	client, err := h.dialSSH(ctx)
	if err != nil {
		return err
	}
	session, err := client.NewSession()
	if err != nil {
		return err
	}
	_, err = session.StdinPipe() // or its input would end
	err = errors.Join(err, session.RequestPty("xterm-256color", 100, 320, nil), session.Shell())
	for i := 0; err == nil && sleep(ctx, 200*time.Millisecond); i++ {
		err = session.WindowChange(100, 320-i%2)
	}
	return err
}

// challengeHouse returns the URL of the seat, if the game has one.
func (h *hog) challengeHouse(ctx context.Context, game, level string) (string, error) {
	conn, err := h.enterLounge(ctx)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(conn, `{"t":"challenge","targetId":"house:%s","game":%q}`+"\n", level, game)
	for lines := json.NewDecoder(bufio.NewReader(conn)); ; {
		var line struct {
			T, Message string
			Join       struct{ URL string }
		}
		if err := lines.Decode(&line); err != nil || line.T == "matchStart" {
			return line.Join.URL, err
		}
		if line.T == "error" || strings.HasPrefix(line.Message, "TOO MANY") {
			return "", errors.New("refused")
		}
	}
}

func (h *hog) abandonMatch(ctx context.Context) error {
	_, err := h.challengeHouse(ctx, "botstrikes", "low")
	return err
}

// recordJunk fills a Crewrift replay with chat that does not compress.
func (h *hog) recordJunk(ctx context.Context) error {
	url, err := h.challengeHouse(ctx, "crewrift", "easy")
	if err != nil {
		return err
	}
	socket, err := h.dialSocket(ctx, strings.TrimPrefix(url, "ws://"+h.http))
	const chatBytes = 1280
	packet := append(binary.LittleEndian.AppendUint16([]byte{0x81}, chatBytes), make([]byte, chatBytes)...)
	for sent := 0; err == nil && sent < 2<<20; sent += chatBytes {
		rand.Read(packet[3:])
		err = socket.WriteMessage(websocket.BinaryMessage, packet)
	}
	sleep(ctx, time.Second)
	return err
}

func (h *hog) sitInLounge(ctx context.Context) error {
	conn, err := h.enterLounge(ctx)
	if err == nil {
		fmt.Fprintf(conn, `{"t":"chat","message":%q}`+"\n", strings.Repeat("x", 140))
		_, err = io.Copy(io.Discard, conn)
	}
	return err
}

func (h *hog) churnLounge(ctx context.Context) error {
	conn, err := h.enterLounge(ctx)
	if err != nil {
		return err
	}
	go func() { _, _ = io.Copy(io.Discard, conn) }()
	for err == nil && sleep(ctx, 4*time.Millisecond) {
		_, err = io.WriteString(conn, `{"t":"leaveLounge"}`+"\n"+`{"t":"joinLounge"}`+"\n")
	}
	return err
}

func (h *hog) askWithoutReading(ctx context.Context) error {
	conn, err := h.enterLounge(ctx)
	for err == nil && sleep(ctx, 100*time.Millisecond) {
		_, err = io.WriteString(conn, strings.Repeat(`{"t":"help"}`+"\n", 20))
	}
	return err
}

func (h *hog) playReplay(ctx context.Context) error {
	socket, err := h.dialSocket(ctx, "/ws/replay/"+anyMatch(ctx, h.arena, "/api/matches"))
	if err != nil {
		return err
	}
	go func() { _ = drain(socket) }()
	for err == nil {
		err = socket.WriteMessage(websocket.BinaryMessage, []byte(`{"seek":0,"speed":16}`))
		sleep(ctx, time.Second)
	}
	return err
}

func (h *hog) spectate(ctx context.Context) error {
	socket, err := h.dialSocket(ctx, "/ws/watch/"+anyMatch(ctx, h.arena, "/api/live"))
	if err != nil {
		return err
	}
	return drain(socket)
}

func drain(socket *websocket.Conn) error {
	for {
		if _, _, err := socket.NextReader(); err != nil {
			return err
		}
	}
}

// idleOnUDP waits for human opponents, of whom there are none, in a waiting room if it gets one.
func (h *hog) idleOnUDP(ctx context.Context) error {
	header := http.Header{"Authorization": {"Bearer " + h.seatlessKey()}, "X-Forwarded-For": {hogAddress}}
	data, err := request(ctx, http.MethodPost, "http://"+h.http+"/api/invites?opponents=humans", header, nil)
	if err != nil {
		return err
	}
	token, err := netcode.ParseToken([]byte(data))
	if err != nil {
		return err
	}
	client, err := netcode.Dial(ctx, token)
	if err != nil {
		return err
	}
	defer client.Close()
	for err == nil && sleep(ctx, time.Second) {
		err = client.Send([]byte{0})
		for more := err == nil; more; {
			var payload []byte
			payload, err = client.Receive()
			more = payload != nil
		}
	}
	return err
}
