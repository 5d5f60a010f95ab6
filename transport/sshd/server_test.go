package sshd

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"golang.org/x/crypto/ssh"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start serves sessions that print their fingerprint, or with "read" report how their input ended.
func start(t *testing.T) (address string, inputEnds chan error) {
	inputEnds = make(chan error, 20)
	return serve(t, func(s *Session) int {
		if len(s.Command) > 0 {
			_, err := s.Read(make([]byte, 1))
			inputEnds <- err
		}
		fmt.Fprint(s, s.Fingerprint)
		return 0
	}), inputEnds
}

func newServer(t *testing.T, handle func(*Session) int) *Server {
	return New(Config{HostKey: must(HostKey(filepath.Join(t.TempDir(), "key"))), Log: zap.NewNop(), Handle: handle})
}

func serve(t *testing.T, handle func(*Session) int) (address string) {
	server := newServer(t, handle)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		ended, cancel := context.WithCancel(context.Background())
		cancel()
		server.Close(ended)
	})
	return listener.Addr().String()
}

func dial(address string, auth ...ssh.AuthMethod) *ssh.Client {
	return must(ssh.Dial("tcp", address, &ssh.ClientConfig{Auth: auth, HostKeyCallback: ssh.InsecureIgnoreHostKey()}))
}

func newKey() ssh.Signer {
	_, key, _ := ed25519.GenerateKey(nil)
	return must(ssh.NewSignerFromKey(key))
}

// unsigned offers a public key that it cannot prove.
type unsigned struct{ ssh.Signer }

func (unsigned) Sign(io.Reader, []byte) (*ssh.Signature, error) {
	return nil, errors.New("no private key")
}

func TestOnlyAProvenKeyIsAnIdentity(t *testing.T) {
	address, _ := start(t)
	key := newKey()
	got := string(must(must(dial(address, ssh.PublicKeys(key)).NewSession()).Output("")))
	if got != ssh.FingerprintSHA256(key.PublicKey()) {
		t.Errorf("a proven key is %q", got)
	}
	if got := string(must(
		must(dial(address, ssh.PublicKeys(unsigned{key}), ssh.Password("")).NewSession()).Output(""))); got != "" {
		t.Errorf("an offered key is %q", got)
	}
}

func TestAMalformedRequestEndsOnlyItsConnection(t *testing.T) {
	address, _ := start(t)
	bystander := dial(address, ssh.Password(""))
	client := dial(address, ssh.Password(""))
	if ok, _ := must(client.NewSession()).SendRequest("pty-req", true, []byte{0xff, 0xff, 0xff, 0xfe, 0}); ok {
		t.Error("accepted")
	}
	if err := must(bystander.NewSession()).Run(""); err != nil {
		t.Error(err)
	}
}

func TestSessionsOnAConnectionAreCapped(t *testing.T) {
	address, _ := start(t)
	client := dial(address, ssh.Password(""))
	for range maxSessions {
		must(client.NewSession())
	}
	if _, err := client.NewSession(); err == nil {
		t.Error("one too many was opened")
	}
}

func TestAnIntendedEndOfInputDiffersFromALostClient(t *testing.T) {
	address, inputEnds := start(t)
	for _, want := range []error{io.EOF, ErrLost} {
		client := dial(address, ssh.Password(""))
		session := must(client.NewSession())
		input := must(session.StdinPipe())
		if err := session.Start("read"); err != nil {
			t.Fatal(err)
		}
		if errors.Is(want, io.EOF) {
			input.Close()
		} else {
			client.Close()
		}
		if got := <-inputEnds; !errors.Is(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAPanickingHandlerEndsOnlyItsConnection(t *testing.T) {
	address := serve(t, func(s *Session) int { return len(s.Command[1]) - 1 })
	bystander := dial(address, ssh.Password(""))
	if must(dial(address, ssh.Password("")).NewSession()).Run("short") == nil {
		t.Error("the session ended well")
	}
	if err := must(bystander.NewSession()).Run("two w"); err != nil {
		t.Error(err)
	}
}

func TestUnreadResizesBlockNothingAndAreClamped(t *testing.T) {
	terminals := make(chan *Terminal)
	address := serve(t, func(s *Session) int {
		terminals <- s.Terminal
		<-t.Context().Done()
		return 0
	})
	session := must(dial(address, ssh.Password("")).NewSession())
	if err := errors.Join(session.RequestPty("xterm", 24, 80, nil), session.Shell()); err != nil {
		t.Fatal(err)
	}
	terminal := <-terminals
	for height := 1; height <= 20; height++ {
		_ = session.WindowChange(height, 1<<30)
	}
	must(session.SendRequest("ping", true, nil)) // answered after the resizes
	for size := range terminal.Sizes {
		if size.Height == 20 {
			if size.Width != maxCells {
				t.Errorf("the size is %v", size)
			}
			return
		}
	}
}

func TestASessionKeepsFewVariablesAndSurvivesAnEarlyResize(t *testing.T) {
	address := serve(t, func(s *Session) int {
		fmt.Fprint(s, len(s.Terminal.Environ))
		return 0
	})
	session := must(dial(address, ssh.Password("")).NewSession())
	err := errors.Join(session.Setenv("LANG", "C"), session.RequestPty("xterm", 24, 80, nil),
		session.WindowChange(30, 90))
	if err != nil {
		t.Fatal(err)
	}
	if session.Setenv("LARGE", string(make([]byte, maxEnvironBytes))) == nil {
		t.Error("a variable past the limit was taken")
	}
	if got := string(must(session.Output(""))); got != "1" {
		t.Errorf("%s variables were kept", got)
	}
}

// bufferedPipe joins two ends that can both write first, as SSH's do. frozen stops the client's bytes.
func bufferedPipe(frozen <-chan struct{}) (client, server net.Conn) {
	client, near := net.Pipe()
	far, server := net.Pipe()
	go func() {
		_, _ = io.Copy(near, far)
		near.Close()
	}()
	go func() {
		buffer := make([]byte, 1<<16)
		for {
			n, err := near.Read(buffer)
			if err != nil {
				return
			}
			select {
			case <-frozen:
			default:
				_, _ = far.Write(buffer[:n])
			}
		}
	}()
	return client, server
}

func TestSilentPeersAreCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// It writes all the time, which the library's idle timeout would take for life.
		server := newServer(t, func(s *Session) int {
			for ; ; time.Sleep(time.Second) {
				if _, err := s.Write([]byte("tick")); err != nil {
					return 0
				}
			}
		})
		connect := func(frozen chan struct{}) *ssh.Client {
			near, far := bufferedPipe(frozen)
			go server.ssh.HandleConn(far)
			conn, channels, requests, err := ssh.NewClientConn(near, "", &ssh.ClientConfig{
				Auth: []ssh.AuthMethod{ssh.Password("")}, HostKeyCallback: ssh.InsecureIgnoreHostKey(),
			})
			return ssh.NewClient(must(conn, err), channels, requests)
		}
		lasts := func(client *ssh.Client) time.Duration {
			since := time.Now()
			_ = client.Wait()
			return time.Since(since)
		}
		if got := lasts(connect(nil)); got != handshakeLimit {
			t.Errorf("a client without a session lasted %v", got)
		}

		frozen := make(chan struct{})
		client := connect(frozen)
		if err := must(client.NewSession()).Start("play"); err != nil {
			t.Fatal(err)
		}
		time.Sleep(10*probeEvery + time.Second/2)
		close(frozen)
		if got := lasts(client); got < probeEvery || got > 2*probeEvery {
			t.Errorf("a frozen client lasted %v", got)
		}
		time.Sleep(2 * time.Second) // for the handler to notice
	})
}
