package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"strings"
	"time"
)

// ErrBot keeps a bot out of the seats for people.
const ErrBot Refusal = "this key has played as a bot, so it cannot take a human seat: use another key, or " +
	"play as a guest"

// LoginKind is a kind of secret by which a browser shows who it is. Only hashes are stored.
type LoginKind string

// The kinds.
const (
	Session      LoginKind = "session"  // a signed-in browser's cookie
	OneTimeLink  LoginKind = "link"     // makes one session
	RecoveryLink LoginKind = "recovery" // makes any number, until it is replaced
)

// Life is how long a secret of this kind lasts.
func (k LoginKind) Life() time.Duration {
	const day = 24 * time.Hour
	return map[LoginKind]time.Duration{Session: 365 * day, OneTimeLink: 10 * time.Minute, RecoveryLink: 36500 * day}[k]
}

// kept is how many a player can hold. One more ends the oldest.
func (k LoginKind) kept() int {
	if k == RecoveryLink {
		return 1
	}
	return 20
}

func addLogin(b *batch, playerID int64, kind LoginKind) (secret string) {
	secret = rand.Text()
	b.exec(`DELETE FROM logins WHERE player_id = $1 AND kind = $2 AND hash NOT IN
		(SELECT hash FROM logins WHERE player_id = $1 AND kind = $2 ORDER BY expires_at DESC LIMIT $3)`,
		playerID, kind, kind.kept()-1)
	b.exec(`INSERT INTO logins VALUES ($1, $2, $3, $4)`, hashKey(secret), playerID, kind,
		time.Now().Add(kind.Life()).UnixMilli())
	return secret
}

// NewLogin makes a secret for a player.
func (s *Store) NewLogin(ctx context.Context, playerID int64, kind LoginKind) (secret string, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		b := &batch{ctx: ctx, tx: tx}
		secret = addLogin(b, playerID, kind)
		return b.err
	})
	return secret, err
}

// Claim makes a player who has no SSH key, and returns its first session and its recovery link.
func (s *Store) Claim(ctx context.Context, handle string) (session, recovery string, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		if err := checkHandle(ctx, tx, 0, handle); err != nil {
			return err
		}
		id, err := one(ctx, tx, value[int64], `INSERT INTO players (handle, handle_key, created_at, last_seen)
			VALUES ($1, $2, $3, $3) RETURNING id`, handle, strings.ToLower(handle), time.Now().UnixMilli())
		b := &batch{ctx: ctx, tx: tx, err: err}
		session, recovery = addLogin(b, id, Session), addLogin(b, id, RecoveryLink)
		return b.err
	})
	return session, recovery, err
}

// loginOwner finds the player of a session, or else of a link of either kind.
func loginOwner(ctx context.Context, db querier, secret string, session bool) (Player, error) {
	id, err := one(ctx, db, value[int64],
		`SELECT player_id FROM logins WHERE hash = $1 AND (kind = $2) = $3 AND expires_at > $4`,
		hashKey(secret), Session, session, time.Now().UnixMilli())
	if err != nil {
		return Player{}, err
	}
	return findPlayer(ctx, db, "id", id)
}

// PlayerBySession finds who a browser is signed in as.
func (s *Store) PlayerBySession(ctx context.Context, session string) (Player, error) {
	return loginOwner(ctx, s.reader, session, true)
}

// PlayerByLink finds who a link would sign in, without using it up.
func (s *Store) PlayerByLink(ctx context.Context, link string) (Player, error) {
	return loginOwner(ctx, s.reader, link, false)
}

// FollowLink turns a link into a session.
func (s *Store) FollowLink(ctx context.Context, link string) (session string, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		player, err := loginOwner(ctx, tx, link, false)
		b := &batch{ctx: ctx, tx: tx, err: err}
		b.exec(`DELETE FROM logins WHERE hash = $1 AND kind = $2`, hashKey(link), OneTimeLink)
		b.exec(`UPDATE players SET last_seen = $1 WHERE id = $2`, time.Now().UnixMilli(), player.ID)
		session = addLogin(b, player.ID, Session)
		return b.err
	})
	return session, err
}

// EndSession signs one browser out.
func (s *Store) EndSession(ctx context.Context, session string) error {
	return s.exec(ctx, `DELETE FROM logins WHERE hash = $1 AND kind = $2`, hashKey(session), Session)
}

// EndSessions signs all of a player's browsers out.
func (s *Store) EndSessions(ctx context.Context, playerID int64) error {
	return s.exec(ctx, `DELETE FROM logins WHERE player_id = $1 AND kind = $2`, playerID, Session)
}
