package train

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/table"
)

// Limits on a batch.
const (
	MaxMatches   = 1 << 16
	MaxFrameSkip = 1 << 10
)

// Config describes a batch. Its matches have the ladder's settings, unless Setup says otherwise.
type Config struct {
	Game        string          `json:"game"`
	Observation string          `json:"observation"`
	ActionSet   string          `json:"actionSet"` // for a game that has several
	Reward      string          `json:"reward"`    // "" for the game's own, or one of its shaped rewards
	Matches     int             `json:"matches"`
	Seats       []int           `json:"seats"`     // those of the caller; nil for all
	House       string          `json:"house"`     // the level that plays the others; "" for the weakest
	Picks       []string        `json:"picks"`     // by seat, such as fighters; the seed draws any that are left out
	Rotate      bool            `json:"rotate"`    // the seed moves everyone round the table, so that sides vary
	FrameSkip   int             `json:"frameSkip"` // ticks in a step
	AutoReset   bool            `json:"autoReset"` // a step that ends a match starts its next one
	Openings    bool            `json:"openings"`  // the seed plays everybody's first moves, as in a duel
	Latency     int             `json:"latency"`   // ticks before each of the caller's inputs takes effect
	Threads     int             `json:"threads"`   // the most that a step may use; 0 for every core
	Setup       json.RawMessage `json:"setup"`     // the game's own options

	// Games are where Game is looked up. Nil is SSH Fighter, Crewrift and BotStrikes.
	Games games.Catalog `json:"-"`
}

// Buffers are where a batch writes. All but Dones have a row for each of the caller's seats in each match.
type Buffers struct {
	Observations []byte    // aligned for float32
	Rewards      []float32 // summed over the step
	Outcomes     []int8    // +1 for a win and -1 for a loss, where the match is done; otherwise 0
	Dones        []bool    // by match
}

// A Batch is many matches that step together. One goroutine at a time may use it.
type Batch struct {
	*Task
	config   Config
	game     games.Game
	reward   features.Reward
	house    games.BotSpec
	picks    []int // by seat; -1 to draw one
	seats    []games.Seat
	episodes []episode
	results  []*games.Result // of the last match to end at each table
	kindName string
	workers  workers

	// The step in progress. They are here, and not in a closure, so that it allocates nothing.
	actions []int64
	out     Buffers
	stepJob func(from, to int) error
}

// episode is one match, with the caller's players.
type episode struct {
	table.Table // not a pointer, which would cost each step a cache miss
	seed        int64
	turn        int // how far the seed has moved everyone round the table
	players     []player
	history     history
	input       []byte  // scratch
	viewer      *viewer // nil until the match is drawn
}

type player struct {
	features.Seat
	number int
	shaper features.Shaper // nil for the game's own rewards
}

// NewBatch checks a config. The batch has no matches until it is reset.
func NewBatch(config Config) (*Batch, error) {
	game, task, err := config.find()
	switch {
	case err != nil:
		return nil, err
	case config.Matches < 1 || config.Matches > MaxMatches:
		return nil, fmt.Errorf("a batch has 1 to %d matches, not %d", MaxMatches, config.Matches)
	case config.FrameSkip < 1 || config.FrameSkip > MaxFrameSkip:
		return nil, fmt.Errorf("the frame skip must be from 1 to %d, not %d", MaxFrameSkip, config.FrameSkip)
	case config.Threads < 0:
		return nil, fmt.Errorf("the threads must be 1 or more, or 0 for every core, not %d", config.Threads)
	}
	b := &Batch{Task: task, config: config, game: game, house: games.BotSpec{Rated: true}}
	b.workers.limit = config.Threads
	b.stepJob = b.stepMatches
	sample, err := b.game.Prepare(games.Request{Purpose: games.Ladder, Options: config.Setup})
	if err != nil {
		return nil, err
	}
	b.seats = sample.Seats
	if b.reward, err = features.FindReward(game, config.Reward); err != nil {
		return nil, err
	}
	return b, cmp.Or(b.readSeats(), b.readHouse(), b.readPicks(), table.CheckLatency(config.Latency))
}

func (b *Batch) readSeats() error {
	if b.config.Seats == nil {
		for number := range b.seats {
			b.config.Seats = append(b.config.Seats, number)
		}
	}
	if len(b.config.Seats) == 0 {
		return errors.New("the caller must play at least one seat")
	}
	for i, number := range b.config.Seats {
		if number < 0 || number >= len(b.seats) {
			return fmt.Errorf("there is no seat %d: the table's run from 0 to %d", number, len(b.seats)-1)
		}
		if slices.Contains(b.config.Seats[:i], number) {
			return fmt.Errorf("seat %d is listed twice", number)
		}
	}
	return nil
}

func (b *Batch) readHouse() (err error) {
	if b.config.House != "" {
		b.house.Level, err = b.game.Info().FindHouse(b.config.House)
	}
	return err
}

func (b *Batch) readPicks() (err error) {
	known := b.game.Info().Picks
	if len(b.config.Picks) > 0 && len(known) == 0 {
		return fmt.Errorf("%s has nothing to pick", b.Game)
	}
	if len(b.config.Picks) > len(b.seats) {
		return fmt.Errorf("there are %d picks for %d seats", len(b.config.Picks), len(b.seats))
	}
	b.picks = slices.Repeat([]int{-1}, len(b.seats))
	for number, name := range b.config.Picks {
		if name != "" && err == nil {
			b.picks[number], err = spell.Choose("pick", name, known)
		}
	}
	return err
}

// Seats are the caller's, in the order of their rows.
func (b *Batch) Seats() []int { return b.config.Seats }

// Matches is how many are played at once.
func (b *Batch) Matches() int { return b.config.Matches }

// NewBuffers makes buffers of the batch's size.
func (b *Batch) NewBuffers() Buffers {
	rows := b.Matches() * len(b.Seats())
	return Buffers{
		make([]byte, rows*b.ObservationBytes()), make([]float32, rows), make([]int8, rows), make([]bool, b.Matches()),
	}
}

// Reset starts every match. Match i gets seed+i, and each later match in its place Matches more.
func (b *Batch) Reset(seed int64, out Buffers) (err error) {
	episodes := make([]episode, b.Matches())
	for i := range episodes {
		if episodes[i], err = b.start(seed + int64(i)); err != nil {
			return err
		}
	}
	b.begin(episodes, make([]*games.Result, len(episodes)), out)
	return nil
}

func (b *Batch) begin(episodes []episode, results []*games.Result, out Buffers) {
	b.episodes = episodes
	b.results = results
	for i := range episodes {
		b.present(i, out)
	}
}

// Restart starts a match with a seed in one place, and writes its rows.
func (b *Batch) Restart(i int, seed int64, out Buffers) error {
	if err := b.checkMatch(i); err != nil {
		return err
	}
	t, err := b.start(seed)
	if err != nil {
		return err
	}
	b.episodes[i] = t
	b.present(i, out)
	return nil
}

func (b *Batch) start(seed int64) (t episode, err error) {
	const stream = 0x747261696e // apart from the games' own uses of the seed
	random := rand.New(rand.NewPCG(uint64(seed), stream))
	seats := slices.Clone(b.seats)
	if b.config.Rotate {
		t.turn = random.IntN(len(seats))
	}
	for number, pick := range b.picks {
		if pick < 0 {
			pick = random.IntN(max(len(b.game.Info().Picks), 1))
		}
		seats[(number+t.turn)%len(seats)].Pick = pick
	}
	setup, err := b.game.Prepare(games.Request{
		Purpose: games.Ladder, Seed: seed, Seats: seats, Options: b.config.Setup,
	})
	if err != nil {
		return t, err
	}
	fresh, err := table.New(table.Config{
		Game: b.game, Setup: setup, Opening: b.config.Openings, Latency: b.config.Latency,
	})
	if err != nil {
		return t, err
	}
	t.Table = *fresh
	t.JoinAll()
	t.seed = seed
	t.history.config = &b.config
	if err := b.seatPlayers(&t); err != nil {
		return t, err
	}
	return t, b.seatHouse(&t)
}

// seatPlayers gives the caller's seats their players, and keeps those that the match already has there.
func (b *Batch) seatPlayers(t *episode) (err error) {
	earlier := t.players
	t.players = make([]player, len(b.Seats()))
	for row, number := range b.Seats() {
		p := &t.players[row]
		p.number = (number + t.turn) % len(b.seats)
		if i := slices.IndexFunc(earlier, func(e player) bool { return e.number == p.number }); i >= 0 {
			*p = earlier[i]
			continue
		}
		if p.Seat, err = b.NewSeat(t.Match(), p.number); err != nil {
			return err
		}
		if b.reward.NewShaper != nil {
			p.shaper = b.reward.NewShaper(t.Match(), p.number)
		}
	}
	return nil
}

func (b *Batch) seatHouse(t *episode) error {
	for number := range b.seats {
		if !slices.ContainsFunc(t.players, func(p player) bool { return p.number == number }) {
			if err := t.SitHouse(number, b.house); err != nil {
				return err
			}
		}
	}
	return nil
}

var errNotReset = errors.New("the batch has not been reset")

// Step plays an action for each row, for FrameSkip ticks or until the match is decided. After a bad
// action nothing has changed. Without AutoReset, a match that is done stays as it is.
func (b *Batch) Step(actions []int64, out Buffers) error {
	seats := len(b.Seats())
	if b.episodes == nil {
		return errNotReset
	}
	if len(actions) != len(b.episodes)*seats {
		return fmt.Errorf("there are %d actions for %d matches with %d seats each",
			len(actions), len(b.episodes), seats)
	}
	for row, action := range actions {
		if uint(action) >= uint(len(b.Actions)) {
			return fmt.Errorf("match %d, seat %d: %w", row/seats, b.Seats()[row%seats], b.CheckAction(int(action)))
		}
	}
	clear(out.Rewards)
	clear(out.Outcomes)
	b.actions = actions
	b.out = out
	err := b.workers.run(len(b.episodes), b.stepJob)
	b.actions = nil // they may be C's, and gone after the call
	b.out = Buffers{}
	return err
}

func (b *Batch) stepMatches(from, to int) error {
	seats := len(b.Seats())
	actions := b.actions
	out := &b.out
	for i := from; i < to; i++ {
		t := &b.episodes[i]
		out.Dones[i] = b.advance(t, actions[i*seats:], out.Rewards[i*seats:])
		if out.Dones[i] {
			if err := b.finish(i, out.Outcomes[i*seats:]); err != nil {
				return err
			}
		}
		b.observe(i, out.Observations)
	}
	return nil
}

// advance lets the match pass an input over, as it would on the wire.
func (b *Batch) advance(t *episode, actions []int64, rewards []float32) (done bool) {
	if t.Decided() {
		return true
	}
	match := t.Match()
	input := t.input
	for i, p := range t.players {
		p.Choose(int(actions[i]))
		t.history.actions = binary.AppendUvarint(t.history.actions, uint64(actions[i]))
	}
	ticks := 0
	for ; ticks < b.config.FrameSkip && !done; ticks++ {
		for _, p := range t.players {
			input = p.Input(input[:0])
			_ = t.Input(p.number, input)
		}
		t.Step()
		for i, p := range t.players {
			rewards[i] += float32(match.Reward(p.number))
		}
		done = t.Decided()
	}
	for i, p := range t.players {
		if p.shaper != nil {
			rewards[i] = p.shaper.Pay(ticks, rewards[i])
		}
	}
	t.input = input
	return done
}

func (b *Batch) finish(i int, outcomes []int8) error {
	t := &b.episodes[i]
	if err := t.Err(); err != nil {
		return fmt.Errorf("match %d: a house bot failed: %w", i, err)
	}
	result := t.Match().Result()
	b.results[i] = &result
	for row, p := range t.players {
		if result.Winner == result.Seats[p.number].Side {
			outcomes[row] = 1
		} else if result.Winner != games.Draw {
			outcomes[row] = -1
		}
	}
	if !b.config.AutoReset {
		return nil
	}
	next, err := b.start(t.seed + int64(len(b.episodes)))
	if err == nil {
		*t = next
	}
	return err
}

func (b *Batch) observe(i int, observations []byte) {
	players, size := b.episodes[i].players, b.ObservationBytes()
	for row, p := range players {
		p.Observe(observations[(i*len(players)+row)*size:][:size])
	}
}

// Legal marks, for each row, the actions that can be taken now. The others are taken too, and do nothing.
func (b *Batch) Legal(dst []bool) error {
	if b.episodes == nil {
		return errNotReset
	}
	for i := range b.episodes {
		for _, p := range b.episodes[i].players {
			features.Legal(p.Seat, dst[:len(b.Actions)])
			dst = dst[len(b.Actions):]
		}
	}
	return nil
}

// present writes the rows of a match that has not been stepped to where it is.
func (b *Batch) present(i int, out Buffers) {
	seats := len(b.Seats())
	clear(out.Rewards[i*seats:][:seats])
	clear(out.Outcomes[i*seats:][:seats])
	out.Dones[i] = b.episodes[i].Decided()
	b.observe(i, out.Observations)
}

func (b *Batch) checkMatch(i int) error {
	if b.episodes == nil {
		return errNotReset
	}
	if i < 0 || i >= len(b.episodes) {
		return fmt.Errorf("there is no match %d: the batch's run from 0 to %d", i, len(b.episodes)-1)
	}
	return nil
}

// Result is that of the last match to end in a place, or nil. Its seats are the table's own, after rotation.
func (b *Batch) Result(i int) (*games.Result, error) {
	if err := b.checkMatch(i); err != nil {
		return nil, err
	}
	return b.results[i], nil
}
