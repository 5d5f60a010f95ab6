package duel

import (
	"slices"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
)

const (
	// minPairs is how many distinct pairs it takes to say which bot is the stronger.
	minPairs = 10
	// maxRepeats is how many pairs in a row may be repeats before a test gives up.
	maxRepeats = 50
)

// Report is what a duel found. It counts whole pairs only.
type Report struct {
	Game     string      `json:"game"`
	Engine   string      `json:"engine"`
	Bots     []*Standing `json:"bots"`
	Pairings []*Pairing  `json:"pairings"`
	SPRT     *Test       `json:"sprt,omitempty"`

	Forfeits      int     `json:"forfeits"`      // games that a fault ended
	DistinctGames int     `json:"distinctGames"` // by their whole course
	Ticks         int     `json:"ticks"`
	Seconds       float64 `json:"seconds"`
	Speed         float64 `json:"speed"` // as a multiple of real time
	Interrupted   bool    `json:"interrupted"`
	Games         []Game  `json:"games"`
	// Kept has the new names of earlier replays that were in the way.
	Kept []string `json:"-"`

	info    *games.Info
	grid    [][]*Pairing // for bots i < j
	seen    map[gameKey]bool
	repeats int // the latest pairs, in a row
}

// gameKey is the same for a game and its repeats.
type gameKey struct {
	bots        [2]int
	fingerprint uint64
}

// Tally counts games from one bot's side.
type Tally struct {
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

// Standing is how one bot did against all the others.
type Standing struct {
	Name string `json:"name"`
	Spec string `json:"spec"`
	Tally
	Elo    float64           `json:"elo"` // around a mean of 0
	BySide map[string]*Tally `json:"bySide"`
	// These two are for a game in which a player picks its role, such as a fighter.
	ByRole         map[string]*Tally `json:"byRole,omitempty"`
	ByOpponentRole map[string]*Tally `json:"byOpponentRole,omitempty"`
	Health         *Health           `json:"health,omitempty"`
}

// Health sums up the games.Health of a program's seats.
type Health struct {
	ResponseP50Ms float64 `json:"responseP50Ms"` // of the middle game
	ResponseP99Ms float64 `json:"responseP99Ms"` // of the worst
	DroppedInputs int     `json:"droppedInputs"`
	DroppedChat   int     `json:"droppedChat"`
	IdleSeats     int     `json:"idleSeats"` // in which it pressed nothing

	medians []float64
}

// Pairing is how one bot did against another.
type Pairing struct {
	Bot      string `json:"bot"`
	Opponent string `json:"opponent"`
	Tally
	Pairs rating.Pairs `json:"pairs"` // those without a repeated game, which alone are evidence
	Score float64      `json:"score"`
	rating.Estimate
}

// Test is the state of an SPRT.
type Test struct {
	rating.SPRT
	LLR     float64        `json:"llr"`
	Lower   float64        `json:"lower"`
	Upper   float64        `json:"upper"`
	Verdict rating.Verdict `json:"verdict"`
}

// Game is one game's result.
type Game struct {
	Number int       `json:"number"`
	Seed   int64     `json:"seed"`
	Sides  [2]string `json:"sides"`  // the bot on each
	Winner *string   `json:"winner"` // null for a draw
	End    string    `json:"end"`
	Ticks  int       `json:"ticks"`
	Faults []Fault   `json:"faults,omitempty"`
	Replay string    `json:"replay,omitempty"`
}

// Fault is a program's hanging, crashing or leaving.
type Fault struct {
	Bot    string `json:"bot"`
	Seat   int    `json:"seat"`
	What   string `json:"what"`
	Stderr string `json:"stderr"` // its last lines
}

func newReport(d *duel) *Report {
	r := &Report{Game: d.info.Name, Engine: d.info.Engine, Games: []Game{}, info: d.info, seen: map[gameKey]bool{}}
	for i, bot := range d.Bots {
		r.Bots = append(r.Bots, &Standing{
			Name: bot.Name, Spec: bot.Spec,
			BySide: map[string]*Tally{}, ByRole: map[string]*Tally{}, ByOpponentRole: map[string]*Tally{},
		})
		r.grid = append(r.grid, make([]*Pairing, len(d.Bots)))
		for j := i + 1; j < len(d.Bots); j++ {
			r.grid[i][j] = &Pairing{Bot: bot.Name, Opponent: d.Bots[j].Name}
			r.Pairings = append(r.Pairings, r.grid[i][j])
		}
	}
	if d.SPRT != nil {
		r.SPRT = &Test{SPRT: *d.SPRT, Verdict: rating.Undecided}
		r.SPRT.Lower, r.SPRT.Upper = d.SPRT.Bounds()
	}
	return r
}

// add counts two games, in the first of which the pairing's Bot had side 0.
func (r *Report) add(pair []*played) {
	pairing := r.grid[pair[0].Bots[0]][pair[0].Bots[1]]
	halves, repeated := 0, false
	for side, game := range pair {
		if len(game.Faults) == 0 {
			key := gameKey{game.Bots, game.Fingerprint}
			repeated = repeated || r.seen[key]
			r.seen[key] = true
		}
		r.addGame(game)
		pairing.add(game.halves(side))
		halves += game.halves(side)
	}
	if repeated {
		r.repeats++
		return
	}
	r.repeats = 0
	pairing.Pairs[halves]++
	if r.SPRT == nil {
		return
	}
	r.SPRT.LLR = r.SPRT.SPRT.LLR(pairing.Pairs)
	if pairing.Pairs.Count() >= minPairs {
		r.SPRT.Verdict = r.SPRT.SPRT.Verdict(pairing.Pairs)
	}
}

// Repeating reports whether the bots have stopped playing new games.
func (r *Report) Repeating() bool { return r.repeats >= maxRepeats }

func (r *Report) addGame(game *played) {
	r.Games = append(r.Games, game.Game)
	r.Ticks += game.Ticks
	if len(game.Faults) > 0 {
		r.Forfeits++
	}
	for side, bot := range game.Bots {
		standing := r.Bots[bot]
		halves := game.halves(side)
		standing.add(halves)
		tallyOf(standing.BySide, r.info.Sides[side]).add(halves)
		if len(r.info.Picks) > 0 && game.Ticks > 0 {
			tallyOf(standing.ByRole, game.Seats[side][0].Role).add(halves)
			tallyOf(standing.ByOpponentRole, game.Seats[1-side][0].Role).add(halves)
		}
		for _, seat := range game.Seats[side] {
			standing.addHealth(seat.Health)
		}
	}
}

// halves is what a side scored, in half points.
func (p *played) halves(side int) int {
	switch p.WinningSide {
	case side:
		return 2
	case games.Draw:
		return 1
	}
	return 0
}

func (t *Tally) add(halves int) { *[...]*int{&t.Losses, &t.Draws, &t.Wins}[halves]++ }

// score is the mean of the games' points, or a half if there are none.
func (t *Tally) score() float64 {
	count := t.Wins + t.Draws + t.Losses
	if count == 0 {
		return 0.5
	}
	return float64(2*t.Wins+t.Draws) / float64(2*count)
}

func tallyOf(tallies map[string]*Tally, name string) *Tally {
	if tallies[name] == nil {
		tallies[name] = &Tally{}
	}
	return tallies[name]
}

func (s *Standing) addHealth(seat *games.Health) {
	if seat == nil || seat.Ticks == 0 {
		return
	}
	if s.Health == nil {
		s.Health = &Health{}
	}
	h := s.Health
	h.medians = append(h.medians, seat.ResponseP50Ms)
	h.ResponseP99Ms = max(h.ResponseP99Ms, seat.ResponseP99Ms)
	h.DroppedInputs += seat.DroppedInputs
	h.DroppedChat += seat.DroppedChat
	if seat.Idle {
		h.IdleSeats++
	}
}

// pairs is bot i's results against bot j.
func (r *Report) pairs(i, j int) (pairs rating.Pairs) {
	if i < j {
		return r.grid[i][j].Pairs
	} else if i > j {
		return r.grid[j][i].Pairs.Reversed()
	}
	return pairs
}

// finish works out what is not kept up game by game.
func (r *Report) finish(took time.Duration) {
	r.DistinctGames = len(r.seen)
	r.Seconds = max(took, time.Millisecond).Seconds()
	r.Speed = float64(r.Ticks) / float64(r.info.TickRate) / r.Seconds
	for _, p := range r.Pairings {
		p.Score = p.score()
		p.Estimate = p.Pairs.Estimate()
	}
	table := make([][]rating.Pairs, len(r.Bots))
	for i := range r.Bots {
		for j := range r.Bots {
			table[i] = append(table[i], r.pairs(i, j))
		}
	}
	for i, elo := range rating.Fit(table) {
		r.Bots[i].Elo = elo
		if h := r.Bots[i].Health; h != nil {
			slices.Sort(h.medians)
			h.ResponseP50Ms = h.medians[len(h.medians)/2]
		}
	}
}
