package contest

import (
	"context"
	"slices"
	"time"

	"github.com/arenad/arenad/contest/format"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

// maxVoids is how often a game may be void, or an entry spoil one, before that is given up.
const maxVoids = 3

// run is the director's copy of one running contest.
type run struct {
	store.Contest
	director *director
	info     *games.Info
	rules    format.Rules
	entries  []entry
	fixtures []store.Fixture
	owed     int
	// These number the owed games. Those that wait for a worker are among hosted bots alone.
	forWorkers, forClock []int
	elsewhere            []int // those that were in play at the last check, perhaps from an earlier leader
	// absentFrom has, by number, who is missing from a mixed table that is left with hosted bots alone.
	absentFrom map[int][]int
	checkedAt  time.Time
}

func (d *director) load(ctx context.Context, c store.Contest) (*run, error) {
	info, err := d.game(c.Game)
	if err != nil {
		return nil, err
	}
	contestants, err := d.store.Contestants(ctx, c)
	if err != nil {
		return nil, err
	}
	fixtures, err := d.store.Fixtures(ctx, c)
	if err != nil {
		return nil, err
	}
	r := &run{Contest: c, director: d, info: info, rules: rulesOf(c, info, len(contestants))}
	r.absentFrom = map[int][]int{}
	for _, contestant := range contestants {
		r.entries = append(r.entries, entry{Contestant: contestant})
	}
	r.add(fixtures)
	return r, nil
}

func (r *run) add(fixtures []store.Fixture) {
	r.fixtures = append(r.fixtures, fixtures...)
	for _, f := range fixtures {
		if f.State == store.Owed {
			r.owed++
			r.enqueue(f)
		}
	}
	for i := range r.entries {
		r.entries[i].seenAt = time.Now()
		r.entries[i].spoiled = min(r.entries[i].spoiled, maxVoids-1) // one more chance in each round
	}
}

func (r *run) enqueue(f store.Fixture) {
	if !slices.ContainsFunc(f.Seats, func(s store.FixtureSeat) bool { return r.entries[s.Entry].connected() }) {
		r.forWorkers = append(r.forWorkers, f.Number)
	} else {
		r.forClock = append(r.forClock, f.Number)
	}
}

func (r *run) fixture(number int) store.Fixture { return r.fixtures[number-1] }

func (r *run) round() int { return r.fixtures[len(r.fixtures)-1].Round }

// advance catches up with the store, draws the next round when this one is over, and starts games on the clock.
func (r *run) advance(ctx context.Context, seatsChanged bool) error {
	if r.owed == 0 || time.Since(r.checkedAt) > checkEvery {
		if err := r.check(ctx); err != nil {
			return err
		}
	}
	if r.owed == 0 {
		next := drawNext(r.rules, r.fixtures)
		if len(next) == 0 {
			r.State = store.ContestFinished
			return r.director.store.EndContest(ctx, r.Name, store.ContestRunning, r.State, "")
		}
		if err := r.director.store.AddFixtures(ctx, r.Name, next); err != nil {
			return err
		}
		r.add(next)
	} else if !seatsChanged {
		return nil
	}
	return r.startOnClock(ctx)
}

// check records the results that the store has and this run has not.
func (r *run) check(ctx context.Context) (err error) {
	db := r.director.store
	r.checkedAt = time.Now()
	// In this order, a match that ends meanwhile is in at least one of the lists.
	r.elsewhere, err = db.FixturesInPlay(ctx, r.Contest)
	if err != nil {
		return err
	}
	r.elsewhere = slices.DeleteFunc(r.elsewhere, func(number int) bool { return number > len(r.fixtures) })
	numbers, err := db.UnrecordedFixtures(ctx, r.Contest, r.round())
	if err != nil {
		return err
	}
	var changed []store.Fixture
	for _, number := range numbers {
		if number > len(r.fixtures) {
			return store.ErrNotFound // another director has added to it
		}
		f := r.fixture(number)
		if r.director.attempts[f.MatchID] != nil {
			continue
		}
		m, err := db.Match(ctx, f.MatchID)
		if err != nil {
			return err
		}
		changed = append(changed, r.after(f, &m))
	}
	return r.save(ctx, changed...)
}

func (r *run) conclude(ctx context.Context, a *attempt) error {
	f := r.fixture(a.number)
	switch {
	case f.MatchID != a.matchID || f.State != store.Owed:
		return nil
	case a.match != nil:
		return r.save(ctx, r.after(f, a.match))
	case len(a.unfit) > 0:
		return r.save(ctx, forfeit(f, a.unfit))
	}
	// A worker that died may have been killed by a bot. A table on the clock was lost with its node.
	return r.save(ctx, again(f, a.offline))
}

func (r *run) save(ctx context.Context, changed ...store.Fixture) error {
	if len(changed) == 0 {
		return nil
	}
	var changes []store.FixtureChange
	for _, f := range changed {
		changes = append(changes, store.FixtureChange{Old: r.fixture(f.Number), New: f})
	}
	if err := r.director.store.ChangeFixtures(ctx, r.Name, changes); err != nil {
		return err
	}
	for _, change := range changes {
		f := change.New
		r.fixtures[f.Number-1] = f
		r.elsewhere = slices.DeleteFunc(r.elsewhere, func(number int) bool { return number == f.Number })
		if change.Old.State == store.Owed {
			r.owed--
		}
		if f.State == store.Owed {
			r.owed++
			r.forClock = slices.DeleteFunc(r.forClock, func(number int) bool { return number == f.Number })
			r.enqueue(f)
		}
	}
	return nil
}

// after is a fixture once its match is over. It also notes who has spoiled a match by not taking its seat.
func (r *run) after(f store.Fixture, m *store.Match) store.Fixture {
	blamed := false
	played := decide(f, store.Played, func(index int) store.Outcome {
		e := &r.entries[index]
		seat := m.SeatOf(store.Entry{PlayerID: e.PlayerID, Game: m.Game, Version: e.Version})
		switch {
		case seat.PlayerID == 0:
			return store.Loss // the house had its seat
		case seat.Unrated == games.SeatNotTaken:
			e.spoiled++
			blamed = true
			return store.Loss
		case !m.Void:
			e.spoiled = 0
		}
		return seat.Outcome
	})
	if !m.Void {
		return played
	}
	stopped := slices.Contains([]string{store.Crashed, match.ServerStopped, match.NodeLost, match.ServerStall}, m.End)
	return again(f, !blamed && !stopped && m.Unrated != store.VoidedByOperator)
}

func decide(f store.Fixture, state store.FixtureState, outcome func(entry int) store.Outcome) store.Fixture {
	f.State = state
	f.Seats = slices.Clone(f.Seats)
	for i := range f.Seats {
		f.Seats[i].Outcome = outcome(f.Seats[i].Entry)
	}
	return f
}

// again has a void game played again, unless it has been void too often for a cause that may never pass.
func again(f store.Fixture, mayRecur bool) store.Fixture {
	f = decide(f, store.Owed, func(int) store.Outcome { return "" })
	f.MatchID = store.NewMatchID()
	if mayRecur {
		f.Voids++
	}
	if f.Voids >= maxVoids {
		f.State = store.Abandoned
	}
	return f
}

func forfeit(f store.Fixture, absent []int) store.Fixture {
	return decide(f, store.Forfeited, func(entry int) store.Outcome {
		if slices.Contains(absent, entry) {
			return store.Loss
		}
		return store.Win
	})
}
