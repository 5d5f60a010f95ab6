package main

import "github.com/arenad/arenad/front/terminal"

// openTerminal follows openHTTP, since it gives players links to that port.
func (a *arena) openTerminal() error {
	server := &terminal.Server{Lobby: a.lobby, Store: a.store, Log: a.log, Disconnects: a.disconnects}
	if a.settings.HTTPPort != portOff {
		server.Site = "http://" + a.settings.HTTPPort.on(a.settings.host())
	}
	a.commands.Shell = server.Serve
	return nil
}
