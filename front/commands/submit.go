package commands

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	watchEvery = 250 * time.Millisecond
	// A line is drawn again after redrawEvery even if it is the same, since only a write shows that a client has gone.
	redrawEvery = 5 * time.Second
	slowTrial   = 5 * time.Second
	barCells    = 20
	noWait      = "--no-wait"
)

func (h hostedBots) submit(call *Call, game games.Game, words []string) error {
	if call.Terminal != nil {
		return Refusef("a terminal would garble the file: ssh -T HOST hosted submit %s < FILE", game.Info().Name)
	}
	upload := hosted.Upload{Owner: call.Player, From: share.From(call.RemoteAddr().String()), Game: game}
	wait, err := readSubmitOptions(&upload, words)
	if err != nil {
		return err
	}
	timeout := time.AfterFunc(hosted.UploadPatience, call.Abort)
	defer timeout.Stop()
	upload.File = untilEnd{call, timeout}
	slow := time.AfterFunc(slowTrial, func() {
		printf(call.Stderr(), "Taking it in and trying it in a short match, which waits for the arena's idle time.\n")
	})
	submitted, err := h.service.Submit(call.Context, upload)
	slow.Stop()
	if _, over := errors.AsType[*share.Refusal](err); over {
		return store.Refusal(err.Error())
	} else if err != nil {
		return err
	}
	for _, remark := range submitted.Remarks {
		printf(call.Stderr(), "%s\n", remark)
	}
	v := submitted.Version
	if submitted.Known {
		call.Printf("This is version %d again (%s), and it is active.\n", v.Version, v.Title)
	} else {
		call.Printf("Stored version %d (%s), and it is active.\n", v.Version, v.Title)
	}
	if !wait {
		call.Printf("See how it does with `hosted watch %s` or `hosted list`.\n", v.Game)
		return nil
	}
	return h.watch(call, v.Entry, submitted.Last)
}

// untilEnd stops a timer when its input ends.
type untilEnd struct {
	io.Reader
	timer *time.Timer
}

func (u untilEnd) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if err != nil {
		u.timer.Stop()
	}
	return n, err
}

// readSubmitOptions leaves the words that it does not know to the game.
func readSubmitOptions(upload *hosted.Upload, words []string) (wait bool, err error) {
	wait = true
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		option, joined, hasValue := strings.Cut(word, "=")
		switch {
		case word == noWait:
			wait = false
			continue
		case !isSubmitOption(word):
			upload.Options.Args = append(upload.Options.Args, word)
			continue
		case hasValue:
			words = append([]string{joined}, words...)
		case len(words) == 0 || isSubmitOption(words[0]):
			return false, Refusef("%s needs a value", option)
		}
		var value string
		value, words = takeValue(option, words)
		if err := upload.Set(strings.TrimPrefix(option, "--"), value); err != nil {
			return false, err
		}
	}
	return wait, nil
}

func isSubmitOption(word string) bool {
	option, _, _ := strings.Cut(word, "=")
	name, dashed := strings.CutPrefix(option, "--")
	return word == noWait || dashed && slices.Contains(hosted.OptionNames, name)
}

// takeValue reads an option's value from the first words. The user's shell has usually taken the quotes off before
// ssh sends them, so a command or a label runs to the next option. Quotes that did arrive are obeyed.
func takeValue(option string, words []string) (value string, rest []string) {
	endsAt := func(i int) bool {
		switch {
		case i == len(words):
			return true
		case option == "--run":
			return isSubmitOption(words[i])
		}
		return option != "--label" || strings.HasPrefix(words[i], "--")
	}
	for _, quote := range []string{`"`, `'`} {
		for end := 1; end <= len(words) && strings.HasPrefix(words[0], quote); end++ {
			inner, closed := strings.CutSuffix(strings.Join(words[:end], " ")[1:], quote)
			if closed && endsAt(end) {
				return inner, words[end:]
			}
		}
	}
	end := 1
	for !endsAt(end) {
		end++
	}
	return strings.Join(words[:end], " "), words[end:]
}

func (h hostedBots) watchActive(call *Call, game *games.Info) error {
	versions, err := h.store.Versions(call.Context, call.Player.ID, game.Name)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(versions, func(v store.Version) bool { return v.Active })
	if at < 0 {
		return Refusef("you have no %s active in %s", h.noun, game.Name)
	}
	return h.watch(call, versions[at].Entry, store.LastVersion(versions[at+1:]))
}

// watch shows a version's rating until it rests or the client goes. The bar is on standard error and needs only
// a carriage return, because with a file on its input ssh does not say whether it has a terminal.
func (h hostedBots) watch(call *Call, entry store.Entry, last *store.Version) error {
	interrupted := onInterrupt(call)
	var shown string
	var shownAt time.Time
	for {
		v, err := h.store.Version(call.Context, entry)
		if err != nil {
			return hosted.OrNoVersion(err, entry)
		}
		state := h.service.StateOf(v)
		if state != hosted.Measuring {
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
	place, err := h.store.Place(call.Context, "", v.Entry)
	if err != nil {
		return err
	}
	low, high := v.Interval()
	call.Printf("Rank %d in %s: %v (95%%: %d to %d) after %d matches, %d won and %d lost.\n",
		place, v.Game, v.Rating, low, high, v.Matches, v.Wins, v.Losses)
	if state == hosted.Distant {
		call.Printf("It is so far from every opponent here that more matches would say little.\n")
	}
	if last != nil && last.Proven > 0 {
		call.Printf("%s\n", compare(v, *last))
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
