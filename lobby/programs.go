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
func (l *Lobby) Submit(
	ctx context.Context, player store.Player, game games.Programmable, upload store.Upload,
) (s Submission, err error) {
	if l.config.Programs.CPU == 0 {
		return s, ErrNoPrograms
	}
	s.Program, s.Remarks, err = l.compile(game, upload)
	if err != nil {
		return s, store.Refusal(err.Error())
	}
	if _, err := l.config.Store.MarkBot(ctx, player); err != nil {
		return s, err
	}
	s.Replaced, err = l.config.Store.SaveProgram(
		ctx, player.ID, game.Info().Name, s.Program.String(), upload, l.config.Programs.Max)
	return s, err
}

// compile keeps a panic to the upload that caused it.
func (e *environment) compile(game games.Programmable, upload store.Upload) (_ games.Program, _ []string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			e.config.Log.Error("compiling a stored bot panicked", zap.Any("cause", cause), zap.Stack("stack"))
			err = errors.New("the arena could not compile this bundle; its log says why")
		}
	}()
	return game.Compile(upload.Bundle, upload.Args)
}

// programRunner plays the stored programs' matches, one at a time and as fast as their share allows.
type programRunner struct{ *Lobby }

// storedProgram takes a seat for a player who is away.
type storedProgram struct {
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

func (r programRunner) run() {
	var programmable []games.Programmable
	for _, game := range r.config.Games {
		if game, ok := game.(games.Programmable); ok {
			programmable = append(programmable, game)
		}
	}
	if len(programmable) == 0 || r.config.Programs.CPU == 0 {
		return
	}
	t := &throttle{share: r.config.Programs.CPU, since: time.Now(), stop: r.stop}
	for idle := time.Duration(0); ; {
		open := t.pay(idle)
		if !open {
			return
		}
		idle = programPoll
		for _, game := range programmable {
			if r.Matchmaker() == nil || r.Trouble() != nil { // they are the leader's to play
				break
			}
			programs, err := r.draw(game, t)
			if err != nil {
				r.config.Log.Warn("stored bots not read", zap.Error(err))
			}
			played := r.play(game.Info(), programs, t)
			if played {
				idle = 0
			}
		}
	}
}

// draw picks the program that has waited longest, with others that are due.
func (r programRunner) draw(game games.Programmable, t *throttle) (programs []storedProgram, err error) {
	db := r.config.Store
	info := game.Info()
	ctx := context.Background()
	due, err := db.DuePrograms(ctx, info.Name, placementMatches, time.Now().Add(-r.config.Programs.Rest))
	due = slices.DeleteFunc(due, func(p store.Program) bool { return r.presence.has(p.PlayerID) })
	if len(due) == 0 {
		return nil, err
	}
	// Strictly by waiting time, the same players would always meet.
	others := due[1:min(len(due), 3*info.Seats)]
	rand.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	for _, stored := range due[:min(len(due), info.Seats)] {
		loaded, err := r.load(ctx, game, stored)
		if err != nil {
			return nil, err
		}
		open := t.pay(0)
		if !open {
			return nil, nil
		}
		if loaded != nil {
			programs = append(programs, *loaded)
		}
	}
	return programs, nil
}

// load returns nil for a program that is gone, or that this arenad no longer accepts.
func (r programRunner) load(
	ctx context.Context, game games.Programmable, stored store.Program,
) (*storedProgram, error) {
	db := r.config.Store
	upload, err := db.TakeProgram(ctx, stored)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	program, _, err := r.compile(game, upload)
	if err != nil {
		return nil, db.BenchProgram(ctx, stored, err.Error())
	}
	player, err := db.Player(ctx, stored.PlayerID)
	return &storedProgram{player, program}, err
}

// play sees one match through to its stored result, and reports whether it could start.
func (r programRunner) play(game *games.Info, programs []storedProgram, t *throttle) bool {
	if len(programs) == 0 {
		return false
	}
	var entrants []Entrant
	specs := map[int64]games.BotSpec{}
	for _, p := range programs {
		owner := standing{ratings: p.player.Ratings}
		bot := HostedBot{Owner: p.player, Game: game.Name, Rating: owner.rating(game.Name, r.config.Rating)}
		entrants = append(entrants, Entrant{Player: p.player, Bot: &bot, Rating: bot.Rating})
		specs[p.player.ID] = games.BotSpec{Rated: true, Program: p.program, Owner: p.player.Handle}
	}
	assignSides(game, entrants)
	load := func(bot HostedBot) (games.BotSpec, error) { return specs[bot.Owner.ID], nil }
	m, _ := r.matches.start(r.NewTable(game, ByArena, entrants), nil, load, func(*match.Run) {})
	if m == nil {
		return false
	}
	for m.Run.Tick() {
		m.Run.WaitWhileHeld()
		if time.Since(t.since) < workSlice {
			continue
		}
		// Nobody is waiting for this match, so it is not worth holding up a stop.
		open := t.pay(0)
		if !open || r.Trouble() == ErrDraining {
			m.Run.Abort(match.ServerStopped)
		}
	}
	<-m.finished
	return true
}
