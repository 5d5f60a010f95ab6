package host

import (
	"sync"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

// Describe is what bots are told of a match outside the ladder. The caller adds the Run, if it has one.
func Describe(id string, game *games.Info, setup games.Setup, m games.Match) *lobby.LiveMatch {
	described := &lobby.LiveMatch{ID: id, Game: game, Arena: m.Result().Arena}
	for _, seat := range setup.Seats {
		live := lobby.LiveSeat{Name: seat.Name, Kind: store.Bot, Pick: seat.Pick, Side: seat.Side}
		described.Seats = append(described.Seats, live)
	}
	return described
}

// NewMatch makes a run, with its description.
func NewMatch(config match.Config) (*lobby.LiveMatch, error) {
	run, err := match.New(config)
	if err != nil {
		return nil, err
	}
	var described *lobby.LiveMatch
	run.Inspect(func(m games.Match, _ int) { described = Describe(config.ID, config.Game.Info(), config.Setup, m) })
	if described == nil {
		return nil, lobby.ErrMatchFailed // the game panicked
	}
	described.Run = run
	return described, nil
}

// Result is what they are told of its end. unrated stands in place of a rating change.
func Result(m *lobby.LiveMatch, outcome match.Outcome, unrated string) store.Match {
	record := store.Match{ID: m.ID, Game: m.Game.Name}
	for _, seat := range m.Seats {
		record.Seats = append(record.Seats, store.Seat{Name: seat.Name, Kind: seat.Kind})
	}
	record = lobby.Conclude(record, outcome)
	for seat := range record.Seats {
		record.Seats[seat].Unrated = unrated
	}
	return record
}

// Seats is a private host for one match, with a player for each seat. A new connection takes its
// player's seat at once, from any other that holds it.
type Seats struct {
	Private
	Match   *lobby.LiveMatch
	Players []store.Player // by seat
	// Arrivals has the seat of each new connection. They are dropped while it is full.
	Arrivals chan int

	log     *zap.Logger
	seating sync.Mutex
	holders []*Guest // by seat
}

// NewSeats makes the match and its host.
func NewSeats(config match.Config, log *zap.Logger) (*Seats, error) {
	m, err := NewMatch(config)
	if err != nil {
		return nil, err
	}
	s := &Seats{Match: m, log: log, Arrivals: make(chan int, 4*len(m.Seats)), holders: make([]*Guest, len(m.Seats))}
	s.Game = config.Game
	for seat, who := range m.Seats {
		account := Account{Name: who.Name, Queued: func(guest *Guest) error { return s.seat(guest, seat) }}
		s.Players = append(s.Players, s.Add(account))
	}
	return s, nil
}

func (s *Seats) seat(guest *Guest, seat int) error {
	s.seating.Lock()
	defer s.seating.Unlock()
	if err := guest.Start(s.Match, seat); err != nil {
		return &lobby.Error{Code: lobby.ErrNoSeat.Code, Message: err.Error()}
	}
	if old := s.holders[seat]; old != nil {
		old.client.Notify(lobby.Unseated{Reason: lobby.ErrReplaced})
	}
	s.holders[seat] = guest
	s.log.Info("connected", zap.Int("seat", seat))
	select {
	case s.Arrivals <- seat:
	default:
	}
	go func() {
		<-guest.Gone()
		guest.conn.Load().Close()
		s.log.Info("disconnected", zap.Int("seat", seat), zap.String("reason", string(guest.Reason())))
	}()
	return nil
}
