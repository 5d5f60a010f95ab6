package lobby

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

const (
	// HostedTarget, followed by its owner's handle, challenges a hosted bot, which always accepts.
	HostedTarget = "hosted:"
	// hostedReach is how far from the players' rating a hosted bot may be, to fill a seat among them.
	hostedReach = 200
)

// HostedBot is one version of a player's program that the arena runs itself.
type HostedBot struct {
	Owner   store.Player
	Game    string
	Version int
	Pick    int
	Rating  rating.Rating
}

// BotLoader says what plays one seat for a hosted bot. It is called with a lock held, so it must not
// wait. An error keeps the match from starting.
type BotLoader func(HostedBot) (games.BotSpec, error)

// Entrants seats the bot on a side: in all of its seats, or in one if the game deals the sides.
func (b HostedBot) Entrants(game *games.Info, side int) []Entrant {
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
	mu   sync.Mutex
	bots []HostedBot // by handle; never changed in place
}

func (h *hostedBots) set(bots []HostedBot) {
	sorted := slices.SortedStableFunc(slices.Values(bots), func(a, b HostedBot) int {
		return cmp.Compare(strings.ToLower(a.Owner.Handle), strings.ToLower(b.Owner.Handle))
	})
	h.mu.Lock()
	defer h.mu.Unlock()
	h.bots = sorted
}

func (h *hostedBots) all() []HostedBot {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.bots
}

func (b HostedBot) describe() Member {
	return Member{
		ID: HostedTarget + b.Owner.Handle, Name: b.Owner.Handle, Game: b.Game, Pick: b.Pick,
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
func (h *hostedBots) fill(game *games.Info, players []Entrant) []Entrant {
	side, wanted := 0, game.Seats-len(players)
	if !game.DealsSides {
		side, wanted = 1-players[0].Side, 1
		if slices.ContainsFunc(players, func(e Entrant) bool { return e.Side == side }) {
			return players
		}
	}
	if wanted == 0 {
		return players
	}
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
