package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MatchQuery chooses a page of a game's matches. Its fields are as users write them, and an empty one
// chooses everything.
type MatchQuery struct {
	Game   string
	Limit  int
	Mode   string // empty is all but Hosted, unless there is a Player
	Season string // what was stored from its start until the next one's
	Before string // a match's id: the page ends next to it
	After  string
	Until  string // a day in UTC, such as 2027-01-31

	Player   string // a handle, which the rest need
	Version  string // of the player's hosted bot; empty for the player's own play
	Opponent string // a handle or a house bot's name
	Outcome  string
}

// NewMatchQuery reads the filters in an address.
func NewMatchQuery(game string, v url.Values, limit int) MatchQuery {
	q := MatchQuery{
		Game: game, Limit: limit, Player: v.Get("player"),
		Before: v.Get("before"), After: v.Get("after"), Until: v.Get("until"),
	}
	for name, value := range q.filters() {
		*value = v.Get(name)
	}
	return q
}

// Filters is the part of an address that stays the same from page to page. The player is in the path.
func (q *MatchQuery) Filters() url.Values {
	filters := url.Values{"game": {q.Game}}
	for name, value := range q.filters() {
		if *value != "" {
			filters.Set(name, *value)
		}
	}
	return filters
}

func (q *MatchQuery) filters() map[string]*string {
	return map[string]*string{
		"mode": &q.Mode, "season": &q.Season, "version": &q.Version, "opponent": &q.Opponent, "outcome": &q.Outcome,
	}
}

// BadFilter names the field of a MatchQuery that is wrong.
type BadFilter struct{ Name, Reason string }

func (b *BadFilter) Error() string { return b.Name + " " + b.Reason }

// orBadFilter blames a filter for what was not found.
func orBadFilter(err error, name, reason string) error {
	if errors.Is(err, ErrNotFound) {
		return &BadFilter{name, reason}
	}
	return err
}

// selection is a query under construction.
type selection struct {
	from, seq  string
	conditions []string
	args       []any
}

// where adds a condition, in which each ? stands for an argument.
func (s *selection) where(condition string, args ...any) {
	for _, arg := range args {
		s.args = append(s.args, arg)
		condition = strings.Replace(condition, "?", "$"+strconv.Itoa(len(s.args)), 1)
	}
	s.conditions = append(s.conditions, condition)
}

// Matches lists the matches that q chooses, newest first.
func (s *Store) Matches(ctx context.Context, q MatchQuery) ([]Match, error) {
	if q.Mode != "" && !slices.Contains(modes, q.Mode) {
		return nil, &BadFilter{"mode", "must be one of " + strings.Join(modes, ", ")}
	}
	choose := s.selectOwn
	if q.Player == "" {
		choose = s.selectAll
	}
	chosen, err := choose(ctx, q)
	if err != nil {
		return nil, err
	}
	low, high, err := s.span(ctx, q)
	if err != nil {
		return nil, err
	}
	chosen.where(chosen.seq+` >= ? AND `+chosen.seq+` < ?`, low, high)
	order := "DESC"
	if q.After != "" && q.Before == "" {
		order = "ASC"
	}
	return findMatches(ctx, s.reader, fmt.Sprintf(`SELECT DISTINCT %s FROM %s WHERE %s ORDER BY 1 %s LIMIT %d`,
		chosen.seq, chosen.from, strings.Join(chosen.conditions, " AND "), order, q.Limit), chosen.args...)
}

// span turns the filters of time into bounds on seq, which every index of matches ends with.
func (s *Store) span(ctx context.Context, q MatchQuery) (low, high int64, err error) {
	const seqOf, unknown = `SELECT seq FROM matches WHERE id = $1`, "must be the id of a stored match"
	high = math.MaxInt64
	if q.Season != "" {
		season, err := s.Season(ctx, q.Season)
		if err != nil {
			return 0, 0, orBadFilter(err, "season", "must be the name of a season")
		}
		low, high = season.firstSeq, season.endSeq
	}
	if q.Before != "" {
		seq, err := one(ctx, s.reader, value[int64], seqOf, q.Before)
		if err != nil {
			return 0, 0, orBadFilter(err, "before", unknown)
		}
		high = min(high, seq)
	}
	if q.After != "" {
		seq, err := one(ctx, s.reader, value[int64], seqOf, q.After)
		if err != nil {
			return 0, 0, orBadFilter(err, "after", unknown)
		}
		low = max(low, seq+1)
	}
	if q.Until != "" {
		day, err := time.Parse(time.DateOnly, q.Until)
		if err != nil {
			return 0, 0, &BadFilter{"until", "must be a day, such as 2027-01-31"}
		}
		seq, err := one(ctx, s.reader, value[int64], `SELECT COALESCE((SELECT seq FROM matches
			WHERE game = $1 AND ended_at < $2 ORDER BY ended_at DESC, seq DESC LIMIT 1), 0)`,
			q.Game, day.AddDate(0, 0, 1).UnixMilli())
		if err != nil {
			return 0, 0, err
		}
		high = min(high, seq+1)
	}
	return low, high, nil
}

func (s *Store) selectAll(_ context.Context, q MatchQuery) (*selection, error) {
	for _, filter := range [][2]string{{"version", q.Version}, {"opponent", q.Opponent}, {"outcome", q.Outcome}} {
		if filter[1] != "" {
			return nil, &BadFilter{filter[0], "needs a player"}
		}
	}
	chosen := &selection{from: "matches", seq: "seq"}
	chosen.where(`game = ?`, q.Game)
	if q.Mode == "" {
		chosen.where(notHosted)
	} else {
		chosen.where(`mode = ?`, q.Mode)
	}
	return chosen, nil
}

func (s *Store) selectOwn(ctx context.Context, q MatchQuery) (*selection, error) {
	player, err := s.PlayerByHandle(ctx, q.Player)
	if err != nil {
		return nil, orBadFilter(err, "player", "must be a player's handle")
	}
	version, err := strconv.ParseUint(cmp.Or(q.Version, "0"), 10, 31)
	if err != nil {
		return nil, &BadFilter{"version", "must be a hosted bot's number, or 0 for the player's own play"}
	}
	chosen := &selection{from: "seats own", seq: "own.match_seq"}
	chosen.where(`own.player_id = ? AND own.game = ? AND own.version = ?`, player.ID, q.Game, int(version))
	if q.Outcome != "" {
		if !slices.Contains([]Outcome{Win, Loss, Draw, Void}, Outcome(q.Outcome)) {
			return nil, &BadFilter{"outcome", "must be win, loss, draw or void"}
		}
		chosen.where(`own.outcome = ?`, q.Outcome)
	}
	if q.Mode != "" {
		// MAX reads only the index by mode, which is far smaller than the matches' rows.
		chosen.where(`own.match_seq =
			(SELECT MAX(seq) FROM matches WHERE game = ? AND mode = ? AND seq <= own.match_seq)`, q.Game, q.Mode)
	}
	if q.Opponent != "" {
		err = s.selectOpponent(ctx, chosen, Entry{player.ID, q.Game, int(version)}, q.Opponent, q.Limit)
	}
	return chosen, err
}

func (s *Store) selectOpponent(ctx context.Context, chosen *selection, own Entry, name string, limit int) error {
	const opposed = `rival.match_seq = own.match_seq AND rival.side <> own.side`
	rival, err := s.PlayerByHandle(ctx, name)
	if errors.Is(err, ErrNotFound) {
		house, err := one(ctx, s.reader, value[string], `SELECT house FROM rivalries
			WHERE player_id = $1 AND game = $2 AND house = $3 LIMIT 1`, own.PlayerID, own.Game, strings.ToUpper(name))
		chosen.where(`EXISTS (SELECT 1 FROM seats rival WHERE `+opposed+`
			AND rival.kind = 'house' AND rtrim(rival.name, '-0123456789') = ?)`, house)
		return orBadFilter(err, "opponent", "must be a player's handle, or a house bot that the player has met")
	} else if err != nil {
		return err
	}
	// COALESCE rules out the index of the rival's own seats, which would be read once for each match.
	chosen.where(`EXISTS (SELECT 1 FROM seats rival WHERE `+opposed+` AND COALESCE(rival.player_id, 0) = ?)`, rival.ID)

	type counts struct{ own, rival, met int }
	n, err := one(ctx, s.reader, func(c *counts) []any { return []any{&c.own, &c.rival, &c.met} }, `SELECT
		(SELECT COALESCE(SUM(matches), 0) FROM entries WHERE `+isVersion+`),
		(SELECT COALESCE(SUM(matches), 0) FROM entries WHERE player_id = $4 AND game = $2),
		(SELECT COALESCE(SUM(matches), 0) FROM rivalries WHERE `+isVersion+` AND rival_id = $4)`,
		own.versionKey(rival.ID)...)
	// A page fills after this many of the entry's matches. Starting from the rival's instead reads all of those, but
	// only in indexes, which is four times as fast.
	toRead := n.own * min(limit, max(1, n.met)) / max(1, n.met)
	if n.rival < 4*toRead {
		chosen.where(`own.match_seq IN (SELECT match_seq FROM seats WHERE player_id = ? AND game = ?)`,
			rival.ID, own.Game)
	}
	return err
}
