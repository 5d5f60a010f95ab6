// Package web is the arena's site: ladders, players, matches, the lounge, and play in a browser.
//
// Pages are rendered here from templates/. The modules in static/ add what moves, and know no rule
// of any game: they draw what the game's own link sends, and send it buttons.
package web

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/arenad/arenad/contest"
	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/front/signup"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/internal/hint/sshhint"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/ws"
)

// Config is what a site is made of.
type Config struct {
	Lobby       *lobby.Lobby
	Store       *store.Store
	Hosted      *hosted.Service
	Contests    *contest.Service
	Signup      *signup.Registrar
	Shares      *share.Registry
	CPU         *share.CPU // for replays
	Games       Games
	Play        *play.Server
	Address     func() Address // asked for each page, as ports are not known until they are open
	Log         *zap.Logger
	Disconnects *disconnect.Counter
}

// Address is how people reach the arena.
type Address struct {
	URL     string // of the site, without a closing slash
	Host    string
	SSHPort int // below 0 if it is off
}

// BotSSH is the start of an ssh command that offers a bot's key and no other.
func (a Address) BotSSH() string {
	return fmt.Sprintf("%s -p %d MYBOT@%s", sshhint.Bot, a.SSHPort, a.Host)
}

// BotURL is the arena's address as the example bots take it.
func (a Address) BotURL() string {
	return "ssh://MYBOT@" + net.JoinHostPort(a.Host, strconv.Itoa(a.SSHPort))
}

// SSH is the start of an ssh command for this arena, or empty if it has no SSH port.
func (a Address) SSH() string {
	switch {
	case a.SSHPort < 0:
		return ""
	case a.SSHPort == 22:
		return "ssh " + a.Host
	}
	return fmt.Sprintf("ssh -p %d %s", a.SSHPort, a.Host)
}

// Socket is URL with a WebSocket's scheme.
func (a Address) Socket() string { return "ws" + strings.TrimPrefix(a.URL, "http") }

// Site serves the pages and their sockets.
type Site struct {
	Config
	renderer *renderer
	replays  *replayServer
	demos    demos
	guests   guestNames
	sockets  sync.WaitGroup
}

// New makes a site.
func New(config Config) *Site {
	s := &Site{Config: config, demos: newDemos(config.Lobby.Games()), guests: newGuestNames()}
	s.renderer = newRenderer(config.Games, config.Log)
	s.replays = newReplayServer(config.Lobby.Games(), config.Games, s.replayFile, config.Shares, config.CPU,
		config.Lobby.Closed())
	s.replays.ownView = s.ownTreeView
	return s
}

// Register adds the site's routes. What is none of them goes to api, unless a browser asks for it.
func (s *Site) Register(mux *http.ServeMux, api http.Handler) {
	for pattern, build := range map[string]builder{
		"GET /bots":                   s.bots,
		"GET /bots/{game}/{version}":  s.versionFile,
		"POST /bots/{game}/{version}": s.changeVersion,
		"GET /players/{handle}/bots":  s.playerBots,
		"GET /contests":               s.contests,
		"GET /contests/{name}":        s.contest,
		"POST /contests/{name}":       s.changeEntry,
		"GET /contests/{name}/games":  s.contestGames,
		"GET /contests/{name}/final":  s.contestFinal,
		"GET /ladder":                 s.ladder,
		"GET /players/{handle}":       s.player,
		"GET /matches":                s.matches,
		"GET /matches/{id}":           s.match,
		"GET /matches/{id}/result":    s.result,
		"GET /lounge":                 s.lounge,
		"GET /play":                   s.play,
		"GET /account":                s.account,
		"POST /account/claim":         s.claim,
		"POST /account/recovery":      s.newRecoveryLink,
		"POST /account/logout":        s.logOut,
		"GET /login":                  s.confirmLogin,
		"POST /login":                 s.logIn,
	} {
		mux.Handle(pattern, s.page(build))
	}
	for pattern, handle := range map[string]Handler{
		"POST /bots/upload":            s.uploadBot,
		"GET /seats":                   s.seats,
		"GET /ws/play":                 s.playSocket,
		"GET /ws/watch/{id}":           s.watchSocket,
		"GET /matches/{id}/map":        s.mapFile,
		"GET /games/{game}/poster.png": s.poster,
	} {
		mux.Handle(pattern, handle.logTo(s.Log))
	}
	s.replays.register(mux, s.Log)
	s.renderer.registerStatic(mux)
	for _, game := range s.Games {
		for pattern, build := range game.Pages {
			mux.Handle(pattern, s.page(func(_ http.ResponseWriter, r *http.Request, _ store.Player) (*Page, error) {
				return build(r, s.Store)
			}))
		}
	}

	mux.Handle("GET /{$}", pageOr(s.page(s.home), api))
	missing := s.page(func(http.ResponseWriter, *http.Request, store.Player) (*Page, error) {
		return nil, NotFound("There is no such page.")
	})
	mux.Handle("/", pageOr(missing, api))
	mux.Handle("/api", api)
	mux.Handle("/api/", api)
	mux.Handle("/version", api)
}

// pageOr gives a browser the page, and anybody else the API's answer.
func pageOr(page, api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Vary", "Accept")
		if strings.Contains(r.Header.Get("Accept"), "text/html") {
			page.ServeHTTP(w, r)
		} else {
			api.ServeHTTP(w, r)
		}
	})
}

// Wait returns once every player's socket has ended, which they do when the lobby closes.
func (s *Site) Wait() { s.sockets.Wait() }

// A builder makes a page for a visitor, who has no ID unless signed in. It returns nil if it has
// answered in another way.
type builder func(w http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error)

var errCrossSite = &problem{http.StatusForbidden, "That request came from another site, so nothing was done."}

func (s *Site) page(build builder) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, 4<<10)
		var p *Page
		visitor, err := s.signedIn(r)
		if origins.Check(r) != nil {
			err = errCrossSite
		}
		if err == nil {
			p, err = build(w, r, visitor)
		}
		if err != nil {
			trouble := problemPage{explain(r, err, s.Log), r.URL.Path != "/lounge"}
			p = &Page{
				Template: "problem", Title: http.StatusText(trouble.Status), Status: trouble.Status, Data: trouble,
			}
		}
		if p != nil {
			p.Handle = cmp.Or(p.Handle, visitor.Handle)
			p.Arena = true
			p.MayPlay = p.Script != "play" && s.known(r, visitor).Handle != "" && !visitor.Bot
			s.renderer.render(w, r, p)
		}
	})
}

type problemPage struct {
	*problem
	OffersLounge bool
}

// problem is an error that the visitor is told.
type problem struct {
	Status  int
	Message string
}

func (p *problem) Error() string { return p.Message }

// NotFound is a 404 with a sentence for the visitor.
func NotFound(message string) error { return &problem{http.StatusNotFound, message} }

// orNotFound says what the store did not find.
func orNotFound(err error, message string) error {
	if errors.Is(err, store.ErrNotFound) {
		return NotFound(message)
	}
	return err
}

// explain logs an unexpected error by its route alone, as an address may hold a secret.
func explain(r *http.Request, err error, log *zap.Logger) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if refusal, ok := errors.AsType[store.Refusal](err); ok {
		return &problem{http.StatusForbidden, sentence(refusal.Error())}
	}
	if _, ok := errors.AsType[*share.Refusal](err); ok {
		return &problem{http.StatusServiceUnavailable, sentence(err.Error())}
	}
	if r.Context().Err() == nil {
		log.Error("page failed", zap.String("route", r.Pattern), zap.Error(err))
	}
	return &problem{http.StatusInternalServerError, "The server cannot do that now. Try again shortly."}
}

// Handler is a handler whose errors are sent as plain text.
type Handler func(http.ResponseWriter, *http.Request) error

func (handle Handler) logTo(log *zap.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if err := handle(w, r); err != nil {
			trouble := explain(r, err, log)
			http.Error(w, trouble.Message, trouble.Status)
		}
	})
}

// upgrade returns nil if it has refused the request, as it does one from another site's page.
func upgrade(w http.ResponseWriter, r *http.Request) *ws.Conn {
	socket, _ := ws.Upgrade(w, r, ws.Binary) // the error has been answered
	return socket
}

// game is the one with this name, or the default for none.
func (s *Site) game(name string) (*games.Info, error) {
	game, err := s.Lobby.Games().Find(name)
	if err != nil {
		return nil, NotFound(sentence(err.Error()))
	}
	return game.Info(), nil
}

func (s *Site) games() []*games.Info {
	var infos []*games.Info
	for _, game := range s.Lobby.Games() {
		infos = append(infos, game.Info())
	}
	return infos
}
