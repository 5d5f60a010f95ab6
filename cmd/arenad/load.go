package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/arenad/arenad/tools/load"
)

type loadCommand struct {
	SSHFighter loadFighterCommand  `cmd:"" name:"sshfighter" help:"Play SSH Fighter matches over SSH."`
	Crewrift   loadCrewriftCommand `cmd:"" help:"Play Crewrift games over WebSockets."`
	BotStrikes loadStrikersCommand `cmd:"" name:"botstrikes" help:"Play BotStrikes matches over UDP."`
}

type loadFighterCommand struct{ load.Fighter }

func (c loadFighterCommand) Run(ctx context.Context) error { return printLoad(ctx, c.Measure, c.JSON) }

type loadCrewriftCommand struct{ load.Crewrift }

func (c loadCrewriftCommand) Run(ctx context.Context) error { return printLoad(ctx, c.Measure, c.JSON) }

type loadStrikersCommand struct{ load.Strikers }

func (c loadStrikersCommand) Run(ctx context.Context) error { return printLoad(ctx, c.Measure, c.JSON) }

func printLoad(ctx context.Context, measure func(context.Context) (load.Report, error), asJSON bool) error {
	debug.SetGCPercent(1500) // the clients' own collections would show as the server's gaps
	report, err := measure(ctx)
	if err != nil {
		return err
	}
	return report.Print(os.Stdout, asJSON)
}
