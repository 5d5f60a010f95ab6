package lobby

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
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

	record  store.Record  // what is known at the start; it holds the seed
	players int           // those on connections
	workers BotWorkers    // nil without hosted bots
	holds   []*share.Hold // of seats

	// These are guarded by presence.mu.
	reserved []*seat
	// relayed is set once a player hears of the match through another node, which stores a void if it
	// loses this one. localOnly keeps that from beginning while a result is on its way to the database.
	relayed, localOnly bool
}

// LiveSeat is what everybody may know about a seat of a match in play.
type LiveSeat struct {
	Name string
	Kind store.Kind
	Pick int
	Side int // 0 in a game that deals its sides
}

// liveMatches plays the tables that this node hosts, each from its start to its players' being told
// the result.
type liveMatches struct {
	*environment
	presence *presence
	capacity *capacity
	settler  *settler
	clock    match.Clock

	mu   sync.Mutex
	byID map[string]*LiveMatch
}

// Host plays a table in real time, with these sessions by id, or says why not. It tells nobody of a refusal.
func (l *Lobby) Host(table Table, sessions map[string]*Session) Refusals {
	return l.matches.start(table, sessions)
}

func (h *liveMatches) start(table Table, sessions map[string]*Session) Refusals {
	game, err := h.config.Games.Find(table.Game)
	if err != nil {
		return table.RefuseAll(ErrMatchFailed)
	}
	h.presence.mu.Lock()
	defer h.presence.mu.Unlock()
	if refusals := h.capacity.checkTable(game.Info(), table, sessions); len(refusals) > 0 {
		return refusals
	}
	var payer share.Client
	if ids := table.Sessions(); len(ids) > 0 {
		payer = sessions[ids[0]].who
	}
	m, err := h.build(game, table, payer)
	if full := overShare(ErrFull.Code, err); full != nil {
		return table.RefuseAll(full)
	}
	if err != nil {
		h.config.Log.Error("match not started", zap.String("game", table.Game), zap.Error(err))
		return table.RefuseAll(ErrMatchFailed)
	}
	m.holds = h.capacity.holdSeats(m.Game, sessions)
	h.mu.Lock()
	h.byID[m.ID] = m
	h.mu.Unlock()
	for number, e := range table.Entrants {
		if e.Session != "" {
			h.presence.reserve(m, number, sessions[e.Session])
		} else if e.Player.Muted {
			m.Run.Tell(number, games.Muted)
		}
	}
	if m.workers == nil {
		h.clock.Add(m.Run)
	}
	h.workers.Go(func() { h.supervise(m) })
	return nil
}

func (h *liveMatches) build(game games.Game, table Table, payer share.Client) (*LiveMatch, error) {
	info := game.Info()
	record, setup, err := table.Prepare(game)
	if err != nil {
		return nil, err
	}
	m := &LiveMatch{ID: table.MatchID, Game: info, record: record, players: len(table.Sessions())}
	bots := map[int]games.BotSpec{}
	for i, e := range table.Entrants {
		m.Seats = append(m.Seats, LiveSeat{Name: record.Seats[i].Name, Kind: e.kind(), Pick: e.Pick, Side: e.Side})
		if e.isHouse() {
			bots[i] = games.BotSpec{Level: e.Level, Rated: true}
		}
	}
	var hosted map[int]games.Bot
	if slices.ContainsFunc(table.Entrants, func(e Entrant) bool { return e.Bot != nil }) {
		m.workers, err = h.config.Bots.Reserve(table, setup, payer)
		if err != nil {
			return nil, err
		}
		hosted = m.workers.Bots()
	}
	m.Run, err = match.New(match.Config{
		ID: m.ID, Game: game, Setup: setup, House: bots, Bots: hosted, Opening: table.hasOpening(),
		Substitute: games.BotSpec{Level: table.Substitute, Rated: true},
		Grace:      h.grace(info, false), HumanGrace: h.grace(info, true),
		Log: h.config.Log, Metrics: h.metrics.match, HoldResult: true,
	})
	if err != nil {
		if m.workers != nil {
			m.workers.Close()
		}
		return nil, err
	}
	m.Run.Inspect(func(played games.Match, _ int) { m.Arena = played.Result().Arena })
	m.record.Arena = m.Arena
	return m, nil
}

// humanGrace is the least time for which a person's seat is kept, unless the operator has set the game's grace.
const humanGrace = 20 * time.Second

func (e *environment) grace(game *games.Info, human bool) time.Duration {
	usual := game.Grace
	if human && usual > 0 {
		usual = max(usual, humanGrace)
	}
	return cmp.Or(e.config.Grace[game.Name], usual)
}

// Grace is how long a person's seat is kept without a connection.
func (l *Lobby) Grace(game *games.Info) time.Duration { return l.grace(game, true) }

// LeavingCost is about how many points a player loses by leaving a match.
func (l *Lobby) LeavingCost() int { return max(1, l.config.Rating.K/2) }

const resultDelayed = Notice("Your match has ended, but the database cannot be reached. " +
	"You will be told the result when it is stored.")

func (h *liveMatches) supervise(m *LiveMatch) {
	log := h.config.Log.With(zap.String("match", m.ID), zap.String("game", m.Game.Name))
	if m.workers != nil {
		var starting sync.WaitGroup
		starting.Go(func() { h.startClock(m, log) })
		defer m.workers.Close()
		defer starting.Wait()
	}
	crashed := m.VoidRecord()
	h.settler.begin(crashed, log)

	// The result is on disk before anybody sees it, so anything may cut the closing screens short.
	record := m.finalRecord(m.Run.Decision(), log)
	h.withSeats(func() {
		record.Relayed = m.relayed
		m.localOnly = !m.relayed
	})
	end, secured := h.settler.secure(record, log, func() { h.tellPlayers(m, resultDelayed) })
	if !secured && record.Relayed {
		// Whether this result or another node's void will stand is not known, so neither is shown.
		h.finish(m, record, func(int) Event { return Unseated{ErrClosing} })
		m.Run.Release()
		return
	}
	if !secured {
		end = MatchEnd{Match: crashed} // which is how the next start will settle it
	} else if !end.Pending {
		h.withSeats(func() { m.localOnly = false })
	}
	m.Run.Release()
	outcome := m.Run.Outcome()
	if outcome.Ticks > record.Ticks && end.Match.End != store.Crashed {
		end = h.settler.addClosingScreens(end, m.finalRecord(outcome, log), log)
	}
	h.settler.announce(context.Background(), end)
	log.Info("match ended", zap.String("end", end.Match.End), zap.Int("winner", end.Match.Winner),
		zap.Int("ticks", end.Match.Ticks), zap.Bool("pending", end.Pending))
	h.finish(m, record, func(seat int) Event { return MatchEnd{Match: end.Match, Seat: seat, Pending: end.Pending} })
}

func (h *liveMatches) withSeats(change func()) {
	h.presence.mu.Lock()
	defer h.presence.mu.Unlock()
	change()
}

func (h *liveMatches) tellPlayers(m *LiveMatch, event Event) {
	h.withSeats(func() {
		for _, reserved := range m.reserved {
			for _, s := range reserved.sessions() {
				s.router.Notify(event)
			}
		}
	})
}

// finish forgets a match, and gives the sessions in its seats a last event.
func (h *liveMatches) finish(m *LiveMatch, record store.Record, last func(seat int) Event) {
	h.withSeats(func() {
		h.mu.Lock()
		delete(h.byID, m.ID)
		h.mu.Unlock()
		h.capacity.releaseSeats(m, len(record.Replay))
		h.presence.free(m, last)
	})
}

func (h *liveMatches) find(id string) *LiveMatch {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.byID[id]
}

func (h *liveMatches) list(game string) []*LiveMatch {
	h.mu.Lock()
	live := slices.AppendSeq(make([]*LiveMatch, 0, len(h.byID)), maps.Values(h.byID))
	h.mu.Unlock()
	live = slices.DeleteFunc(live, func(m *LiveMatch) bool { return game != "" && game != m.Game.Name })
	slices.SortFunc(live, func(a, b *LiveMatch) int { return cmp.Compare(a.ID, b.ID) })
	return live
}

func (h *liveMatches) census(game string) (c Census) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, m := range h.byID {
		if game == "" || game == m.Game.Name {
			c.Matches++
			c.Seated += m.players
		}
	}
	return c
}
