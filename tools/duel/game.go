package duel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/internal/failure/panics"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/table"
)

// unrated is what a bot is told in place of a rating change.
const unrated = "duel"

// fixture is a game to be played.
type fixture struct {
	number int // from 1
	seed   int64
	bots   [2]int // by side
}

// played is a finished game. Its fields are exported so that a lane can send it.
type played struct {
	Game
	Bots        [2]int
	WinningSide int                   // or games.Draw
	Seats       [2][]games.SeatResult // those that each side's bot played
	Fingerprint uint64                // the same for games that went alike
	Recording   []byte
}

// activeGame is a game in play.
type activeGame struct {
	*duel
	fixture
	places []place
	run    *match.Run
	// attending is the hosted bot of a game with a program in it, and its side.
	attending     *runner.Live
	attendingSide int

	mu     sync.Mutex
	faults map[int]string // by seat: what its program did wrong
}

// place is who plays one seat.
type place struct {
	side    int
	mate    bool        // a house bot that fills up the side
	process *process    // nil for a bot that is no program
	guest   *host.Guest // nil if the program never asked for the match
	log     string      // the end of a hosted bot's, if it was at fault
}

// play plays one game. It returns nil if ctx ended first.
func (d *duel) play(ctx context.Context, number int) (_ *played, err error) {
	defer panics.Catch(&err) // or the bots' processes would outlive this one
	f := d.fixture(number)
	t := &activeGame{duel: d, fixture: f, faults: map[int]string{}}
	defer t.release()
	request, err := t.arrange()
	if err == nil {
		err = t.gather(ctx)
	}
	if err != nil || ctx.Err() != nil {
		return nil, err
	}
	if t.needsNoRun() {
		return t.playInWorker(ctx, request)
	}
	live, err := t.start(ctx, request)
	if err != nil {
		return nil, err
	}
	outcome := t.drive(ctx)
	t.closeAttending(&outcome)
	switch {
	case ctx.Err() != nil:
		return nil, nil
	case outcome.End == match.ServerFault:
		return nil, fmt.Errorf("game %d, with seed %d, made the engine panic", f.number, f.seed)
	case len(outcome.Faults) > 0:
		return nil, fmt.Errorf("game %d, with seed %d: a built-in bot failed: %w", f.number, f.seed, outcome.Faults[0])
	case outcome.Void:
		t.forfeit(&outcome)
	default:
		clear(t.faults) // a bot may go once the match is decided
	}
	t.tell(live, outcome)
	return t.record(outcome)
}

// arrange gives each seat to a side's bot or to a mate.
func (t *activeGame) arrange() (games.Request, error) {
	request := games.Request{Purpose: games.Ladder, Seed: t.seed, Options: t.Options}
	setup, err := t.Game.Prepare(request)
	if err != nil {
		return request, err
	}
	request.Seats = setup.Seats
	sides, err := sidesOf(t.Game, setup)
	var taken [2]int
	for seat, side := range sides {
		taken[side]++
		mate := t.Seats > 0 && taken[side] > t.Seats
		t.places = append(t.places, place{side: side, mate: mate})
		// Where sides are secret, the bots' names would give them away.
		name := t.Bots[t.bots[side]].Name
		if !t.info.DealsSides && !mate {
			request.Seats[seat].Name = name
			if len(sides) > 2 {
				request.Seats[seat].Name = fmt.Sprint(name, "-", taken[side])
			}
		}
	}
	return request, err
}

// sidesOf says which side each seat will be on. A game that deals them does so by the seed, so it
// is played as far as the deal.
func sidesOf(game games.Game, setup games.Setup) ([]int, error) {
	const dealWithinSeconds = 600
	t, err := table.New(table.Config{Game: game, Setup: setup})
	if err != nil {
		return nil, err
	}
	t.JoinAll()
	for range dealWithinSeconds {
		var sides []int
		for _, seat := range t.Match().Result().Seats {
			sides = append(sides, seat.Side)
		}
		if slices.Contains(sides, 0) && slices.Contains(sides, 1) {
			return sides, nil
		}
		for range game.Info().TickRate {
			t.Step()
		}
	}
	return nil, errors.New("the setup does not have a player on each side")
}

func (t *activeGame) poolOf(p *place) *pool {
	if p.mate {
		return nil
	}
	return t.pools[t.bots[p.side]]
}

// gather waits until the program of each seat has asked for a match, or has failed to.
func (t *activeGame) gather(ctx context.Context) error {
	var seats errgroup.Group
	for seat := range t.places {
		p := &t.places[seat]
		if pool := t.poolOf(p); pool != nil {
			seats.Go(func() (err error) {
				p.process, p.guest, err = pool.take(ctx)
				if err == nil && p.guest == nil {
					what := cmp.Or(p.process.ending(), fmt.Sprintf("took over %v", t.Startup))
					t.blame(seat, what+" before asking for a match")
				}
				return err
			})
		}
	}
	return seats.Wait()
}

// houseOf is the bot that plays a seat inside this process, or nil.
func (t *activeGame) houseOf(p place) *games.BotSpec {
	if p.mate {
		return &t.Mates
	}
	return t.Bots[t.bots[p.side]].House
}

// prepare gives each seat its pick. The seed chooses for a bot that has none.
func (t *activeGame) prepare(request games.Request) (games.Setup, error) {
	for seat, p := range t.places {
		pick := int(uint64(t.seed) % uint64(max(len(t.info.Picks), 1)))
		if p.guest != nil {
			pick = p.guest.Pick
		} else if own := t.picks[t.bots[p.side]]; own >= 0 && !p.mate {
			pick = own
		}
		request.Seats[seat].Pick = pick
	}
	return games.Prepare(t.Game, request)
}

// start makes the match and seats the programs.
func (t *activeGame) start(ctx context.Context, request games.Request) (*lobby.LiveMatch, error) {
	config := match.Config{
		ID: fmt.Sprint("duel", t.number), Game: t.Game, House: map[int]games.BotSpec{},
		Unrecorded: t.ReplayDir == "", Opening: t.Openings, Latency: t.Latency, Fingerprint: true,
	}
	for seat, p := range t.places {
		if spec := t.houseOf(p); spec != nil {
			config.House[seat] = *spec
		}
	}
	var err error
	config.Setup, err = t.prepare(request)
	if err != nil {
		return nil, err
	}
	if err := t.attend(ctx, &config); err != nil {
		return nil, err
	}
	live, err := host.NewMatch(config)
	if err != nil {
		return nil, err
	}
	t.run = live.Run
	if t.attending != nil {
		t.attending.Follow(t.run)
	}
	for seat, p := range t.places {
		if p.guest != nil {
			err = errors.Join(err, p.guest.Start(live, seat))
		}
	}
	return live, err
}

// drive runs the match to its end, or to the first fault.
func (t *activeGame) drive(ctx context.Context) match.Outcome {
	if len(t.faults) > 0 {
		t.run.Abort(games.Forfeit)
	}
	if !slices.ContainsFunc(t.places, func(p place) bool { return p.process != nil }) {
		defer context.AfterFunc(ctx, func() { t.run.Abort(match.ServerStopped) })()
		for t.run.Tick() { // nobody to wait for
		}
		return t.run.Outcome()
	}
	var watchers sync.WaitGroup
	defer watchers.Wait()
	for seat, p := range t.places {
		if p.guest != nil {
			watchers.Go(func() { t.watch(seat) })
		}
	}
	pace := t.Pace
	if t.attending != nil && pace.Lockstep {
		pace.Ticked = func() { t.awaitAttending(ctx) }
	}
	if pace.Lockstep {
		pace.Overdue = func(seats []int) {
			for _, seat := range seats {
				t.blameSilence(seat, pace.Period)
			}
			if len(seats) > 0 {
				t.run.Abort(games.Forfeit)
			}
		}
	}
	return t.run.Drive(ctx, pace)
}

// forfeit gives an aborted match to the side without a fault. With faults on both it is a draw.
func (t *activeGame) forfeit(outcome *match.Outcome) {
	var faulty [2]bool
	for seat := range t.faults {
		faulty[t.places[seat].side] = true
	}
	outcome.Void, outcome.Unrated = false, ""
	if faulty[0] != faulty[1] {
		outcome.Winner = slices.Index(faulty[:], false)
	}
	for seat, p := range t.places {
		outcome.Seats[seat].Side = p.side // which may not have been dealt yet
	}
	if outcome.Replay != nil {
		outcome.Replay.Result = &outcome.Result
	}
}

// tell gives the programs their results, as the ladder would.
func (t *activeGame) tell(live *lobby.LiveMatch, outcome match.Outcome) {
	record := host.Result(live, outcome, unrated)
	for seat, p := range t.places {
		if p.guest != nil {
			p.guest.End(lobby.MatchEnd{Match: record, Seat: seat})
		}
	}
}

func (t *activeGame) record(outcome match.Outcome) (game *played, err error) {
	game = &played{
		Game: Game{Number: t.number, Seed: t.seed, End: outcome.End, Ticks: outcome.Ticks},
		Bots: t.bots, WinningSide: outcome.Winner, Fingerprint: outcome.Fingerprint,
	}
	for side, bot := range t.bots {
		game.Sides[side] = t.Bots[bot].Name
		if side == outcome.Winner {
			game.Winner = &game.Sides[side]
		}
	}
	for seat, p := range t.places {
		if !p.mate {
			game.Seats[p.side] = append(game.Seats[p.side], outcome.Seats[seat])
		}
		if what, faulty := t.faults[seat]; faulty {
			fault := Fault{Bot: game.Sides[p.side], Seat: seat, What: what, Stderr: p.log}
			if p.process != nil {
				fault.Stderr = p.process.stderr.String()
			}
			game.Faults = append(game.Faults, fault)
		}
	}
	if outcome.Replay != nil {
		game.Recording, err = outcome.Replay.File()
	}
	return game, err
}

// release keeps each program for another game, unless it was at fault.
func (t *activeGame) release() {
	if t.attending != nil {
		t.attending.Close()
	}
	for seat, p := range t.places {
		if _, faulty := t.faults[seat]; p.process != nil {
			p.process.refusal.Store(nil)
			t.poolOf(&p).release(p.process, !faulty)
		}
	}
}
