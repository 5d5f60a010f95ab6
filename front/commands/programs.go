package commands

import (
	"errors"
	"io"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/hint/sshhint"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// uploadPatience is how long a bundle may take to arrive.
const uploadPatience = 2 * time.Minute

// programs manages a player's stored bot for one game.
type programs struct {
	noun  string // what the game calls a program
	game  games.Programmable
	lobby *lobby.Lobby
	store *store.Store
	cpu   *share.CPU
}

// Programs makes the command, named after what the game calls a program, that submits, lists and
// withdraws one.
func Programs(noun string, game games.Programmable, arena *lobby.Lobby, db *store.Store, cpu *share.CPU) Command {
	p := programs{noun, game, arena, db, cpu}
	const usage = "submit [ARGS] < bundle.zip | list | withdraw"
	return Command{
		Names: []string{noun, noun + "s"}, Usage: usage, Help: "leave a " + noun + " to play " + game.Info().Title +
			" while you are away",
		Run: func(call *Call) error {
			verb := "list"
			if len(call.Args) > 0 {
				verb = strings.ToLower(call.Args[0])
			}
			switch {
			case verb == "submit" || verb == "replace":
				return p.submit(call)
			case verb == "list" && len(call.Args) <= 1:
				return p.list(call)
			case verb == "withdraw" && len(call.Args) == 1:
				return p.withdraw(call)
			}
			return Refusef("usage: %s %s", noun, usage)
		},
	}
}

func (p programs) submit(call *Call) error {
	if call.Terminal != nil {
		return Refusef("send the bundle without a terminal: %s MYBOT@HOST %s submit < bundle.zip", sshhint.Bot, p.noun)
	}
	timeout := time.AfterFunc(uploadPatience, call.Abort)
	bundle, err := io.ReadAll(io.LimitReader(call, games.MaxBundleBytes+1))
	timeout.Stop()
	switch {
	case err != nil:
		return Refusef("the bundle did not arrive whole")
	case len(bundle) == 0:
		return Refusef("nothing was sent: %s MYBOT@HOST %s submit < bundle.zip", sshhint.Bot, p.noun)
	case len(bundle) > games.MaxBundleBytes:
		return Refusef("the bundle is larger than the limit of %d bytes", games.MaxBundleBytes)
	}
	var submission lobby.Submission
	busy := p.cpu.Do(call.Context, share.From(call.RemoteAddr().String()), func() {
		submission, err = p.lobby.Submit(call.Context, call.Player, p.game,
			store.Upload{Bundle: bundle, Args: call.Args[1:]})
	})
	if busy != nil {
		return Refusef("the %s was not checked: %v", p.noun, busy)
	}
	if err != nil {
		return err
	}
	for _, remark := range submission.Remarks {
		printf(call.Stderr(), "%s\n", remark)
	}
	replacing := ""
	if submission.Replaced {
		replacing = ", in place of your last " + p.noun
	}
	call.Printf("Stored %v%s.\nIt plays %s as %s while you are away. See how it does with `%s list`.\n",
		submission.Program, replacing, p.game.Info().Title, call.Player.Handle, p.noun)
	return nil
}

func (p programs) list(call *Call) error {
	game := p.game.Info().Name
	stored, err := p.store.Program(call.Context, call.Player.ID, game)
	if errors.Is(err, store.ErrNotFound) {
		call.Printf("You have no %s stored.\n", p.noun)
		return nil
	} else if err != nil {
		return err
	}
	standing, err := p.store.Standing(call.Context, store.Entry{PlayerID: call.Player.ID, Game: game})
	if err != nil {
		return err
	}
	call.Printf("%s (%d bytes)\n  submitted   %s\n  last played %s\n  matches     %d begun by this %s\n  rating     "+
		" %v, after %d won and %d lost as %s\n",
		stored.Title, stored.Bytes, date(stored.SubmittedAt), date(stored.PlayedAt), stored.Matches, p.noun,
		standing.Rating, standing.Wins, standing.Losses, call.Player.Handle)
	if stored.Problem != "" {
		call.Printf("It no longer plays. Mend it and submit it again:\n%s\n", stored.Problem)
	}
	return nil
}

func (p programs) withdraw(call *Call) error {
	err := p.store.WithdrawProgram(call.Context, call.Player.ID, p.game.Info().Name)
	if errors.Is(err, store.ErrNotFound) {
		return Refusef("you have no %s stored", p.noun)
	}
	if err == nil {
		call.Printf("Withdrawn. A match that it is playing now will still finish.\n")
	}
	return err
}
