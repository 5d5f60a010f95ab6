package commands

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/store"
)

const (
	watchEvery = 250 * time.Millisecond
	// A line is drawn again after redrawEvery even if it is the same, since only a write shows that a client has gone.
	redrawEvery = 5 * time.Second
	barCells    = 20
)

func (h hostedBots) watchActive(call *Call, game *games.Info) error {
	versions, err := h.store.Versions(call.Context, call.Player.ID, game.Name)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(versions, func(v store.Version) bool { return v.Active })
	if at < 0 {
		return Refusef("you have no %s active in %s", h.noun, game.Name)
	}
	return h.watch(call, versions[at].Entry, store.LastVersion(versions[at+1:]), time.Time{})
}

// watch shows a version's rating until it rests, the client goes, or a deadline passes that is not zero. The bar is
// on standard error and needs only a carriage return, because with a file on its input ssh does not say whether it
// has a terminal.
func (h hostedBots) watch(call *Call, entry store.Entry, last *store.Version, deadline time.Time) error {
	interrupted := onInterrupt(call)
	var shown string
	var shownAt time.Time
	for {
		v, err := h.store.Version(call.Context, entry)
		if err != nil {
			return hosted.OrNoVersion(err, entry)
		}
		state := h.service.StateOf(v)
		if state != hosted.Measuring || !deadline.IsZero() && time.Now().After(deadline) {
			if shown != "" {
				printf(call.Stderr(), "\r%s\r", strings.Repeat(" ", len(shown)))
			}
			return h.conclude(call, v, state, last)
		}
		if shown == "" {
			printf(call.Stderr(), "Rating it. Ctrl-C stops only the watching.\n")
		}
		done := int(barCells * h.service.Progress(v))
		line := fmt.Sprintf("[%s%s] %4d %-5s after %d matches ", strings.Repeat("#", done),
			strings.Repeat("-", barCells-done), v.Elo(), v.Sureness(), v.Matches)
		if line != shown || time.Since(shownAt) > redrawEvery {
			if _, err := io.WriteString(call.Stderr(), "\r"+line); err != nil {
				return ErrReported
			}
			shown = line
			shownAt = time.Now()
		}
		select {
		case <-interrupted:
			call.Printf("\n")
			return nil
		case <-time.After(watchEvery):
		}
	}
}

// onInterrupt is closed by Ctrl-C in a terminal. Without one, ssh itself exits.
func onInterrupt(call *Call) <-chan struct{} {
	interrupted := make(chan struct{})
	if call.Terminal == nil {
		return interrupted
	}
	go func() {
		const ctrlC = 3
		var key [1]byte
		for key[0] != ctrlC {
			if _, err := call.Read(key[:]); err != nil {
				return
			}
		}
		close(interrupted)
	}()
	return interrupted
}

func (h hostedBots) conclude(call *Call, v store.Version, state hosted.State, last *store.Version) error {
	switch state {
	case hosted.Paused:
		return store.Refusal(pauseNotice(v))
	case hosted.Inactive:
		call.Printf("Version %d is no longer active. Its rating stands at %v.\n", v.Version, v.Rating)
		return nil
	case hosted.Waiting:
		call.Printf("The season is frozen, so version %d will be rated when the next begins.\n", v.Version)
		return nil
	}
	season, err := h.store.Season(call.Context, "")
	if err != nil {
		return err
	}
	place, err := h.store.Place(call.Context, season, v.Entry)
	if err != nil {
		return err
	}
	rank := "No rank yet"
	if place > 0 {
		rank = fmt.Sprint("Rank ", place)
	}
	low, high := v.Interval()
	call.Printf("%s in %s: %v (95%%: %d to %d) after %d matches, %d won and %d lost.\n",
		rank, v.Game, v.Rating, low, high, v.Matches, v.Wins, v.Losses)
	if state == hosted.Distant {
		call.Printf("It is so far from every opponent here that more matches would say little.\n")
	}
	if last != nil && last.Proven > 0 && v.Proven > 0 {
		call.Printf("%s\n", compare(v, *last))
	}
	if state == hosted.Measuring {
		call.Printf("The arena goes on rating it. `hosted watch %s` follows that to the end.\n", v.Game)
	}
	return nil
}

func compare(v, last store.Version) string {
	lead := v.LeadOver(last.Belief)
	verdict := "Too close to call against"
	if lead.Low > 0 {
		verdict = "Stronger than"
	} else if lead.High < 0 {
		verdict = "Weaker than"
	}
	return fmt.Sprintf("%s version %d: %+d (95%%: %+d to %+d).", verdict, last.Version,
		int(math.Round(lead.Elo)), int(math.Round(lead.Low)), int(math.Round(lead.High)))
}
