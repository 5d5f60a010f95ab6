package play

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// script is a client that says its piece and hangs up.
type script struct {
	io.Reader
	io.Writer
}

func (script) Abort() {}

func FuzzLines(f *testing.F) {
	db := must(store.Open(f.Context(), f.TempDir()))
	defer db.Close()
	core, failures := observer.New(zap.ErrorLevel) // which is where a recovered panic goes
	l := must(lobby.New(f.Context(), lobby.Config{
		Settings: lobby.Settings{
			HouseFill: lobby.Never, MaxPlayerSessions: 4, Rating: rating.Rules{K: 32, DailyCap: 50, HouseGap: 400},
		},
		Games: games.Catalog{must(sshfighter.Settings{}.Open())}, Store: db, Log: zap.New(core),
	}))
	defer l.Close()
	server := &Server{Host: host.Ladder{Lobby: l, Store: db}, Log: zap.New(core)}
	player := must(db.SignIn(f.Context(), "SHA256:fuzz", "fuzzer", true))

	f.Add(false, `{"t":"hello","key":"rk_x"}`+"\r\n"+`{"t":"help"}`+"\nnull\n[\n")
	f.Add(true, `{"t":"queue","char":"byu","opponents":"bots","game":"sshfighter","region":"eu","party":"x"}`+"\n"+
		`{"t":"dequeue"}`+"\n"+`{"t":"resume","mid":1}`)
	f.Add(true, `{"t":"joinLounge","char":3}`+"\n"+`{"t":"chat","message":"h\u00e9\u001b"}`+"\n"+
		`{"t":"challenge","targetId":"house:easy"}`+"\n"+`{"t":"input","moveX":1}`)
	f.Fuzz(func(t *testing.T, signedIn bool, text string) {
		var who *store.Player
		if signedIn {
			who = &player
		}
		var out bytes.Buffer
		server.Serve(script{strings.NewReader(text), &out}, who)
		for line := range bytes.Lines(out.Bytes()) {
			if !json.Valid(line) || !bytes.HasPrefix(line, []byte(`{"t":"`)) {
				t.Errorf("the server sent %q", line)
			}
		}
		for _, entry := range failures.TakeAll() {
			t.Errorf("%s: %v", entry.Message, entry.ContextMap())
		}
	})
}
