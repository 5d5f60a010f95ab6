package runner

import (
	"encoding/gob"
	"fmt"
	"os"
	"runtime"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/panics"
	"github.com/arenad/arenad/internal/system/launch"
)

// The words with which this program is run as a worker, and inside a program's sandbox.
const (
	workerCommand  = "hosted-worker"
	adapterCommand = "hosted-adapter"
)

// A priority is a worker's claim on the CPU.
type priority string

const (
	idlePriority   priority = "idle"   // only time that nothing else wants
	lowPriority    priority = "low"    // just above that, for a live match
	normalPriority priority = "normal" // its caller's
)

// Games opens one of the program's games by name, with its default settings.
type Games func(name string) (games.Game, launch.Wiring, error)

// Serve returns at once, unless a Pool has started this process. Then it does that job and exits.
func Serve(open Games, views SeatViews) {
	if len(os.Args) < 2 {
		return
	}
	switch os.Args[1] {
	case adapterCommand:
		os.Exit(adapt())
	case workerCommand:
		takePriority(priority(os.Args[len(os.Args)-1]))
		// One for the table, and one for the watchdog while a module keeps the first.
		runtime.GOMAXPROCS(2)
		newWorker(open, views).serve()
	}
}

// worker is the inside of a worker process.
type worker struct {
	open     Games
	views    SeatViews
	requests chan request
	replies  *gob.Encoder
	watchdog watchdog
	files    map[string][]byte   // by key, until they are compiled
	compiled map[string]compiled // by key
	games    map[string]openGame
}

type openGame struct {
	games.Game
	wiring launch.Wiring
}

func newWorker(open Games, views SeatViews) *worker {
	const backlog = 1024 // of a live match's ticks; past it the caller sends them together
	return &worker{
		open: open, views: views, requests: make(chan request, backlog), replies: gob.NewEncoder(os.Stdout),
		files: map[string][]byte{}, compiled: map[string]compiled{}, games: map[string]openGame{},
	}
}

// serve never returns.
func (w *worker) serve() {
	go w.read()
	for r := range w.requests {
		if r.Job == nil {
			continue // for a live match that has ended
		}
		for key, file := range r.Files {
			w.files[key] = file
		}
		if err := w.run(r); err != nil {
			w.finish(reply{Error: err.Error(), Spent: true})
		}
	}
}

// read ends the process as soon as the caller has gone, whatever a bot is doing.
func (w *worker) read() {
	decoder := gob.NewDecoder(os.Stdin)
	for {
		var r request
		if decoder.Decode(&r) != nil {
			os.Exit(0)
		}
		w.requests <- r
	}
}

func (w *worker) finish(answer reply) {
	err := w.replies.Encode(answer)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	if err != nil || answer.Spent {
		os.Exit(0)
	}
}

func (w *worker) game(name string) (game openGame, err error) {
	game, known := w.games[name]
	if known {
		return game, nil
	}
	game.Game, game.wiring, err = w.open(name)
	if err == nil {
		w.games[name] = game
	}
	return game, err
}

func (w *worker) run(r request) (err error) {
	defer panics.Catch(&err)
	game, err := w.game(r.Job.Game)
	if err != nil {
		return err
	}
	if r.View != nil {
		return w.view(game.Game, r.Job.Entrants[0], r.View)
	}
	m := newHostedMatch(w, game, r)
	defer m.close()
	// The watchdog calls this in place of the goroutine that a bot has kept for too long.
	stopWatching := w.watchdog.watch(func() { m.report(true) })
	defer stopWatching()
	if m.load() {
		if err := m.play(); err != nil {
			return err
		}
	}
	m.report(r.Live)
	return nil
}
