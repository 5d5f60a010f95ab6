package lobby

import (
	"maps"
	"slices"
	"time"

	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

const (
	recentFor   = 2 * time.Minute
	recentCount = 3
	// maxStreak is how many times running anybody meets one opponent, while there is another to meet.
	maxStreak = 2
	// A match that cannot measure a player's rating is made up for by this many that do. The first is free.
	countedPerUncounted = 3
	// historyLife is how long a player who has played is remembered after it has gone. Any other is
	// remembered for recentFor, so that reconnecting resets no limit.
	historyLife = 24 * time.Hour
	// minSweep is the fewest histories that are worth searching for ones to forget.
	minSweep = 1024
)

// history is what the matchmaker remembers of a player.
type history struct {
	standing
	identity identity
	present  []*participant
	leftAt   time.Time
	games    map[string]*gameHistory
	chatFull time.Duration // the chat limiter's state, on the matchmaker's uptime
}

// gameHistory is a player's latest matches in one game.
type gameHistory struct {
	sideLead int // how many more times it has had the first side than the second
	// owed is how many matches against established opponents would make up for those against others.
	owed int
	// beatHosted is true after a win over a hosted bot. The house fills the next table, since one bot soon has no
	// more points to give.
	beatHosted bool

	// The rest is for matches from the queue of a game for two.
	recent      []meeting // newest last
	streak      int       // meetings running with the newest of them; the house breaks no streak
	houseStreak int       // matches running in which the arena filled the other seat
}

type meeting struct {
	with identity
	at   time.Time
}

// past is for reading. It allocates nothing for a player who has not played.
func (h *history) past(game string) gameHistory {
	if known := h.games[game]; known != nil {
		return *known
	}
	return gameHistory{}
}

// in is for writing.
func (h *history) in(game string) *gameHistory {
	if h.games == nil {
		h.games = map[string]*gameHistory{}
	}
	if h.games[game] == nil {
		h.games[game] = &gameHistory{}
	}
	return h.games[game]
}

func (g *gameHistory) meet(opponent identity) {
	g.streak = g.streakWith(opponent) + 1
	g.houseStreak = 0
	g.recent = slices.DeleteFunc(g.recent, func(m meeting) bool { return m.with == opponent })
	g.recent = append(g.recent, meeting{opponent, time.Now()})
	g.recent = g.recent[max(0, len(g.recent)-recentCount):]
}

func (g gameHistory) streakWith(opponent identity) int {
	if len(g.recent) > 0 && g.recent[len(g.recent)-1].with == opponent {
		return g.streak
	}
	return 0
}

func (g gameHistory) metRecently(opponent identity, now time.Time) bool {
	return slices.ContainsFunc(g.recent, func(m meeting) bool {
		return m.with == opponent && now.Sub(m.at) < recentFor
	})
}

// needsCounted reports whether the player's next match should be against established opponents alone.
func (g gameHistory) needsCounted() bool { return g.owed > countedPerUncounted }

// noteResult takes the result of a match from the queue, for the player in one seat.
func (g *gameHistory) noteResult(m *store.Match, seat store.Seat) {
	if len(m.Seats) == 2 && g.houseStreak == 0 && len(g.recent) > 0 {
		g.recent[len(g.recent)-1].at = time.Now() // an opponent is recent from the end of a match too
	}
	if m.Void || seat.PlayerID == 0 || seat.Further {
		return
	}
	g.beatHosted = seat.Outcome == store.Win && slices.ContainsFunc(m.Seats, func(other store.Seat) bool {
		return other.Side != seat.Side && other.Version > 0
	})
	metProvisional := slices.ContainsFunc(m.Seats, func(other store.Seat) bool {
		return other.Side != seat.Side && other.Rating().Provisional()
	})
	if !seat.Change.Proves && (metProvisional || seat.Unrated == rating.GuestPlayed) {
		g.owed = min(g.owed+countedPerUncounted, 2*countedPerUncounted)
	} else {
		g.owed = max(0, g.owed-1)
	}
}

// histories is everybody whom the matchmaker remembers.
type histories struct {
	byPlayer map[identity]*history
	sweepAt  int // the size at which to look for some to forget
}

func (h *histories) of(player store.Player) *history {
	who := identify(player)
	found := h.byPlayer[who]
	if found == nil {
		h.sweep()
		found = &history{identity: who}
		h.byPlayer[who] = found
	}
	return found
}

// sweep runs each time that the table has doubled, so its cost for each player is constant.
func (h *histories) sweep() {
	if len(h.byPlayer) < h.sweepAt {
		return
	}
	now := time.Now()
	maps.DeleteFunc(h.byPlayer, func(who identity, player *history) bool {
		life := recentFor
		if !who.isGuest() && len(player.games) > 0 {
			life = historyLife
		}
		return len(player.present) == 0 && now.Sub(player.leftAt) > life
	})
	h.sweepAt = max(minSweep, 2*len(h.byPlayer))
}
