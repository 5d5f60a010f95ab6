package fireflies

import (
	"errors"
	"fmt"

	"github.com/arenad/arenad/games"
)

// closingTicks is how long the result is shown.
const closingTicks = 2 * tickRate

// match fits the rules to games.Match.
type match struct {
	meadow
	names   [seats]string
	end     string // empty until the match is decided
	winner  int
	closing int // ticks left of it
	onEvent func(games.Event)
}

func (m *match) Seat(seat int, event games.SeatEvent) {
	switch {
	case event == games.Dropped:
		m.catchers[seat].held = 0
	case event == games.Left && m.end == "":
		m.end, m.winner = games.Forfeit, 1-seat
	}
}

// Input takes the buttons that the seat holds from now on.
func (m *match) Input(seat int, input []byte) error {
	if len(input) != 1 {
		return errors.New("an input is one byte of buttons")
	}
	m.catchers[seat].held = input[0]
	return nil
}

func (m *match) Step() {
	if m.end != "" {
		m.closing--
		return
	}
	m.step()
	if m.onEvent != nil {
		m.report()
	}
	if m.tick == m.lastTick {
		m.decide()
	}
}

func (m *match) decide() {
	m.end, m.closing = "time", closingTicks
	for seat, c := range m.catchers {
		if c.jar > m.catchers[1-seat].jar {
			m.winner = seat
		}
	}
}

// report tells of the latest tick. The replay viewer shows an event's data if that is a string.
func (m *match) report() {
	tell := func(kind, format string, seat, count int) {
		if count > 0 {
			m.onEvent(games.Event{Tick: m.tick, Type: kind, Data: fmt.Sprintf(format, m.names[seat], count)})
		}
	}
	for seat, c := range m.catchers {
		tell("steal", "%s steals %d", seat, c.stole)
		tell("delivery", "%s brings %d home", seat, c.delivered)
	}
}

// Hash is FNV-1a over numbers. The fireflies' places stand for the random source, which they come from.
func (m *match) Hash() uint64 {
	hash := uint64(14695981039346656037)
	add := func(numbers ...int) {
		for _, number := range numbers {
			hash = (hash ^ uint64(number)) * 1099511628211
		}
	}
	add(m.tick, m.closing, m.winner)
	for _, c := range m.catchers {
		add(c.at.X, c.at.Y, int(c.held), c.net, c.jar, c.recharge, c.dizzy)
	}
	for _, f := range m.flies {
		add(f.at.X, f.at.Y, f.velocity.X, f.velocity.Y)
	}
	return hash
}

func (m *match) Status() games.Status {
	switch {
	case m.end == "":
		return games.Running
	case m.closing > 0:
		return games.Decided
	}
	return games.Over
}

func (m *match) Result() games.Result {
	result := games.Result{End: m.end, Winner: m.winner, Arena: "meadow"}
	for seat, c := range m.catchers {
		stats := map[string]int{"caught": c.caught, "stolen": c.stolen}
		result.Seats = append(result.Seats, games.SeatResult{Side: seat, Role: "catcher", Score: c.jar, Stats: stats})
	}
	return result
}

// Reward is the change in the seat's lead.
func (m *match) Reward(seat int) float64 {
	if m.end != "" && m.closing < closingTicks {
		return 0
	}
	return float64(m.catchers[seat].delivered - m.catchers[1-seat].delivered)
}

func (m *match) Summary() any {
	return map[string]int{"west": m.catchers[0].jar, "east": m.catchers[1].jar}
}

func (m *match) OnEvent(listen func(games.Event)) { m.onEvent = listen }

func (m *match) Clone() games.Match {
	clone := *m
	clone.onEvent = nil
	return &clone
}
