package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// What a game's viewer is mounted for.
const (
	modePlay   = "play"
	modeWatch  = "watch"
	modeReplay = "replay"
)

// stage is the part of a page that shows a match. static/lib/stage.js mounts the game's viewer in it.
type stage struct {
	Mode    string
	Game    *games.Info
	MatchID string
	Arena   string
	Seats   []stageSeat
	Showing games.Showing
}

type stageSeat struct {
	Name string     `json:"name"`
	Kind store.Kind `json:"kind"`
	Side int        `json:"side"`
	Role string     `json:"role"` // while the match is in play, only what the player picked
}

func liveStage(m *lobby.LiveMatch, mode string) stage {
	view := stage{Mode: mode, Game: m.Game, MatchID: m.ID, Arena: m.Arena, Showing: m.Run.Showing()}
	for _, seat := range m.Seats {
		shown := stageSeat{Name: seat.Name, Kind: seat.Kind, Side: seat.Side}
		if len(m.Game.Picks) > 0 {
			shown.Role = m.Game.Picks[seat.Pick]
		}
		view.Seats = append(view.Seats, shown)
	}
	if m.Game.DealsSides {
		// In seat order the names would tell which figures are house bots.
		slices.SortFunc(view.Seats, func(a, b stageSeat) int { return cmp.Compare(a.Name, b.Name) })
	}
	return view
}

func replayStage(m matchRow) stage {
	view := stage{Mode: modeReplay, Game: m.Info, MatchID: m.ID, Arena: m.Arena}
	for _, seat := range m.Seats {
		view.Seats = append(view.Seats, stageSeat{Name: seat.Name, Kind: seat.Kind, Side: seat.Side, Role: seat.Role})
	}
	return view
}

// Title names the two players, or else the game.
func (s stage) Title() string {
	if len(s.Seats) == 2 {
		return s.Seats[0].Name + " vs " + s.Seats[1].Name
	}
	return s.Game.Title + " on " + words(s.Arena)
}

func (s stage) Late() bool    { return s.Showing == games.ShowRoundLate }
func (s stage) Guarded() bool { return s.Showing == games.ShowPublic }

// Setting is what stage.js reads.
func (s stage) Setting() (string, error) {
	text, err := json.Marshal(map[string]any{
		"mode": s.Mode, "game": s.Game.Name, "matchId": s.MatchID, "tickRate": s.Game.TickRate,
		"sides": s.Game.Sides, "seats": s.Seats,
	})
	return string(text), err
}

const matchOver = "This match is over."

func (s *Site) watchSocket(w http.ResponseWriter, r *http.Request) error {
	hold, err := s.Lobby.AdmitSpectator(share.From(r.RemoteAddr))
	if err != nil {
		return err
	}
	defer hold.Release()
	m := s.Lobby.Find(r.PathValue("id"))
	if m == nil {
		return NotFound(matchOver)
	}
	socket := upgrade(w, r)
	if socket == nil {
		return nil
	}
	release := func() {}
	spectator, err := m.Run.Spectate(m.Game.Picture(), socket)
	switch {
	case errors.Is(err, match.ErrOver):
		socket.End(disconnect.Clean, matchOver)
	case err != nil:
		socket.End(disconnect.Refused, err.Error())
	default:
		release = spectator.Close
		go func() {
			select {
			case <-spectator.Done():
				socket.End(disconnect.Clean, matchOver)
			case <-socket.Ending():
			}
		}()
	}
	// The page asks when a stream has gone quiet, to tell a pause from a lost connection.
	answer := func(message []byte) {
		if play.IsControl(message) {
			socket.Put([]byte(`{"t":"pong"}`))
		}
	}
	s.Disconnects.Count("spectator", socket.Serve(answer, release))
	return nil
}

// mapFile serves the map of a match, in play or not.
func (s *Site) mapFile(w http.ResponseWriter, r *http.Request) error {
	if m := s.Lobby.Find(r.PathValue("id")); m != nil {
		return serveMap(w, r, s.Games[m.Game.Name], m.Run.Map())
	}
	return s.replays.mapFile(w, r)
}

func serveMap(w http.ResponseWriter, r *http.Request, game Game, file *games.Map) error {
	if file == nil {
		return NotFound("This game has no map.")
	}
	for name, makeView := range game.MapViews {
		if r.URL.Query().Has(name) {
			view, err := makeView(file)
			if err != nil {
				return err
			}
			return serveJSON(w, r, view)
		}
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	ServeBytes(w, r, file.Name, file.Data)
	return nil
}
