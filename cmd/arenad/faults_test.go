package main

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games/replay"
)

var kills = flag.Int("kills", 3, "how often TestKillingLosesNoResult kills the arena")

// told is a result as one player heard it.
type told struct {
	name string
	end  gjson.Result
}

// forfeitForever ends matches as fast as it can get them, until the connection is lost.
func forfeitForever(b *bot, name string, results chan<- told) {
	quitting := false
	for line := range b.lines {
		reply := ""
		switch line.Get("t").Str {
		case "matchEnd":
			results <- told{name, line}
			fallthrough
		case "welcome", "left":
			reply = `{"t":"queue"}`
		case "matchStart":
			quitting = line.Get("role").Str == "b"
		case "state":
			if quitting {
				reply, quitting = `{"t":"leave"}`, false
			}
		}
		_, _ = io.WriteString(b.in, reply+"\n") // the arena may be dead
	}
}

// For a longer run: go test ./cmd/arenad -run KillingLoses -kills 50
func TestKillingLosesNoResult(t *testing.T) {
	t.Parallel()
	// Provisional players would wait for an established opponent between matches.
	args := []string{"--house-fill=off", "--rating-daily-cap=100000", "--rating-established=0", "--log-level=warn"}
	d := serve(t, args...)
	keys := map[string]string{}
	for i := range 16 {
		name := fmt.Sprint("bot", i)
		keys[name] = newUser(t, name).apiKey(d)
	}
	var heard []told
	random := rand.New(rand.NewPCG(1, 1))
	for range *kills {
		results := make(chan told, 1<<14)
		var bots sync.WaitGroup
		for name, key := range keys {
			b := d.dial().send("hello", "key", key)
			bots.Go(func() { forfeitForever(b, name, results) })
		}
		wanted := 1 + random.IntN(40)
		eventually(t, "results", func() bool { return len(results) >= wanted })
		time.Sleep(time.Duration(random.IntN(40)) * time.Millisecond) // to any point between two ticks
		d.stop(syscall.SIGKILL)
		bots.Wait()
		close(results)
		for result := range results {
			heard = append(heard, result)
		}
		d = serveIn(t, d.data, args...)
	}

	db := d.openDatabase()
	catalog := must(builtIn().Defaults())
	for _, h := range heard {
		var copies, after int
		var won bool
		var file []byte
		mid := h.end.Get("mid").Str
		result := h.end.Get("result")
		err := db.QueryRow(`SELECT COUNT(*) OVER (), outcome = 'win', elo_after, data
			FROM matches JOIN seats ON seats.match_seq = seq JOIN replays ON replays.match_seq = seq
			WHERE id = $1 AND name = $2`, mid, h.name).Scan(&copies, &won, &after, &file)
		if err != nil {
			t.Fatalf("%s was told %s: %v", h.name, h.end.Raw, err)
		}
		if copies != 1 || won != result.Get("youWon").Bool() ||
			result.Get("rated").Bool() && int64(after) != result.Get("rating.after").Int() {
			t.Errorf("%s was told %s, and there are %d copies with won %t and rating %d",
				h.name, h.end.Raw, copies, won, after)
		}
		if err := must(must(replay.Decode(file)).Play(catalog)).Each(nil); err != nil {
			t.Errorf("the replay of %s: %v", mid, err)
		}
	}
	d.admin("sum of its matches", "audit")
	t.Logf("players heard %d results through %d kills", len(heard), *kills)
}
