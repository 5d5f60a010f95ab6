package lobby

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/arenad/arenad/games"
)

// A table has few seats, so every split of its players can be tried. In a split, and in the other sets
// here, bit i stands for entrant i; a split has those of the second side.
type entrantSet uint

func (s entrantSet) size() int { return bits.OnesCount(uint(s)) }

func (s entrantSet) has(i int) bool { return s>>i&1 == 1 }

func setOf(entrants []Entrant, belongs func(Entrant) bool) (set entrantSet) {
	for i, e := range entrants {
		if belongs(e) {
			set |= 1 << i
		}
	}
	return set
}

// splitter finds the sides for some entrants.
type splitter struct {
	game     *games.Info
	entrants []Entrant

	all, provisional, guests, mustCount entrantSet
	parties                             []entrantSet // by entrant: itself and its party
}

func newSplitter(game *games.Info, entrants []Entrant) *splitter {
	s := &splitter{
		game: game, entrants: entrants, all: 1<<len(entrants) - 1,
		provisional: setOf(entrants, func(e Entrant) bool { return e.Rating.Provisional() }),
		guests:      setOf(entrants, func(e Entrant) bool { return !e.isHouse() && e.Player.ID == 0 }),
		mustCount:   setOf(entrants, func(e Entrant) bool { return e.mustCount }),
	}
	for i, e := range entrants {
		mates := setOf(entrants, func(other Entrant) bool { return e.party != "" && other.party == e.party })
		s.parties = append(s.parties, mates|1<<i)
	}
	return s
}

// counted is those whose rating the match would measure, as far as the choice of players decides that.
// ok is false if the split is not allowed.
func (s *splitter) counted(split entrantSet) (counted entrantSet, ok bool) {
	if !s.game.DealsSides && max(split.size(), (s.all&^split).size()) > s.game.Seats/2 {
		return 0, false
	}
	for i, party := range s.parties {
		opponents := split
		switch {
		case s.game.DealsSides:
			opponents = s.all &^ party // anybody may turn out to be one
		case split.has(i):
			opponents = s.all &^ split
		}
		if opponents&party != 0 {
			return 0, false
		}
		if opponents&s.provisional == 0 && s.guests&^party == 0 {
			counted |= 1 << i
		}
	}
	return counted, s.mustCount&^counted == 0
}

// best is the allowed split that is most even in numbers, then counts for the most players, and then is
// most even in rating. The first entrant is on the first side.
func (s *splitter) best() (best entrantSet, found bool) {
	var bestCost [3]int
	for split := entrantSet(0); split <= s.all; split += 2 {
		counted, ok := s.counted(split)
		if !ok {
			continue
		}
		lead := s.lead(split, func(e Entrant) int { return e.Rating.Elo() })
		cost := [3]int{distance(split.size(), (s.all &^ split).size()), -counted.size(), distance(lead, 0)}
		if !found || slices.Compare(cost[:], bestCost[:]) < 0 {
			best = split
			bestCost = cost
			found = true
		}
	}
	return best, found
}

// lead is a sum over the first side, less the same over the second.
func (s *splitter) lead(split entrantSet, value func(Entrant) int) (lead int) {
	for i, e := range s.entrants {
		if split.has(i) {
			lead -= value(e)
		} else {
			lead += value(e)
		}
	}
	return lead
}

// canShareTable reports whether there are sides that keep the parties together, and that give every
// entrant whose match must count only established opponents.
func canShareTable(game *games.Info, entrants []Entrant) bool {
	if !slices.ContainsFunc(entrants, func(e Entrant) bool { return e.party != "" || e.mustCount }) {
		return true
	}
	s := newSplitter(game, entrants)
	for split := entrantSet(0); split <= s.all; split += 2 {
		if _, ok := s.counted(split); ok {
			return true
		}
	}
	return false
}

// assignSides sets the sides of entrants who can share a table. The first side goes to those who have
// had it less, and in a tie to the first entrant.
func assignSides(game *games.Info, entrants []Entrant) {
	if game.DealsSides {
		return
	}
	s := newSplitter(game, entrants)
	split, _ := s.best()
	lead := s.lead(split, func(e Entrant) int { return e.sideLead })
	// When the arena fills the table, the first entrant is always the player, so a tie is drawn.
	filled := len(entrants) < game.Seats && !slices.ContainsFunc(entrants, Entrant.isHouse)
	if lead > 0 || lead == 0 && filled && rand.IntN(2) == 1 {
		split = s.all &^ split
	}
	for i := range entrants {
		entrants[i].Side = int(split >> i & 1)
	}
}
