package rest

import (
	"maps"
	"net/http"
	"time"

	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/buildinfo"
)

// build describes this program as a server of the default game.
func (a *API) build() object {
	build, engine := buildinfo.Get(), a.lobby.Games()[0].Info().Engine
	return object{"engine": engine, "commit": build.Commit, "dirty": build.Dirty, "build": build.Label(engine)}
}

func (a *API) versions() object {
	return with(a.build(), object{"commitShort": buildinfo.Get().Short(), "api": 1, "botProtocol": play.Version})
}

func with(base, more object) object {
	maps.Copy(base, more)
	return base
}

func (a *API) uptimeSeconds() int { return int(time.Since(a.started).Seconds()) }

func (a *API) health(*http.Request) (any, error) {
	return with(a.build(), object{"ok": true, "service": "ringside", "uptime_s": a.uptimeSeconds()}), nil
}

func (a *API) version(*http.Request) (any, error) {
	return with(a.versions(), object{"ok": true, "service": "sshfighter"}), nil
}

func (a *API) games(*http.Request) (any, error) {
	return mapped(a.lobby.Games(), func(game games.Game) object {
		info := game.Info()
		return object{
			"name": info.Name, "title": info.Title, "engine": info.Engine, "tick_rate": info.TickRate,
			"seats": info.Seats, "sides": info.Sides, "formats": info.Formats,
			"house": mapped(info.House, func(level games.HouseLevel) object { return object{"level": level.Name, "elo": level.Rating} }),
		}
	}), nil
}
