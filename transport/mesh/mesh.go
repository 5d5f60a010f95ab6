// Package mesh joins processes over NATS. Each hears the others' status several times a second, and
// has an ordered stream of messages to each, itself included.
//
// NATS drops messages while a client is away. A stream never has a gap: if one could arise, both ends
// are told that the other was lost, and the two start afresh.
package mesh

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"
)

const (
	// BeatEvery is how often a process tells its status.
	BeatEvery = 250 * time.Millisecond
	// SilenceLimit is how long a process may be unheard before it counts as lost.
	SilenceLimit = 2 * time.Second

	inboxMessages = 1 << 16
)

// Handler is a process's side of the mesh. Its methods are called on one goroutine, and must not
// wait for another process.
type Handler[Status any] interface {
	// Status is asked for before every beat.
	Status() Status
	// Receive must not keep the body.
	Receive(from string, kind byte, body []byte)
	// Lost means that all that was agreed with that process is forgotten, there as well as here.
	Lost(peer string)
}

// Config describes one process's place.
type Config struct {
	URL  string
	Name string // of the mesh; the first token of its subjects
	ID   string // of this process, never used before; one token
	Log  *zap.Logger
}

// Mesh is safe for concurrent use.
type Mesh[Status any] struct {
	config  Config
	conn    *nats.Conn
	inbox   chan *nats.Msg
	outage  chan struct{}
	wake    chan struct{}
	stop    chan struct{}
	workers sync.WaitGroup

	// publishing is held from taking a peer's bytes until they are published, so that none can follow
	// a reset that was meant to come after them. It is taken before mu.
	publishing sync.Mutex
	packet     []byte

	mu    sync.Mutex
	peers map[string]*peer[Status]
}

type beat[Status any] struct {
	From    string
	Status  Status
	Leaving bool `json:",omitempty"`
}

// Connect reaches NATS. Nothing is sent or received until Start.
func Connect[Status any](config Config) (m *Mesh[Status], err error) {
	m = &Mesh[Status]{
		config: config, inbox: make(chan *nats.Msg, inboxMessages), peers: map[string]*peer[Status]{},
		outage: make(chan struct{}, 1), wake: make(chan struct{}, 1), stop: make(chan struct{}),
	}
	trouble := func(_ *nats.Conn, err error) {
		if err != nil {
			config.Log.Warn("NATS is away", zap.Error(err))
			signal(m.outage)
		}
	}
	m.conn, err = nats.Connect(config.URL, nats.Name("arenad "+config.ID),
		nats.MaxReconnects(-1), nats.ReconnectWait(BeatEvery), nats.ReconnectBufSize(-1),
		nats.PingInterval(SilenceLimit), nats.FlusherTimeout(SilenceLimit), nats.DisconnectErrHandler(trouble),
		nats.ErrorHandler(func(conn *nats.Conn, _ *nats.Subscription, err error) { trouble(conn, err) }))
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		// The parser's own message quotes the password.
		return nil, errors.New("NATS: the URL is malformed; a password's special characters need percent-encoding")
	}
	if err != nil {
		return nil, fmt.Errorf("NATS: %w", err)
	}
	for _, subject := range []string{m.beats(), m.subject(config.ID)} {
		if _, err := m.conn.ChanSubscribe(subject, m.inbox); err != nil {
			m.conn.Close()
			return nil, fmt.Errorf("NATS subject %q: %w", subject, err)
		}
	}
	return m, nil
}

func (m *Mesh[Status]) beats() string            { return m.config.Name + ".beat" }
func (m *Mesh[Status]) subject(id string) string { return m.config.Name + ".node." + id }

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Start joins the mesh.
func (m *Mesh[Status]) Start(handler Handler[Status]) {
	m.workers.Go(func() { m.listen(handler) })
	m.workers.Go(func() {
		for {
			select {
			case <-m.wake:
				m.flush()
			case <-m.stop:
				return
			}
		}
	})
}

// Close sends what is queued, says goodbye and leaves.
func (m *Mesh[Status]) Close() {
	close(m.stop)
	m.workers.Wait()
	m.flush()
	m.tell(beat[Status]{From: m.config.ID, Leaving: true})
	_ = m.conn.FlushTimeout(time.Second) // the others will notice the silence
	m.conn.Close()
}

// Peers has the latest status of each process that can be reached. It is empty while NATS is away.
func (m *Mesh[Status]) Peers() map[string]Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	statuses := make(map[string]Status, len(m.peers))
	for id, p := range m.peers {
		if p.up {
			statuses[id] = p.status
		}
	}
	return statuses
}

func (m *Mesh[Status]) tell(b beat[Status]) {
	if data, err := json.Marshal(b); err == nil {
		_ = m.conn.Publish(m.beats(), data) // an outage is reported by itself
	}
}

func (m *Mesh[Status]) listen(handler Handler[Status]) {
	ticker := time.NewTicker(BeatEvery)
	defer ticker.Stop()
	m.tell(beat[Status]{From: m.config.ID, Status: handler.Status()})
	for beatAt := time.Now(); ; {
		select {
		case <-m.stop:
			return
		case <-m.outage:
			m.loseIf(handler, func(*peer[Status]) bool { return true })
		case message := <-m.inbox:
			if message.Subject == m.beats() {
				m.hear(handler, message.Data)
			} else {
				m.receive(handler, message.Data)
			}
		case <-ticker.C:
			// After a stall of our own, the others' silence proves nothing.
			stalled := time.Since(beatAt) > SilenceLimit/2
			beatAt = time.Now()
			m.loseIf(handler, func(p *peer[Status]) bool {
				if stalled {
					p.heard = beatAt
				}
				return p.overflowed || beatAt.Sub(p.heard) > SilenceLimit
			})
			m.tell(beat[Status]{From: m.config.ID, Status: handler.Status()})
		}
	}
}

func (m *Mesh[Status]) hear(handler Handler[Status], data []byte) {
	var b beat[Status]
	if json.Unmarshal(data, &b) != nil {
		return
	}
	if b.Leaving {
		m.loseIf(handler, func(p *peer[Status]) bool { return p.id == b.From })
		return
	}
	m.mu.Lock()
	p := m.peer(b.From)
	p.status, p.heard = b.Status, time.Now()
	up := p.up
	m.mu.Unlock()
	if !up {
		m.publishing.Lock()
		defer m.publishing.Unlock()
		m.publish(p.id, packetReset, p.ourReset, nil)
	}
}

func (m *Mesh[Status]) loseIf(handler Handler[Status], lost func(*peer[Status]) bool) {
	var were []string
	m.mu.Lock()
	for id, p := range m.peers {
		if lost(p) {
			if delete(m.peers, id); p.up {
				were = append(were, id)
			}
		}
	}
	m.mu.Unlock()
	for _, id := range were {
		handler.Lost(id)
	}
}
