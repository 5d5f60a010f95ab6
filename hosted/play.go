package hosted

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// Played is a match that has yet to be settled.
type Played struct {
	store.Record
	CPU time.Duration
}

// LoadError is the error of a match that did not start, through a version's own fault.
type LoadError struct {
	Entry store.Entry
	Fault string
}

func (e *LoadError) Error() string { return e.Fault }

// Play plays a table of hosted and house bots in a worker, with an opening, while rating waits. Any kept version
// may sit there: see Listing. A seed of 0 draws one; the first match's seed makes the second of a pair.
//
// The caller settles the record, whose mode is store.Hosted. Under any other mode its replay is kept for good.
// After an error nothing has happened, and only a *LoadError is a bot's fault.
func (s *Service) Play(ctx context.Context, table lobby.Table, seed int64) (Played, error) {
	s.asked.Add(1)
	defer s.asked.Add(-1)
	for inDebt(s.limits.cap, share.Client{}) && s.cores > 0 {
		select {
		case <-ctx.Done():
			return Played{}, ctx.Err()
		case <-time.After(retryEvery):
		}
	}
	var versions []store.Version
	for _, entry := range entriesAt(table) {
		v, err := s.config.Store.Version(ctx, entry)
		if err != nil {
			return Played{}, err
		}
		versions = append(versions, v)
	}
	played, err := s.play(ctx, table, versions, seed)
	s.limits.cap.Charge(share.Client{}, played.CPU.Microseconds())
	return played, err
}

func entryOf(bot *lobby.HostedBot) store.Entry {
	return store.Entry{PlayerID: bot.Owner.ID, Game: bot.Game, Version: bot.Version}
}

// entriesAt lists a table's versions, each once.
func entriesAt(table lobby.Table) (entries []store.Entry) {
	for _, e := range table.Entrants {
		if e.Bot != nil && !slices.Contains(entries, entryOf(e.Bot)) {
			entries = append(entries, entryOf(e.Bot))
		}
	}
	return entries
}

func seatsOf(table lobby.Table, entry store.Entry) (seats []int) {
	for number, e := range table.Entrants {
		if e.Bot != nil && entryOf(e.Bot) == entry {
			seats = append(seats, number)
		}
	}
	return seats
}

func (s *Service) play(ctx context.Context, table lobby.Table, versions []store.Version, seed int64) (Played, error) {
	record, job, err := s.prepare(table, versions, seed)
	if err != nil {
		return Played{}, err
	}
	played, err := s.pool.Play(ctx, job)
	if err != nil {
		s.metrics.matches.WithLabelValues(table.Game, "lost").Inc()
		return Played{}, err
	}
	result := "played"
	defer func() { s.metrics.matches.WithLabelValues(table.Game, result).Inc() }()
	for i, v := range versions {
		report := reportOf(v.Entry, played.Reports[i])
		record.Reports = append(record.Reports, report)
		if report.Fault == "" {
			continue
		}
		result = "fault"
		if !played.Started {
			return Played{CPU: played.CPU}, &LoadError{v.Entry, report.Fault}
		}
	}
	record.Match = lobby.Conclude(record.Match, match.Outcome{
		Result: played.Result, Left: played.Left, Ticks: played.Ticks,
	})
	record.Arena = played.Result.Arena
	record.Advantage = played.Result.Advantage
	record.Replay = played.Replay
	return Played{Record: record, CPU: played.CPU}, nil
}

func reportOf(entry store.Entry, report runner.Report) store.Report {
	log, _ := json.Marshal(append(runner.Log{}, report.Log...)) // plain values always encode
	stored := store.Report{Entry: entry, Log: string(log)}
	if err := report.Err(); err != nil {
		stored.Fault = err.Error()
	}
	return stored
}

// prepare makes a job whose first entrants are the versions, in their order.
func (s *Service) prepare(
	table lobby.Table, versions []store.Version, seed int64,
) (record store.Record, job runner.Job, err error) {
	game, err := s.config.Games.Find(table.Game)
	if err != nil {
		return record, job, err
	}
	record, _, err = table.Prepare(game)
	if err != nil {
		return record, job, err
	}
	record.Mode = store.Hosted
	record.Seed = cmp.Or(seed, record.Seed)
	job = runner.Job{ID: record.ID, Game: table.Game, Opening: true, Record: true}
	for _, v := range versions {
		job.Entrants = append(job.Entrants, runner.Entrant{
			Bot: s.botOf(v), Seats: seatsOf(table, v.Entry), Muted: v.Owner.Muted,
		})
	}
	request := games.Request{Purpose: games.Ladder, Seed: record.Seed, Dealt: table.Dealt()}
	for number, e := range table.Entrants {
		// With names, a bot could know a friend and throw the match.
		request.Seats = append(request.Seats, games.Seat{
			Name: lobby.SeatName(number), Side: e.Side, Pick: e.Pick,
		})
		if e.Bot != nil {
			continue
		}
		level, err := s.workerLevel(game.Info(), e.Level)
		if err != nil {
			return record, job, err
		}
		job.Entrants = append(job.Entrants, runner.Entrant{Level: level, Seats: []int{number}})
	}
	job.Setup, err = games.Prepare(game, request)
	if err == nil && job.Setup.Map != nil {
		record.MapHash, record.MapData = job.Setup.Map.Hash, job.Setup.Map.Data
	}
	return record, job, err
}

// workerLevel is a house level's number in a worker, where the operator has left none out.
func (s *Service) workerLevel(game *games.Info, level int) (int, error) {
	theirs, err := s.config.WorkerGames.Find(game.Name)
	if err != nil {
		return 0, err
	}
	return theirs.Info().FindHouse(game.House[level].Name)
}

// Report is what a player's version wrote and did wrong in a match.
type Report struct {
	Version int        `json:"version"`
	Fault   string     `json:"fault"`
	Log     runner.Log `json:"log"`
}

// Report reads a player's own report of a match. It returns store.ErrNotFound if there is none.
func (s *Service) Report(ctx context.Context, matchID string, playerID int64) (Report, error) {
	stored, err := s.config.Store.Report(ctx, matchID, playerID)
	if err != nil {
		return Report{}, err
	}
	report := Report{Version: stored.Version}
	report.Fault, _, _ = strings.Cut(stored.Fault, "\nThe last lines of its log:")
	return report, json.Unmarshal([]byte(stored.Log), &report.Log)
}

// TreeView is a view of a seat that a player's own tree held, with that tree thinking along. It returns
// store.ErrNotFound for any other seat.
func (s *Service) TreeView(
	ctx context.Context, m store.Match, viewer store.Player, from share.Client, view runner.View,
) ([]byte, error) {
	seat := m.Seats[view.Seat]
	if seat.Version == 0 || seat.PlayerID != viewer.ID {
		return nil, store.ErrNotFound
	}
	v, err := s.config.Store.Version(ctx, store.Entry{PlayerID: viewer.ID, Game: m.Game, Version: seat.Version})
	if err != nil {
		return nil, err
	}
	if v.Kind != string(runner.Tree) {
		return nil, store.ErrNotFound
	}
	hold, err := s.limits.views.Take(lobby.ClientOf(from, viewer), 1)
	if err != nil {
		return nil, err
	}
	defer hold.Release()
	tree := runner.Entrant{Bot: s.botOf(v)}
	for number, other := range m.Seats {
		if other.PlayerID == seat.PlayerID && other.Version == seat.Version {
			tree.Seats = append(tree.Seats, number)
		}
	}
	view.Replay, err = s.config.Store.Replay(ctx, m.ID)
	if err != nil {
		return nil, err
	}
	return s.pool.View(ctx, m.Game, tree, view)
}
