package rest

import (
	"bytes"
	"errors"
	"image/png"
	"net/http"
	"strconv"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

// This file has what only the original fighter server's routes need.

func liveFight(m *lobby.LiveMatch, fight sshfighter.Summary) object {
	side := func(seat int, s sshfighter.SideSummary) object {
		return object{"name": m.Seats[seat].Name, "char": s.Char, "hp": s.HP, "wins": s.Wins, "bot": m.Seats[seat].Kind.IsBot()}
	}
	return object{"round": fight.Round, "phase": fight.Phase, "a": side(0, fight.A), "b": side(1, fight.B)}
}

func fighterTotals(p store.Profile) object {
	return object{
		"dmg_dealt": p.Totals["damage_dealt"], "dmg_taken": p.Totals["damage_taken"],
		"hits": p.Totals["hits"], "specials": p.Totals["specials"], "best_combo": p.Bests["max_combo"],
	}
}

func (a *API) schema(*http.Request) (any, error) { return sshfighter.Schema(a.versions()), nil }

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
func (a *API) openFight(r *http.Request) (*replay.Replay, *replay.Player, error) {
	recording, player, err := a.openReplay(r)
	if err == nil && recording.Game != sshfighter.Name {
		problem := NotFound("replay not found")
		problem.Message = "this route is for fights; every game's replay is at /api/matches/ID/file"
		return nil, nil, problem
	}
	return recording, player, err
}

func (a *API) fighterReplay(r *http.Request) (any, error) {
	_, player, err := a.openFight(r)
	if err != nil {
		return nil, err
	}
	m, err := a.store.Match(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	frames := sshfighter.RESTReplay{Keyframes: []sshfighter.Keyframe{}, Frames: []byte{}}
	if err := player.Each(func() { frames.Add(player.Match) }); err != nil {
		return nil, unplayable(err)
	}
	side := func(seat store.Seat) object {
		return object{"fp": orNull(seat.Fingerprint), "name": seat.Name, "char": seat.Role, "isBot": seat.Kind.IsBot()}
	}
	return struct {
		MatchID string `json:"match_id"`
		Header  object `json:"header"`
		sshfighter.RESTReplay
	}{m.ID, object{
		"motions": frames.Motions(), "sides": object{"a": side(m.Seats[0]), "b": side(m.Seats[1])},
		"stage": m.Arena, "seed": m.Seed, "format": "flags8+motion8/side",
		"engine": object{"version": m.Engine, "commit": m.Build.Commit, "dirty": m.Build.Dirty, "build": m.Build.Label(m.Engine)},
	}, frames}, nil
}

func (a *API) fighterTrack(r *http.Request) (any, error) {
	recording, player, err := a.openFight(r)
	if err != nil {
		return nil, err
	}
	game, err := a.lobby.Games().Find(recording.Game)
	if err != nil {
		return nil, err
	}
	frames := make([]sshfighter.RESTPicture, 0, recording.Ticks())
	err = player.Each(func() { frames = append(frames, sshfighter.PictureOf(player.Match)) })
	return struct {
		sshfighter.RESTScene
		FPS    int                      `json:"fps"`
		Frames []sshfighter.RESTPicture `json:"frames"`
	}{sshfighter.SceneOf(player.Match), game.Info().TickRate, frames}, unplayable(err)
}

// fighterShot draws frame f, or by default the one 45% of the way in.
func (a *API) fighterShot(r *http.Request) (any, error) {
	recording, player, err := a.openFight(r)
	if problem, ok := errors.AsType[*Problem](err); ok {
		problem.plain = true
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
			return nil, unplayable(err)
		}
	}
	var picture bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&picture, sshfighter.Shot(player.Match))
	return File{ContentType: "image/png", Data: picture.Bytes()}, err
}
