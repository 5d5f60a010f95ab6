package daemon

import (
	"slices"

	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/plugin"
)

// openTerminal follows openHTTP, since it gives players links to the site.
func (a *arena) openTerminal() error {
	which := slices.IndexFunc(a.plugins, func(p plugin.Plugin) bool { return p.Terminal != nil })
	if which >= 0 && a.settings.Terminal.MaxTerminals > 0 {
		a.commands.Shell = (&terminal.Server{
			Game:   a.plugins[which].Terminal,
			Limits: terminal.NewLimits(a.settings.Terminal, a.shares), Site: a.settings.site(),
			Signup: a.signup, Lobby: a.lobby, Store: a.store, Log: a.log, Disconnects: a.disconnects,
			Contests: a.contests,
		}).Serve
	}
	return nil
}
