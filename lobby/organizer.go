package lobby

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/arenad/arenad/store"
)

// This file is the matchmaker's side for whoever arranges matches itself, such as a contest.

// ErrNotWaiting refuses a match for a player who is neither queued for its game nor in the lounge for it.
var ErrNotWaiting = errors.New("a player is not waiting for this game")

type reservation struct {
	game     string
	playerID int64
}

// Reserve keeps a player's sessions that accept bots out of a game's ladder matches, until Unreserve.
// wake is signalled, without waiting, whenever one of them queues or joins the lounge.
func (m *Matchmaker) Reserve(game string, playerID int64, wake chan<- struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reserved[reservation{game, playerID}] = wake
}

// Unreserve gives a player back to the ladder.
func (m *Matchmaker) Unreserve(game string, playerID int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.reserved, reservation{game, playerID})
	for _, p := range m.waitingFor(game, playerID) {
		if w := m.waiters[p.id]; w != nil {
			m.searchAfter(w, 0)
		}
	}
}

func (m *Matchmaker) isReserved(p *participant) bool {
	return m.reserved[reservation{p.ticket.Game, p.player.ID}] != nil && p.ticket.Opponents.Admits(true)
}

func (m *Matchmaker) wakeOrganizer(p *participant) {
	wake := m.reserved[reservation{p.ticket.Game, p.player.ID}]
	if wake == nil {
		return
	}
	select {
	case wake <- struct{}{}:
	default:
	}
}

// waitingFor lists a player's sessions that wait for a game and accept bots.
func (m *Matchmaker) waitingFor(game string, playerID int64) (found []*participant) {
	if player := m.histories.byPlayer[identity(playerID)]; player != nil {
		for _, p := range player.present {
			if p.ticket.Game == game && p.ticket.Opponents.Admits(true) {
				found = append(found, p)
			}
		}
	}
	return found
}

// IsWaiting reports whether Start could seat a player now.
func (m *Matchmaker) IsWaiting(game string, playerID int64) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.waitingFor(game, playerID)) > 0
}

// Players lists, by id, those with a key who are waiting for a game or playing it on a connection.
func (m *Matchmaker) Players(game string) []store.Player {
	m.mu.Lock()
	defer m.mu.Unlock()
	players := map[int64]store.Player{}
	for who := range m.histories.byPlayer {
		for _, p := range m.waitingFor(game, int64(who)) {
			if !who.isGuest() {
				players[p.player.ID] = p.player
			}
		}
	}
	for _, table := range m.tables {
		for _, e := range table.Entrants {
			if table.Game == game && e.Session != "" && e.Player.ID != 0 {
				players[e.Player.ID] = e.Player
			}
		}
	}
	return slices.SortedFunc(maps.Values(players), func(a, b store.Player) int { return cmp.Compare(a.ID, b.ID) })
}

// Terms are what an organizer fixes of a match beforehand.
type Terms struct {
	MatchID string
	Seed    int64 // 0 to draw one
}

// Start has a live match played. An entrant is a HouseEntrant, one of a HostedBot's,
// or else just a Player and a Side, for whom a waiting session is seated. House bots take the other seats.
//
// ended is called once with the result, or with nil if the match did not start after all or its host
// was lost. It must not block or call the matchmaker.
func (m *Matchmaker) Start(gameName string, entrants []Entrant, terms Terms, ended func(*store.Match)) error {
	game, err := m.findGame(gameName)
	if err != nil {
		return err
	}
	info := game.Info()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return ErrClosing
	}
	entrants = slices.Clone(entrants)
	var players []*participant
	for i, e := range entrants {
		if e.isHouse() || e.Bot != nil {
			continue
		}
		free := slices.DeleteFunc(m.waitingFor(info.Name, e.Player.ID), func(p *participant) bool {
			return slices.Contains(players, p)
		})
		if len(free) == 0 {
			return ErrNotWaiting
		}
		players = append(players, free[0])
		entrants[i] = free[0].entrant(info, m.config.Rating)
		entrants[i].Side, entrants[i].Dealt = e.Side, e.Dealt
	}
	table := m.NewTable(info, ByContest, entrants)
	table.MatchID, table.Seed = terms.MatchID, terms.Seed
	return m.send(table, players, ended)
}
