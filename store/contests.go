package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// ContestState is how far a contest has come.
type ContestState string

// The states of a contest.
const (
	ContestOpen      ContestState = "open"
	ContestRunning   ContestState = "running"
	ContestFinished  ContestState = "finished"
	ContestCancelled ContestState = "cancelled"
)

// Contest is an event among those who enter it.
type Contest struct {
	ID       int64
	Name     string
	Game     string
	Format   string
	Games    int   // in each meeting
	Rounds   int   // 0 until the start, unless the operator chose
	WaitMs   int64 // for an absent entry
	State    ContestState
	Note     string // why it was cancelled
	StartsAt int64  // 0 while it waits for the operator
	EndedAt  int64
}

// Contestant is a player in a contest.
type Contestant struct {
	PlayerID int64
	Handle   string
	Bot      bool
	Version  int // of its hosted bot, or 0. Until the start it is the one that would be frozen
	Elo      int // of that version or its own play, now; 0 if it has none
	Seed     int // from 1; 0 until the start
}

const contestColumns = `name, game, format, games, rounds, wait_ms, state, note, starts_at, ended_at`

func (c *Contest) columns() []any {
	return []any{&c.ID, &c.Name, &c.Game, &c.Format, &c.Games, &c.Rounds, &c.WaitMs, &c.State, &c.Note,
		&c.StartsAt, &c.EndedAt}
}

// AddContest stores a new, open contest.
func (s *Store) AddContest(ctx context.Context, c Contest) error {
	c.State = ContestOpen
	values := c.columns()[1:]
	added, err := writeAll(ctx, s, value[int64], `INSERT INTO contests (`+contestColumns+`) VALUES (`+
		placeholders(len(values))+`) ON CONFLICT DO NOTHING RETURNING id`, values...)
	if err == nil && len(added) == 0 {
		return Refusal("there is a contest called " + c.Name + " already")
	}
	return err
}

// Contest finds one by name.
func (s *Store) Contest(ctx context.Context, name string) (Contest, error) {
	return findContest(ctx, s.reader, name)
}

func findContest(ctx context.Context, db querier, name string) (Contest, error) {
	return one(ctx, db, (*Contest).columns, `SELECT id, `+contestColumns+` FROM contests WHERE name = $1`, name)
}

// Contests lists those that have not ended and then the others, newest first.
func (s *Store) Contests(ctx context.Context, limit int) ([]Contest, error) {
	return all(ctx, s.reader, (*Contest).columns,
		`SELECT id, `+contestColumns+` FROM contests ORDER BY ended_at > 0, id DESC LIMIT $1`, limit)
}

// DueContests lists those that run or should have started, oldest first.
func (s *Store) DueContests(ctx context.Context) ([]Contest, error) {
	return all(ctx, s.reader, (*Contest).columns, `SELECT id, `+contestColumns+` FROM contests
		WHERE ended_at = 0 AND starts_at > 0 AND (starts_at <= $1 OR state = $2) ORDER BY id`,
		time.Now().UnixMilli(), ContestRunning)
}

// changeContest runs work in a transaction, if the contest is in the given state.
func (s *Store) changeContest(
	ctx context.Context, name string, state ContestState, work func(*batch, Contest) error,
) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		c, err := findContest(ctx, tx, name)
		if err != nil {
			return err
		}
		if c.State != state {
			return Refusal(fmt.Sprintf("the contest %s is %s, not %s", c.Name, c.State, state))
		}
		b := &batch{ctx: ctx, tx: tx}
		err = work(b, c)
		return errors.Join(err, b.err)
	})
}

// EnterContest enters a player, or changes how it plays. room refuses a contest of too many entries.
func (s *Store) EnterContest(ctx context.Context, name string, playerID int64, live bool, room func(int) error) error {
	return s.changeContest(ctx, name, ContestOpen, func(b *batch, c Contest) error {
		others, err := one(ctx, b.tx, value[int],
			`SELECT COUNT(*) FROM contestants WHERE contest_id = $1 AND player_id <> $2`, c.ID, playerID)
		if err != nil {
			return err
		}
		if err := room(others + 1); err != nil {
			return err
		}
		b.exec(`INSERT INTO contestants (contest_id, player_id, live, entered_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT (contest_id, player_id) DO UPDATE SET live = excluded.live`,
			c.ID, playerID, live, time.Now().UnixMilli())
		return nil
	})
}

// LeaveContest takes an entry back before the start.
func (s *Store) LeaveContest(ctx context.Context, name string, playerID int64) error {
	return s.changeContest(ctx, name, ContestOpen, func(b *batch, c Contest) error {
		found, err := exists(ctx, b.tx,
			`DELETE FROM contestants WHERE contest_id = $1 AND player_id = $2 RETURNING player_id`, c.ID, playerID)
		if err == nil && !found {
			return Refusal("that player has not entered " + c.Name)
		}
		return err
	})
}

// Contestants lists a contest's entries by seed, or before the start in the order of entering.
func (s *Store) Contestants(ctx context.Context, c Contest) ([]Contestant, error) {
	return listContestants(ctx, s.reader, c)
}

func listContestants(ctx context.Context, db querier, c Contest) ([]Contestant, error) {
	return all(ctx, db, func(e *Contestant) []any {
		return []any{&e.PlayerID, &e.Handle, &e.Bot, &e.Version, &e.Elo, &e.Seed}
	}, `SELECT c.player_id, handle, is_bot, COALESCE(v.version, c.version), COALESCE(e.elo, 0), c.seed
		FROM contestants AS c JOIN players ON players.id = c.player_id
		LEFT JOIN versions AS v ON v.player_id = c.player_id AND v.game = $2 AND v.active AND NOT live AND c.seed = 0
		LEFT JOIN entries AS e ON e.season = (SELECT MAX(id) FROM seasons) AND e.player_id = c.player_id
			AND e.game = $2 AND e.version = COALESCE(v.version, c.version)
		WHERE contest_id = $1 AND (c.seed > 0 OR NOT banned) ORDER BY c.seed, entered_at, c.player_id`, c.ID, c.Game)
}

// StartContest freezes the entries' versions and stores the first round, in one step. draw sets the contest's
// rounds and the entries' seeds.
func (s *Store) StartContest(
	ctx context.Context, name string, draw func(*Contest, []Contestant) ([]Fixture, error),
) error {
	return s.changeContest(ctx, name, ContestOpen, func(b *batch, c Contest) error {
		entries, err := listContestants(ctx, b.tx, c)
		if err != nil {
			return err
		}
		fixtures, err := draw(&c, entries)
		if err != nil {
			return err
		}
		for _, e := range entries {
			b.exec(`UPDATE contestants SET version = $3, seed = $4 WHERE contest_id = $1 AND player_id = $2`,
				c.ID, e.PlayerID, e.Version, e.Seed)
		}
		b.exec(`DELETE FROM contestants WHERE contest_id = $1 AND seed = 0`, c.ID) // the banned
		b.exec(`UPDATE contests SET state = $2, rounds = $3, starts_at = $4 WHERE id = $1`,
			c.ID, ContestRunning, c.Rounds, time.Now().UnixMilli())
		insertFixtures(b, c, fixtures)
		return nil
	})
}

// EndContest finishes or cancels a contest that is in the state from.
func (s *Store) EndContest(ctx context.Context, name string, from, to ContestState, note string) error {
	return s.changeContest(ctx, name, from, func(b *batch, c Contest) error {
		b.exec(`UPDATE contests SET state = $2, note = $3, ended_at = $4 WHERE id = $1`,
			c.ID, to, note, time.Now().UnixMilli())
		return nil
	})
}

// ErrFrozen refuses to delete a version that a contest needs.
const ErrFrozen Refusal = "that version plays in a running contest, so it is kept until the contest ends"

func isFrozen(ctx context.Context, db querier, entry Entry) (bool, error) {
	return exists(ctx, db, `SELECT 1 FROM contests JOIN contestants ON contest_id = id
		WHERE `+isVersion+` AND state = $4`, entry.versionKey(ContestRunning)...)
}
