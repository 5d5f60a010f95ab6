package hosted

import (
	"math"
	"slices"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

const (
	// Margin is the half-width of the interval at which a version is left to rest.
	Margin = 35
	// A version that is farGap from every opponent wins or loses 39 matches in 40, which says little. It
	// rests after farMatches, until somebody nearer arrives.
	farGap, farMatches = 640, 200
	// One seat among many shows little in any match, and a match may count for nobody.
	mostProven, mostMatches = 5000, 20_000
)

// State is how far the measuring of a version has come.
type State string

// The states.
const (
	Measuring State = "measuring"
	Settled   State = "settled"
	Distant   State = "distant" // at rest, far above or below everybody
	Paused    State = "paused"
	Inactive  State = "inactive"
	Waiting   State = "waiting" // for the next season
)

// roster is this node's copy of the playing versions.
type roster struct {
	games    games.Catalog
	programs bool

	mu     sync.Mutex
	byGame map[string][]store.Version
	frozen bool
}

func (r *roster) replace(playing []store.Version, frozen bool) {
	byGame := map[string][]store.Version{}
	for _, v := range playing {
		byGame[v.Game] = append(byGame[v.Game], v)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byGame, r.frozen = byGame, frozen
}

// learn takes the ratings from a result, so that the next match is drawn by them.
func (r *roster) learn(m store.Match) {
	r.mu.Lock()
	defer r.mu.Unlock()
	versions := r.byGame[m.Game]
	for _, seat := range m.Seats {
		at := slices.IndexFunc(versions, func(v store.Version) bool {
			return v.PlayerID == seat.PlayerID && v.Version == seat.Version
		})
		if at >= 0 && seat.Rated() && seat.Proven > versions[at].Proven {
			versions[at].Rating = seat.Rating()
		}
	}
}

// runsHere is false of a program on a node that has no sandbox.
func (r *roster) runsHere(v *store.Version) bool {
	return r.programs || v.Kind != string(runner.Program)
}

// stateOf needs the lock.
func (r *roster) stateOf(game *games.Info, v *store.Version) State {
	switch {
	case !v.Active || v.Owner.Banned:
		return Inactive
	case v.Problem != "":
		return Paused
	case v.Matches >= mostMatches, !v.Provisional() && (v.Margin() <= Margin || v.Proven >= mostProven):
		return Settled
	case !v.Provisional() && v.Proven >= farMatches && !r.hasNearOpponent(game, v):
		return Distant
	case r.frozen:
		return Waiting
	}
	return Measuring
}

func (r *roster) hasNearOpponent(game *games.Info, v *store.Version) bool {
	for _, level := range game.House {
		if math.Abs(float64(level.Rating)-v.Mean) < farGap {
			return true
		}
	}
	// One that is itself unsure would only pass its error on.
	return slices.ContainsFunc(r.byGame[game.Name], func(other store.Version) bool {
		return other.PlayerID != v.PlayerID && other.Margin() <= 2*Margin && math.Abs(other.Mean-v.Mean) < farGap
	})
}

// StateOf says how far the measuring of a version has come.
func (s *Service) StateOf(v store.Version) State {
	game, err := s.config.Games.Find(v.Game)
	if err != nil {
		return Inactive
	}
	s.roster.mu.Lock()
	defer s.roster.mu.Unlock()
	return s.roster.stateOf(game.Info(), &v)
}

// Progress is the part of a version's matches that has been played, roughly, from 0 to 1.
func (s *Service) Progress(v store.Version) float64 {
	if s.StateOf(v) != Measuring {
		return 1
	}
	// Each match adds about as much to the inverse of the variance.
	return min(0.99, max(math.Pow(Margin/v.Margin(), 2), float64(v.Proven)/mostProven))
}

// listed is the versions as the lobby takes them.
func (r *roster) listed() (bots []lobby.HostedBot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, game := range r.games {
		for _, v := range r.byGame[game.Info().Name] {
			if r.runsHere(&v) {
				bots = append(bots, Listing(v))
			}
		}
	}
	return bots
}

// Listing is a version as a table seats it.
func Listing(v store.Version) lobby.HostedBot {
	return lobby.HostedBot{Owner: v.Owner, Game: v.Game, Version: v.Version, Pick: v.Pick, Rating: v.Rating}
}
