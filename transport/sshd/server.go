// Package sshd is an SSH server that admits anybody and says which key, if any, they proved.
package sshd

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/gliderlabs/ssh"
	"go.uber.org/zap"
	gossh "golang.org/x/crypto/ssh"

	"github.com/arenad/arenad/share"
)

const (
	handshakeLimit = 30 * time.Second // from connecting to the first session, and from a session to its command
	maxSessions    = 10               // at once on one connection, as in OpenSSH
	// A peer that does not answer a probe by the time of the next is frozen or gone. The library's
	// own idle timeout cannot tell, because our writes renew it.
	probeEvery = 15 * time.Second

	// bufferedBytes is for the backlogs of all connections that are past maxBacklogBytes.
	bufferedBytes = 64 << 20

	fingerprintExtension = "fingerprint"
	probeRequest         = "keepalive@openssh.com"
)

// Config describes a server.
type Config struct {
	HostKey gossh.Signer
	Banner  string
	// Handle serves one session and returns its exit status.
	Handle func(*Session) int
	Log    *zap.Logger
	// Sessions in all, and from one address. 0 sets no limit.
	MaxSessions, MaxAddressSessions int
	Shares                          *share.Registry // may be nil
}

// Server is an SSH server.
type Server struct {
	config             Config
	ssh                *ssh.Server
	sessions, buffered *share.Pool
}

// connection is our state for one client.
type connection struct {
	*throttledConn
	started  atomic.Bool // it has opened a session
	sessions atomic.Int32
}

type connectionKey struct{}

// New makes a server.
func New(config Config) *Server {
	s := &Server{config: config}
	s.sessions = config.Shares.Pool(share.Limit{
		Name: "ssh_sessions", What: "SSH sessions", ForSeats: true,
		Total: int64(config.MaxSessions), Address: int64(config.MaxAddressSessions),
	})
	s.buffered = config.Shares.Pool(share.Limit{Name: "ssh_input_bytes", What: "unread input", Total: bufferedBytes})
	s.ssh = &ssh.Server{
		Banner:               config.Banner,
		Version:              "arenad",
		HostSigners:          []ssh.Signer{config.HostKey},
		ConnCallback:         s.accept,
		ServerConfigCallback: serverConfig,
		ChannelHandlers:      map[string]ssh.ChannelHandler{"session": s.openSession},
		// These are called for keys that are merely offered, so they decide nothing.
		PublicKeyHandler:           func(ssh.Context, ssh.PublicKey) bool { return true },
		PasswordHandler:            func(ssh.Context, string) bool { return true },
		KeyboardInteractiveHandler: func(ssh.Context, gossh.KeyboardInteractiveChallenge) bool { return true },
	}
	return s
}

func serverConfig(ssh.Context) *gossh.ServerConfig {
	return &gossh.ServerConfig{
		// OpenSSH would choose ChaCha20, which costs several times what AES does in Go.
		Config: gossh.Config{Ciphers: []string{
			gossh.CipherAES128GCM, gossh.CipherAES256GCM, gossh.CipherAES128CTR, gossh.CipherAES256CTR,
		}},
		// The only source of an identity: this runs after the signature is checked, and its fresh
		// Permissions reach the connection only if this very attempt succeeds.
		VerifiedPublicKeyCallback: func(_ gossh.ConnMetadata, key gossh.PublicKey, _ *gossh.Permissions,
			_ string) (*gossh.Permissions, error) {
			if certificate, ok := key.(*gossh.Certificate); ok {
				key = certificate.Key
			}
			return &gossh.Permissions{Extensions: map[string]string{fingerprintExtension: gossh.FingerprintSHA256(
				key)}}, nil
		},
	}
}

// Serve accepts connections until Close.
func (s *Server) Serve(listener net.Listener) error {
	if err := s.ssh.Serve(listener); !errors.Is(err, ssh.ErrServerClosed) {
		return err
	}
	return nil
}

// Close stops listening, lets clients leave until ctx ends, and then cuts the rest off.
func (s *Server) Close(ctx context.Context) {
	_ = s.ssh.Shutdown(ctx) // running out of time is expected
	_ = s.ssh.Close()
}

func (s *Server) accept(ctx ssh.Context, conn net.Conn) net.Conn {
	c := &connection{throttledConn: newThrottledConn(conn, s.buffered)}
	ctx.SetValue(connectionKey{}, c)
	timer := time.AfterFunc(handshakeLimit, func() {
		if !c.started.Load() {
			_ = conn.Close()
		}
	})
	context.AfterFunc(ctx, func() { timer.Stop() })
	return c.throttledConn
}

func (s *Server) openSession(_ *ssh.Server, conn *gossh.ServerConn, asked gossh.NewChannel, ctx ssh.Context) {
	c := ctx.Value(connectionKey{}).(*connection)
	// The library panics on some malformed requests.
	defer s.contain(c)
	defer c.sessions.Add(-1)
	if c.sessions.Add(1) > maxSessions {
		_ = asked.Reject(gossh.ResourceShortage, "too many sessions on one connection")
		return
	}
	hold, err := s.sessions.Take(share.From(c.RemoteAddr().String()), 1)
	if err != nil {
		_ = asked.Reject(gossh.ResourceShortage, err.Error())
		return
	}
	defer hold.Release()
	if !c.started.Swap(true) {
		go probe(ctx, conn)
	}
	done := make(chan struct{})
	defer close(done)
	screen := &filteredSession{NewChannel: asked, done: done, conn: c.throttledConn}
	defer screen.close()
	handle := func(raw ssh.Session) {
		defer s.contain(c)
		screen.unused.Stop()
		_ = raw.Exit(s.config.Handle(newSession(raw, screen.input, c))) // the client may have gone
		discard(screen.input)                                           // until the client closes its end too
	}
	ssh.DefaultSessionHandler(&ssh.Server{Handler: handle}, conn, screen, ctx)
}

// contain turns a panic into the end of one connection.
func (s *Server) contain(c *connection) {
	if cause := recover(); cause != nil {
		s.config.Log.Error("SSH connection panicked", zap.Any("cause", cause), zap.Stack("stack"))
		_ = c.Close()
	}
}

func probe(ctx context.Context, conn *gossh.ServerConn) {
	ticker := time.NewTicker(probeEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		overdue := time.AfterFunc(probeEvery, func() { _ = conn.Close() })
		_, _, _ = conn.SendRequest(probeRequest, true, nil) // a refusal is an answer too
		overdue.Stop()
	}
}
