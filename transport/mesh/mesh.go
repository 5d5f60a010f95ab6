// Package mesh joins processes over NATS. Each hears the others' status several times a second, and
// has an ordered stream of messages to each, itself included.
//
// NATS drops messages while a client is away. A stream never has a gap: if one could arise, both ends
// are told that the other was lost, and the two start afresh.
package mesh

import (
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"github.com/arenad/arenad/internal/failure/outage"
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
	config   Config
	conn     atomic.Pointer[nats.Conn]
	inbox    chan *nats.Msg
	outage   *outage.Tracker
	failures chan error
	wake     chan struct{}
	stop     chan struct{}
	workers  sync.WaitGroup
	stranger sync.Once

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
func Connect[Status any](config Config) (*Mesh[Status], error) {
	m := &Mesh[Status]{
		config: config, inbox: make(chan *nats.Msg, inboxMessages), peers: map[string]*peer[Status]{},
		outage:   outage.New(config.Log, "NATS is away", "NATS is back"),
		failures: make(chan error, 16), wake: make(chan struct{}, 1), stop: make(chan struct{}),
	}
	conn, err := m.dial()
	if err != nil {
		return nil, fmt.Errorf("NATS: %w", err)
	}
	m.conn.Store(conn)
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
	m.workers.Go(m.keepConnected)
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
	conn := m.conn.Load()
	if err := conn.FlushTimeout(time.Second); err != nil {
		m.config.Log.Warn("the other nodes were not told that this one leaves", zap.Error(err))
	}
	conn.Close()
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
	data, err := json.Marshal(b)
	if err != nil {
		m.fail(err)
		return
	}
	m.publishTo(m.beats(), data)
}

func (m *Mesh[Status]) listen(handler Handler[Status]) {
	ticker := time.NewTicker(BeatEvery)
	defer ticker.Stop()
	m.tell(beat[Status]{From: m.config.ID, Status: handler.Status()})
	beatAt := time.Now()
	workedAt := time.Now()
	for {
		select {
		case <-m.stop:
			return
		case cause := <-m.failures:
			if cause != nil {
				m.outage.Note(cause)
			}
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
				if p.overflowed {
					m.config.Log.Error("NATS is too slow for the messages to a node", zap.String("node", p.id))
				}
				return p.overflowed || beatAt.Sub(p.heard) > SilenceLimit
			})
			if m.hearsItself() {
				workedAt = beatAt
				m.outage.Note(nil)
			} else if beatAt.Sub(workedAt) > SilenceLimit && m.outage.Err() == nil {
				m.outage.Note(errUnheard)
			}
			m.tell(beat[Status]{From: m.config.ID, Status: handler.Status()})
		}
	}
}

func (m *Mesh[Status]) hear(handler Handler[Status], data []byte) {
	var b beat[Status]
	if err := json.Unmarshal(data, &b); err != nil {
		m.noteStranger(err)
		return
	}
	if b.Leaving {
		m.loseIf(handler, func(p *peer[Status]) bool { return p.id == b.From })
		return
	}
	m.mu.Lock()
	p := m.peer(b.From)
	p.status = b.Status
	p.heard = time.Now()
	up := p.up
	m.mu.Unlock()
	if !up {
		m.publishing.Lock()
		defer m.publishing.Unlock()
		m.publish(p.id, packetReset, p.ourReset, nil)
	}
}

// noteStranger logs only the first unreadable message, since another program may publish any number of them.
func (m *Mesh[Status]) noteStranger(err error) {
	m.stranger.Do(func() {
		m.config.Log.Warn("unreadable message on NATS: does something else use this cluster-name?", zap.Error(err))
	})
}

func (m *Mesh[Status]) loseIf(handler Handler[Status], lost func(*peer[Status]) bool) {
	var were []string
	m.mu.Lock()
	for id, p := range m.peers {
		if lost(p) {
			delete(m.peers, id)
			if p.up {
				were = append(were, id)
			}
		}
	}
	m.mu.Unlock()
	for _, id := range were {
		handler.Lost(id)
	}
}
