package lobby

import (
	"errors"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
)

// Practice gives the session a room of its own in a game that it carries, until it leaves. Nothing
// there is rated, recorded or shown to anybody else.
func (s *Session) Practice(ticket Ticket) (*match.Run, error) {
	if err := s.meter(Queue); err != nil {
		return nil, err
	}
	s.requests.Lock()
	defer s.requests.Unlock()
	defer s.lock().Unlock()
	if err := s.checkIdle(Queue); err != nil {
		return nil, err
	}
	game, err := s.lobby.complete(&ticket)
	if err != nil {
		return nil, err
	}
	if !s.carries(game.Info()) {
		return nil, ErrNotCarried
	}
	if refusal := s.lobby.capacity.noRoom(game.Info().Seats); refusal == ErrFull {
		return nil, refusal
	}
	err = s.openRoom(game, ticket, secretSeed())
	return s.room, err
}

// OpenWaitingRoom is for a Router whose session is queued. It gives a bot that knows only its game's wire
// something to see, since it takes silence for a fault. With no room to spare, it still waits.
func (s *Session) OpenWaitingRoom(ticket Ticket) {
	game, err := s.lobby.findGame(ticket.Game)
	if err != nil || game.Info().Wire == games.Lines {
		return
	}
	defer s.lock().Unlock()
	waiting := s.router.Activity().State == InQueue && !s.closed && !s.lobby.stopping()
	if !waiting || s.seat != nil || s.room != nil || !s.carries(game.Info()) {
		return
	}
	if err := s.openRoom(game, ticket, 0); err != nil && !errors.Is(err, ErrFull) {
		s.lobby.config.Log.Error("no waiting room", zap.String("game", ticket.Game), zap.Error(err))
	}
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
	s.room, err = match.New(match.Config{
		Game: game, Setup: setup, Unrecorded: true, Log: l.config.Log, Metrics: l.metrics.match,
	})
	if err != nil {
		return err
	}
	s.roomHold = hold
	l.matches.clock.Add(s.room)
	err = s.attach(s.room, game.Info(), 0, func() {})
	if err != nil {
		s.closeRoom()
	}
	return err
}

func (s *Session) closeRoom() {
	if s.room != nil {
		s.detach()
		s.room.Abort(games.Abandoned)
		s.room = nil
		s.roomHold.Release()
	}
}
