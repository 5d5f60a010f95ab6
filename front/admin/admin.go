// Package admin is the operator's commands. The command line is passed as it is over a Unix socket
// in the data folder, and the daemon parses and runs it, so each command is written once. Whoever
// can reach the socket is the operator.
package admin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"
	"go.uber.org/zap"

	"github.com/arenad/arenad/cluster"
	"github.com/arenad/arenad/contest"
	"github.com/arenad/arenad/internal/system/scratch"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/gate"
)

const (
	socketName = "admin.sock"
	// errorTrailer follows a command's output, because a command may fail after printing.
	errorTrailer = "Command-Error"
	// maxSocketPath is the least that any system allows.
	maxSocketPath = 100
)

// Commands is the grammar, for the client and the daemon alike.
type Commands struct {
	Data string `default:"arenad-data" env:"ARENAD_DATA" placeholder:"DIR" help:"The daemon's data folder."`

	Status     statusCommand     `cmd:"" help:"Show what the arena is doing."`
	Kick       kickCommand       `cmd:"" help:"Disconnect a player or guest, who forfeits."`
	Ban        banCommand        `cmd:"" help:"Ban a player, an address or a network."`
	Unban      unbanCommand      `cmd:"" help:"Lift a ban."`
	Mute       muteCommand       `cmd:"" help:"Silence a player or guest, in the lounge and in games."`
	Unmute     unmuteCommand     `cmd:"" help:"Let a player speak again."`
	Rename     renameCommand     `cmd:"" help:"Change a player's handle, also in past matches and chat."`
	ClearBot   clearBotCommand   `cmd:"" help:"Take the bot mark off a player."`
	RevokeKeys revokeKeysCommand `cmd:"" help:"Revoke all of a player's API keys, and disconnect it."`
	Announce   announceCommand   `cmd:"" help:"Send a line to everybody."`
	Void       voidCommand       `cmd:"" help:"Void a match, and take back its rating changes."`
	Audit      auditCommand      `cmd:"" help:"Check the ladder against its ledger."`
	Season     seasonCommand     `cmd:"" help:"List, start and freeze seasons."`
	Contest    contestCommand    `cmd:"" help:"Create, start and follow contests."`
	RoundRobin roundRobinCommand `cmd:"" help:"Have the connected bots play each other."`
	Standings  standingsCommand  `cmd:"" help:"Print a ladder as CSV."`
	Drain      drainCommand      `cmd:"" help:"Start no more matches, and wait for the running ones."`
	Undrain    undrainCommand    `cmd:"" help:"Start matches again."`
	Backup     BackupCommand     `cmd:"" help:"Save the database and the host key while the arena runs."`
	Restore    RestoreCommand    `cmd:"" help:"Put a backup into the data folder of a stopped arena."`
}

// Arena is what the commands act on.
type Arena struct {
	Data     string
	Lobby    *lobby.Lobby
	Store    *store.Store
	Contests *contest.Service
	Gate     *gate.Gate
	Node     *cluster.Node // nil outside a cluster
	Log      *zap.Logger
}

// call is one run of a command. Writing to it prints on the operator's terminal.
type call struct {
	*Arena
	io.Writer
	ctx context.Context
}

func (c *call) say(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

type command interface{ do(*call) error }

// Listen opens the socket. The caller holds the data folder's lock, so one that is there is stale.
func Listen(data string) (listener net.Listener, err error) {
	err = atSocket(data, func(path string) error {
		_ = os.Remove(path)
		if listener, err = net.Listen("unix", path); err != nil {
			return err
		}
		return os.Chmod(path, 0o600)
	})
	return listener, err
}

// atSocket gives use a path to the socket that is short enough for a socket's address.
func atSocket(data string, use func(path string) error) error {
	if path := filepath.Join(data, socketName); len(path) <= maxSocketPath {
		return use(path)
	}
	short, err := scratch.New("")
	if err != nil {
		return err
	}
	defer short.Remove()
	if data, err = filepath.Abs(data); err != nil {
		return err
	}
	if err := os.Symlink(data, filepath.Join(short.Path, "d")); err != nil {
		return err
	}
	return use(filepath.Join(short.Path, "d", socketName))
}

// ServeHTTP runs the command line in the query.
func (a *Arena) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Trailer", errorTrailer)
	control := http.NewResponseController(w)
	// A drain or a round robin takes as long as it takes.
	_, _ = control.SetReadDeadline(time.Time{}), control.SetWriteDeadline(time.Time{})
	args := r.URL.Query()["arg"]
	err := a.run(&call{a, flushing{w, control}, r.Context()}, args)
	a.Log.Info("admin command", zap.Strings("args", args), zap.Error(err))
	if err != nil {
		w.Header().Set(errorTrailer, url.QueryEscape(err.Error()))
	}
}

func (a *Arena) run(c *call, args []string) error {
	parsed, err := kong.Must(&Commands{}, kong.NoDefaultHelp()).Parse(args)
	if err != nil {
		return fmt.Errorf("the daemon does not know this command, so it may be of another version: %w", err)
	}
	chosen, ok := parsed.Selected().Target.Addr().Interface().(command)
	if !ok {
		return errors.New("that is not a command for a running daemon")
	}
	return chosen.do(c)
}

type flushing struct {
	io.Writer
	control *http.ResponseController
}

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.Writer.Write(p)
	return n, errors.Join(err, f.control.Flush())
}

// Send has the daemon that owns a data folder run a command line, and copies its output.
func Send(ctx context.Context, data string, args []string, out io.Writer) error {
	var conn net.Conn
	if err := atSocket(data, func(path string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", path)
		return err
	}); err != nil {
		return fmt.Errorf("no arenad answers in the data folder %s (name another with --data): %w", data, err)
	}
	defer conn.Close()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost,
		"http://arenad/?"+url.Values{"arg": args}.Encode(), nil)
	if err != nil {
		return err
	}
	transport := http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return conn, nil
	}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(out, response.Body); err != nil {
		return err
	}
	if text, _ := url.QueryUnescape(response.Trailer.Get(errorTrailer)); text != "" {
		return errors.New(text)
	}
	return nil
}

func (c *call) printJSON(value any) error { return json.NewEncoder(c).Encode(value) }
