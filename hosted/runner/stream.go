package runner

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/transport/stdio"
)

// maxComplaints is how many of a seat's bad messages are noted in its log.
const maxComplaints = 10

var (
	errNotReading = errors.New("it does not read what it is sent")
	errTalksOn    = fmt.Errorf("it wrote over %d kB for one tick, or a message that long", maxTurnBytes>>10)
)

// A peer is a running module or program, as a stream of bytes each way.
type peer interface {
	send(data []byte)
	// await lets it run until it has written something, or is idle: it has nothing left to do. now is the time
	// by the ticks. What it wrote is valid until the next call, and may come with the error that ended it.
	await(now time.Duration) (written []byte, idle bool, err error)
	// pause passes real time, for a peer that has real timers.
	pause(time.Duration)
	close()
}

// streamMind speaks the game's wire with a peer. A tick ends when the peer has answered it, or is idle.
type streamMind struct {
	peer
	seat  *seat
	link  games.Link
	lines *play.Lines // nil unless that is the wire

	clock            time.Duration
	seenTick         int
	heard            []byte // the start of a message
	queued, answered bool
	complaints       int
	observe          func([]byte) // m.put, bound once
	scratch, input   []byte
}

// newStreamMind takes the peer as far as the start of the match. It closes the peer if that fails.
func newStreamMind(s *seat, p peer, format string) (_ mind, err error) {
	m := &streamMind{peer: p, seat: s}
	m.observe = m.put
	m.link, err = s.match.state.NewLink(s.number, format, nil)
	if err == nil && s.match.info.Wire == games.Lines {
		m.lines = &play.Lines{Game: s.match.game.Game}
		err = m.greet()
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return m, nil
}

func (m *streamMind) greet() error {
	match := m.seat.match
	m.put(m.lines.Hi())
	m.put(m.lines.Welcome(match.Setup.Seats[m.seat.number].Name))
	for range startupSeconds * match.info.TickRate {
		if err := m.exchange(); err != nil {
			return err
		}
		if m.queued {
			m.put(m.lines.MatchStart(lobby.MatchStart{Match: match.describe(), Seat: m.seat.number}))
			return nil
		}
		m.pause(match.period())
		m.clock += match.period()
	}
	return errors.New(`it never asked for a match: after welcome, write {"t":"queue"} and a newline, and flush`)
}

func (m *hostedMatch) describe() *lobby.LiveMatch {
	return host.Describe(m.ID, m.info, m.Setup, m.state)
}

func (m *streamMind) put(message []byte) {
	if m.lines != nil {
		m.scratch = append(append(m.scratch[:0], message...), '\n')
	} else {
		m.scratch = stdio.Append(m.scratch[:0], message)
	}
	m.send(m.scratch)
}

func (m *streamMind) think() error {
	tick := m.seat.match.ticks()
	if tick == 0 {
		return nil // a connection sees nothing before the first tick either
	}
	m.clock += time.Duration(tick-m.seenTick) * m.seat.match.period()
	m.seenTick = tick
	m.link.Observe(m.observe)
	return m.exchange()
}

// exchange runs the peer's turn.
func (m *streamMind) exchange() error {
	m.answered = false
	for total := 0; !m.answered; {
		written, idle, err := m.await(m.clock)
		total += len(written)
		if total > maxTurnBytes || len(m.heard) > maxTurnBytes {
			return errTalksOn
		}
		if err := m.hear(written); err != nil {
			return err
		}
		if idle || err != nil {
			return err
		}
	}
	return nil
}

func (m *streamMind) hear(written []byte) error {
	m.heard = append(m.heard, written...)
	rest := m.heard
	for {
		message, after, found := m.cut(rest)
		if !found {
			m.heard = m.heard[:copy(m.heard, rest)]
			return nil
		}
		rest = after
		if m.lines == nil {
			m.receive(message)
		} else if err := m.command(bytes.TrimSpace(message)); err != nil {
			return err
		}
	}
}

func (m *streamMind) cut(data []byte) (message, rest []byte, found bool) {
	if m.lines != nil {
		return bytes.Cut(data, []byte("\n"))
	}
	return stdio.Cut(data)
}

// command serves the part of the bot protocol that leads to a match.
func (m *streamMind) command(line []byte) error {
	switch name := gjson.GetBytes(line, "t").Str; name {
	case "input":
		if m.queued {
			m.receive(line)
		}
	case "queue", "joinLounge":
		if !m.queued {
			answer, pick := m.lines.Queued(line)
			m.put(answer)
			m.queued, m.answered, m.seat.entrant.report.Pick = true, true, pick
		}
	case "ping":
		m.put([]byte(`{"t":"pong"}`))
	case "leave":
		return errors.New("it left the match")
	case "hello", "chat":
	default:
		if len(line) > 0 {
			m.complain(fmt.Errorf("%.80q is no command here: print to standard error instead", line))
		}
	}
	return nil
}

func (m *streamMind) receive(message []byte) {
	input, answered, err := m.link.Receive(m.input[:0], message)
	if cap(input) > cap(m.input) {
		m.input = input
	}
	if trimming, ok := m.link.(games.Trimming); ok {
		input = trimming.Trim(input)
	}
	m.seat.give(input)
	m.answered = m.answered || answered
	if err != nil {
		m.complain(err)
	}
}

func (m *streamMind) complain(err error) {
	m.complaints++
	if m.complaints <= maxComplaints {
		m.seat.note("arenad passed a message over: " + err.Error())
	}
}

// tell gives a bot of lines its result, and a last turn. It has nothing left to lose by that.
func (m *streamMind) tell(end lobby.MatchEnd) error {
	if m.lines == nil {
		return nil
	}
	m.put(m.lines.MatchEnd(end))
	return m.exchange()
}
