package duel

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/table"
)

// faultLogLines is how much of a hosted bot's log goes with its fault.
const faultLogLines = 20

// tryHosted refuses a hosted bot as an arena would, and learns its pick.
func (d *duel) tryHosted(ctx context.Context) error {
	d.picks = slices.Repeat([]int{-1}, len(d.Bots))
	for i, bot := range d.Bots {
		if bot.Hosted == nil {
			continue
		}
		report, err := d.workers.Try(ctx, d.Game, bot.Hosted)
		if err != nil {
			return fmt.Errorf("%s: %w", bot.Spec, err)
		}
		d.picks[i] = report.Pick
	}
	return nil
}

// hostedSide is a side that a hosted bot plays, or -1.
func (t *activeGame) hostedSide() int {
	return slices.IndexFunc(t.bots[:], func(bot int) bool { return t.Bots[bot].Hosted != nil })
}

// needsNoRun reports whether a worker can play the whole game, which is much the faster way.
func (t *activeGame) needsNoRun() bool {
	return t.hostedSide() >= 0 && !slices.ContainsFunc(t.bots[:], func(bot int) bool {
		return t.Bots[bot].isCommand() || t.Bots[bot].House != nil && t.Bots[bot].House.Program != nil
	})
}

// entrant is a side's bot, in those seats that its mates leave it.
func (t *activeGame) entrant(side int) runner.Entrant {
	bot := t.Bots[t.bots[side]]
	entrant := runner.Entrant{Bot: bot.Hosted}
	if bot.House != nil {
		entrant.Level = bot.House.Level
	}
	for seat, p := range t.places {
		if p.side == side && !p.mate {
			entrant.Seats = append(entrant.Seats, seat)
		}
	}
	return entrant
}

func (t *activeGame) job(setup games.Setup, entrants ...runner.Entrant) runner.Job {
	return runner.Job{
		ID: fmt.Sprint("duel", t.number), Game: t.info.Name, Setup: setup, Entrants: entrants,
		Opening: t.Openings, Latency: t.Latency, Record: t.ReplayDir != "",
	}
}

func (t *activeGame) playInWorker(ctx context.Context, request games.Request) (*played, error) {
	setup, err := t.prepare(request)
	if err != nil {
		return nil, err
	}
	mates := runner.Entrant{Level: t.Mates.Level}
	for seat, p := range t.places {
		if p.mate {
			mates.Seats = append(mates.Seats, seat)
		}
	}
	done, err := t.workers.Play(ctx, t.job(setup, t.entrant(0), t.entrant(1), mates))
	if ctx.Err() != nil {
		return nil, nil
	}
	if err == nil && !done.Started {
		err = errors.Join(done.Reports[0].Err(), done.Reports[1].Err())
	}
	if err != nil {
		return nil, fmt.Errorf("game %d, with seed %d: %w", t.number, t.seed, err)
	}
	outcome := match.Outcome{Result: done.Result, Left: done.Left, Ticks: done.Ticks, Fingerprint: done.Fingerprint}
	if done.Replay != nil {
		outcome.Replay, err = replay.Decode(append(done.Replay, mapData(setup)...))
	}
	if err != nil {
		return nil, err
	}
	for side := range t.bots {
		t.takeReport(side, done.Reports[side])
	}
	if len(t.faults) > 0 {
		t.forfeit(&outcome)
	}
	return t.record(outcome)
}

func mapData(setup games.Setup) []byte {
	if setup.Map == nil {
		return nil
	}
	return setup.Map.Data
}

// takeReport passes a hosted bot's log on, and records any fault.
func (t *activeGame) takeReport(side int, report runner.Report) {
	if t.Output != nil && len(report.Log) > 0 {
		fmt.Fprintln(t.Output, report.Log.Tail(len(report.Log)))
	}
	if report.Fault != "" {
		seat := t.entrant(side).Seats[0]
		t.mu.Lock()
		defer t.mu.Unlock()
		t.faults[seat] = "failed: " + report.Fault
		t.places[seat].log = report.Log.Tail(faultLogLines)
	}
}

// attend seats the hosted bot, if there is one, of a game that this process runs.
func (t *activeGame) attend(ctx context.Context, config *match.Config) (err error) {
	t.attendingSide = t.hostedSide()
	if t.attendingSide < 0 {
		return nil
	}
	entrant := t.entrant(t.attendingSide)
	t.attending, err = t.workers.Attend(ctx, t.job(config.Setup, entrant))
	if err != nil {
		return err
	}
	config.Unrecorded = false // the worker follows the recording
	config.Bots = map[int]games.Bot{}
	for _, seat := range entrant.Seats {
		config.Bots[seat] = t.attending.Bot()
	}
	return nil
}

// awaitAttending holds the next tick until the hosted bot has answered, and ends the game if it fails.
func (t *activeGame) awaitAttending(ctx context.Context) {
	if t.attending.Await(ctx) != nil {
		t.run.Abort(games.Forfeit)
	}
}

// closeAttending turns the hosted bot's failure, which the table takes for a built-in bot's, into a fault.
func (t *activeGame) closeAttending(outcome *match.Outcome) {
	if t.attending == nil {
		return
	}
	report, _ := t.attending.Close()
	t.takeReport(t.attendingSide, report)
	if report.Fault != "" {
		outcome.Faults = slices.DeleteFunc(outcome.Faults, func(f *table.Fault) bool {
			return t.places[f.Seat].side == t.attendingSide
		})
		outcome.Void, outcome.End = true, games.Forfeit
	}
	if t.ReplayDir == "" {
		outcome.Replay = nil
	}
}
