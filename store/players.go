package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/arenad/arenad/rating"

	"github.com/arenad/arenad/internal/hint/sshhint"
)

// ErrHuman refuses to turn a rated human into a bot.
const ErrHuman Refusal = "this key has rated matches as a human, so it cannot play as a bot: " +
	"make the bot its own key with `" + sshhint.MakeKey + "` and connect with `" + sshhint.Bot + " MYBOT@HOST`"

const (
	// seenEvery is how stale last_seen may be, which spares most connections a write.
	seenEvery = time.Minute
	// A player waits seenWait for that write, which is itself given up after seenPatience.
	seenWait, seenPatience = time.Second, 10 * time.Second
)

// Player is somebody who can hold a rating.
type Player struct {
	ID          int64 // 0 for a guest
	Fingerprint string
	Handle      string
	Renamed     bool
	Bot         bool
	Banned      bool
	Muted       bool
	CreatedAt   int64
	LastSeen    int64
	Ratings     map[string]rating.Rating // of its own play, by game; absent before the first match
}

// findPlayer looks a player up by one of the table's unique columns.
func findPlayer(ctx context.Context, db querier, column string, key any) (Player, error) {
	p, err := one(ctx, db, func(p *Player) []any {
		return []any{
			&p.ID, &p.Fingerprint, &p.Handle, &p.Renamed, &p.Bot, &p.Banned, &p.Muted, &p.CreatedAt, &p.LastSeen,
		}
	}, `SELECT id, COALESCE(fingerprint, ''), handle, renamed, is_bot, banned, muted, created_at, last_seen FROM `+
		`players WHERE `+column+` = $1`, key)
	if err != nil {
		return p, err
	}
	type row struct {
		game string
		rating.Rating
	}
	rows, err := all(ctx, db, func(r *row) []any { return []any{&r.game, &r.Mean, &r.Variance, &r.Proven, &r.Needed} },
		`SELECT game, mean, variance, proven, needed FROM entries JOIN seasons ON id = season
		WHERE player_id = $1 AND season = (SELECT MAX(id) FROM seasons) AND version = 0`, p.ID)
	p.Ratings = make(map[string]rating.Rating, len(rows))
	for _, r := range rows {
		p.Ratings[r.game] = r.Rating
	}
	return p, err
}

// Player finds a player by id.
func (s *Store) Player(ctx context.Context, id int64) (Player, error) {
	return findPlayer(ctx, s.reader, "id", id)
}

// PlayerByHandle finds a player by handle, in any case.
func (s *Store) PlayerByHandle(ctx context.Context, handle string) (Player, error) {
	return findPlayer(ctx, s.reader, "handle_key", strings.ToLower(handle))
}

// PlayerByFingerprint finds the player that an SSH key is.
func (s *Store) PlayerByFingerprint(ctx context.Context, fingerprint string) (Player, error) {
	return findPlayer(ctx, s.reader, "fingerprint", fingerprint)
}

// SignIn returns the player whose SSH key has this fingerprint. A new key becomes a player named
// after wanted. With asBot it is also MarkBot.
func (s *Store) SignIn(ctx context.Context, fingerprint, wanted string, asBot bool) (Player, error) {
	now := time.Now().UnixMilli()
	p, err := s.PlayerByFingerprint(ctx, fingerprint)
	if errors.Is(err, ErrNotFound) {
		err = s.write(ctx, func(tx *sql.Tx) error {
			handle, err := freeHandle(ctx, tx, wanted)
			if err != nil {
				return err
			}
			// Another connection with the same key may have got here first.
			if err := execute(ctx, tx,
				`INSERT INTO players (fingerprint, handle, handle_key, is_bot, created_at, last_seen)
				VALUES ($1, $2, $3, $4, $5, $5) ON CONFLICT (fingerprint) DO NOTHING`,
				fingerprint, handle, strings.ToLower(handle), asBot, now); err != nil {
				return err
			}
			p, err = findPlayer(ctx, tx, "fingerprint", fingerprint)
			return err
		})
	}
	if err != nil {
		return p, err
	}
	if p.Banned {
		return p, ErrBanned
	}
	if now-p.LastSeen > seenEvery.Milliseconds() {
		s.noteSeen(p.ID, "")
	}
	if asBot {
		return s.MarkBot(ctx, p)
	}
	return p, nil
}

// noteSeen records a visit, and the use of an API key if its hash is given. That is not worth turning
// a player away for, nor a long wait: one who is coming back to a seat has only seconds.
func (s *Store) noteSeen(playerID int64, keyHash string) {
	ctx, cancel := context.WithTimeout(context.Background(), seenPatience)
	go func() { // a locked SQLite database does not heed ctx
		defer cancel()
		_ = s.write(ctx, func(tx *sql.Tx) error {
			now := time.Now().UnixMilli()
			b := batch{ctx: ctx, tx: tx}
			b.exec(`UPDATE api_keys SET last_used = $1 WHERE hash = $2`, now, keyHash)
			b.exec(`UPDATE players SET last_seen = $1 WHERE id = $2`, now, playerID)
			return b.err
		})
	}()
	select {
	case <-ctx.Done():
	case <-time.After(seenWait):
	}
}

// MarkBot marks a player as a bot until Reclaim, as playing on any bot wire does. It refuses one who
// has rated matches as a human.
func (s *Store) MarkBot(ctx context.Context, p Player) (Player, error) {
	if p.Bot {
		return p, nil
	}
	err := s.write(ctx, func(tx *sql.Tx) error {
		human, err := exists(ctx, tx, `SELECT 1 FROM entries JOIN players ON players.id = player_id
			WHERE player_id = $1 AND version = 0 AND rated > 0 AND NOT is_bot`, p.ID)
		if err != nil {
			return err
		}
		if human {
			return ErrHuman
		}
		return setMark(ctx, tx, p.ID, IsBot, true)
	})
	p.Bot = err == nil
	return p, err
}
