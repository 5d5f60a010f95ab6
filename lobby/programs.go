package lobby

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

const (
	// placementMatches are played without a rest, so that an author soon sees a result.
	placementMatches = 5
	programPoll      = 2 * time.Second
	// workSlice is how long stored programs run before they pay for it with a pause.
	workSlice = 5 * time.Millisecond
)

// ProgramSettings limit the bots that players leave with the arena.
type ProgramSettings struct {
	CPU  float64       `name:"cpu" default:"0.1" help:"The share of one core that stored bots may use, from 0 (they neither play nor are taken) to 1."`
	Rest time.Duration `default:"30m" help:"The least time between a stored bot's matches, after its first five."`
	Max  int           `default:"1000" help:"How many stored bots the arena keeps."`
}

func (s ProgramSettings) check() error {
	if !(s.CPU >= 0 && s.CPU <= 1) || s.Rest < 0 || s.Max < 0 {
		return errors.New("stored-cpu must be from 0 to 1, and stored-rest and stored-max not below 0")
	}
	return nil
}

// ErrNoPrograms refuses a program that would never play.
const ErrNoPrograms store.Refusal = "this arena does not run stored bots"

// Submission is what came of storing a program.
type Submission struct {
	Program  games.Program
	Remarks  []string
	Replaced bool
}

// Submit checks a program and stores it as the player's one for that game. A store.Refusal says
// what is wrong with it, and leaves any earlier one in place.
func (l *Lobby) Submit(ctx context.Context, player store.Player, game games.Programmable, upload store.Upload) (s Submission, err error) {
	if l.config.Programs.CPU == 0 {
		return s, ErrNoPrograms
	}
	if s.Program, s.Remarks, err = l.compile(game, upload); err != nil {
		return s, store.Refusal(err.Error())
	}
	if _, err := l.config.Store.MarkBot(ctx, player); err != nil {
		return s, err
	}
	s.Replaced, err = l.config.Store.SaveProgram(ctx, player.ID, game.Info().Name, s.Program.String(), upload, l.config.Programs.Max)
	return s, err
}

// compile keeps a panic to the upload that caused it.
func (l *Lobby) compile(game games.Programmable, upload store.Upload) (_ games.Program, _ []string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			l.config.Log.Error("compiling a stored bot panicked", zap.Any("cause", cause), zap.Stack("stack"))
			err = errors.New("the arena could not compile this bundle; its log says why")
		}
	}()
	return game.Compile(upload.Bundle, upload.Args)
}

// absentee is a player whose stored program takes the seat.
type absentee struct {
	player  store.Player
	program games.Program
}

// throttle holds one goroutine to a share of a core. It counts time on the clock, which is never
// less than the processor's.
type throttle struct {
	share float64
	since time.Time // when the unpaid work began
	stop  <-chan struct{}
}

// pay pauses for the work done so far and for a further time. It returns false once the lobby closes.
func (t *throttle) pay(further time.Duration) bool {
	const longestPause = 24 * time.Hour
	owed := min(float64(time.Since(t.since))*(1/t.share-1), float64(longestPause))
	select {
	case <-t.stop:
		return false
	case <-time.After(time.Duration(owed) + further):
		t.since = time.Now()
		return true
	}
}

// runPrograms plays the stored programs' matches, one at a time and as fast as their share allows.
func (l *Lobby) runPrograms() {
	var programmable []games.Programmable
	for _, game := range l.config.Games {
		if game, ok := game.(games.Programmable); ok {
			programmable = append(programmable, game)
		}
	}
	if len(programmable) == 0 || l.config.Programs.CPU == 0 {
		return
	}
	t := &throttle{share: l.config.Programs.CPU, since: time.Now(), stop: l.stop}
	for idle := time.Duration(0); t.pay(idle); {
		if idle = programPoll; l.config.Cluster != nil && l.config.Cluster.Hall() == nil {
			continue // they are the leader's to play
		}
		for _, game := range programmable {
			if l.Trouble() != nil {
				break
			}
			entrants, err := l.drawPrograms(game, t)
			if err != nil {
				l.config.Log.Warn("stored bots not read", zap.Error(err))
			}
			if len(entrants) > 0 && l.playPrograms(game, entrants, t) {
				idle = 0
			}
		}
	}
}

// drawPrograms seats the program that has waited longest, with others that are due.
func (l *Lobby) drawPrograms(game games.Programmable, t *throttle) (entrants []entrant, err error) {
	db, info, ctx := l.config.Store, game.Info(), context.Background()
	due, err := db.DuePrograms(ctx, info.Name, placementMatches, time.Now().Add(-l.config.Programs.Rest))
	if due = l.withoutPresentAuthors(due); len(due) == 0 {
		return nil, err
	}
	// Strictly by waiting time, the same players would always meet.
	others := due[1:min(len(due), 3*info.Seats)]
	rand.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	for _, stored := range due[:min(len(due), info.Seats)] {
		absent, err := l.loadProgram(ctx, game, stored)
		if err != nil || !t.pay(0) {
			return nil, err
		}
		if absent != nil {
			entrants = append(entrants, entrant{absent: absent, ticket: Ticket{Region: NoRegion}})
		}
	}
	return entrants, nil
}

func (l *Lobby) withoutPresentAuthors(programs []store.Program) []store.Program {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(programs, func(p store.Program) bool {
		author := l.people[identity{id: p.PlayerID}]
		return author != nil && author.holds > 0
	})
}

// loadProgram returns nil for a program that is gone, or that this arenad no longer accepts.
func (l *Lobby) loadProgram(ctx context.Context, game games.Programmable, stored store.Program) (*absentee, error) {
	db := l.config.Store
	upload, err := db.TakeProgram(ctx, stored)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	program, _, err := l.compile(game, upload)
	if err != nil {
		return nil, db.BenchProgram(ctx, stored, err.Error())
	}
	player, err := db.Player(ctx, stored.PlayerID)
	return &absentee{player, program}, err
}

// playPrograms sees one match through to its stored result, and reports whether it could start.
func (l *Lobby) playPrograms(game games.Game, entrants []entrant, t *throttle) bool {
	l.mu.Lock()
	m := l.open(l.newMatchID(), game, entrants, byProgram)
	l.mu.Unlock()
	if m == nil {
		return false
	}
	for _, e := range entrants {
		if e.absent != nil && e.absent.player.Muted {
			m.Run.Tell(slices.IndexFunc(m.Seats, func(s LiveSeat) bool { return s.Name == e.absent.player.Handle }), games.Muted)
		}
	}
	settled := make(chan struct{})
	go func() {
		defer close(settled)
		l.supervise(m)
	}()
	for m.Run.Tick() {
		m.Run.WaitWhileHeld()
		// Nobody is waiting for this match, so it is not worth holding up a stop.
		if time.Since(t.since) >= workSlice && (!t.pay(0) || l.Trouble() == ErrDraining) {
			m.Run.Abort(match.ServerStopped)
		}
	}
	<-settled
	return true
}
