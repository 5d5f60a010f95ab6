package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"github.com/arenad/arenad/front/admin"
)

type adminCommand struct{ admin.Commands }

func (c *adminCommand) Run(ctx context.Context, parsed *kong.Context) error {
	send := func(out io.Writer) error { return admin.Send(ctx, c.Data, parsed.Args[1:], out) }
	switch chosen := parsed.Selected().Target.Interface().(type) {
	case admin.BackupCommand:
		earlier, err := chosen.Save(send)
		tellKept(earlier)
		return err
	case admin.RestoreCommand:
		lock, err := lockFolder(c.Data)
		if err != nil {
			return err
		}
		defer lock.Close()
		aside, err := chosen.Restore(ctx, c.Data)
		if err == nil {
			fmt.Printf("Restored. What was there before is in %s.\n", aside)
		}
		return err
	}
	return send(os.Stdout)
}

func (a *arena) openAdmin() error {
	operator := &admin.Arena{Data: a.settings.Data, Lobby: a.lobby, Store: a.store, Gate: a.gate, Node: a.node, Log: a.log}
	if err := operator.LoadBans(context.Background()); err != nil {
		return err
	}
	if a.node != nil {
		go operator.FollowBans()
	}
	listener, err := admin.Listen(a.settings.Data)
	if err != nil {
		return fmt.Errorf("the admin socket: %w", err)
	}
	a.addListener(listener, a.httpService(operator))
	return nil
}
