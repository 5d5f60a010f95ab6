package web

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"sync"
	"time"

	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/transport/ws"
)

const (
	maxSpeed = 16
	// pausedLimit frees the place of a viewer who has walked away. The page connects again if asked to.
	pausedLimit = 10 * time.Minute
)

// replayStream plays a replay to one viewer, who steers with JSON that holds any of a replayControl's fields.
//
// The viewer is sent {"t":"cut","seat":N} whenever a new link begins, the link's messages, and
// after them {"t":"at","tick":N,"speed":X}. {"t":"pong"} greets it, and answers {"t":"ping"}. A control message only
// says what is wanted, and the work is done once a tick, so no flood of them costs more than that.
type replayStream struct {
	indexed     *indexedReplay
	socket      *ws.Conn
	withinShare func(work func()) error // runs a frame's work, unless the viewer has had its share

	mu       sync.Mutex
	position float64 // in ticks
	speed    float64 // 0 is paused
	seat     int
	jumped   bool // since the last frame, so the link cannot go on
	changed  bool // the viewer is owed a frame, even if paused
	pinged   bool
	player   *replay.Player
	link     games.Link
	sprites  map[uint16]uint64 // hashes of those that the viewer holds
	seed     maphash.Seed
	scratch  []byte
}

type replayControl struct {
	Type  string   `json:"t"`
	Seek  *int     `json:"seek"`
	Step  int      `json:"step"` // ticks forward or back; it also pauses
	Speed *float64 `json:"speed"`
	Seat  *int     `json:"seat"` // whose view: a seat, games.Public or games.AllSeeing
}

func newReplayStream(indexed *indexedReplay, socket *ws.Conn, withinShare func(func()) error) *replayStream {
	p := &replayStream{
		indexed:     indexed,
		socket:      socket,
		withinShare: withinShare,
		seat:        games.AllSeeing,
		jumped:      true,
		pinged:      true,
		seed:        maphash.MakeSeed(),
	}
	if indexed.game.Picture() == games.SpriteFormat {
		p.sprites = map[uint16]uint64{}
	}
	return p
}

func (p *replayStream) serve(closing <-chan struct{}) {
	go p.run(closing)
	p.socket.Serve(p.receive, func() {})
}

func (p *replayStream) receive(message []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !play.IsControl(message) {
		if p.link != nil {
			// A click or an acknowledgement moves only the link. What would be input is dropped.
			_, _, _ = p.link.Receive(nil, message)
			p.changed = p.changed || p.sprites != nil
		}
		return
	}
	var c replayControl
	if err := json.Unmarshal(message, &c); err != nil {
		p.socket.End(disconnect.Refused, "a control message is an object with seek, step, speed or seat")
		return
	}
	if c.Type == "ping" {
		p.pinged = true
		return
	}
	if c.Seek != nil {
		p.position, p.jumped = float64(*c.Seek), true
	}
	if c.Step != 0 {
		p.position = float64(int(p.position)) + float64(c.Step)
		p.speed = 0
		p.jumped = p.jumped || c.Step != 1
	}
	if c.Speed != nil {
		p.speed = min(max(*c.Speed, 0), maxSpeed)
	}
	if c.Seat != nil && *c.Seat >= games.AllSeeing && *c.Seat < len(p.indexed.setup.Seats) {
		p.seat, p.jumped = *c.Seat, true
	}
	p.position, p.changed = min(max(p.position, 0), float64(p.indexed.Ticks)), true
}

func (p *replayStream) run(closing <-chan struct{}) {
	defer func() {
		if cause := recover(); cause != nil {
			p.socket.End(disconnect.Fault, fmt.Sprint(cause))
		}
	}()
	ticker := time.NewTicker(time.Second / time.Duration(p.indexed.game.TickRate))
	defer ticker.Stop()
	for shown := time.Now(); ; {
		select {
		case <-p.socket.Ending():
			return
		case <-closing:
			p.socket.End(disconnect.Shutdown, "the server is stopping")
		case now := <-ticker.C:
			showed := false
			if p.socket.Ready() {
				showed = p.tick()
			}
			if showed {
				shown = now
			} else if now.Sub(shown) > pausedLimit {
				p.socket.End(disconnect.Clean, "paused for too long") // clean, so that the page does not come back
			}
		}
	}
}

// tick moves on, and reports whether there was anything to show.
func (p *replayStream) tick() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pinged {
		p.pinged = false
		p.socket.Send([]byte(`{"t":"pong"}`))
		p.socket.Flush()
	}
	if !p.changed {
		p.position = min(p.position+p.speed, float64(p.indexed.Ticks))
	}
	tick := int(p.position)
	if !p.changed && (p.player == nil || tick == p.player.Tick()) {
		return false
	}
	if err := p.withinShare(func() { p.show(tick) }); err != nil {
		p.changed = true // the replay stands still, and this frame is wanted at the next tick
	}
	return true
}

func (p *replayStream) show(tick int) {
	if p.jumped {
		p.player = p.indexed.at(tick)
		var err error
		if p.link, err = p.player.Match.NewLink(p.seat, p.indexed.game.Picture(), nil); err != nil {
			p.socket.End(disconnect.Fault, err.Error())
			return
		}
		if link, ok := p.link.(games.Onlooking); ok {
			link.Onlook()
		}
		p.socket.Send(fmt.Appendf(nil, `{"t":"cut","seat":%d}`, p.seat))
	}
	advance(p.player, tick)
	if tick == p.indexed.Ticks {
		p.speed = 0
	}
	p.link.Observe(p.send)
	p.socket.Send(fmt.Appendf(nil, `{"t":"at","tick":%d,"speed":%g}`, tick, p.speed))
	p.socket.Flush()
	p.jumped, p.changed = false, false
}

// send leaves out the sprites that the viewer has from an earlier link. Otherwise every seek would
// send the whole map again.
func (p *replayStream) send(message []byte) {
	if p.sprites == nil {
		p.socket.Send(message)
		return
	}
	out := p.scratch[:0]
	for record, err := range scene.Records(message) {
		if err != nil {
			break
		}
		start := len(out)
		out = record.Append(out)
		if record.Type != scene.DefineSprite {
			continue
		}
		hash := maphash.Bytes(p.seed, out[start:])
		if p.sprites[record.ID] == hash {
			out = out[:start]
		}
		p.sprites[record.ID] = hash
	}
	p.scratch = out
	p.socket.Send(out)
}
