// Command arenad is an authoritative arena for game bots.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/arenad/arenad/tools/duel"
)

type cli struct {
	Serve   serveCommand   `cmd:"" help:"Run the arena."`
	Host    hostCommand    `cmd:"" help:"Run one private table, in place of a game's original server."`
	Gym     gymCommand     `cmd:"" help:"Play a game in lockstep on standard input and output."`
	Duel    duelCommand    `cmd:"" help:"Play bots against each other faster than real time, with statistics."`
	Replay  replayCommand  `cmd:"" help:"Check and read replays."`
	Tree    treeCommand    `cmd:"" help:"Check and trace behavior trees."`
	Admin   adminCommand   `cmd:"" help:"Act on a running arena, as its operator."`
	Copy    copyCommand    `cmd:"" help:"Copy an SQLite arena into PostgreSQL."`
	Load    loadCommand    `cmd:"" help:"Put a server of your own under load, and measure it."`
	Version versionCommand `cmd:"" help:"Print the commit and the engine versions."`
}

func main() {
	duel.StandInForSSH()
	parser := newParser(&cli{})
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(acceptColons(args))
	parser.FatalIfErrorf(err)
	parser.FatalIfErrorf(command.Run())
}

func newParser(commands *cli) *kong.Kong {
	return kong.Must(commands,
		kong.Name("arenad"), kong.Description("An authoritative arena for game bots."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.BindSingletonProvider(untilSignal),
		kong.PostBuild(nameVariables))
}

// untilSignal is the context of a command whose Run asks for one. The first signal ends it, for a
// clean stop, and a second kills. Other commands die at the first. A hang-up counts only as a first,
// because a terminal that closes sends two, and not at all under nohup.
func untilSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	if !signal.Ignored(syscall.SIGHUP) {
		hungUp, _ := signal.NotifyContext(ctx, syscall.SIGHUP) // caught until the process ends
		return hungUp
	}
	return ctx
}
