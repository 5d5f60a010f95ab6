package rest_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tidwall/gjson"
	"go.uber.org/zap"

	"github.com/arenad/arenad/front/rest"
	"github.com/arenad/arenad/lobby/lobbytest"
	"github.com/arenad/arenad/share"
)

func newAPI(t *testing.T) *rest.API {
	arena := lobbytest.New(t)
	arena.Win("m1", "ann", "bob")
	arena.Win("m2", "ann", "bob")
	cpu := share.NewRegistry(nil).CPU("replays", "replays", 1)
	return rest.New(arena.Lobby, arena.Store, cpu, nil, zap.NewNop())
}

func get(api *rest.API, path string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	api.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
	return reply
}

func TestRoutesAnswerFromTheStore(t *testing.T) {
	api := newAPI(t)
	for _, c := range []struct {
		path        string
		status      int
		query, want string
	}{
		{"/api/health/", 200, "ok", "true"},
		{"/api/games", 200, "#.name", `["tug"]`},
		{"/api/leaderboard", 200, "#.username", `["ann","bob"]`},
		{"/api/leaderboard?limit=1.9", 200, "#.wins", "[2]"},
		{"/api/leaderboard?limit=-5", 200, "#", "1"},
		{"/api/leaderboard?limit=NaN", 200, "#", "2"},
		{"/api/leaderboard?scope=humans", 200, "@this|@ugly", "[]"},
		{"/api/players/bob", 200, "[player.wins,player.losses,recent.#.id]", `[0,2,["m2","m1"]]`},
		{"/api/matches?limit=1", 200, "#.id", `["m2"]`},
		{"/api/matches?player=bob&outcome=loss&before=m2", 200, "#.id", `["m1"]`},
		{"/api/players/bob?before=m2", 200, "[recent.#.id,opponents.0.losses]", `[["m1"],2]`},
		{"/api/leaderboard?offset=1", 200, "#.username", `["bob"]`},
		// A match whose replay is lost is still shown.
		{"/api/matches/m1", 200, "[players.#.won,events,events_error]", `[[1,0],[],"replay not found"]`},

		{"/api/leaderboard?scope=cats", 400, "error", "invalid_scope"},
		{"/api/matches?offset=25", 400, "error", "invalid_offset"},
		{"/api/matches?player=nobody", 400, "message", "player must be a player's handle"},
		{"/api/chat?before=x", 400, "error", "invalid_before"},
		{"/api/leaderboard?game=chess", 400, "error", "invalid_game"},
		{"/api/leaderboard?season=never", 404, "error", "season not found"},
		{"/api/players/nobody", 404, "error", "player not found"},
		{"/api/matches/m9", 404, "error", "match not found"},
		{"/api/matches/m1/file", 404, "error", "replay not found"},
		{"/api/nothing", 404, "path", "/api/nothing"},
	} {
		reply := get(api, c.path)
		got := gjson.Get(reply.Body.String(), c.query).String()
		if reply.Code != c.status || got != c.want {
			t.Errorf("%s: %d with %s = %s, want %d with %s", c.path, reply.Code, c.query, got, c.status, c.want)
		}
		if origin := reply.Header().Get("Access-Control-Allow-Origin"); origin != "*" {
			t.Errorf("%s allows the origin %q", c.path, origin)
		}
	}
}

func TestAnUnexpectedErrorIsNotShownToTheClient(t *testing.T) {
	api := newAPI(t)
	api.Handle("/api/broken", func(*http.Request) (any, error) { return nil, http.ErrAbortHandler })
	reply := get(api, "/api/broken")
	if reply.Code != 500 || reply.Body.String() != `{"error":"internal error"}`+"\n" {
		t.Errorf("%d %s", reply.Code, reply.Body)
	}
}

func TestAVolatileFileIsNotCached(t *testing.T) {
	api := newAPI(t)
	api.Handle("/api/secret", func(*http.Request) (any, error) {
		return rest.File{ContentType: "text/plain", Name: "a.txt", Data: []byte("hush"), Volatile: true}, nil
	})
	reply := get(api, "/api/secret")
	header := reply.Header()
	if reply.Body.String() != "hush" || header.Get("Cache-Control") != "no-store" ||
		header.Get("Content-Disposition") != `attachment; filename="a.txt"` {
		t.Errorf("%q with %v", reply.Body, header)
	}
}
