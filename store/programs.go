package store

import (
	"context"
	"database/sql"
	"strings"
	"time"
)

// ErrProgramsFull refuses a program from one more player.
const ErrProgramsFull Refusal = "this arena has no room for another stored bot"

// Program is a bot that a player has left with the arena. A player has at most one for each game.
type Program struct {
	PlayerID    int64
	Game        string
	Title       string
	Bytes       int
	SubmittedAt int64
	Matches     int    // begun since it was submitted
	PlayedAt    int64  // when the latest of those began, or 0
	Problem     string // why it no longer plays, if it does not
}

const programColumns = `player_id, game, title, bytes, submitted_at, matches, played_at, problem`

func (p *Program) columns() []any {
	return []any{&p.PlayerID, &p.Game, &p.Title, &p.Bytes, &p.SubmittedAt, &p.Matches, &p.PlayedAt, &p.Problem}
}

// Upload is what a program is compiled from.
type Upload struct {
	Bundle []byte
	Args   []string // words without spaces
}

// SaveProgram stores a player's program in place of any earlier one, unless limit programs of other
// players are stored already.
func (s *Store) SaveProgram(
	ctx context.Context, playerID int64, game, title string, upload Upload, limit int,
) (replaced bool, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		if replaced, err = exists(ctx, tx, deleteProgram, playerID, game); err != nil {
			return err
		}
		stored, err := one(ctx, tx, value[int], `SELECT COUNT(*) FROM programs`)
		if err == nil && !replaced && stored >= limit {
			return ErrProgramsFull
		}
		b := batch{ctx: ctx, tx: tx, err: err}
		b.exec(`INSERT INTO programs (player_id, game, title, bytes, submitted_at, args, bundle) VALUES (`+
			placeholders(7)+`)`,
			playerID, game, title, len(upload.Bundle), time.Now().UnixMilli(),
			strings.Join(upload.Args, " "), upload.Bundle)
		return b.err
	})
	return replaced, err
}

const deleteProgram = `DELETE FROM programs WHERE player_id = $1 AND game = $2 RETURNING game`

// WithdrawProgram removes a player's program.
func (s *Store) WithdrawProgram(ctx context.Context, playerID int64, game string) error {
	_, err := first(writeAll(ctx, s, value[string], deleteProgram, playerID, game))
	return err
}

// Program describes a player's program.
func (s *Store) Program(ctx context.Context, playerID int64, game string) (Program, error) {
	return one(ctx, s.reader, (*Program).columns,
		`SELECT `+programColumns+` FROM programs WHERE player_id = $1 AND game = $2`, playerID, game)
}

// DuePrograms lists a game's working programs that have had fewer than placement matches, or none
// since a time. Those that have waited longest come first.
func (s *Store) DuePrograms(ctx context.Context, game string, placement int, since time.Time) ([]Program, error) {
	return all(ctx, s.reader, (*Program).columns,
		`SELECT `+programColumns+` FROM programs JOIN players ON players.id = player_id
		WHERE game = $1 AND NOT banned AND problem = '' AND (matches < $2 OR played_at <= $3)
		ORDER BY CASE WHEN played_at > 0 THEN played_at ELSE submitted_at END, player_id`, game,
		placement, since.UnixMilli())
}

const sameProgram = ` WHERE player_id = $1 AND game = $2 AND submitted_at = $3`

// TakeProgram counts a match for a program and returns its upload. It returns ErrNotFound if the
// program has since been replaced or withdrawn.
func (s *Store) TakeProgram(ctx context.Context, p Program) (upload Upload, err error) {
	var args string
	_, err = first(writeAll(ctx, s, func(*struct{}) []any { return []any{&args, &upload.Bundle} },
		`UPDATE programs SET matches = matches + 1, played_at = $4`+sameProgram+` RETURNING args, bundle`,
		p.PlayerID, p.Game, p.SubmittedAt, time.Now().UnixMilli()))
	upload.Args = strings.Fields(args)
	return upload, err
}

// BenchProgram stops a program from playing, and keeps the reason for its author.
func (s *Store) BenchProgram(ctx context.Context, p Program, problem string) error {
	return s.exec(ctx, `UPDATE programs SET problem = $4`+sameProgram, p.PlayerID, p.Game, p.SubmittedAt, problem)
}
