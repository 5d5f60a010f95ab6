package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"github.com/arenad/arenad/daemon"
	"github.com/arenad/arenad/front/admin"
	"github.com/arenad/arenad/plugin/toolkit"
)

type adminCommand struct{ admin.Commands }

func (c *adminCommand) Run(ctx context.Context, parsed *kong.Context) error {
	send := func(out io.Writer) error { return admin.Send(ctx, c.Data, parsed.Args[1:], out) }
	switch chosen := parsed.Selected().Target.Interface().(type) {
	case admin.BackupCommand:
		earlier, err := chosen.Save(send)
		toolkit.TellKept(earlier)
		return err
	case admin.RestoreCommand:
		lock, err := daemon.LockFolder(c.Data)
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
