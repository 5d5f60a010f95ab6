package contest

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

const (
	// otherMatchLimit is how long an entry that is in some other match is waited for.
	otherMatchLimit = 10 * time.Minute
	// repeatWait is the most that an entry is waited for when it has not been seen since it last forfeited.
	repeatWait = 5 * time.Second
)

// entry is a contestant, with what the director has seen of it.
type entry struct {
	store.Contestant
	waiting bool      // in the queue or the lounge
	absent  bool      // it has been waited for long enough
	missed  bool      // it has been absent since it was last seen
	seenAt  time.Time // when it was last waiting or in a contest's game
	hereAt  time.Time // when it was last in any match
	spoiled int       // games in a row whose seat it did not take
}

func (e *entry) connected() bool { return e.Version == 0 }

func (r *run) inPlay(f store.Fixture) bool {
	return r.director.attempts[f.MatchID] != nil || slices.Contains(r.elsewhere, f.Number)
}

// expected lists the connected entries that have a game to come, or may have in the next round.
func (r *run) expected() (entries []int) {
	wanted := make([]bool, len(r.entries))
	for _, f := range slices.Backward(r.fixtures) {
		if f.Round < r.round() {
			break
		}
		for _, seat := range f.Seats {
			wanted[seat.Entry] = wanted[seat.Entry] || f.State == store.Owed || f.Round < r.Rounds
		}
	}
	for i := range r.entries {
		if wanted[i] && r.entries[i].connected() {
			entries = append(entries, i)
		}
	}
	return entries
}

// takeRoll finds out who is waiting and who is absent.
func (r *run) takeRoll() {
	here, seated := map[int64]bool{}, map[int64]bool{}
	for _, player := range r.director.matchmaker.Players(r.Game) {
		here[player.ID] = true
	}
	for _, a := range r.director.attempts { // of every contest, since a player may be in several
		for _, id := range a.players {
			seated[id] = true
		}
	}
	for _, number := range r.elsewhere {
		for _, seat := range r.fixture(number).Seats {
			seated[r.entries[seat.Entry].PlayerID] = true
		}
	}
	blameless := r.director.lobby.Trouble() != nil // nobody can queue
	for i := range r.entries {
		e := &r.entries[i]
		e.waiting = e.connected() && r.director.matchmaker.IsWaiting(r.Game, e.PlayerID)
		e.observe(seated[e.PlayerID] || blameless, here[e.PlayerID], time.Duration(r.WaitMs)*time.Millisecond)
	}
}

// observe decides whether an entry is absent. One that is only here is in a match that no contest gave it.
func (e *entry) observe(excused, here bool, wait time.Duration) {
	if e.waiting || excused {
		e.seenAt = time.Now()
	}
	if here {
		e.hereAt = time.Now()
	}
	e.missed = e.missed && !e.waiting
	if e.missed {
		wait = min(wait, repeatWait)
	}
	unseen := time.Since(e.seenAt)
	gone := unseen > wait && (time.Since(e.hereAt) > wait || unseen > otherMatchLimit)
	e.absent = e.connected() && (gone || e.spoiled >= maxVoids)
}

// startOnClock starts every game whose connected entries are waiting, and gives up on those who are absent.
func (r *run) startOnClock(ctx context.Context) error {
	r.forClock = slices.DeleteFunc(r.forClock, func(number int) bool { return r.fixture(number).State != store.Owed })
	if len(r.forClock) == 0 {
		return nil
	}
	r.takeRoll()
	if r.director.lobby.Trouble() != nil {
		return nil
	}
	var forfeits []store.Fixture
	// Full tables go first, so that a latecomer loses only the games that others are waiting for.
	for _, full := range []bool{true, false} {
		for _, number := range r.forClock {
			f := r.fixture(number)
			absent, ready := r.attendance(f)
			if !ready || r.inPlay(f) || full != (len(absent) == 0) {
				continue
			}
			unfit, err := r.start(ctx, f, absent)
			if err != nil {
				return err
			}
			if len(unfit) > 0 {
				forfeits = append(forfeits, forfeit(f, unfit))
			}
		}
	}
	return r.save(ctx, forfeits...)
}

// attendance lists a game's absent entries, and reports whether all the others are ready.
func (r *run) attendance(f store.Fixture) (absent []int, ready bool) {
	for _, seat := range f.Seats {
		e := &r.entries[seat.Entry]
		if e.absent {
			absent = append(absent, seat.Entry)
		} else if e.connected() && !e.waiting {
			return nil, false
		}
	}
	return absent, true
}

// start has a game played without those absent. If it cannot go on without them, it returns who forfeits.
func (r *run) start(ctx context.Context, f store.Fixture, absent []int) (unfit []int, err error) {
	for _, index := range absent {
		r.entries[index].missed = true
	}
	d := r.director
	entrants, unfit, err := r.entrants(ctx, f, absent)
	if err != nil || len(unfit) > 0 {
		return unfit, err
	}
	if !slices.ContainsFunc(entrants, func(e lobby.Entrant) bool { return e.Bot == nil && e.Player.ID != 0 }) {
		if r.absentFrom[f.Number] == nil {
			r.forWorkers = append(r.forWorkers, f.Number)
		}
		r.absentFrom[f.Number] = absent
		return nil, nil
	}
	a := &attempt{contest: r.ID, number: f.Number, matchID: f.MatchID}
	for _, e := range entrants {
		if e.Bot == nil {
			a.players = append(a.players, e.Player.ID)
		}
	}
	terms := lobby.Terms{MatchID: f.MatchID}
	if r.info.Showing == games.ShowAll {
		terms.Seed = f.Seed // in a game with secrets, the first of a pair would give away the second's
	}
	err = d.matchmaker.Start(r.Game, entrants, terms, func(result *store.Match) {
		a.match = result
		go d.report(ctx, a)
	})
	if err == nil {
		d.begin(a)
	} else if !errors.Is(err, lobby.ErrNotWaiting) {
		d.warn(ctx, r.Name, err)
	}
	for _, seat := range f.Seats {
		r.entries[seat.Entry].waiting = false
	}
	return nil, nil
}

// entrants seats a game. At a mixed table the house stands in for those who cannot play, and otherwise they are
// returned as unfit. It reads only what a run never changes, so a worker may call it.
func (r *run) entrants(
	ctx context.Context, f store.Fixture, absent []int,
) (entrants []lobby.Entrant, unfit []int, err error) {
	dealt := 0
	for _, seat := range f.Seats {
		var seated []lobby.Entrant
		if !slices.Contains(absent, seat.Entry) {
			seated, err = r.seat(ctx, f, seat)
			if err != nil {
				return nil, nil, err
			}
		}
		if len(seated) == 0 {
			unfit = append(unfit, seat.Entry)
		} else if r.rules.Mixed() {
			seated[0].Dealt = seat.Side == 1
			dealt += seat.Side
		}
		entrants = append(entrants, seated...)
	}
	if !r.rules.Mixed() || len(entrants) == 0 {
		return entrants, unfit, nil
	}
	for len(entrants) < r.info.Seats {
		house := lobby.HouseEntrant(r.info, r.info.UsualHouse()) // the same at every table
		house.Dealt = dealt < r.info.Dealt
		dealt++
		entrants = append(entrants, house)
	}
	return entrants, nil, nil
}

// seat returns nothing for a hosted bot that is gone or banned.
func (r *run) seat(ctx context.Context, f store.Fixture, seat store.FixtureSeat) ([]lobby.Entrant, error) {
	e := &r.entries[seat.Entry]
	if e.connected() {
		return []lobby.Entrant{{Player: store.Player{ID: e.PlayerID, Handle: e.Handle}, Side: seat.Side}}, nil
	}
	v, err := r.director.store.Version(ctx, store.Entry{PlayerID: e.PlayerID, Game: r.Game, Version: e.Version})
	if errors.Is(err, store.ErrNotFound) || v.Owner.Banned {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	bot := hosted.Listing(v)
	if bot.Pick < 0 {
		// It is the same in both games of a pair.
		bot.Pick = rand.New(rand.NewPCG(uint64(f.Seed), uint64(seat.Entry))).IntN(max(1, len(r.info.Picks)))
	}
	return bot.Entrants(r.info, seat.Side), nil
}

// startOffline gives the next game among hosted bots to a worker, and reports whether there was one.
func (r *run) startOffline(ctx context.Context) (started bool) {
	for len(r.forWorkers) > 0 {
		f := r.fixture(r.forWorkers[0])
		r.forWorkers = r.forWorkers[1:]
		absent := r.absentFrom[f.Number]
		delete(r.absentFrom, f.Number)
		if f.State == store.Owed && !r.inPlay(f) {
			r.playOffline(ctx, f, absent)
			return true
		}
	}
	return false
}

func (r *run) playOffline(ctx context.Context, f store.Fixture, absent []int) {
	d := r.director
	a := &attempt{contest: r.ID, number: f.Number, matchID: f.MatchID, offline: true}
	d.begin(a)
	d.playing.Go(func() {
		var err error
		a.match, a.unfit, err = r.playInWorker(ctx, f, absent)
		if err != nil {
			d.warn(ctx, r.Name, err)
			select {
			case <-ctx.Done():
				return
			case <-time.After(pollEvery):
			}
		}
		d.report(ctx, a)
	})
}

func (r *run) playInWorker(ctx context.Context, f store.Fixture, absent []int) (*store.Match, []int, error) {
	d := r.director
	entrants, unfit, err := r.entrants(ctx, f, absent)
	if err != nil || len(unfit) > 0 {
		return nil, unfit, err
	}
	table := d.lobby.NewTable(r.info, lobby.ByContest, entrants)
	table.MatchID = f.MatchID
	played, err := d.workers.Play(ctx, table, f.Seed)
	if owner := r.spoiler(played, err); owner != 0 {
		at := slices.IndexFunc(f.Seats, func(s store.FixtureSeat) bool { return r.entries[s.Entry].PlayerID == owner })
		return r.playInWorker(ctx, f, append(absent, f.Seats[at].Entry))
	}
	if err != nil {
		return nil, nil, err
	}
	played.Mode = store.ContestMode
	end, err := d.lobby.Settle(ctx, played.Record)
	if err != nil {
		return nil, nil, err
	}
	return &end.Match, nil, nil
}

// spoiler is the owner of a bot without which a game must be played afresh, or 0. A fault ends a worker's match,
// and at a mixed table that would cost the bot's whole side the game.
func (r *run) spoiler(played hosted.Played, err error) (playerID int64) {
	if failed, ok := errors.AsType[*hosted.LoadError](err); ok {
		return failed.Entry.PlayerID
	}
	for _, report := range played.Reports {
		if report.Fault != "" && r.rules.Mixed() && played.End == games.Forfeit {
			return report.PlayerID
		}
	}
	return 0
}
