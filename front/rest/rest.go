// Package rest is the public JSON API. Its routes serve every game through ?game=, and a game may add routes and
// fields of its own.
package rest

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// API serves the routes.
type API struct {
	Lobby   *lobby.Lobby
	Store   *store.Store
	cpu     *share.CPU
	byGame  map[string]Game // by name
	log     *zap.Logger
	mux     *http.ServeMux
	routes  []string // their patterns
	started time.Time
	ops     ops
}

// A Route answers a request with a value to send as JSON, or a File.
type Route func(*http.Request) (any, error)

// File is an answer that is not JSON.
type File struct {
	ContentType string
	Name        string // to save it under; empty to show it
	Data        []byte
	Volatile    bool // it is a secret or may change, so it must not be cached
}

// Problem is an error that the client is told.
type Problem struct {
	Status  int    `json:"-"`
	Code    string `json:"error"`
	Message string `json:"message,omitempty"`
	Path    string `json:"path,omitempty"`

	Plain bool `json:"-"` // send only Code, as text
}

func (p *Problem) Error() string { return p.Code }

// NotFound is a 404.
func NotFound(what string) *Problem { return &Problem{Status: http.StatusNotFound, Code: what} }

// invalid refuses a parameter by name.
func invalid(name, reason string) *Problem {
	return &Problem{Status: http.StatusBadRequest, Code: "invalid_" + name, Message: name + " " + reason}
}

// orNotFound names what the store did not find.
func orNotFound(err error, what string) error {
	if errors.Is(err, store.ErrNotFound) {
		return NotFound(what)
	}
	return err
}

// Object is a JSON object whose keys depend on the game.
type Object = map[string]any

// New makes the API.
func New(l *lobby.Lobby, db *store.Store, cpu *share.CPU, byGame map[string]Game, log *zap.Logger) *API {
	a := &API{Lobby: l, Store: db, cpu: cpu, byGame: byGame, log: log, mux: http.NewServeMux(), started: time.Now()}
	for pattern, route := range map[string]Route{
		"/{$}": a.health, "/api": a.health, "/api/health": a.health,
		"/version": a.version, "/api/version": a.version,
		"/api/openapi.json":      a.openAPI,
		"/api/games":             a.games,
		"/api/ops":               a.opsReport,
		"/api/live":              a.live,
		"/api/live/{id}":         a.liveMatch,
		"/api/chat":              a.chat,
		"/api/stats":             a.stats,
		"/api/leaderboard":       a.leaderboard,
		"/api/seasons":           a.seasons,
		"/api/characters":        a.characters,
		"/api/matchups":          a.matchups,
		"/api/players/{handle}":  a.player,
		"/api/matches":           a.matches,
		"/api/matches/{id}":      a.match,
		"/api/matches/{id}/file": a.replayFile,
		"/": func(r *http.Request) (any, error) {
			return nil, &Problem{Status: http.StatusNotFound, Code: "not found", Path: r.URL.Path}
		},
	} {
		a.Handle(pattern, route)
	}
	for _, game := range byGame {
		if game.AddRoutes != nil {
			game.AddRoutes(a)
		}
	}
	go a.sampleOps()
	return a
}

// Handle adds a route, with a pattern as for http.ServeMux.
func (a *API) Handle(pattern string, route Route) { a.handle(pattern, route.Handler(a.log)) }

func (a *API) handle(pattern string, handler http.Handler) {
	a.mux.Handle(pattern, handler)
	a.routes = append(a.routes, pattern)
}

// Handler serves the route on its own.
func (route Route) Handler(log *zap.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		answer, err := route(r)
		status := http.StatusOK
		if err != nil {
			problem, ok := errors.AsType[*Problem](err)
			if !ok {
				if r.Context().Err() == nil {
					log.Error("request failed", zap.String("route", r.Pattern), zap.Error(err))
				}
				problem = &Problem{Status: http.StatusInternalServerError, Code: "internal error"}
			}
			answer, status = problem, problem.Status
		}
		if problem, ok := answer.(*Problem); ok && problem.Plain {
			http.Error(w, problem.Code, status)
			return
		}
		if file, ok := answer.(File); ok {
			file.send(w)
			return
		}
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer) // the client may have gone
	})
}

// Costly makes a route that simulates a replay wait its turn.
func (a *API) Costly(route Route) Route {
	return func(r *http.Request) (answer any, err error) {
		busy := a.cpu.Do(r.Context(), share.From(r.RemoteAddr), func() { answer, err = route(r) })
		if busy != nil {
			return nil, &Problem{Status: http.StatusTooManyRequests, Code: "busy", Message: busy.Error()}
		}
		return answer, err
	}
}

func (f File) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", f.ContentType)
	w.Header().Set("Cache-Control", "public, max-age=86400")
	if f.Volatile {
		w.Header().Set("Cache-Control", "no-store")
	}
	if f.Name != "" {
		w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", f.Name))
	}
	_, _ = w.Write(f.Data) // the client may have gone
}

// ServeHTTP ignores trailing slashes, as the original does.
func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/") {
		r = r.Clone(r.Context())
		r.URL.Path = "/" + strings.Trim(r.URL.Path, "/")
		r.URL.RawPath = ""
	}
	a.mux.ServeHTTP(w, r)
}

// game is the one that ?game= names, or the default.
func (a *API) game(r *http.Request) (*games.Info, error) {
	game, err := a.Lobby.Games().Find(r.URL.Query().Get("game"))
	if err != nil {
		return nil, &Problem{Status: http.StatusBadRequest, Code: "invalid_game", Message: err.Error()}
	}
	return game.Info(), nil
}

// number reads a parameter and holds it to 1..most. Missing, 0 or unreadable means the default.
func number(r *http.Request, name string, byDefault, most int) int {
	value, err := strconv.ParseFloat(r.URL.Query().Get(name), 64)
	if err != nil || math.IsNaN(value) || math.Trunc(value) == 0 {
		return byDefault
	}
	return int(max(1, min(value, float64(most))))
}

// whole reads a parameter that says where a page starts.
func whole(r *http.Request, name string, byDefault int64) (int64, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return byDefault, nil
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil || value < 0 {
		return 0, invalid(name, "must be a whole number")
	}
	return value, nil
}

// flag is how the original's snake_case fields say true and false.
func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// OrNull turns an empty string into null.
func OrNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// mapped converts a list, and never gives nil, which JSON would show as null.
func mapped[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
