package sim

import (
	"github.com/arenad/arenad/chat"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

var chatLimit = chat.Limit[int64]{Burst: 3, Every: wire.TickRate}

// chatLog keeps the latest lines: a burst from every seat at once.
type chatLog struct {
	count uint32
	ring  [32]chatLine
}

type chatLine struct {
	audience seatSet
	from     uint8
	scope    wire.Scope
	length   uint8
	text     [wire.MaxChatBytes]byte
}

// Mute drops a seat's chat, or stops doing so.
func (w *World) Mute(seat int, muted bool) { w.players[seat].muted = muted }

// Say passes on a valid line, unless the seat is muted or over its rate.
func (w *World) Say(seat int, say wire.ChatSay) {
	p := &w.players[seat]
	if p.muted {
		return
	}
	wait := chatLimit.Take(&p.chatFull, int64(w.tick))
	if wait > 0 {
		p.stats.ChatDropped++
		return
	}
	live := w.round.Phase == wire.PhaseLive
	line := &w.chat.ring[w.chat.count%uint32(len(w.chat.ring))]
	w.chat.count++
	*line = chatLine{audience: 1<<seat | 1<<AllSeeing, from: uint8(seat), scope: say.Scope}
	line.length = uint8(copy(line.text[:], say.Text))
	if live {
		line.scope = wire.ScopeTeam
	}
	for other := range w.config.Seats {
		o := &w.players[other]
		if o.present && (line.scope == wire.ScopeAll || w.allies(seat, other) && (!live || o.Alive == p.Alive)) {
			line.audience.add(other)
		}
	}
	if w.Listener != nil {
		w.report("chat", details{
			"seat": seat, "all": line.scope == wire.ScopeAll, "text": string(line.text[:line.length]),
		})
	}
}

// ChatCount is how many lines there have been.
func (w *World) ChatCount() uint32 { return w.chat.count }

// Hear finds a seat's next line at or after *next, which it moves on. The text is good until more
// is said.
func (w *World) Hear(reader int, next *uint32) (wire.ChatHeard, bool) {
	kept := uint32(len(w.chat.ring))
	for *next = w.chat.count - min(w.chat.count-*next, kept); *next < w.chat.count; {
		line := &w.chat.ring[*next%kept]
		*next++
		if line.audience.has(reader) {
			return wire.ChatHeard{From: line.from, Scope: line.scope, Text: line.text[:line.length]}, true
		}
	}
	return wire.ChatHeard{}, false
}
