package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/base32"
	"fmt"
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

// A Nonce is a random secret that a form carries. The secrets that the form asks for are made from it, so sending it
// twice gives the same ones. With none they are random.
type Nonce string

// NewNonce is for a form that is about to be shown.
func NewNonce() Nonce { return Nonce(rand.Text()) }

// secret is a login's. about keeps two uses of one nonce apart.
func (n Nonce) secret(kind LoginKind, about any) string {
	const length = 26
	if len(n) < length {
		return rand.Text()
	}
	sum := sha256.Sum256(fmt.Appendln(nil, n, kind, about))
	return base32.StdEncoding.EncodeToString(sum[:])[:length]
}

func addLogin(b *batch, playerID int64, kind LoginKind, secret string) {
	b.exec(`DELETE FROM logins WHERE player_id = $1 AND kind = $2 AND hash NOT IN
		(SELECT hash FROM logins WHERE player_id = $1 AND kind = $2 ORDER BY expires_at DESC LIMIT $3)`,
		playerID, kind, kind.kept()-1)
	b.exec(`INSERT INTO logins VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, hashKey(secret), playerID, kind,
		time.Now().Add(kind.Life()).UnixMilli())
}

// NewLogin makes a secret for a player.
func (s *Store) NewLogin(ctx context.Context, playerID int64, kind LoginKind, nonce Nonce) (string, error) {
	secret := nonce.secret(kind, playerID)
	return secret, s.write(ctx, func(tx *sql.Tx) error {
		b := &batch{ctx: ctx, tx: tx}
		addLogin(b, playerID, kind, secret)
		return b.err
	})
}

// isSession reports whether a session exists, as it does when the form that made it is sent again.
func isSession(ctx context.Context, db querier, session string) (bool, error) {
	return exists(ctx, db, `SELECT 1 FROM logins WHERE hash = $1`, hashKey(session))
}

// Claim makes a player who has no SSH key, and returns its first session and its recovery link. admit is asked
// first, unless this claim has been made already.
func (s *Store) Claim(
	ctx context.Context, handle string, nonce Nonce, admit func() error,
) (session, recovery string, err error) {
	session, recovery = nonce.secret(Session, handle), nonce.secret(RecoveryLink, handle)
	if made, err := isSession(ctx, s.reader, session); made || err != nil {
		return session, recovery, err
	}
	if err := admit(); err != nil {
		return "", "", err
	}
	err = s.write(ctx, func(tx *sql.Tx) error {
		if made, err := isSession(ctx, tx, session); made || err != nil {
			return err
		}
		if err := checkHandle(ctx, tx, 0, handle); err != nil {
			return err
		}
		id, err := one(ctx, tx, value[int64], `INSERT INTO players (handle, handle_key, created_at, last_seen)
			VALUES ($1, $2, $3, $3) RETURNING id`, handle, strings.ToLower(handle), time.Now().UnixMilli())
		b := &batch{ctx: ctx, tx: tx, err: err}
		addLogin(b, id, Session, session)
		addLogin(b, id, RecoveryLink, recovery)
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
func (s *Store) FollowLink(ctx context.Context, link string, nonce Nonce) (session string, err error) {
	session = nonce.secret(Session, link)
	err = s.write(ctx, func(tx *sql.Tx) error {
		if made, err := isSession(ctx, tx, session); made || err != nil {
			return err
		}
		player, err := loginOwner(ctx, tx, link, false)
		b := &batch{ctx: ctx, tx: tx, err: err}
		b.exec(`DELETE FROM logins WHERE hash = $1 AND kind = $2`, hashKey(link), OneTimeLink)
		b.exec(`UPDATE players SET last_seen = $1 WHERE id = $2`, time.Now().UnixMilli(), player.ID)
		addLogin(b, player.ID, Session, session)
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
