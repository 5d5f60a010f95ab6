package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/plugin/toolkit"
)

type replayViewCommand struct {
	replaySource
	Port   toolkit.Port `default:"0" help:"The viewer's port on 127.0.0.1 (default: a free one)."`
	NoOpen bool         `help:"Only print the address. Otherwise it is opened, with $$BROWSER if that is set."`
}

func (c replayViewCommand) Run(ctx context.Context, plugins plugin.List) error {
	const host = "127.0.0.1"
	recording, _, err := c.open(plugins)
	if err != nil {
		return err
	}
	file, err := recording.File()
	if err != nil {
		return err
	}
	catalog, err := plugins.Defaults()
	if err != nil {
		return err
	}
	log := toolkit.LogFlags{LogLevel: zap.WarnLevel}.Logger()
	viewer, err := web.ReplayViewer(ctx, file, catalog, plugins.Sites(), log)
	if err != nil {
		return c.blame(err)
	}
	server, err := c.Port.StartHTTP(host, viewer, log)
	if err != nil {
		return err
	}
	defer server.Close()

	url := "http://" + c.Port.On(host) + "/"
	fmt.Printf("The replay is at %s\nPress Ctrl-C to stop.\n", url)
	if !c.NoOpen {
		go func() { _ = browse(url).Run() }() // without a browser there is still the address
	}
	<-ctx.Done()
	return nil
}

func browse(url string) *exec.Cmd {
	system := map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS]
	return exec.Command(cmp.Or(os.Getenv("BROWSER"), system, "xdg-open"), url)
}
