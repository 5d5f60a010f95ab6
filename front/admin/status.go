package admin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/arenad/arenad/cluster"
	"github.com/arenad/arenad/internal/system/buildinfo"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

type statusCommand struct {
	JSON bool `name:"json" help:"Print JSON."`
}

type status struct {
	Build       string           `json:"build"`
	State       string           `json:"state"` // "open", or why no match starts
	Storage     storage          `json:"storage"`
	Season      store.Season     `json:"season"`
	Connections int              `json:"connections"`
	Nodes       []cluster.Member `json:"nodes,omitempty"`
	Matches     []liveMatch      `json:"matches"`
	Sessions    []lobby.Presence `json:"sessions"`
	Banned      []string         `json:"banned"`
	Muted       []string         `json:"muted"`
}

type liveMatch struct {
	ID    string   `json:"id"`
	Game  string   `json:"game"`
	Seats []string `json:"seats"`
}

func (s statusCommand) do(c *call) error {
	report := status{
		Build:       buildinfo.Get().Label("arenad"),
		State:       "open",
		Connections: c.Gate.Connections(),
		Sessions:    c.Lobby.Present(),
		Matches:     []liveMatch{},
	}
	if trouble := c.Lobby.Trouble(); trouble != nil {
		report.State = trouble.Code
	}
	report.Storage = readStorage(c.Data, c.Lobby.StorageError())
	if c.Node != nil {
		report.Nodes = c.Node.Members()
	}
	for _, m := range c.Lobby.Live("") {
		live := liveMatch{ID: m.ID, Game: m.Game.Name}
		for _, seat := range m.Seats {
			live.Seats = append(live.Seats, seat.Name)
		}
		report.Matches = append(report.Matches, live)
	}
	// What the daemon knows by itself is worth showing even when the database is away.
	var errs [4]error
	report.Season, errs[0] = c.Store.Season(c.ctx, "")
	report.Banned, errs[1] = c.Store.Marked(c.ctx, store.Banned)
	report.Muted, errs[2] = c.Store.Marked(c.ctx, store.Muted)
	networks, err := c.Store.BannedNetworks(c.ctx)
	for _, network := range networks {
		report.Banned = append(report.Banned, network.String())
	}
	if s.JSON {
		errs[3] = c.printJSON(report)
	} else {
		errs[3] = report.print(c)
	}
	return errors.Join(err, errors.Join(errs[:]...))
}

func (s status) print(c *call) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "build\t%s\nstate\t%s\nseason\t%s\nconnections\t%d\nbanned\t%s\nmuted\t%s\n",
		s.Build, s.State, describeSeason(s.Season), s.Connections, strings.Join(s.Banned, " "),
		strings.Join(s.Muted, " "))
	s.Storage.print(table)
	for _, node := range s.Nodes {
		fmt.Fprintf(table, "node\t%s: %s, %d matches%s\n",
			node.Name, node.State, node.Matches, map[bool]string{true: ", leads"}[node.Leads])
	}
	fmt.Fprintf(table, "\nmatches: %d\n", len(s.Matches))
	for _, m := range s.Matches {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", m.ID, m.Game, strings.Join(m.Seats, " "))
	}
	fmt.Fprintf(table, "\nsessions: %d\n", len(s.Sessions))
	for _, p := range s.Sessions {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", p.Name, p.Kind, p.Doing)
	}
	_ = table.Flush() // a Builder cannot fail
	_, err := fmt.Fprint(c, text.String())
	return err
}

type drainCommand struct {
	Timeout time.Duration `default:"1h" help:"How long to wait. The arena stays drained either way."`
}

func (d drainCommand) do(c *call) error {
	ctx, cancel := context.WithTimeout(c.ctx, d.Timeout)
	defer cancel()
	c.say("No more matches will start. Waiting for %d.", c.Lobby.Unfinished())
	if c.Lobby.Drain(ctx) != nil {
		return fmt.Errorf("%d matches are still running after %v", c.Lobby.Unfinished(), d.Timeout)
	}
	c.say("Drained.")
	return nil
}

type undrainCommand struct{}

func (undrainCommand) do(c *call) error {
	c.Lobby.Undrain()
	c.say("Matches start again.")
	return nil
}
