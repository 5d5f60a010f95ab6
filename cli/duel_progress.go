package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/arenad/arenad/tools/duel"
)

// duelProgress keeps standard error up to date: with a bar on a terminal, and elsewhere with a line
// now and then. Faults are shown as they are counted.
type duelProgress struct {
	bar      *progressbar.ProgressBar
	onScreen bool
	lastLine time.Time
	games    int
	shown    map[duel.Fault]bool
}

const (
	progressRedraw    = 100 * time.Millisecond
	progressLineEvery = 10 * time.Second
)

func newDuelProgress(config duel.Config) *duelProgress {
	p := &duelProgress{
		onScreen: term.IsTerminal(int(os.Stderr.Fd())) && config.Output == nil,
		lastLine: time.Now(),
		shown:    map[duel.Fault]bool{},
	}
	p.bar = progressbar.NewOptions(config.Pairs*len(config.Bots)*(len(config.Bots)-1),
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(p.onScreen),
		progressbar.OptionThrottle(progressRedraw),
		progressbar.OptionShowCount(), progressbar.OptionSetWidth(20),
		progressbar.OptionSetPredictTime(config.SPRT == nil),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	return p
}

func (p *duelProgress) show(report *duel.Report) {
	for _, game := range report.Games[p.games:] {
		for _, fault := range game.Faults {
			p.showFault(game, fault)
		}
	}
	p.games = len(report.Games)
	p.bar.Describe(report.Progress())
	_ = p.bar.Set(p.games) // the report matters, and the bar does not
	if !p.onScreen && time.Since(p.lastLine) > progressLineEvery {
		p.lastLine = time.Now()
		fmt.Fprintf(os.Stderr, "%d games: %s\n", p.games, report.Progress())
	}
}

// showFault leaves out last words that it has shown before.
func (p *duelProgress) showFault(game duel.Game, fault duel.Fault) {
	p.clear()
	fmt.Fprintf(os.Stderr, "game %d (seed %d), seat %d, tick %d: %s %s\n",
		game.Number, game.Seed, fault.Seat, game.Ticks, fault.Bot, fault.What)
	if words := (duel.Fault{Bot: fault.Bot, Stderr: fault.Stderr}); fault.Stderr != "" && !p.shown[words] {
		p.shown[words] = true
		fmt.Fprintln(os.Stderr, "  | "+strings.ReplaceAll(fault.Stderr, "\n", "\n  | "))
	}
}

func (p *duelProgress) clear() {
	if p.onScreen {
		_ = p.bar.Clear()
	}
}
