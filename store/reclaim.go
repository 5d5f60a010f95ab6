package store

import (
	"context"
	"database/sql"
	"strings"
	"time"
)

// Reclaim gives the SSH key of a bot back to a person, and returns who the key now is. Its API keys go,
// since they would play as that bot again. Hosted versions have ratings of their own, so they do no harm.
//
// A rating that a bot has earned must not reach the people's ladder. So a bot with rated matches stays
// behind without a key, and the key becomes a new player whose handle is like wanted.
func (s *Store) Reclaim(ctx context.Context, bot Player, wanted string) (person Player, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		rated, err := exists(ctx, tx, `SELECT 1 FROM entries WHERE player_id = $1 AND version = 0 AND rated > 0`,
			bot.ID)
		b := batch{ctx: ctx, tx: tx, err: err}
		b.exec(`DELETE FROM api_keys WHERE player_id = $1`, bot.ID)
		if b.err != nil {
			return b.err
		}
		if rated {
			err = moveKey(ctx, tx, bot, wanted)
		} else {
			err = setMark(ctx, tx, bot.ID, IsBot, false)
		}
		if err != nil {
			return err
		}
		person, err = findPlayer(ctx, tx, "fingerprint", bot.Fingerprint)
		return err
	})
	return person, err
}

// moveKey takes a player's SSH key to a new player, who inherits any mute and the hosted versions.
func moveKey(ctx context.Context, tx *sql.Tx, from Player, wanted string) error {
	handle, err := freeHandle(ctx, tx, wanted)
	b := &batch{ctx: ctx, tx: tx, err: err}
	b.exec(`DELETE FROM logins WHERE player_id = $1`, from.ID)
	b.exec(`UPDATE players SET fingerprint = NULL WHERE id = $1`, from.ID)
	if b.err != nil {
		return b.err
	}
	heir, err := one(ctx, tx, value[int64], `INSERT INTO players
		(fingerprint, handle, handle_key, muted, created_at, last_seen) VALUES ($1, $2, $3, $4, $5, $5) RETURNING id`,
		from.Fingerprint, handle, strings.ToLower(handle), from.Muted, time.Now().UnixMilli())
	if err != nil {
		return err
	}
	return moveVersions(b, from.ID, heir)
}

// moveVersions gives a player's versions to one that has none, to be rated anew. Without a key, nobody could fetch
// or delete them.
func moveVersions(b *batch, from, to int64) error {
	kept, err := all(b.ctx, b.tx, (*Version).columns, selectVersions+`WHERE player_id = $1`, from)
	if err != nil {
		return err
	}
	b.exec(`UPDATE versions SET player_id = $2, report_bytes = 0 WHERE player_id = $1`, from, to)
	b.exec(`UPDATE version_files SET player_id = $2 WHERE player_id = $1`, from, to)
	for _, v := range kept {
		dropVersion(b, v.Entry)
	}
	enterVersions(b)
	return b.err
}
