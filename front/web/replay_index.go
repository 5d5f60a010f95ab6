package web

import (
	"errors"
	"fmt"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
)

const (
	// A replay has at most this many keyframes, and none closer than minKeyframeTicks.
	maxKeyframes     = 48
	minKeyframeTicks = 256
	maxEvents        = 20_000
)

// indexedReplay is a replay that has been played through once, so that any tick is quick to reach. It never
// changes, and its viewers share it. Its exported fields are what the page is told.
type indexedReplay struct {
	Ticks   int           `json:"ticks"` // that play as they were recorded
	Events  []games.Event `json:"events"`
	Warning string        `json:"warning,omitempty"`

	game      *games.Info
	setup     games.Setup
	bytes     int // of the recording, and of the file that holds its map
	spacing   int
	keyframes []*replay.Player // at every spacing ticks from 0; only ever cloned
}

func indexReplay(file []byte, catalog games.Catalog) (_ *indexedReplay, err error) {
	defer func() {
		// The replay of a match that a fault ended may well repeat the fault.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game failed while playing it: %v", cause)
		}
	}()
	recording, player, err := replay.Open(file, catalog)
	if err != nil {
		return nil, err
	}
	r := &indexedReplay{
		Events: []games.Event{}, game: player.Game, setup: recording.Setup, bytes: len(file) + recording.Bytes(),
		spacing: max(minKeyframeTicks, recording.Ticks()/maxKeyframes+1), keyframes: []*replay.Player{player.Clone()},
	}
	note := func(event games.Event) {
		// Games number their events in their own ways. This is the first tick that shows it.
		event.Tick = min(player.Tick()+1, recording.Ticks())
		if len(r.Events) < maxEvents {
			r.Events = append(r.Events, event)
		}
	}
	player.Match.OnEvent(note)
	reportSeats(player, note)
	err = player.Each(func() {
		r.Ticks = player.Tick()
		if r.Ticks%r.spacing == 0 {
			r.keyframes = append(r.keyframes, player.Clone())
		}
	})
	if err == nil && recording.Result != nil && recording.Result.End == games.Forfeit {
		note(games.Event{Type: "match_forfeited"})
	}
	if _, mismatch := errors.AsType[*replay.MismatchError](err); mismatch {
		r.Warning = "The replay stops early: " + err.Error() + "."
		err = nil
	}
	return r, err
}

var seatEventTypes = map[games.SeatEvent]string{
	games.Dropped: "seat_dropped", games.Resumed: "seat_resumed",
	games.Left: "seat_left", games.Replaced: "seat_replaced",
}

// reportSeats makes events of who goes and comes back while the match is undecided.
func reportSeats(player *replay.Player, note func(games.Event)) {
	var dropped [games.MaxSeats]bool
	player.OnSeat = func(seat int, event games.SeatEvent) {
		kind := seatEventTypes[event]
		if kind == "" || player.Match.Status() != games.Running || event == games.Resumed && !dropped[seat] {
			return
		}
		dropped[seat] = event == games.Dropped
		note(games.Event{Type: kind, Data: map[string]int{"seat": seat}})
	}
}

// at is a new player, after a tick from 0 to Ticks.
func (r *indexedReplay) at(tick int) *replay.Player {
	player := r.keyframes[tick/r.spacing].Clone()
	advance(player, tick)
	return player
}

func advance(player *replay.Player, tick int) {
	for more := true; more && player.Tick() < tick; {
		more, _ = player.Step() // it has played before, so there is no error to report
	}
}
