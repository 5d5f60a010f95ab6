package main

import (
	"context"
	"os"

	"github.com/arenad/arenad/internal/load"
)

type loadCommand struct {
	SSHFighter loadFighterCommand `cmd:"" name:"sshfighter" help:"Play SSH Fighter matches over SSH."`
}

type loadFighterCommand struct{ load.Fighter }

func (c loadFighterCommand) Run(ctx context.Context) error {
	report, err := c.Measure(ctx)
	if err != nil {
		return err
	}
	return report.Print(os.Stdout, c.JSON)
}
