package store

import (
	"context"
	"database/sql"
	"strings"
)

// Preferences returns what SavePreferences last kept, or ErrNotFound.
func (s *Store) Preferences(ctx context.Context, playerID int64) (string, error) {
	return one(ctx, s.reader, value[string], `SELECT terminal FROM preferences WHERE player_id = $1`, playerID)
}

// SavePreferences keeps a player's choices in the terminal, as a JSON object.
func (s *Store) SavePreferences(ctx context.Context, playerID int64, preferences string) error {
	return s.exec(ctx, `INSERT INTO preferences (player_id, terminal) VALUES ($1, $2)
		ON CONFLICT (player_id) DO UPDATE SET terminal = $2`, playerID, preferences)
}

// ErrHandleChosen refuses a second ChooseHandle.
const ErrHandleChosen Refusal = "you have chosen a handle already: `ssh HOST rename HANDLE` changes it, once"

func hasChosenHandle(ctx context.Context, db querier, playerID int64) (bool, error) {
	return exists(ctx, db, `SELECT 1 FROM players WHERE id = $1 AND (renamed OR chosen)`, playerID)
}

// HasChosenHandle is false while a player has only the handle that the arena made up.
func (s *Store) HasChosenHandle(ctx context.Context, playerID int64) (bool, error) {
	return hasChosenHandle(ctx, s.reader, playerID)
}

// ChooseHandle confirms or replaces the handle that the arena made up. It leaves the one Rename.
func (s *Store) ChooseHandle(ctx context.Context, playerID int64, handle string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		chosen, err := hasChosenHandle(ctx, tx, playerID)
		if chosen {
			return ErrHandleChosen
		}
		if err != nil {
			return err
		}
		if err := checkHandle(ctx, tx, playerID, handle); err != nil {
			return err
		}
		return execute(ctx, tx, `UPDATE players SET handle = $1, handle_key = $2, chosen = TRUE WHERE id = $3`,
			handle, strings.ToLower(handle), playerID)
	})
}
