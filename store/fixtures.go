package store

import "context"

// FixtureState is what has become of one game of a contest.
type FixtureState string

// The states of a fixture.
const (
	Owed      FixtureState = "owed"
	Played    FixtureState = "played"
	Forfeited FixtureState = "forfeited" // somebody was absent
	Abandoned FixtureState = "abandoned" // it was void too often, and counts for nobody
	Bye       FixtureState = "bye"
)

// Fixture is one game of a contest.
type Fixture struct {
	Number  int // from 1
	Round   int // from 1
	Meeting int // from 1, through all the rounds. Its games have the same entries
	Seed    int64
	MatchID string // under which it is played; a void game gets another
	Voids   int
	State   FixtureState
	Seats   []FixtureSeat
}

// FixtureSeat is an entry's part in a fixture.
type FixtureSeat struct {
	Entry   int     `json:"e"` // its seed, less 1
	Side    int     `json:"s"`
	Outcome Outcome `json:"o,omitempty"`
}

const fixtureColumns = `number, round, meeting, seed, match_id, voids, state, seats`

func (f *Fixture) columns() []any {
	return []any{&f.Number, &f.Round, &f.Meeting, &f.Seed, &f.MatchID, &f.Voids, &f.State, asJSON{&f.Seats}}
}

func insertFixtures(b *batch, c Contest, fixtures []Fixture) {
	for i := range fixtures {
		values := append(fixtures[i].columns(), c.ID)
		b.exec(`INSERT INTO fixtures (`+fixtureColumns+`, contest_id) VALUES (`+placeholders(len(values))+`)`,
			values...)
	}
}

// AddFixtures stores more games of a running contest. It fails if one of their numbers is taken.
func (s *Store) AddFixtures(ctx context.Context, name string, fixtures []Fixture) error {
	return s.changeContest(ctx, name, ContestRunning, func(b *batch, c Contest) error {
		insertFixtures(b, c, fixtures)
		return nil
	})
}

// Fixtures lists a contest's games by number.
func (s *Store) Fixtures(ctx context.Context, c Contest) ([]Fixture, error) {
	return all(ctx, s.reader, (*Fixture).columns,
		`SELECT `+fixtureColumns+` FROM fixtures WHERE contest_id = $1 ORDER BY number`, c.ID)
}

// FixtureChange replaces a fixture that was last seen as Old.
type FixtureChange struct{ Old, New Fixture }

// ChangeFixtures makes all the changes or none. It returns ErrNotFound if another process has changed one first.
func (s *Store) ChangeFixtures(ctx context.Context, name string, changes []FixtureChange) error {
	return s.changeContest(ctx, name, ContestRunning, func(b *batch, c Contest) error {
		for _, change := range changes {
			f := change.New
			_, err := one(ctx, b.tx, value[int], `UPDATE fixtures SET match_id = $5, voids = $6, state = $7, seats = $8
				WHERE contest_id = $1 AND number = $2 AND match_id = $3 AND state = $4 RETURNING number`,
				c.ID, f.Number, change.Old.MatchID, change.Old.State, f.MatchID, f.Voids, f.State, asJSON{f.Seats})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// UnrecordedFixtures numbers the games of a round that lag behind their matches: owed though the match is stored,
// or played though it has been voided since.
func (s *Store) UnrecordedFixtures(ctx context.Context, c Contest, round int) ([]int, error) {
	return all(ctx, s.reader, value[int], `SELECT number FROM fixtures JOIN matches ON matches.id = match_id
		WHERE contest_id = $1 AND round = $2 AND (state = $3 OR state = $4 AND void)`, c.ID, round, Owed, Played)
}

// FixturesInPlay numbers the owed games that some node is hosting.
func (s *Store) FixturesInPlay(ctx context.Context, c Contest) ([]int, error) {
	return all(ctx, s.reader, value[int], `SELECT number FROM fixtures
		WHERE contest_id = $1 AND state = $2 AND match_id IN (SELECT id FROM open_matches)`, c.ID, Owed)
}
