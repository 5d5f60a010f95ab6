package plugin

import (
	"bytes"
	"errors"
	"image/png"
	"net/http"
	"strconv"

	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/front/rest"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

// api keeps the routes and fields of the original server.
var api = rest.Game{AddRoutes: addRoutes, LiveFields: liveFight, LiveMatch: livePicture, Totals: fighterTotals}

type routes struct{ *rest.API }

func addRoutes(api *rest.API) {
	a := routes{api}
	a.Handle(play.SchemaPath, a.schema)
	a.Handle("/api/matches/{id}/replay", a.Costly(a.fighterReplay))
	a.Handle("/api/matches/{id}/track", a.Costly(a.fighterTrack))
	a.Handle("/api/matches/{id}/shot", a.Costly(a.fighterShot))
}

func liveFight(m *lobby.LiveMatch, summary any) rest.Object {
	fight := summary.(sshfighter.Summary)
	side := func(seat int, s sshfighter.SideSummary) rest.Object {
		return rest.Object{
			"name": m.Seats[seat].Name,
			"char": s.Char,
			"hp":   s.HP,
			"wins": s.Wins,
			"bot":  m.Seats[seat].Kind.IsBot(),
		}
	}
	return rest.Object{"round": fight.Round, "phase": fight.Phase, "a": side(0, fight.A), "b": side(1, fight.B)}
}

func fighterTotals(p store.Profile) rest.Object {
	return rest.Object{
		"dmg_dealt": p.Totals["damage_dealt"], "dmg_taken": p.Totals["damage_taken"],
		"hits": p.Totals["hits"], "specials": p.Totals["specials"], "best_combo": p.Bests["max_combo"],
	}
}

func (a routes) schema(*http.Request) (any, error) { return sshfighter.Schema(a.Versions()), nil }

// livePicture is nil if the match has just ended.
func livePicture(m *lobby.LiveMatch) (picture any) {
	m.Run.Inspect(func(fight games.Match, _ int) {
		picture = struct {
			MID string `json:"mid"`
			sshfighter.RESTScene
			ABot  bool                   `json:"aBot"`
			BBot  bool                   `json:"bBot"`
			Frame sshfighter.RESTPicture `json:"frame"`
			Over  bool                   `json:"over"`
		}{
			m.ID, sshfighter.SceneOf(fight), m.Seats[0].Kind.IsBot(), m.Seats[1].Kind.IsBot(),
			sshfighter.PictureOf(fight), fight.Status() != games.Running,
		}
	})
	return picture
}

// openFight opens the replay of the match in the path, which must be a fight.
func (a routes) openFight(r *http.Request) (*replay.Replay, *replay.Player, error) {
	recording, player, err := a.OpenReplay(r)
	if err == nil && recording.Game != sshfighter.Name {
		problem := rest.NotFound("replay not found")
		problem.Message = "this route is for fights; every game's replay is at /api/matches/ID/file"
		return nil, nil, problem
	}
	return recording, player, err
}

func (a routes) fighterReplay(r *http.Request) (any, error) {
	_, player, err := a.openFight(r)
	if err != nil {
		return nil, err
	}
	m, err := a.Store.Match(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	frames := sshfighter.RESTReplay{Keyframes: []sshfighter.Keyframe{}, Frames: []byte{}}
	if err := player.Each(func() { frames.Add(player.Match) }); err != nil {
		return nil, rest.Unplayable(err)
	}
	side := func(seat store.Seat) rest.Object {
		return rest.Object{
			"fp": rest.OrNull(seat.Fingerprint), "name": seat.Name, "char": seat.Role, "isBot": seat.Kind.IsBot(),
		}
	}
	return struct {
		MatchID string      `json:"match_id"`
		Header  rest.Object `json:"header"`
		sshfighter.RESTReplay
	}{m.ID, rest.Object{
		"motions": frames.Motions(), "sides": rest.Object{"a": side(m.Seats[0]), "b": side(m.Seats[1])},
		"stage": m.Arena, "seed": m.Seed, "format": "flags8+motion8/side",
		"engine": rest.Object{
			"version": m.Engine, "commit": m.Build.Commit, "dirty": m.Build.Dirty, "build": m.Build.Label(m.Engine),
		},
	}, frames}, nil
}

func (a routes) fighterTrack(r *http.Request) (any, error) {
	recording, player, err := a.openFight(r)
	if err != nil {
		return nil, err
	}
	game, err := a.Lobby.Games().Find(recording.Game)
	if err != nil {
		return nil, err
	}
	frames := make([]sshfighter.RESTPicture, 0, recording.Ticks())
	err = player.Each(func() { frames = append(frames, sshfighter.PictureOf(player.Match)) })
	return struct {
		sshfighter.RESTScene
		FPS    int                      `json:"fps"`
		Frames []sshfighter.RESTPicture `json:"frames"`
	}{sshfighter.SceneOf(player.Match), game.Info().TickRate, frames}, rest.Unplayable(err)
}

// fighterShot draws frame f, or by default the one 45% of the way in.
func (a routes) fighterShot(r *http.Request) (any, error) {
	recording, player, err := a.openFight(r)
	if problem, ok := errors.AsType[*rest.Problem](err); ok {
		problem.Plain = true
	}
	if err != nil {
		return nil, err
	}
	frame := recording.Ticks() * 45 / 100
	if asked, err := strconv.Atoi(r.URL.Query().Get("f")); err == nil {
		frame = asked
	}
	// Frames count from 0, as in the track.
	for more := true; more && player.Tick() <= max(0, frame); {
		if more, err = player.Step(); err != nil {
			return nil, rest.Unplayable(err)
		}
	}
	var picture bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&picture, sshfighter.Shot(player.Match))
	return rest.File{ContentType: "image/png", Data: picture.Bytes()}, err
}
