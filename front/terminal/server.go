// Package terminal is the arena for a person with only ssh: menus, the lounge, and one game in
// colour. Each visit has one goroutine, which draws its screen into a grid of cells. The lobby and
// the tick only leave it mail.
package terminal

import (
	"go.uber.org/zap"

	"github.com/arenad/arenad/contest"
	"github.com/arenad/arenad/front/signup"
	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/sshd"
)

// Settings are the operator's choices.
type Settings struct {
	MaxTerminals int `default:"500" help:"People in the terminal at once. 0 turns it off."`
}

// addressTerminals is below half of the usual total, since the largest screen takes over 2 MB.
const addressTerminals = 100

// Limits are what visits hold and spend.
type Limits struct {
	terminals *share.Pool
	drawing   *share.CPU
}

// NewLimits makes a server's limits. shares may be nil.
func NewLimits(settings Settings, shares *share.Registry) Limits {
	limit := share.Limit{Name: "terminals", What: "terminals", Total: int64(settings.MaxTerminals), ForSeats: true}
	limit.Address = max(addressTerminals, limit.Total/10)
	return Limits{shares.Pool(limit), shares.CPU("drawing_microseconds", "drawing", 1)}
}

// Server serves terminals. It is safe for concurrent use.
type Server struct {
	Game        *Game
	Limits      Limits
	Signup      *signup.Registrar
	Lobby       *lobby.Lobby
	Store       *store.Store
	Contests    *contest.Service
	Log         *zap.Logger
	Disconnects *disconnect.Counter
	// Site is the web site's address without a path, or empty if it is off.
	Site string
}

// Serve runs a visit on a session that has a terminal, and returns its exit status.
func (s *Server) Serve(session *sshd.Session) int {
	visitor := signup.Visitor{Remote: session.RemoteAddr().String(), Fingerprint: session.Fingerprint}
	return s.ServeTerminal(tty.Open(session, session.Terminal), visitor, session.User)
}

// ending is how a visit ends, and the line that the player is left with.
type ending struct {
	reason disconnect.Reason
	words  string
	status int
}

var (
	quitting = &ending{disconnect.Clean, "Thanks for playing.", 0}
	dropped  = &ending{disconnect.Lost, "", 0}
	shutdown = &ending{disconnect.Shutdown, "The arena has stopped. Any undecided match is void.", 0}
	fault    = &ending{disconnect.Fault, "arenad: something went wrong on the server; try again shortly", 1}
)

func refusal(why error) *ending { return &ending{disconnect.Refused, "arenad: " + why.Error(), 1} }

// ServeTerminal is Serve on a terminal that is already open.
func (s *Server) ServeTerminal(terminal *tty.Terminal, visitor signup.Visitor, user string) (status int) {
	end := fault
	defer func() {
		if cause := recover(); cause != nil {
			s.Log.Error("terminal panicked", zap.Any("cause", cause), zap.Stack("stack"))
		}
		terminal.Close(end.words)
		s.Disconnects.Count("terminal", end.reason)
		status = end.status
	}()
	from := share.From(visitor.Remote)
	hold, err := s.Limits.terminals.Take(from, 1)
	if err != nil {
		end = refusal(err)
		return end.status
	}
	defer hold.Release()
	v := newVisit(s, terminal)
	v.from = from
	switch err := v.signIn(visitor, user); {
	case isRefusal(err):
		end = refusal(err)
	case err != nil:
		s.Log.Error("terminal visit not started", zap.Error(err))
	default:
		defer v.leave()
		end = v.run()
	}
	return end.status
}
