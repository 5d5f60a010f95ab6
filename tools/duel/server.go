package duel

import (
	"os"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/system/launch"
	"github.com/arenad/arenad/internal/system/scratch"
	"github.com/arenad/arenad/store"
)

// server is a duel's end of the wire. Each process is a player of its host.
type server struct {
	host    *host.Private
	dir     *scratch.Dir // for the files that programs are given
	invite  func(key string, player store.Player) (launch.Invitation, error)
	closers []func()
}

func openServer(game games.Game, played *games.Map, config launch.Wiring) (*server, error) {
	dir, err := scratch.New("")
	if err != nil {
		return nil, err
	}
	s := &server{host: &host.Private{Game: game}, dir: dir}
	if err := s.listen(played, config); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *server) close() {
	for _, release := range s.closers {
		release()
	}
	s.dir.Remove()
}

func (s *server) admit(p *process) (launch.Invitation, error) {
	player := s.host.Add(host.Account{
		Name: p.name, Key: p.key,
		Queued: func(guest *host.Guest) error {
			// A process plays one seat, so while it has a request pending, another is left waiting.
			select {
			case p.arrivals <- guest:
			default:
			}
			return nil
		},
		Refused: func(why error) { p.refusal.Store(&why) },
	})
	p.playerID = player.ID
	return s.invite(p.key, player)
}

func (s *server) dismiss(p *process) {
	s.host.Remove(p.playerID)
	_ = os.Remove(s.tokenFile(p.key)) // only one wire has such a file
}
