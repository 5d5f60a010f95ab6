package main

import "github.com/arenad/arenad/front/terminal"

// openTerminal follows openHTTP, since it gives players links to the site.
func (a *arena) openTerminal() error {
	if a.settings.Terminal.MaxTerminals > 0 {
		a.commands.Shell = (&terminal.Server{
			Limits: terminal.NewLimits(a.settings.Terminal, a.shares), Site: a.settings.site(),
			Door: a.door, Lobby: a.lobby, Store: a.store, Log: a.log, Disconnects: a.disconnects,
		}).Serve
	}
	return nil
}
