package lobby

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/system/buildinfo"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

// Origin is how a match came about.
type Origin uint8

// The origins.
const (
	ByQueue Origin = iota
	ByChallenge
	ByContest
	ByArena // among programs whose authors are away
)

// UnratedChallenge is why a challenge in a game that deals its sides is not rated: the two could
// have agreed to share what they know.
const UnratedChallenge = "challenge"

// Entrant is who takes one seat: a connected player, a hosted bot, or a house bot.
type Entrant struct {
	Player  store.Player `json:",omitzero"`  // zero for a house bot
	Session string       `json:",omitempty"` // a connected player's
	Bot     *HostedBot   `json:",omitempty"`
	Level   int          `json:",omitempty"` // a house bot's
	Rating  rating.Rating
	Pick    int
	Side    int
	Region  string `json:",omitempty"`
	// Dealt has a game that deals its sides give this seat the second. Unlike Side, it is secret.
	Dealt bool `json:",omitempty"`

	// These are for choosing sides and filling seats.
	party      string
	sideLead   int  // how many more times it has had the first side than the second
	mustCount  bool // it will face only established opponents
	beatHosted bool // see gameHistory
}

// HouseEntrant is a house bot of a level.
func HouseEntrant(game *games.Info, level int) Entrant {
	pick := mathrand.IntN(max(1, len(game.Picks)))
	return Entrant{Level: level, Rating: rating.Anchor(game.House[level].Rating), Pick: pick}
}

// HouseName is what a house level is called in matches.
func HouseName(level games.HouseLevel) string { return store.HousePrefix + strings.ToUpper(level.Name) }

func (e Entrant) isHouse() bool { return e.Player.Handle == "" }

func (e Entrant) kind() store.Kind {
	switch {
	case e.isHouse():
		return store.House
	case e.Bot != nil:
		return store.Bot
	}
	return kindOf(e.Player)
}

// Table is a match that has been arranged, and has yet to be played.
type Table struct {
	MatchID    string
	Game       string
	Origin     Origin
	Entrants   []Entrant // in seat order
	Substitute int       // the house level that plays on for a leaver
	Seed       int64     `json:",omitempty"` // 0 to draw one
}

// NewTable seats entrants on the sides that they name. House bots of their strength take the other seats.
func (e *environment) NewTable(game *games.Info, origin Origin, entrants []Entrant) Table {
	table := Table{MatchID: store.NewMatchID(), Game: game.Name, Origin: origin}
	table.Substitute = houseLevel(game, entrants, e.config.Rating.HouseGap)
	seats := slices.Clone(entrants)
	var counts [2]int
	for _, seated := range seats {
		counts[seated.Side]++
	}
	for len(seats) < game.Seats {
		house := HouseEntrant(game, table.Substitute)
		if counts[1] < counts[0] {
			house.Side = 1
		}
		counts[house.Side]++
		seats = append(seats, house)
	}
	if game.DealsSides {
		for i := range seats {
			seats[i].Side = 0
		}
		// Otherwise a seat's number would tell the players from the house bots.
		mathrand.Shuffle(len(seats), func(i, j int) { seats[i], seats[j] = seats[j], seats[i] })
	}
	slices.SortStableFunc(seats, func(a, b Entrant) int { return cmp.Compare(a.Side, b.Side) })
	table.Entrants = seats
	return table
}

// houseLevel is the level of a house bot among the entrants, or else the one nearest to their mean. It passes
// over a level that is gap or more below them, since beating that would count for nothing.
func houseLevel(game *games.Info, entrants []Entrant, gap int) (level int) {
	if i := slices.IndexFunc(entrants, Entrant.isHouse); i >= 0 {
		return entrants[i].Level
	}
	mean := meanElo(entrants)
	for other, house := range game.House {
		if distance(house.Rating, mean) < distance(game.House[level].Rating, mean) {
			level = other
		}
	}
	if mean-game.House[level].Rating >= gap {
		level = min(level+1, len(game.House)-1)
	}
	return level
}

func meanElo(entrants []Entrant) int {
	sum := 0
	for _, e := range entrants {
		sum += e.Rating.Elo()
	}
	return sum / max(1, len(entrants))
}

func distance(a, b int) int { return max(a-b, b-a) }

// Sessions lists the ids of the table's connected players.
func (t Table) Sessions() (ids []string) {
	for _, e := range t.Entrants {
		if e.Session != "" {
			ids = append(ids, e.Session)
		}
	}
	return ids
}

// Dealt lists the seats that must be dealt the second side.
func (t Table) Dealt() (seats []int) {
	for number, e := range t.Entrants {
		if e.Dealt {
			seats = append(seats, number)
		}
	}
	return seats
}

// hasOpening is true of a contest's games among bots, which might otherwise all be the same game.
func (t Table) hasOpening() bool {
	return t.Origin == ByContest && !slices.ContainsFunc(t.Entrants, func(e Entrant) bool { return !e.kind().IsBot() })
}

// Refusals says, by session, who cannot have a seat at a table and why. A table starts only if there
// are none, and the sessions that are not named go on waiting.
type Refusals map[string]*Error

// RefuseAll turns the whole table away. It is not nil even if no session sits there.
func (t Table) RefuseAll(why *Error) Refusals {
	refusals := Refusals{}
	for _, id := range t.Sessions() {
		refusals[id] = why
	}
	if len(refusals) == 0 {
		refusals[""] = why
	}
	return refusals
}

// record is what is known of the table's match before it has a setup.
func (t Table) record(game *games.Info) store.Record {
	record := store.Record{
		Match: store.Match{
			ID: t.MatchID, Game: game.Name, Mode: store.Versus, Region: NoRegion,
			Engine: game.Engine, Build: buildinfo.Get(), StartedAt: time.Now().UnixMilli(),
		},
		TopHouse: game.House[len(game.House)-1].Rating,
	}
	if t.Origin == ByChallenge && game.DealsSides {
		record.Unrated = UnratedChallenge
	}
	houseBots := 0
	for _, e := range t.Entrants {
		seat := store.Seat{
			PlayerID: e.Player.ID, Fingerprint: e.Player.Fingerprint, Name: e.Player.Handle,
			Kind: e.kind(), Side: e.Side, EloBefore: e.Rating.Elo(),
		}
		switch {
		case e.Bot != nil:
			seat.Version = e.Bot.Version
		case e.isHouse():
			houseBots++
			seat.Name = HouseName(game.House[e.Level])
			if game.Seats > 2 {
				seat.Name = fmt.Sprintf("%s-%d", seat.Name, houseBots)
			}
		case record.Region == NoRegion:
			record.Region = cmp.Or(e.Region, NoRegion)
		}
		record.Seats = append(record.Seats, seat)
	}
	return record
}

// Prepare draws a seed for the table's match, and returns its setup and what is known of it at the
// start. One that is played elsewhere is finished with Conclude and Lobby.Settle.
func (t Table) Prepare(game games.Game) (store.Record, games.Setup, error) {
	record := t.record(game.Info())
	record.Seed = cmp.Or(t.Seed, secretSeed())
	request := games.Request{Purpose: games.Ladder, Seed: record.Seed, Dealt: t.Dealt()}
	for i, seat := range record.Seats {
		if len(request.Dealt) > 0 {
			seat.Name = SeatName(i) // or the earlier games would tell whose turn it is to have a role
		}
		request.Seats = append(request.Seats,
			games.Seat{Name: seat.Name, Side: seat.Side, Pick: t.Entrants[i].Pick, Human: !seat.Kind.IsBot()})
	}
	setup, err := games.Prepare(game, request)
	if err == nil && setup.Map != nil {
		record.MapHash, record.MapData = setup.Map.Hash, setup.Map.Data
	}
	return record, setup, err
}

// SeatName is what a game calls a seat whose player it must not give away.
func SeatName(number int) string { return fmt.Sprint("SEAT-", number+1) }

// secretSeed cannot be guessed, and fits a JSON number.
func secretSeed() int64 {
	var bytes [8]byte
	_, _ = rand.Read(bytes[:]) // never fails
	return int64(binary.LittleEndian.Uint64(bytes[:]) >> 11)
}
