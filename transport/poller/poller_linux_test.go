package poller

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/nettest"
	"golang.org/x/sys/unix"
)

// pair is the two ends of a connection, of which the first is polled.
func pair(t *testing.T) (*conn, *net.TCPConn) {
	plain, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener := Listen(plain)
	defer listener.Close()
	client, dialErr := net.Dial("tcp", listener.Addr().String())
	server, err := listener.Accept()
	if err := errors.Join(dialErr, err); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = client.Close(), server.Close() })
	if server.RemoteAddr().String() != client.LocalAddr().String() {
		t.Errorf("%v is taken for %v", client.LocalAddr(), server.RemoteAddr())
	}
	return server.(*conn), client.(*net.TCPConn)
}

func TestItIsANetConn(t *testing.T) {
	nettest.TestConn(t, func() (net.Conn, net.Conn, func(), error) {
		server, client := pair(t)
		other := adopt(client)
		return server, other, func() { _, _ = server.Close(), other.Close() }, nil
	})
}

func TestEveryByteAndTheEndOfInputArrive(t *testing.T) {
	for _, count := range []int{1, 2 * crowd} {
		var all sync.WaitGroup
		for i := range count {
			server, client := pair(t)
			_ = server.SetWriteBuffer(64 << 10) // so that writes wait
			sent := make([]byte, 1<<20/(1+i*i))
			_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(sent)
			all.Go(func() {
				random := rand.New(rand.NewPCG(uint64(i), 0))
				for left := sent; len(left) > 0; {
					n, _ := client.Write(left[:min(len(left), 1+random.IntN(5000))])
					left = left[n:]
				}
				_ = client.CloseWrite()
				if got, err := io.ReadAll(client); err != nil || !bytes.Equal(got, sent) {
					t.Errorf("%d of %d bytes came back: %v", len(got), len(sent), err)
				}
			})
			all.Go(func() {
				got, readErr := io.ReadAll(server)
				_, writeErr := server.Write(got)
				if err := errors.Join(readErr, writeErr, server.CloseWrite()); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
	}
}

func TestWaitingCallsEndWithTheConnection(t *testing.T) {
	for name, end := range map[string]func(*conn, *net.TCPConn){
		"closed": func(server *conn, _ *net.TCPConn) { _ = server.Close() },
		"reset":  func(_ *conn, client *net.TCPConn) { _, _ = client.SetLinger(0), client.Close() },
	} {
		server, client := pair(t)
		failures := make(chan error)
		go func() { _, err := server.Read(make([]byte, 1)); failures <- err }()
		go func() { _, err := server.Write(make([]byte, 32<<20)); failures <- err }()
		for !server.full.Load() {
			time.Sleep(time.Millisecond)
		}
		end(server, client)
		for range 2 {
			if err := <-failures; err == nil || name == "closed" && !errors.Is(err, net.ErrClosed) {
				t.Errorf("%s: %v", name, err)
			}
		}
		_ = server.Close()
		if _, err := server.Read(make([]byte, 1)); !errors.Is(err, net.ErrClosed) {
			t.Errorf("%s: a closed connection gives %v", name, err)
		}
		if err := server.Close(); err == nil {
			t.Errorf("%s: closing twice gives no error", name)
		}
	}
}

func TestABellRingsOnlyWhileThereIsSomethingToRead(t *testing.T) {
	var pipe [2]int
	if err := unix.Pipe(pipe[:]); err != nil {
		t.Fatal(err)
	}
	defer unix.Close(pipe[0])
	defer unix.Close(pipe[1])
	waiter, err := NewWaiter(pipe[0])
	if err != nil {
		t.Fatal(err)
	}
	for range 3 {
		deadline := time.Now().Add(5 * time.Millisecond)
		waiter.Wait(deadline)
		if time.Now().Before(deadline) {
			t.Fatal("it rang for nothing")
		}
		go func() { _, _ = unix.Write(pipe[1], []byte{1}) }()
		waiter.Wait(time.Time{})
		waiter.Wait(time.Time{}) // the byte is still there
		_, _ = unix.Read(pipe[0], make([]byte, 1))
	}
	go waiter.Close()
	waiter.Wait(time.Time{})
}

func TestTryWriteNeverWaitsAndKeepsTheOrder(t *testing.T) {
	server, client := pair(t)
	sent := make([]byte, 16<<20) // more than a socket holds
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	if !server.TryWrite(sent[:10]) || !server.TryWrite(sent[10:len(sent)-10]) || server.TryWrite([]byte("refused")) {
		t.Fatal("want the first two taken, and the third refused")
	}
	go func() {
		_, _ = server.Write(sent[len(sent)-10:])
		_ = server.CloseWrite()
	}()
	if got, err := io.ReadAll(client); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("%d of %d bytes, or in the wrong order: %v", len(got), len(sent), err)
	}
}
