package commands

import (
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	slowTrial = 5 * time.Second
	// submitWatch bounds a submit's watching, since one seat among many can take hours to measure.
	submitWatch = 45 * time.Second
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
	// A first connection under a name that is taken or too short gets another, which the owner has yet to see.
	if !strings.EqualFold(call.Player.Handle, call.User) {
		call.Printf("It plays under your handle, %s.\n", call.Player.Handle)
	}
	if !wait {
		call.Printf("See how it does with `hosted watch %s` or `hosted list`.\n", v.Game)
		return nil
	}
	return h.watch(call, v.Entry, submitted.Last, time.Now().Add(submitWatch))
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
