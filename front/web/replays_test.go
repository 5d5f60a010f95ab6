package web

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
	"go.uber.org/zap"

	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/share"
)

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

func serveReplay(t testing.TB, game games.Game, file []byte) (url string) {
	server := httptest.NewServer(must(ReplayViewer(t.Context(), file, games.Catalog{game}, nil, zap.NewNop())))
	t.Cleanup(server.Close)
	return server.URL
}

// viewer is the page's end of a replay socket.
type viewer struct {
	*websocket.Conn
	screen scene.Decoder
}

func openViewer(t testing.TB, url string) *viewer {
	socket, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(url, "http")+"/ws/replay/local", nil)
	t.Cleanup(func() { socket.Close() })
	return &viewer{Conn: must(socket, err)}
}

// control steers, and reads until the replay stands still.
func (a *viewer) control(text string) (tick, size int) {
	must(0, a.WriteMessage(websocket.BinaryMessage, []byte(text)))
	for {
		_, message, err := a.ReadMessage()
		size += len(must(message, err))
		if !play.IsControl(message) {
			must(0, a.screen.Apply(message))
		} else if at := gjson.ParseBytes(message); at.Get("t").Str == "at" && at.Get("speed").Num == 0 {
			return int(at.Get("tick").Int()), size
		}
	}
}

// pictureAt plays from the start, without keyframes.
func pictureAt(game games.Game, file []byte, tick, seat int) []byte {
	player := must(must(replay.Decode(file)).Play(games.Catalog{game}))
	advance(player, tick)
	var screen scene.Decoder
	must(player.Match.NewLink(seat, games.SpriteFormat, nil)).Observe(func(message []byte) {
		must(0, screen.Apply(message))
	})
	return screen.Scene().Image().Pix
}

func TestSeekingShowsWhatPlayingFromTheStartWould(t *testing.T) {
	for _, game := range []games.Game{must(sshfighter.Settings{}.Open()), crewrift.New()} {
		t.Run(game.Info().Name, func(t *testing.T) {
			t.Parallel()
			file := must(playDemo(game, demoSeconds))
			url := serveReplay(t, game, file)
			ticks := must(replay.Decode(file)).Ticks()
			indexed := gjson.Parse(get(url + "/matches/local/index"))
			if int(indexed.Get("ticks").Int()) != ticks || indexed.Get("events.#").Int() == 0 {
				t.Errorf("the index of %d ticks is %.200s", ticks, indexed.Raw)
			}
			a := openViewer(t, url)
			for _, c := range []struct {
				cue        string
				tick, seat int
			}{
				{`{"seek":700}`, 700, games.AllSeeing},
				{`{"step":1}`, 701, games.AllSeeing},
				{`{"seat":1,"seek":512}`, 512, 1},
				{`{"step":-1}`, 511, 1},
				{`{"seat":99,"seek":-5}`, 0, 1},
				{`{"seek":9000000000000000000}`, ticks, 1},
			} {
				tick, _ := a.control(c.cue)
				if tick != c.tick || !bytes.Equal(a.screen.Scene().Image().Pix, pictureAt(game, file, c.tick, c.seat)) {
					t.Errorf("after %s the viewer is at tick %d, or has a picture other than that of tick %d",
						c.cue, tick, c.tick)
				}
			}
			if tick, _ := a.control(`{"step":-40,"speed":16}`); tick != ticks {
				t.Errorf("playing stopped at tick %d of %d", tick, ticks)
			}
			if _, size := a.control(`{"seek":700}`); size > 30_000 {
				t.Errorf("a seek sent %d bytes, although the viewer has the map", size)
			}
		})
	}
}

func TestAStrangersReplayIsShownAsTextAndAsFarAsItPlays(t *testing.T) {
	game := must(sshfighter.Settings{}.Open())
	recording := must(replay.Decode(must(playDemo(game, demoSeconds))))
	recording.Setup.Seats[0].Name = "<script>"
	recording.Result = &games.Result{Winner: 7, End: "<script>", Seats: make([]games.SeatResult, 1)}
	recording.FinalHash++
	url := serveReplay(t, game, must(recording.File()))
	if page := get(url); strings.Contains(page, "<script>") || !strings.Contains(page, "&lt;script&gt; vs") {
		t.Errorf("the page is %s", page)
	}
	indexed := gjson.Parse(get(url + "/matches/local/index"))
	if int(indexed.Get("ticks").Int()) != recording.Ticks()-1 ||
		!strings.Contains(indexed.Get("warning").Str, "does not match") {
		t.Errorf("the index has %s ticks of %d, and the warning %s",
			indexed.Get("ticks"), recording.Ticks(), indexed.Get("warning"))
	}
	if _, err := ReplayViewer(t.Context(), []byte("text"), games.Catalog{game}, nil, zap.NewNop()); err == nil {
		t.Error("a text file was taken for a replay")
	}
}

// BenchmarkSeek is on house bots' matches of up to a minute and a half, and of up to an hour.
func BenchmarkSeek(b *testing.B) {
	for _, game := range []games.Game{
		must(sshfighter.Settings{}.Open()), crewrift.New(), must(botstrikes.Settings{Rounds: 60}.Open()),
	} {
		for _, seconds := range []int{demoSeconds, 3600} {
			b.Run(fmt.Sprint(game.Info().Name, seconds), func(b *testing.B) {
				file := must(playDemo(game, seconds))
				start := time.Now()
				indexed := must(indexReplay(file, games.Catalog{game}))
				opening := time.Since(start)
				for tick := 0; b.Loop(); tick = (tick + 9973) % indexed.Ticks {
					must(indexed.at(tick).Match.NewLink(games.AllSeeing, game.Info().Picture(),
						nil)).Observe(func([]byte) {})
				}
				b.ReportMetric(float64(indexed.Ticks/game.Info().TickRate), "replay-s")
				b.ReportMetric(opening.Seconds()*1000, "open-ms")
			})
		}
	}
}

func TestViewersPayForEachOpenReplayOnce(t *testing.T) {
	stage := newReplayServer(nil, nil, nil, nil, nil, nil)
	hog := share.From("192.0.2.1:1")
	large := &indexedReplay{bytes: maxWatchedBytes / 3}
	for range 40 {
		must(stage.watch("first", large, hog))
	}
	if _, err := stage.watch("second", large, hog); err == nil {
		t.Error("one address holds over half of the memory")
	}
	for range 40 {
		stage.unwatch("first")
	}
	must(stage.watch("second", large, hog))
}
