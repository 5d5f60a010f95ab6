// Package host is one private Crewrift table that stands in for the original server: the same
// routes, slots, tokens and results, and no database.
package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/transport/ws"
)

// Config describes a table.
type Config struct {
	File   *rules.File
	Map    *games.Map
	House  int // how many of the seats that the lobby waits for go to house bots, from the last
	Level  int // theirs
	Record bool
	// Playback, if set, is shown in a loop instead of a game, and the fields above are not used.
	Playback *replay.Replay

	// OperatorToken guards the all-seeing and control routes. If empty, they are open to this machine only.
	OperatorToken string
	Log           *zap.Logger
}

// Table is the game and its sockets.
type Table struct {
	config  Config
	run     *match.Run
	game    *rules.Game // read only under the run's lock, or once it has ended
	serving sync.WaitGroup

	mu      sync.Mutex // taken before the run's lock
	seats   []seat
	kicked  map[string]bool // names, until the next restart
	sockets map[*ws.Conn]struct{}
	closed  bool
}

// New sets a table up. Nothing moves until Run.
func New(config Config) (t *Table, err error) {
	t = &Table{config: config, kicked: map[string]bool{}, sockets: map[*ws.Conn]struct{}{}}
	runConfig := match.Config{ID: "host", Game: crewrift.New(), Unrecorded: !config.Record, Log: config.Log}
	if config.Playback != nil {
		runConfig.Game = playbackGame{runConfig.Game, config.Playback}
		t.run, err = match.New(runConfig)
		return t, err
	}
	if runConfig.Setup, runConfig.House, err = t.arrange(); err != nil {
		return nil, err
	}
	if t.run, err = match.New(runConfig); err != nil {
		return nil, err
	}
	t.run.Inspect(func(m games.Match, _ int) { t.game = m.(*crewrift.Match).Game() })
	return t, nil
}

func (t *Table) arrange() (games.Setup, map[int]games.BotSpec, error) {
	file := *t.config.File
	needed := file.Needed()
	if t.config.House < 0 || t.config.House > needed {
		return games.Setup{}, nil, fmt.Errorf(
			"--house must be from 0 to %d, the number of players that this table needs", needed)
	}
	t.seats = make([]seat, rules.MaxSeats)
	if file.ClosedRoster {
		t.seats = t.seats[:needed]
		if slot := slices.Index(file.Tokens[:needed-t.config.House], ""); slot >= 0 {
			return games.Setup{}, nil, fmt.Errorf(
				"closedRoster needs a token for every slot, but slot %d has none", slot)
		}
	}
	house := map[int]games.BotSpec{}
	seats := make([]games.Seat, len(t.seats))
	for slot := needed - t.config.House; slot < needed; slot++ {
		house[slot] = games.BotSpec{Level: t.config.Level}
		seats[slot].Name = cmp.Or(t.configuredName(slot), fmt.Sprint("House", slot+1))
		t.seats[slot] = seat{house: true, name: seats[slot].Name}
	}
	if file.Seed == rules.RandomSeed {
		// The original takes the clock, from which a seat could work out the roles.
		var bytes [8]byte
		_, _ = rand.Read(bytes[:]) // never fails
		file.Seed = int64(binary.LittleEndian.Uint64(bytes[:]) >> 11)
	}
	setup, err := crewrift.NewSetup(&file, seats, t.config.Map)
	return setup, house, err
}

// Outcome is what a table leaves behind.
type Outcome struct {
	Results *rules.Results // nil after a playback
	Replay  *replay.Replay // nil unless recorded
	Fault   bool           // the game panicked
}

// Run plays until the last game ends or ctx does.
func (t *Table) Run(ctx context.Context, pace match.Pace) Outcome {
	if t.game == nil {
		return Outcome{Fault: t.run.Drive(ctx, pace).End == match.ServerFault}
	}
	// Time-outs are counted in ticks, so quick bots must not run down the clock of an absent one.
	pace.Expecting = func(games.Match) bool { return t.game.Expecting() }
	outcome := t.run.Drive(ctx, pace)
	return Outcome{Results: new(t.game.Results()), Replay: outcome.Replay, Fault: outcome.End == match.ServerFault}
}

// Close says goodbye on every socket, and waits for them to end.
func (t *Table) Close() {
	t.mu.Lock()
	t.closed = true
	for socket := range t.sockets {
		socket.End(disconnect.Clean, "the table has closed")
	}
	t.mu.Unlock()
	t.serving.Wait()
}

// open keeps track of a new socket until serve has finished with it. It needs the table's lock.
func (t *Table) open(socket *ws.Conn) {
	t.sockets[socket] = struct{}{}
	t.serving.Add(1)
}

// serve carries a socket's messages until it ends, and then calls release under the table's lock.
func (t *Table) serve(socket *ws.Conn, conn *match.Conn, log *zap.Logger, release func()) {
	defer t.serving.Done()
	var ignored int
	reason := socket.Serve(func(message []byte) {
		if err := conn.Receive(message); err != nil {
			ignored++
			if ignored == 1 {
				log.Warn("bad message ignored; any more are only counted", zap.Error(err))
			}
		}
	}, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.sockets, socket)
		conn.Close()
		release()
	})
	log.Info("disconnected", zap.String("reason", string(reason)), zap.Int("badMessages", ignored))
}
