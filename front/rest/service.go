package rest

import (
	"maps"
	"net/http"
	"time"

	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/system/buildinfo"
)

// build describes this program as a server of the default game.
func (a *API) build() Object {
	build := buildinfo.Get()
	engine := a.Lobby.Games()[0].Info().Engine
	return Object{"engine": engine, "commit": build.Commit, "dirty": build.Dirty, "build": build.Label(engine)}
}

// Versions describe the build, the API and the bot protocol.
func (a *API) Versions() Object {
	return with(a.build(), Object{"commitShort": buildinfo.Get().Short(), "api": 1, "botProtocol": play.Version})
}

func with(base, more Object) Object {
	maps.Copy(base, more)
	return base
}

func (a *API) uptimeSeconds() int { return int(time.Since(a.started).Seconds()) }

func (a *API) health(*http.Request) (any, error) {
	return with(a.build(), Object{"ok": true, "service": "ringside", "uptime_s": a.uptimeSeconds()}), nil
}

func (a *API) version(*http.Request) (any, error) {
	return with(a.Versions(), Object{"ok": true, "service": a.Lobby.Games()[0].Info().Name}), nil
}

func (a *API) games(*http.Request) (any, error) {
	return mapped(a.Lobby.Games(), func(game games.Game) Object {
		info := game.Info()
		return Object{
			"name": info.Name, "title": info.Title, "engine": info.Engine, "tick_rate": info.TickRate,
			"seats": info.Seats, "sides": info.Sides, "formats": info.Formats,
			"house": mapped(info.House, func(level games.HouseLevel) Object {
				return Object{"level": level.Name, "elo": level.Rating}
			}),
		}
	}), nil
}
