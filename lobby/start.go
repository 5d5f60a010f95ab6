package lobby

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/buildinfo"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// LiveMatch is a match in play. Its exported fields never change.
type LiveMatch struct {
	ID    string
	Game  *games.Info
	Arena string
	Seats []LiveSeat
	Run   *match.Run

	record  store.Record // what is known at the start; it holds the seed
	places  []*place
	holds   []*share.Hold // of seats
	relayed atomic.Bool
}

// LiveSeat is what everybody may know about a seat of a match in play.
type LiveSeat struct {
	Name string
	Kind store.Kind
	Pick int
	Side int // 0 in a game that deals its sides
}

// origin is how a match came about.
type origin uint8

const (
	byQueue origin = iota
	byChallenge
	byContest
	byProgram // stored programs, whose authors are away
)

// UnratedChallenge is why a challenge in a game that deals its sides is not rated: the two could
// have agreed to share what they know.
const UnratedChallenge = "challenge"

// entrant is a player or house bot on the way to a seat.
type entrant struct {
	session *Session
	absent  *absentee // a house bot has neither
	ticket  Ticket
	level   int // a house bot's
	side    int
}

// start has a match played in real time, here or by the cluster, and returns its id, or "" if the
// entrants have been turned away.
func (l *Lobby) start(game games.Game, entrants []entrant, origin origin) (matchID string) {
	matchID = l.newMatchID()
	if l.dispatch != nil && !l.send(matchID, game, entrants, origin) || l.dispatch == nil && !l.host(matchID, game, entrants, origin) {
		return ""
	}
	if origin == byQueue && game.Info().Seats == 2 && len(entrants) == 2 {
		entrants[0].session.person.meet(entrants[1].session.person)
	}
	return matchID
}

func (l *Lobby) newMatchID() string {
	return "m" + strconv.FormatInt(time.Now().UnixMilli(), 36) + strconv.FormatInt(l.nextSerial(), 36)
}

func (l *Lobby) host(matchID string, game games.Game, entrants []entrant, origin origin) bool {
	m := l.open(matchID, game, entrants, origin)
	if m != nil {
		l.clock.Add(m.Run)
		l.workers.Go(func() { l.supervise(m) })
	}
	return m != nil
}

// open seats the entrants in a new match, or returns nil. House bots of the players' strength take
// the rest of the seats.
func (l *Lobby) open(matchID string, game games.Game, entrants []entrant, origin origin) *LiveMatch {
	info, seed := game.Info(), secretSeed()
	if refusal := l.noRoom(info); refusal != nil {
		turnAway(entrants, refusal)
		return nil
	}
	level := houseLevel(info, entrants)
	entrants = arrange(info, entrants, level, seed)
	m, err := l.newMatch(matchID, game, entrants, level, seed)
	if err != nil {
		l.config.Log.Error("match not started", zap.String("game", info.Name), zap.Error(err))
		turnAway(entrants, ErrMatchFailed)
		return nil
	}
	m.record.Challenge = origin == byChallenge
	if origin == byChallenge && info.DealsSides {
		m.record.Unrated = UnratedChallenge
	}
	l.matches[m.ID] = m
	l.holdSeats(m, sessionsOf(entrants))
	for seat, e := range entrants {
		if e.session != nil {
			l.reserve(m, seat, e.session)
		}
	}
	return m
}

func turnAway(entrants []entrant, why *Error) {
	for _, e := range entrants {
		if e.session != nil {
			e.session.client.Notify(Unseated{why})
		}
	}
}

// secretSeed cannot be guessed, and fits a JSON number.
func secretSeed() int64 {
	var bytes [8]byte
	_, _ = rand.Read(bytes[:]) // never fails
	return int64(binary.LittleEndian.Uint64(bytes[:]) >> 11)
}

// houseLevel is the level of a house bot among the entrants, or else the one nearest to their mean.
func houseLevel(info *games.Info, entrants []entrant) (level int) {
	mean := 0
	for _, e := range entrants {
		if e.isHouse() {
			return e.level
		}
		mean += e.rating(info) / len(entrants)
	}
	gap := func(level int) int { return max(info.House[level].Rating-mean, mean-info.House[level].Rating) }
	for other := range info.House {
		if gap(other) < gap(level) {
			level = other
		}
	}
	return level
}

func (e entrant) rating(info *games.Info) int {
	if e.isHouse() {
		return info.House[e.level].Rating
	}
	if e.absent != nil {
		return cmp.Or(e.absent.player.Ratings[info.Name].Elo(), rating.Start)
	}
	return e.session.person.rating(info.Name).Elo()
}

// arrange fills the table with house bots and puts it in seat order.
func arrange(info *games.Info, entrants []entrant, level int, seed int64) []entrant {
	var counts [2]int
	if !info.DealsSides {
		parties, ratings := make([]string, len(entrants)), make([]int, len(entrants))
		for i, e := range entrants {
			parties[i], ratings[i] = e.ticket.Party, e.rating(info)
		}
		// Among players the longest waiter gets the first side. Against the house that would be
		// the same side every time, so the seed decides.
		flip := 0
		if len(entrants) < info.Seats && !slices.ContainsFunc(entrants, entrant.isHouse) {
			flip = int(seed & 1)
		}
		for i, side := range splitSides(parties, ratings, info.Seats) {
			entrants[i].side = side ^ flip
			counts[side^flip]++
		}
	}
	for len(entrants) < info.Seats {
		house := entrant{level: level}
		if !info.DealsSides && counts[1] < counts[0] {
			house.side = 1
		}
		counts[house.side]++
		entrants = append(entrants, house)
	}
	if info.DealsSides {
		// Otherwise a seat's number would tell the players from the house bots.
		mathrand.Shuffle(len(entrants), func(i, j int) { entrants[i], entrants[j] = entrants[j], entrants[i] })
	}
	slices.SortStableFunc(entrants, func(a, b entrant) int { return cmp.Compare(a.side, b.side) })
	return entrants
}

func (e entrant) isHouse() bool { return e.session == nil && e.absent == nil }

// HouseName is what a house level is called in matches.
func HouseName(level games.HouseLevel) string { return store.HousePrefix + strings.ToUpper(level.Name) }

func (l *Lobby) newMatch(id string, game games.Game, entrants []entrant, level int, seed int64) (*LiveMatch, error) {
	info, now := game.Info(), time.Now()
	m := &LiveMatch{ID: id, Game: info}
	m.record.Match = store.Match{
		ID: m.ID, Game: info.Name, Mode: store.Versus, Seed: seed, Region: NoRegion,
		Engine: info.Engine, Build: buildinfo.Get(), StartedAt: now.UnixMilli(),
	}
	m.record.TopHouse = info.House[len(info.House)-1].Rating
	request := games.Request{Purpose: games.Ladder, Seed: seed}
	house, housed := map[int]games.BotSpec{}, 0
	for i, e := range entrants {
		seat := store.Seat{Side: e.side, EloBefore: e.rating(info)}
		if s := e.session; s != nil {
			seat.PlayerID, seat.Fingerprint, seat.Name, seat.Kind = s.Player.ID, s.Player.Fingerprint, s.Player.Handle, s.kind()
			if m.record.Region == NoRegion {
				m.record.Region = e.ticket.Region
			}
		} else if a := e.absent; a != nil {
			seat.PlayerID, seat.Fingerprint, seat.Name, seat.Kind = a.player.ID, a.player.Fingerprint, a.player.Handle, store.Bot
			house[i] = games.BotSpec{Rated: true, Program: a.program, Owner: a.player.Handle}
		} else {
			house[i] = games.BotSpec{Level: e.level, Rated: true}
			housed++
			seat.Name, seat.Kind = HouseName(info.House[e.level]), store.House
			if info.Seats > 2 {
				seat.Name = fmt.Sprintf("%s-%d", seat.Name, housed)
			}
			e.ticket.Pick = int(secretSeed() % int64(max(1, len(info.Picks))))
		}
		m.record.Seats = append(m.record.Seats, seat)
		m.Seats = append(m.Seats, LiveSeat{Name: seat.Name, Kind: seat.Kind, Pick: e.ticket.Pick, Side: e.side})
		request.Seats = append(request.Seats, games.Seat{Name: seat.Name, Side: e.side, Pick: e.ticket.Pick, Human: !seat.Kind.IsBot()})
	}
	setup, err := games.Prepare(game, request)
	if err != nil {
		return nil, err
	}
	if setup.Map != nil {
		m.record.MapHash, m.record.MapData = setup.Map.Hash, setup.Map.Data
	}
	m.Run, err = match.New(match.Config{
		ID: m.ID, Game: game, Setup: setup, House: house, Substitute: games.BotSpec{Level: level, Rated: true},
		Grace: cmp.Or(l.config.Grace[info.Name], info.Grace), Log: l.config.Log, Metrics: l.metrics.match,
		HoldResult: true,
	})
	if err != nil {
		return nil, err
	}
	m.Run.Inspect(func(played games.Match, _ int) { m.Arena = played.Result().Arena })
	m.record.Arena = m.Arena
	return m, nil
}
