package lobby

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
)

// Practice gives the session a room of its own in a game that it carries, until it leaves. Nothing
// there is rated, recorded or shown to anybody else.
func (s *Session) Practice(ticket Ticket) (*match.Run, error) {
	if err := s.meter(Queue); err != nil {
		return nil, err
	}
	defer s.lock()()
	if err := s.idle(ErrAlreadyQueued, ErrInLounge); err != nil {
		return nil, err
	}
	game, err := s.lobby.admit(&ticket)
	if err != nil {
		return nil, err
	}
	if !s.carries(game.Info()) {
		return nil, ErrNotCarried
	}
	if refusal := s.lobby.noRoom(game.Info()); refusal == ErrFull {
		return nil, refusal
	}
	err = s.openRoom(game, ticket, secretSeed())
	return s.room, err
}

// openRoom seats the session alone in a match that never ends.
func (s *Session) openRoom(game games.Game, ticket Ticket, seed int64) error {
	l := s.lobby
	hold, err := l.limits.rooms.Take(s.who, 1)
	if err != nil {
		return overShare(ErrFull.Code, err)
	}
	defer func() {
		if s.room == nil {
			hold.Release()
		}
	}()
	setup, err := games.Prepare(game, games.Request{
		Purpose: games.Waiting, Seed: seed,
		Seats: []games.Seat{{Name: s.Player.Handle, Pick: ticket.Pick, Human: !s.Player.Bot}},
	})
	if err != nil {
		return err
	}
	if s.room, err = match.New(match.Config{Game: game, Setup: setup, Unrecorded: true, Log: l.config.Log, Metrics: l.metrics.match}); err != nil {
		return err
	}
	s.roomHold = hold
	l.clock.Add(s.room)
	if err = s.attach(s.room, game.Info(), 0, func() {}); err != nil {
		s.closeRoom()
	}
	return err
}

func (s *Session) closeRoom() {
	if s.room != nil {
		s.detach()
		s.room.Abort(match.Abandoned)
		s.room = nil
		s.roomHold.Release()
	}
}
