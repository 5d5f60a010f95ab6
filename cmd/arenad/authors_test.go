package main

import (
	"errors"
	"net"
	"strings"
	"testing"

	sdk "github.com/arenad/arenad/sdk/botstrikes"
)

func TestARestartedBotGetsItsKeptSeat(t *testing.T) {
	t.Parallel()
	d := serve(t, "--grace=sshfighter=1m,crewrift=1m,botstrikes=1m", "--house-fill=10ms")
	for _, game := range []string{"sshfighter", "crewrift", "botstrikes"} {
		key := newUser(t, "ann").apiKey(d)
		b := d.dial()
		mid := b.send("hello", "key", key).send("queue", "game", game).await("matchStart").Get("mid")
		for _, request := range []string{"queue", "resume"} {
			_ = b.in.(*net.TCPConn).CloseWrite() // as when the bot behind an ssh crashes
			for range b.lines {
			}
			b = d.dial()
			holds(t, b.send("hello", "key", key).await("welcome"), "keptSeats.#.mid", "["+mid.Raw+"]")
			b.send(request, "game", game)
			if request == "queue" {
				b.await("queued")
			}
			start := b.await("matchStart")
			holds(t, start, "mid", mid.Raw, "resumed", "true")
			if start.Get("join").Exists() == (game == "sshfighter") {
				t.Errorf("%s: %s", game, start.Raw)
			}
		}
		// A seat that has its connection is not taken by the player's next one.
		second := d.dial().send("hello", "key", key).send("queue", "game", game)
		holds(t, second.await("matchStart"), "resumed", "")
	}
}

func TestAnOwnerTakesAKeyBack(t *testing.T) {
	t.Parallel()
	d := serve(t)
	says := func(u user, command, want string) {
		t.Helper()
		if out, _ := run(u.ssh(d, command)); !strings.Contains(out, want) {
			t.Errorf("%s: no %q in %s", command, want, out)
		}
	}
	cat := newUser(t, "cat")
	key := cat.apiKey(d)
	slip := cat.play(d)
	says(cat, "human", "now the human cat.")
	holds(t, slip.await("error"), "code", `"kicked"`)
	holds(t, d.dial().send("hello", "key", key).await("error"), "code", `"invalid_api_key"`)
	says(cat, "human", "cat is a human already")

	ann, a, b, _ := pair(t, d)
	for a.await("state").Get("frame").Int() < 35 {
	}
	b.send("leave")
	holds(t, a.await("matchEnd"), "result.rated", "true")
	ann.name = "anna"
	says(ann, "human", "ann has rated matches, so it stays")
	says(ann, "human", "anna is a human already")
	holds(t, d.get("/api/leaderboard?scope=humans"), "#", "0")
}

func TestAUDPClientLearnsWhyItWasDisconnected(t *testing.T) {
	t.Parallel()
	d := serve(t, "--house-fill=10ms")
	ann := newUser(t, "ann")
	why := func(s striker) error {
		for {
			if _, err := s.Next(t.Context()); err != nil {
				return err
			}
		}
	}
	first := strike(t, ann.invite(d))
	first.seated()
	second := strike(t, ann.invite(d))
	if err := why(first); !errors.Is(err, sdk.ErrClosed) || !strings.Contains(err.Error(), "taken over the seat") {
		t.Error(err)
	}
	run(ann.ssh(d, "human"))
	if err := why(second); !errors.Is(err, sdk.ErrDismissed) || !strings.Contains(err.Error(), "taken it back") {
		t.Error(err)
	}
}
