package hosted

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

const (
	// leastCost, in seconds, is about what storing a match takes, and stands for a cost that is not yet known.
	leastCost = 0.002
	// costMemory is the weight of the earlier matches in a cost.
	costMemory = 0.8
)

func (s *scheduler) costOf(entry store.Entry) float64 {
	if n := s.notes[entry]; n != nil {
		return max(leastCost, n.cost)
	}
	return leastCost
}

// learnCost puts a match's cost down to the subject if it met only the house, and otherwise what is beyond the
// subject's own to its rivals.
func (s *scheduler) learnCost(r *round, seconds float64) {
	blend := func(n *note, cost float64) {
		n.cost = costMemory*cmp.Or(n.cost, cost) + (1-costMemory)*cost
	}
	subject := s.noteOn(r.subject.Entry)
	if len(r.rivals) == 0 || subject.cost == 0 {
		blend(subject, seconds)
		return
	}
	for _, rival := range r.rivals {
		blend(s.noteOn(rival.Entry), max(leastCost, seconds-subject.cost)/float64(len(r.rivals)))
	}
}

// arrange draws the opponents from which a version learns most for the CPU that they take. They are drawn by
// weight, because a bot's strength is its score against many. The house as a whole weighs as much as its best level
// and the hosted bots as their best, so that however many those are, the house anchors the scale.
func (s *scheduler) arrange(subject store.Version) *round {
	game, _ := s.config.Games.Find(subject.Game) // only its versions are due
	info := game.Info()
	cost := s.costOf(subject.Entry)
	r := &round{game: game, subject: subject, since: time.Now(), estimate: 2 * cost}
	sought := subject.Sought(subject.Wins, subject.Losses)
	weigh := func(opponent rating.Belief, further float64) float64 {
		worth := sought.Gain(opponent) / (cost + further)
		return worth * worth * worth
	}
	var levels []float64
	for _, level := range info.House {
		levels = append(levels, weigh(rating.Anchor(level.Rating).Belief, 0))
	}
	r.level = draw(levels)
	if s.notes[subject.Entry].isSuspect() {
		return r
	}

	s.roster.mu.Lock()
	defer s.roster.mu.Unlock()
	playing := s.roster.byGame[info.Name]
	weights := make([]float64, len(playing))
	for i := range playing {
		rival := &playing[i]
		suspect := s.notes[rival.Entry].isSuspect()
		if rival.PlayerID != subject.PlayerID && !rival.Provisional() && !suspect && s.roster.runsHere(rival) {
			weights[i] = weigh(rival.Belief, s.costOf(rival.Entry)/2)
		}
	}
	seats := 1
	if info.DealsSides {
		seats = max(1, info.Seats/2-1)
	}
	for range seats {
		if len(weights) == 0 || draw([]float64{slices.Max(levels), slices.Max(weights)}) == 0 {
			break
		}
		at := draw(weights)
		r.rivals = append(r.rivals, playing[at])
		weights[at] = 0
	}
	return r
}

// draw picks an index by its weight, or 0 if none has any.
func draw(weights []float64) (chosen int) {
	sum := 0.0
	for i, weight := range weights {
		sum += weight
		if rand.Float64()*sum < weight {
			chosen = i
		}
	}
	return chosen
}

func (r *round) tables() []lobby.Table {
	info := r.game.Info()
	seats := Listing(r.subject).Entrants(info, 0)
	for _, rival := range r.rivals {
		seats = append(seats, Listing(rival).Entrants(info, 1)...)
	}
	for len(seats) < info.Seats {
		house := lobby.HouseEntrant(info, r.level)
		house.Side = 1
		seats = append(seats, house)
	}
	newTable := func() lobby.Table {
		id := store.NewMatchID()
		return lobby.Table{MatchID: id, Game: info.Name, Origin: lobby.ByArena, Entrants: slices.Clone(seats)}
	}
	if info.DealsSides {
		for i := range seats {
			seats[i].Side = 0
		}
		rand.Shuffle(len(seats), func(i, j int) { seats[i], seats[j] = seats[j], seats[i] })
		return []lobby.Table{newTable()}
	}
	first := newTable()
	slices.Reverse(seats)
	for i := range seats {
		seats[i].Side = 1 - seats[i].Side
	}
	return []lobby.Table{first, newTable()}
}
