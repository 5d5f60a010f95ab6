package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"encoding/hex"
	"time"
)

const (
	maxKeys     = 100
	labelLength = len("rk_") + 8
)

// ErrTooManyKeys refuses one more API key.
const ErrTooManyKeys Refusal = "you have 100 API keys in use: see them with `token list` and remove some with " +
	"`token revoke`"

// Key describes an API key without revealing it.
type Key struct {
	Label     string
	CreatedAt int64
	LastUsed  int64 // 0 if never
}

// hashKey needs no salt or stretching, because keys are long and random.
func hashKey(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

// MintKey makes an API key. Some bots mint one at every start and never use it, so at the limit the
// oldest unused key makes room; its label is returned as evicted.
func (s *Store) MintKey(ctx context.Context, playerID int64) (key, evicted string, err error) {
	var secret [24]byte
	_, _ = rand.Read(secret[:]) // never fails
	key = "rk_" + base64.RawURLEncoding.EncodeToString(secret[:])
	err = s.write(ctx, func(tx *sql.Tx) error {
		keys, err := listKeys(ctx, tx, playerID)
		if err != nil {
			return err
		}
		b := batch{ctx: ctx, tx: tx}
		if len(keys) >= maxKeys {
			evicted = oldestUnused(keys)
			if evicted == "" {
				return ErrTooManyKeys
			}
			b.exec(deleteKey, playerID, evicted)
		}
		b.exec(`INSERT INTO api_keys (hash, player_id, label, created_at) VALUES ($1, $2, $3, $4)`,
			hashKey(key), playerID, key[:labelLength], time.Now().UnixMilli())
		return b.err
	})
	return key, evicted, err
}

func oldestUnused(keys []Key) string {
	for _, key := range keys {
		if key.LastUsed == 0 {
			return key.Label
		}
	}
	return ""
}

// Keys lists a player's API keys, oldest first.
func (s *Store) Keys(ctx context.Context, playerID int64) ([]Key, error) {
	return listKeys(ctx, s.reader, playerID)
}

func listKeys(ctx context.Context, db querier, playerID int64) ([]Key, error) {
	return all(ctx, db, func(k *Key) []any { return []any{&k.Label, &k.CreatedAt, &k.LastUsed} },
		`SELECT label, created_at, last_used FROM api_keys WHERE player_id = $1 ORDER BY created_at`, playerID)
}

const deleteKey = `DELETE FROM api_keys WHERE player_id = $1 AND label = $2 RETURNING label`

// RevokeKey removes one of a player's keys, named by its label or given whole.
func (s *Store) RevokeKey(ctx context.Context, playerID int64, key string) error {
	_, err := first(writeAll(ctx, s, value[string], deleteKey, playerID, key[:min(len(key), labelLength)]))
	return err
}

// PlayerByKey finds the owner of an API key.
func (s *Store) PlayerByKey(ctx context.Context, key string) (Player, error) {
	var playerID, lastUsed int64
	hash := hashKey(key)
	if _, err := one(ctx, s.reader, func(*struct{}) []any { return []any{&playerID, &lastUsed} },
		`SELECT player_id, last_used FROM api_keys WHERE hash = $1`, hash); err != nil {
		return Player{}, err
	}
	if time.Now().UnixMilli()-lastUsed > seenEvery.Milliseconds() {
		s.noteSeen(playerID, hash)
	}
	p, err := s.Player(ctx, playerID)
	if p.Banned {
		return p, ErrBanned
	}
	return p, err
}

// BotByKey signs a bot in with an API key: PlayerByKey, then MarkBot.
func (s *Store) BotByKey(ctx context.Context, key string) (Player, error) {
	p, err := s.PlayerByKey(ctx, key)
	if err != nil {
		return p, err
	}
	return s.MarkBot(ctx, p)
}
