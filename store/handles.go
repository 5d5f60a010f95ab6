package store

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// Names that start like this belong to no player.
const (
	HousePrefix = "HOUSE-"
	GuestPrefix = "GUEST-"
)

// The lengths of a handle.
const MinHandle, MaxHandle = 3, 12

// A Refusal is an error in what a player asked for. Its text is meant for that player.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Why a handle is refused.
const (
	ErrBadHandle      Refusal = "a handle is 3 to 12 of A-Z, a-z, 0-9, _ and -"
	ErrReservedHandle Refusal = "handles that start with " + HousePrefix + " or " + GuestPrefix + " are reserved"
	ErrHandleTaken    Refusal = "that handle is taken"
	ErrAlreadyRenamed Refusal = "a handle can be changed only once"
)

var notInHandle = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// checkHandle says why a player cannot have a handle. A new player's id is 0.
func checkHandle(ctx context.Context, tx *sql.Tx, playerID int64, handle string) error {
	if len(handle) < MinHandle || len(handle) > MaxHandle || notInHandle.MatchString(handle) {
		return ErrBadHandle
	}
	upper := strings.ToUpper(handle)
	if strings.HasPrefix(upper, HousePrefix) || strings.HasPrefix(upper, GuestPrefix) {
		return ErrReservedHandle
	}
	taken, err := exists(ctx, tx, `SELECT 1 FROM players WHERE handle_key = $1 AND id <> $2`,
		strings.ToLower(handle), playerID)
	if taken {
		return ErrHandleTaken
	}
	return err
}

// freeHandle is wanted if it is valid and free, and otherwise something like it.
func freeHandle(ctx context.Context, tx *sql.Tx, wanted string) (string, error) {
	stem := notInHandle.ReplaceAllString(wanted, "")
	handle := stem[:min(len(stem), MaxHandle)]
	// The suffixes get longer with each try, so a crowded stem costs only a few.
	for limit := 100; ; limit = min(limit*10, 1e9) {
		err := checkHandle(ctx, tx, 0, handle)
		if _, refused := errors.AsType[Refusal](err); !refused {
			return handle, err
		}
		if stem == "" || errors.Is(err, ErrReservedHandle) {
			stem = "player"
		}
		suffix := strconv.Itoa(limit/10 + rand.IntN(limit-limit/10))
		handle = stem[:min(len(stem), MaxHandle-len(suffix))] + suffix
	}
}

// Rename changes a player's handle, which is allowed once.
func (s *Store) Rename(ctx context.Context, playerID int64, handle string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		player, err := findPlayer(ctx, tx, "id", playerID)
		if err != nil || player.Handle == handle {
			return err
		}
		if player.Renamed {
			return ErrAlreadyRenamed
		}
		if err := checkHandle(ctx, tx, playerID, handle); err != nil {
			return err
		}
		return execute(ctx, tx, `UPDATE players SET handle = $1, handle_key = $2, renamed = TRUE WHERE id = $3`,
			handle, strings.ToLower(handle), playerID)
	})
}
