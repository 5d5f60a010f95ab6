// Package cli is the program's command line: its own commands, and those that its games bring.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/internal/system/launch"
	"github.com/arenad/arenad/plugin"
)

// Main runs the command that os.Args name, and exits if that fails.
func Main(plugins plugin.List) {
	launch.StandInForSSH()
	runner.Serve(plugins.OpenHosted, plugins.SeatView)
	parser, err := newParser(plugins)
	if err != nil {
		fmt.Fprintln(os.Stderr, "arenad: error:", err)
		os.Exit(1)
	}
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	for _, p := range plugins {
		if p.RewriteArgs != nil {
			args = p.RewriteArgs(args)
		}
	}
	command, err := parser.Parse(args)
	parser.FatalIfErrorf(err)
	parser.FatalIfErrorf(command.Run())
}

func newParser(plugins plugin.List) (*kong.Kong, error) {
	if err := plugins.Check(); err != nil {
		return nil, err
	}
	return kong.New(grammar(allCommands(plugins)).Addr().Interface(),
		kong.Name("arenad"), kong.Description("An authoritative arena for game bots."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.Bind(plugins),
		kong.BindSingletonProvider(untilSignal),
		kong.PostBuild(nameVariables))
}

// allCommands are in the order of --help.
func allCommands(plugins plugin.List) []plugin.Command {
	byParent := map[string][]plugin.Command{}
	for _, p := range plugins {
		for _, command := range p.Commands {
			byParent[command.Parent] = append(byParent[command.Parent], command)
		}
	}
	var all []plugin.Command
	add := func(name string, value any, help string) {
		all = append(all, plugin.Command{Name: name, Help: help, Value: value})
	}
	addParent := func(name, help string) {
		if len(byParent[name]) > 0 {
			add(name, grammar(byParent[name]).Interface(), help)
		}
	}
	add("serve", newServeCommand(plugins), "Run the arena.")
	addParent(plugin.Host, "Run one private table, in place of a game's original server.")
	add("gym", gymCommand{}, "Play a game in lockstep on standard input and output.")
	add("duel", newDuelCommand(plugins), "Play bots against each other faster than real time, with statistics.")
	add("replay", replayCommand{}, "Check and read replays.")
	all = append(all, byParent[""]...)
	add("admin", adminCommand{}, "Act on a running arena, as its operator.")
	add("copy", copyCommand{}, "Copy an SQLite arena into PostgreSQL.")
	addParent(plugin.Load, "Put a server of your own under load, and measure it.")
	add("version", versionCommand{}, "Print the commit and the engine versions.")
	return all
}

// grammar makes a struct with a field for each command, which is how kong wants them.
func grammar(commands []plugin.Command) reflect.Value {
	var fields []reflect.StructField
	for i, command := range commands {
		fields = append(fields, reflect.StructField{
			Name: fmt.Sprint("Command", i),
			Type: reflect.TypeOf(command.Value),
			Tag:  reflect.StructTag(fmt.Sprintf(`cmd:"" name:%q help:%q`, command.Name, command.Help)),
		})
	}
	value := reflect.New(reflect.StructOf(fields)).Elem()
	for i, command := range commands {
		value.Field(i).Set(reflect.ValueOf(command.Value))
	}
	return value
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
