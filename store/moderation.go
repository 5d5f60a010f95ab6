package store

import (
	"context"
	"database/sql"
	"net/netip"
	"strings"
)

// ErrBanned refuses a banned player.
const ErrBanned Refusal = "the operator has banned this player"

// Mark is a flag that the operator can set on a player. Its value is its column.
type Mark string

// The marks.
const (
	Banned Mark = "banned"
	Muted  Mark = "muted"
	IsBot  Mark = "is_bot"
)

// SetMark sets or clears a mark.
func (s *Store) SetMark(ctx context.Context, playerID int64, mark Mark, set bool) error {
	return s.write(ctx, func(tx *sql.Tx) error { return setMark(ctx, tx, playerID, mark, set) })
}

func setMark(ctx context.Context, tx *sql.Tx, playerID int64, mark Mark, set bool) error {
	b := batch{ctx: ctx, tx: tx}
	b.exec(`UPDATE players SET `+string(mark)+` = $1 WHERE id = $2`, set, playerID)
	if mark == IsBot {
		b.exec(`UPDATE entries SET bot = $1 WHERE player_id = $2 AND version = 0`, set, playerID)
	}
	return b.err
}

// ForceRename is the operator's rename. It also replaces the name in past matches and chat, since
// its usual reason is that the old one should not be seen.
func (s *Store) ForceRename(ctx context.Context, playerID int64, handle string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		b := batch{ctx: ctx, tx: tx, err: checkHandle(ctx, tx, playerID, handle)}
		b.exec(`UPDATE players SET handle = $1, handle_key = $2, renamed = TRUE WHERE id = $3`, handle,
			strings.ToLower(handle), playerID)
		b.exec(`UPDATE seats SET name = $1 WHERE player_id = $2`, handle, playerID)
		b.exec(`UPDATE chat SET username = $1 WHERE player_id = $2`, handle, playerID)
		return b.err
	})
}

// RevokeKeys removes all of a player's API keys, and says how many there were.
func (s *Store) RevokeKeys(ctx context.Context, playerID int64) (int, error) {
	labels, err := writeAll(ctx, s, value[string], `DELETE FROM api_keys WHERE player_id = $1 RETURNING label`,
		playerID)
	return len(labels), err
}

// BanNetwork bans a network or lifts its ban.
func (s *Store) BanNetwork(ctx context.Context, network netip.Prefix, banned bool) (err error) {
	if banned {
		err = s.exec(ctx, `INSERT INTO banned_networks VALUES ($1) ON CONFLICT DO NOTHING`, network.String())
	} else {
		_, err = first(writeAll(ctx, s, value[string],
			`DELETE FROM banned_networks WHERE network = $1 RETURNING network`, network.String()))
	}
	return err
}

// BannedNetworks lists the banned networks.
func (s *Store) BannedNetworks(ctx context.Context) ([]netip.Prefix, error) {
	texts, err := all(ctx, s.reader, value[string], `SELECT network FROM banned_networks ORDER BY network`)
	if err != nil {
		return nil, err
	}
	networks := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		if networks[i], err = netip.ParsePrefix(text); err != nil {
			return nil, err
		}
	}
	return networks, nil
}

// Marked lists the handles of the players with a mark.
func (s *Store) Marked(ctx context.Context, mark Mark) ([]string, error) {
	return all(ctx, s.reader, value[string], `SELECT handle FROM players WHERE `+string(mark)+` ORDER BY handle_key`)
}
