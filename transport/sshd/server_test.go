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
	server := New(Config{HostKey: must(HostKey(filepath.Join(t.TempDir(), "key"))), Log: zap.NewNop(), Handle: func(s *Session) int {
		if len(s.Command) > 0 {
			_, err := s.Read(make([]byte, 1))
			inputEnds <- err
		}
		fmt.Fprint(s, s.Fingerprint)
		return 0
	}})
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		ended, cancel := context.WithCancel(context.Background())
		cancel()
		server.Close(ended)
	})
	return listener.Addr().String(), inputEnds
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
	if got := string(must(must(dial(address, ssh.PublicKeys(key)).NewSession()).Output(""))); got != ssh.FingerprintSHA256(key.PublicKey()) {
		t.Errorf("a proven key is %q", got)
	}
	if got := string(must(must(dial(address, ssh.PublicKeys(unsigned{key}), ssh.Password("")).NewSession()).Output(""))); got != "" {
		t.Errorf("an offered key is %q", got)
	}
}

func TestAMalformedRequestEndsOnlyItsConnection(t *testing.T) {
	address, _ := start(t)
	bystander, client := dial(address, ssh.Password("")), dial(address, ssh.Password(""))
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
