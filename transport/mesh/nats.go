package mesh

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// minPayload is the least max_payload that leaves room for a beat.
	minPayload = 4 << 10
	// redialAfter is how long a connection may fail to carry our own beats before it is replaced.
	redialAfter = 2 * SilenceLimit
)

var (
	errUnheard = errors.New("NATS does not deliver this node's own beats")
	// The parser's own message quotes the password.
	errMalformed = errors.New("the URL is malformed; a password's special characters need percent-encoding")
)

// dial makes a connection that feeds the inbox, and that reconnects by itself.
func (m *Mesh[Status]) dial() (*nats.Conn, error) {
	report := func(conn *nats.Conn, err error) {
		if err != nil && m.conn.Load() == conn {
			m.fail(err)
		}
	}
	conn, err := nats.Connect(m.config.URL, nats.Name("arenad "+m.config.ID),
		nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(), nats.ReconnectWait(BeatEvery), nats.ReconnectBufSize(-1),
		nats.PingInterval(SilenceLimit), nats.FlusherTimeout(SilenceLimit),
		nats.DisconnectErrHandler(report), nats.ReconnectErrHandler(report),
		nats.ClosedHandler(func(conn *nats.Conn) { report(conn, conn.LastError()) }),
		nats.ErrorHandler(func(conn *nats.Conn, _ *nats.Subscription, err error) { report(conn, err) }))
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		return nil, errMalformed
	}
	if err != nil {
		return nil, err
	}
	if err := m.subscribe(conn); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// subscribe also waits for the server's answer, which is how it refuses a subject.
func (m *Mesh[Status]) subscribe(conn *nats.Conn) error {
	if err := checkPayload(conn); err != nil {
		return err
	}
	for _, subject := range []string{m.beats(), m.subject(m.config.ID)} {
		if _, err := conn.ChanSubscribe(subject, m.inbox); err != nil {
			return fmt.Errorf("subject %q: %w", subject, err)
		}
	}
	if err := conn.FlushTimeout(SilenceLimit); err != nil {
		return err
	}
	return conn.LastError()
}

func checkPayload(conn *nats.Conn) error {
	if limit := conn.MaxPayload(); limit < minPayload {
		return fmt.Errorf("max_payload is %d bytes, and arenad needs at least %d", limit, minPayload)
	}
	return nil
}

// keepConnected replaces a connection that the client library does not mend: one that it has closed for good, or whose
// subscriptions the server has dropped.
func (m *Mesh[Status]) keepConnected() {
	ticker := time.NewTicker(BeatEvery)
	defer ticker.Stop()
	workedAt := time.Now()
	for {
		select {
		case <-m.stop:
			return
		case <-ticker.C:
		}
		old := m.conn.Load()
		if m.hearsItself() || old.IsReconnecting() {
			workedAt = time.Now()
			continue
		}
		if !old.IsClosed() && time.Since(workedAt) < redialAfter {
			continue
		}
		old.Close() // first, so that no message arrives twice
		conn, err := m.dial()
		if err != nil {
			m.fail(err)
			continue
		}
		m.conn.Store(conn)
		m.fail(nil)
		workedAt = time.Now()
	}
}

// fail ends every stream, because NATS may have dropped a message. cause is nil if it has been given already.
func (m *Mesh[Status]) fail(cause error) {
	select {
	case m.failures <- cause:
	default: // those that wait end the streams too
	}
}

// publishTo checks max_payload each time, because a server may come back with another.
func (m *Mesh[Status]) publishTo(subject string, data []byte) {
	conn := m.conn.Load()
	err := checkPayload(conn)
	if err == nil {
		err = conn.Publish(subject, data)
	}
	switch {
	case err == nil:
	case !conn.IsConnected():
		m.fail(nil)
	case errors.Is(err, nats.ErrMaxPayload):
		m.fail(fmt.Errorf("a message of %d bytes is over the max_payload of %d", len(data), conn.MaxPayload()))
	default:
		m.fail(err)
	}
}

func (m *Mesh[Status]) hearsItself() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	self := m.peers[m.config.ID]
	return self != nil && self.up
}

// Trouble says why NATS does not carry this process's messages, or is nil.
func (m *Mesh[Status]) Trouble() error {
	if m.hearsItself() {
		return nil
	}
	if err := m.outage.Err(); err != nil {
		return err
	}
	return errUnheard
}
