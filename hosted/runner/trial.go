package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arenad/arenad/games"
)

// trialSeconds of play get past every game's opening screens.
const trialSeconds = 30

// Refusal is a bot's own fault, for its author to read.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Err is the report's fault with the end of its log, as a Refusal, or nil.
func (r *Report) Err() error {
	const lastLines = 20
	switch {
	case r.Fault == "":
		return nil
	case len(r.Log) == 0:
		return Refusal(r.Fault)
	}
	return Refusal(r.Fault + "\nThe last lines of its log:\n" + r.Log.Tail(lastLines))
}

// Try plays the start of a match against the weakest house level. The error is a Refusal if the bot is at
// fault. The report's Pick is what the bot is to play as, or -1 for one drawn for each match.
func (p *Pool) Try(ctx context.Context, game games.Game, bot *Bot) (Report, error) {
	info := game.Info()
	request := games.Request{Purpose: games.Ladder, Seed: 1}
	entrants := []Entrant{{Bot: bot}, {}}
	pick := slices.Index(info.Picks, bot.Options.Pick)
	for number := range info.Seats {
		seat := games.Seat{Name: fmt.Sprint("TRIAL-", number+1), Pick: max(pick, 0)}
		which := min(number/SeatsOf(info), 1)
		if !info.DealsSides {
			seat.Side = which
		}
		request.Seats = append(request.Seats, seat)
		entrants[which].Seats = append(entrants[which].Seats, number)
	}
	setup, err := games.Prepare(game, request)
	if err != nil {
		return Report{}, err
	}
	job := Job{Game: info.Name, Setup: setup, Entrants: entrants, MaxTicks: trialSeconds * info.TickRate}
	played, err := p.Play(ctx, job)
	if err != nil {
		return Report{}, err
	}
	report := played.Reports[0]
	if pick >= 0 {
		report.Pick = pick
	}
	if report.Inputs == 0 {
		report.Remarks = append(report.Remarks, fmt.Sprintf("it gave no input in its first %d seconds", trialSeconds))
	}
	if err := report.Err(); err != nil || played.Reports[1].Fault == "" {
		return report, err
	}
	return report, errors.New("the house failed in a trial: " + played.Reports[1].Fault)
}
