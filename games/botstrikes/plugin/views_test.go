package plugin

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/replay"
)

const (
	skirmishTicks = 800
	leavingTick   = 300
	meddlingTick  = 600
)

// serveSkirmish serves a replay in which seat 0 is a person who stands still, 1 a house bot, 2 a
// leaver's substitute, and 3 a house bot that at one tick does what its tree would not.
func serveSkirmish(t *testing.T) (url string) {
	game := must(botstrikes.Settings{}.Open())
	seats := []games.Seat{{Human: true}, {Side: 1}, {Human: true}, {Side: 1}}
	recorder := must(replay.Record(game, must(game.Prepare(games.Request{Purpose: games.Ladder, Seats: seats}))))
	bots := make([]games.Bot, len(seats))
	for seat, who := range seats {
		if !who.Human {
			bots[seat] = must(recorder.NewBot(seat, games.BotSpec{Level: 5, Rated: true}))
		}
		recorder.Seat(seat, games.Joined)
	}
	for tick := range skirmishTicks {
		if tick == leavingTick {
			recorder.Seat(2, games.Replaced)
			bots[2] = must(recorder.NewBot(2, games.BotSpec{}))
		}
		for seat, bot := range bots {
			if bot == nil {
				continue
			}
			input := bot.Act(nil)
			if seat == 3 && tick == meddlingTick {
				input[5] ^= byte(wire.Crouch)
			}
			must(0, recorder.Input(seat, input))
		}
		recorder.Step()
	}
	views := web.Games{botstrikes.Name: site}
	viewer := must(web.ReplayViewer(t.Context(), must(recorder.Replay().File()), games.Catalog{game},
		views, zap.NewNop()))
	server := httptest.NewServer(viewer)
	t.Cleanup(server.Close)
	return server.URL
}

func TestThoughtsLastWhileABotDoesWhatWasRecorded(t *testing.T) {
	url := serveSkirmish(t) + "/matches/local/thoughts/"
	for seat, until := range []int64{0, skirmishTicks, skirmishTicks, meddlingTick} {
		if got := gjson.Get(get(fmt.Sprint(url, seat)), "until").Int(); got != until {
			t.Errorf("seat %d's thoughts last until tick %d, want %d", seat, got, until)
		}
	}
	mind := gjson.Parse(get(url + "2"))
	if mind.Get("running.0.tick").Int() <= leavingTick || !strings.Contains(mind.Get("running").Raw, "action_") ||
		!mind.Get("path.#(list.#>0)").Exists() {
		t.Errorf("the substitute's thoughts are %.500s", mind.Raw)
	}
	for _, seat := range []string{"4", "-1", "x"} {
		if answer := get(url + seat); !strings.Contains(answer, "Only a seat") {
			t.Errorf("seat %s: %.100s", seat, answer)
		}
	}
}

func TestSceneryIsTheParsedMap(t *testing.T) {
	scenery := gjson.Parse(get(serveSkirmish(t) + "/matches/local/map?scenery"))
	for path, want := range map[string]string{
		"solids.0": `{"min":[-44,-1,-36],"max":[44,0,-14],"slope":[0,0,0],"material":"sand",` +
			`"color":13482124}`,
		"solids.#(slope.0!=0).slope": "[-0.5,0,0]",
		"spawns.0":                   `{"position":[0,0,-30],"yaw":90}`,
		"areas.0.name":               `"A gallery"`,
	} {
		if got := scenery.Get(path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func TestAReplayShowsWhereAPersonLooked(t *testing.T) {
	socket, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(serveSkirmish(t), "http")+"/ws/replay/local",
		nil)
	defer must(socket, err).Close()
	must(0, socket.WriteMessage(websocket.BinaryMessage, []byte(`{"seek":200,"seat":0}`)))
	var message []byte
	for message == nil || play.IsControl(message) {
		_, read, err := socket.ReadMessage()
		message = must(read, err)
	}
	var s wire.Snapshot
	must(0, s.Decode(message))
	if s.Player.AI || !s.HasMotor || s.Motor.Yaw != wire.YawOf(90) {
		t.Errorf("the view is %+v, want the spawn's yaw of 90°", s.Motor)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func get(url string) string {
	response := must(http.Get(url))
	defer response.Body.Close()
	return string(must(io.ReadAll(response.Body)))
}
