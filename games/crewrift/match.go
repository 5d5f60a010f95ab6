package crewrift

import (
	"fmt"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// Match is a table, on which a seat's number is its slot.
type Match struct {
	game  *rules.Game
	seats []seat
	seed  int64
	arena string
	steps int

	botView rules.View // scratch
}

type seat struct {
	name     string
	present  bool // a player or house bot holds it, and is admitted to every lobby
	replaced bool
	muted    bool
	earned   int
	chat     []byte // to say before the next tick

	chatDropped int // lines that came too soon, outside a meeting or from the dead

	debug         []byte // the latest debug sprites
	debugAt       int    // the step that they were sent after
	debugRecorded int    // bytes
}

func newMatch(setup games.Setup, config *rules.Config) (*Match, error) {
	if n := len(setup.Seats); n < 1 || n > rules.MaxSeats {
		return nil, fmt.Errorf("a Crewrift table has 1 to %d seats, not %d", rules.MaxSeats, n)
	}
	ship, err := shipmap.Load(setup.Map)
	if err != nil {
		return nil, err
	}
	m := &Match{seats: make([]seat, len(setup.Seats)), seed: setup.Seed, arena: setup.Map.Name}
	for slot := range m.seats {
		m.seats[slot].name = seatName(config, setup.Seats[slot], slot)
	}
	m.game, err = rules.New(config, ship, setup.Seed)
	return m, err
}

// Game is the simulation, with all its secrets. It is for reading.
func (m *Match) Game() *rules.Game { return m.game }

// Seat implements games.Match.
func (m *Match) Seat(slot int, event games.SeatEvent) {
	s := &m.seats[slot]
	switch event {
	case games.Joined, games.Resumed:
		m.arrive(slot)
	case games.Replaced:
		if !m.game.Decided() {
			s.replaced = true
			m.game.Forfeit(slot)
			m.arrive(slot)
		}
	case games.Dropped, games.Left:
		s.present, s.chat = false, s.chat[:0]
		if m.game.Decided() {
			return // the closing screen keeps everyone
		}
		m.game.Drop(slot)
		if event == games.Left {
			m.game.Forfeit(slot)
			m.game.Remove(slot)
		}
	case games.Muted, games.Unmuted:
		s.muted = event == games.Muted
	}
}

func (m *Match) arrive(slot int) {
	m.seats[slot].present = true
	m.game.Resume(slot)
	m.admit(slot)
}

func (m *Match) admit(slot int) {
	if m.game.Phase != rules.Lobby || m.game.Player(slot) != nil {
		return
	}
	// Totals are kept by name, so two seats cannot share one.
	name := m.seats[slot].name
	for slices.ContainsFunc(m.game.Players, func(p rules.Player) bool { return p.Name == name }) {
		name = fmt.Sprint(name, "#", slot)
	}
	m.game.Admit(slot, name)
}

// Step runs one frame, which is as many ticks as the config's speed.
func (m *Match) Step() {
	m.steps++
	for slot := range m.seats {
		s := &m.seats[slot]
		if len(s.chat) > 0 && !s.muted && !m.game.Say(slot, s.chat) {
			s.chatDropped++
		}
		s.chat, s.earned = s.chat[:0], 0
		if s.present {
			m.admit(slot)
		}
	}
	for tick := 0; tick < m.game.Config.Speed && !m.game.Finished(); tick++ {
		m.game.Step()
		for slot := range m.seats {
			m.seats[slot].earned += m.game.Earned(slot)
		}
	}
}

// Hash is the original server's state hash.
func (m *Match) Hash() uint64 { return m.game.Hash() }

// Status implements games.Match.
func (m *Match) Status() games.Status {
	switch {
	case m.game.Finished():
		return games.Over
	case m.game.Decided():
		return games.Decided
	}
	return games.Running
}

// Reward implements games.Match.
func (m *Match) Reward(slot int) float64 { return float64(m.seats[slot].earned) }

// Clone implements games.Match.
func (m *Match) Clone() games.Match {
	c := *m
	c.botView = rules.View{}
	c.game, c.seats = m.game.Clone(), slices.Clone(m.seats)
	for slot := range c.seats {
		s := &c.seats[slot]
		s.chat, s.debug = slices.Clone(s.chat), slices.Clone(s.debug)
	}
	return &c
}
