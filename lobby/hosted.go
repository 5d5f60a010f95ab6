package lobby

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	// HostedTarget, followed by its owner's handle, challenges a hosted bot, which always accepts.
	HostedTarget = "hosted:"
	// hostedReach is how far from the players' rating a hosted bot may be, to fill a seat among them.
	hostedReach = 200
	// hostedShown bounds the lounge's list for each game. The others can still be challenged by name.
	hostedShown = 24
)

// HostedBot is one version of a player's program that the arena runs itself.
type HostedBot struct {
	Owner   store.Player
	Game    string
	Version int
	Pick    int // -1 for one drawn for each match
	Rating  rating.Rating
}

// BotHost runs hosted bots for live matches. Its methods are called with a lock held, so they must not wait.
type BotHost interface {
	// SpareWorkers is how many more hosted bots may fill empty seats.
	SpareWorkers() int
	// Reserve makes room for a table's hosted bots, or returns a *share.Refusal.
	Reserve(table Table, setup games.Setup, payer share.Client) (BotWorkers, error)
}

// BotWorkers play the hosted bots of one live match.
type BotWorkers interface {
	// Bots is what sits in their seats.
	Bots() map[int]games.Bot
	// Start waits until they are ready for the first tick. After an error the match is void.
	Start(context.Context, *match.Run) error
	// Close is called once the match is over and stored.
	Close()
}

// startClock ticks a match as soon as its hosted bots are ready.
func (h *liveMatches) startClock(m *LiveMatch, log *zap.Logger) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		select {
		case <-m.Run.Done():
			cancel()
		case <-ctx.Done():
		}
	}()
	if err := m.workers.Start(ctx, m.Run); err != nil {
		log.Warn("hosted bots not started", zap.Error(err))
		m.Run.Abort(match.ServerFault)
		return
	}
	h.clock.Add(m.Run)
}

// muteHosted tells the matches in play whether an owner's hosted bots may speak.
func (h *liveMatches) muteHosted(owner store.Player, muted bool) {
	for _, m := range h.list("") {
		for number, seat := range m.record.Seats {
			if seat.Version > 0 && seat.PlayerID == owner.ID {
				m.Run.Tell(number, muteEvent(muted))
			}
		}
	}
}

// Entrants seats the bot on a side: in all of its seats, or in one if the game deals the sides.
func (b HostedBot) Entrants(game *games.Info, side int) []Entrant {
	if b.Pick < 0 {
		b.Pick = rand.IntN(max(1, len(game.Picks)))
	}
	entrant := Entrant{Player: b.Owner, Bot: &b, Rating: b.Rating, Pick: b.Pick, Side: side}
	if game.DealsSides {
		return []Entrant{entrant}
	}
	return slices.Repeat([]Entrant{entrant}, game.Seats/2)
}

// ListBots replaces the hosted bots that appear in the lounge, take challenges and fill seats. Every
// node needs the list, since any may come to run the matchmaker.
func (l *Lobby) ListBots(bots []HostedBot) {
	l.hosted.set(bots)
	if matchmaker := l.Matchmaker(); matchmaker != nil {
		matchmaker.refreshLounge()
	}
}

// hostedBots is the latest list.
type hostedBots struct {
	mu sync.Mutex
	// Neither is changed in place.
	bots  []HostedBot
	shown []Member
}

func (h *hostedBots) set(bots []HostedBot) {
	byGame := map[string][]HostedBot{}
	for _, bot := range bots {
		byGame[bot.Game] = append(byGame[bot.Game], bot)
	}
	var shown []Member
	for _, game := range slices.Sorted(maps.Keys(byGame)) {
		shown = append(shown, spread(byGame[game])...)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.bots, h.shown = bots, shown
}

// spread picks bots evenly from the strongest to the weakest, so that one list has a near opponent for everybody.
func spread(bots []HostedBot) (members []Member) {
	slices.SortStableFunc(bots, func(a, b HostedBot) int { return cmp.Compare(b.Rating.Mean, a.Rating.Mean) })
	count := min(len(bots), hostedShown)
	for i := range count {
		members = append(members, bots[i*(len(bots)-1)/max(1, count-1)].describe())
	}
	return members
}

func (h *hostedBots) members() []Member {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.shown
}

func (h *hostedBots) all() []HostedBot {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.bots
}

func (b HostedBot) describe() Member {
	return Member{
		ID: HostedTarget + b.Owner.Handle, Name: b.Owner.Handle, Game: b.Game, Pick: max(0, b.Pick),
		Rating: b.Rating, Bot: true, Hosted: true,
	}
}

func (h *hostedBots) find(game, targetID string) (HostedBot, bool) {
	for _, bot := range h.all() {
		if bot.Game == game && strings.EqualFold(targetID, HostedTarget+bot.Owner.Handle) {
			return bot, true
		}
	}
	return HostedBot{}, false
}

// fill gives empty seats to established hosted bots near the players' rating. Where sides are chosen,
// one bot takes a whole side or nothing.
func (h *hostedBots) fill(game *games.Info, players []Entrant, host BotHost) []Entrant {
	side, wanted := 0, game.Seats-len(players)
	if !game.DealsSides {
		side, wanted = 1-players[0].Side, 1
		if slices.ContainsFunc(players, func(e Entrant) bool { return e.Side == side }) {
			return players
		}
	}
	if wanted == 0 || host == nil || slices.ContainsFunc(players, func(e Entrant) bool { return e.beatHosted }) {
		return players
	}
	wanted = max(0, min(wanted, host.SpareWorkers()))
	mean := meanElo(players)
	var near []HostedBot
	for _, bot := range h.all() {
		suits := bot.Game == game.Name && !bot.Rating.Provisional() && distance(bot.Rating.Elo(), mean) <= hostedReach
		if suits && !slices.ContainsFunc(players, func(e Entrant) bool { return e.Player.ID == bot.Owner.ID }) {
			near = append(near, bot)
		}
	}
	rand.Shuffle(len(near), func(i, j int) { near[i], near[j] = near[j], near[i] })
	for _, bot := range near[:min(wanted, len(near))] {
		players = append(players, bot.Entrants(game, side)...)
	}
	return players
}
