// Package commands is what `ssh HOST COMMAND` can do.
package commands

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/signup"
	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/internal/hint/sshhint"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/gate"
	"github.com/arenad/arenad/transport/sshd"
)

// Command is one command for players with a key.
type Command struct {
	Names  []string // the first is the one that help shows
	Usage  string   // the arguments
	Help   string
	ForBot bool // running it marks the player as a bot
	// Run does the work. A store.Refusal is shown to the player; any other error is only logged.
	Run func(*Call) error
}

// Call is one use of a command.
type Call struct {
	*sshd.Session
	Context context.Context
	Player  store.Player
	Args    []string // after the command's name
}

// ErrReported fails a command that has already told the client why.
var ErrReported = errors.New("reported")

// Refusef makes an error that is shown to the player.
func Refusef(format string, args ...any) error { return store.Refusal(fmt.Sprintf(format, args...)) }

// Printf writes to the client's standard output.
func (c *Call) Printf(format string, args ...any) { printf(c.Session, format, args...) }

// printf ends lines with CRLF, as the original server does: that is right with or without a terminal.
func printf(w io.Writer, format string, args ...any) {
	_, _ = io.WriteString(w, strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\r\n")) // the client may have gone
}

// Router finds and runs commands.
type Router struct {
	Commands []Command
	// Shell serves a session that has a terminal and no command, and returns its exit status.
	Shell  func(*sshd.Session) int
	Signup *signup.Registrar
	Gate   *gate.Gate
	Log    *zap.Logger
}

// Handle serves a session and returns its exit status.
func (r *Router) Handle(session *sshd.Session) int {
	// One connection can run any number of commands, so each counts as a request.
	if err := r.Gate.Request(gate.Parse(session.RemoteAddr().String())); err != nil {
		printf(session.Stderr(), "arenad: %s\n", err)
		return 1
	}
	if len(session.Command) == 0 && r.Shell != nil && session.Terminal != nil {
		return r.Shell(session)
	}
	if len(session.Command) == 0 || strings.EqualFold(session.Command[0], "help") {
		printf(session, "%s", r.help())
		return 0
	}
	err := r.run(session)
	if err == nil {
		return 0
	}
	if refusal, ok := errors.AsType[store.Refusal](err); ok {
		printf(session.Stderr(), "arenad: %s\n", refusal)
	} else if !errors.Is(err, ErrReported) {
		r.Log.Error("SSH command failed", zap.Error(err))
		printf(session.Stderr(), "arenad: the server cannot do that now; try again shortly\n")
	}
	return 1
}

func (r *Router) run(session *sshd.Session) error {
	name := strings.ToLower(session.Command[0])
	var names []string
	for _, command := range r.Commands {
		names = append(names, command.Names[0])
		if !slices.Contains(command.Names, name) {
			continue
		}
		if session.Fingerprint == "" {
			return Refusef("%s needs an SSH key, which is your identity here: make one with `ssh-keygen -t ed25519`",
				name)
		}
		ctx := context.Background()
		visitor := signup.Visitor{Remote: session.RemoteAddr().String(), Fingerprint: session.Fingerprint}
		if name == joinName {
			visitor.Code = strings.Join(session.Command[1:], " ")
		}
		player, err := r.Signup.SignIn(ctx, visitor, session.User, command.ForBot)
		if err != nil {
			return err
		}
		return command.Run(&Call{Session: session, Context: ctx, Player: player, Args: session.Command[1:]})
	}
	return Refusef("unknown command %.40q%s\n\n%s", name, spell.Hint(name, names), strings.TrimSpace(r.help()))
}

func (r *Router) help() string {
	var text strings.Builder
	fmt.Fprintln(&text, "Usage: ssh HOST COMMAND")
	for _, command := range r.Commands {
		fmt.Fprintf(&text, "  %s\n      %s\n", strings.TrimSpace(command.Names[0]+" "+command.Usage), command.Help)
	}
	fmt.Fprintf(&text, "As a bot, with a key of its own: %s MYBOT@HOST COMMAND\n", sshhint.Bot)
	if r.Shell != nil {
		fmt.Fprintln(&text, "To play in a terminal, give no command: ssh -t HOST")
	}
	return text.String()
}
