package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/arenad/arenad/rating"
)

// KeptVersions is how many a player has in one game.
const KeptVersions = 20

// ErrHostedFull refuses to make one more bot active.
const ErrHostedFull Refusal = "this arena has no room for another hosted bot"

// Upload describes a hosted bot's file.
type Upload struct {
	Digest  string // the same for the same file and options; empty for a tree from schema 1
	Kind    string
	Options string // JSON
	Title   string
	Pick    int // -1 for one drawn for each match
	Bytes   int64
	Network string // the address that sent it; empty for loopback
}

// Version is one version of a player's hosted bot, with its record in the current season.
type Version struct {
	Entry
	Upload
	Standing
	Owner       Player // its ID, Fingerprint, Handle, Banned and Muted
	SubmittedAt int64
	PlayedAt    int64 // or 0
	Active      bool
	Problem     string // why it is paused, if it is
	ReportBytes int64  // of its logs and replays
}

const (
	selectVersions = `SELECT player_id, game, version, digest, kind, options, title, pick, bytes, network,
		mean, variance, proven, versions.label, peak_elo, matches, wins, losses, score, needed,
		players.id, COALESCE(fingerprint, ''), handle, banned, muted,
		submitted_at, played_at, active, problem, report_bytes
		FROM versions CROSS JOIN (SELECT id AS season, needed FROM seasons ORDER BY id DESC LIMIT 1) AS latest
		JOIN entries USING (player_id, season, game, version) JOIN players ON players.id = player_id `
	// isVersion selects by the first three arguments, which versionKey gives.
	isVersion = `player_id = $1 AND game = $2 AND version = $3`
)

func (v *Version) columns() []any {
	columns := []any{&v.PlayerID, &v.Game, &v.Version,
		&v.Digest, &v.Kind, &v.Options, &v.Title, &v.Pick, &v.Bytes, &v.Network}
	return append(append(columns, v.Standing.columns()...), &v.Needed,
		&v.Owner.ID, &v.Owner.Fingerprint, &v.Owner.Handle, &v.Owner.Banned, &v.Owner.Muted,
		&v.SubmittedAt, &v.PlayedAt, &v.Active, &v.Problem, &v.ReportBytes)
}

func (e Entry) versionKey(more ...any) []any {
	return append([]any{e.PlayerID, e.Game, e.Version}, more...)
}

// Versions lists a player's kept versions in a game, newest first.
func (s *Store) Versions(ctx context.Context, playerID int64, game string) ([]Version, error) {
	return listVersions(ctx, s.reader, playerID, game)
}

func listVersions(ctx context.Context, db querier, playerID int64, game string) ([]Version, error) {
	return all(ctx, db, (*Version).columns, selectVersions+`WHERE player_id = $1 AND game = $2 ORDER BY version DESC`,
		playerID, game)
}

// Version finds a kept version.
func (s *Store) Version(ctx context.Context, entry Entry) (Version, error) {
	return one(ctx, s.reader, (*Version).columns, selectVersions+`WHERE `+isVersion, entry.versionKey()...)
}

// PlayingVersions lists the active versions that are neither paused nor banned. It is the queue from
// which every node takes hosted work.
func (s *Store) PlayingVersions(ctx context.Context) ([]Version, error) {
	return all(ctx, s.reader, (*Version).columns,
		selectVersions+`WHERE active AND problem = '' AND NOT banned ORDER BY player_id, game`)
}

// VersionFile is what was uploaded.
func (s *Store) VersionFile(ctx context.Context, entry Entry) ([]byte, error) {
	return one(ctx, s.reader, value[[]byte], `SELECT data FROM version_files WHERE `+isVersion, entry.versionKey()...)
}

// Submission is an upload on its way to being a player's active version.
type Submission struct {
	Upload
	PlayerID  int64
	Game      string
	Label     string
	File      []byte
	MaxActive int // in the whole arena
}

// AddVersion stores a new version and makes it the active one. Its rating starts from the last
// version's. If a kept version has the same digest, that one is made active instead.
func (s *Store) AddVersion(ctx context.Context, given Submission) (entry Entry, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		entry = Entry{PlayerID: given.PlayerID, Game: given.Game}
		kept, err := listVersions(ctx, tx, entry.PlayerID, entry.Game)
		if err != nil {
			return err
		}
		for _, v := range kept {
			if v.Digest == given.Digest {
				entry = v.Entry
				return activate(ctx, tx, entry, given.Label, given.MaxActive)
			}
		}
		// Entries outlast their versions, so no number is used twice.
		entry.Version, err = one(ctx, tx, value[int],
			`SELECT COALESCE(MAX(version), 0) + 1 FROM entries WHERE player_id = $1 AND game = $2`,
			entry.PlayerID, entry.Game)
		if err != nil {
			return err
		}
		if err := insertVersion(ctx, tx, entry, given, kept); err != nil {
			return err
		}
		return activate(ctx, tx, entry, given.Label, given.MaxActive)
	})
	return entry, err
}

// LastVersion is the one that a new version follows: the active one, or else the newest. It is nil for none.
func LastVersion(kept []Version) *Version {
	for i := range kept {
		if kept[i].Active {
			return &kept[i]
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return &kept[0]
}

func insertVersion(ctx context.Context, tx *sql.Tx, entry Entry, given Submission, kept []Version) error {
	season, err := findSeason(ctx, tx, "")
	if err != nil {
		return err
	}
	standing := Standing{Rating: rating.New(season.Needed), PeakElo: rating.Start}
	if last := LastVersion(kept); last != nil {
		standing.Rating = last.Afresh()
	}
	b := &batch{ctx: ctx, tx: tx}
	b.exec(`INSERT INTO versions (player_id, game, version, digest, kind, options, title, pick, bytes, network,
		submitted_at, label, active) VALUES (`+placeholders(11)+`, '', FALSE)`,
		entry.versionKey(given.Digest, given.Kind, given.Options, given.Title, given.Pick, len(given.File),
			given.Network, time.Now().UnixMilli())...)
	b.exec(`INSERT INTO version_files VALUES ($1, $2, $3, $4)`, entry.versionKey(given.File)...)
	saveRating(b, season.ID, entry, standing.Mean, standing)
	for _, old := range kept[min(len(kept), KeptVersions-1):] {
		frozen, err := isFrozen(ctx, tx, old.Entry)
		if err != nil {
			return err
		}
		if !frozen {
			dropVersion(b, old.Entry)
		}
	}
	return b.err
}

// Activate makes a kept version the active one, and ends its pause. An empty label keeps the one that it has.
func (s *Store) Activate(ctx context.Context, entry Entry, label string, maxActive int) error {
	return s.write(ctx, func(tx *sql.Tx) error { return activate(ctx, tx, entry, label, maxActive) })
}

func activate(ctx context.Context, tx *sql.Tx, entry Entry, label string, maxActive int) error {
	if _, err := one(ctx, tx, value[int], `SELECT 1 FROM versions WHERE `+isVersion,
		entry.versionKey()...); err != nil {
		return err
	}
	if err := withdraw(ctx, tx, entry.PlayerID, entry.Game); errors.Is(err, ErrNotFound) {
		active, err := one(ctx, tx, value[int], `SELECT COUNT(*) FROM versions WHERE active`)
		if err != nil {
			return err
		}
		if active >= maxActive {
			return ErrHostedFull
		}
	} else if err != nil {
		return err
	}
	b := &batch{ctx: ctx, tx: tx}
	b.exec(`UPDATE versions SET active = TRUE, problem = '', strikes = 0, label = COALESCE(NULLIF($4, ''), label)
		WHERE `+isVersion, entry.versionKey(label)...)
	b.exec(`UPDATE entries SET listed = TRUE, label = COALESCE(NULLIF($4, ''), label)
		WHERE `+isVersion+` AND `+inOpenSeason, entry.versionKey(label)...)
	return b.err
}

// inOpenSeason leaves a frozen season's ladder as it was.
const inOpenSeason = `season IN (SELECT id FROM seasons WHERE frozen_at IS NULL)`

// Withdraw leaves a player with no active version in a game. It returns ErrNotFound if there was none.
func (s *Store) Withdraw(ctx context.Context, playerID int64, game string) error {
	return s.write(ctx, func(tx *sql.Tx) error { return withdraw(ctx, tx, playerID, game) })
}

func withdraw(ctx context.Context, tx *sql.Tx, playerID int64, game string) error {
	version, err := one(ctx, tx, value[int],
		`UPDATE versions SET active = FALSE WHERE player_id = $1 AND game = $2 AND active RETURNING version`,
		playerID, game)
	if err != nil {
		return err
	}
	return execute(ctx, tx, `UPDATE entries SET listed = FALSE WHERE `+isVersion+` AND `+inOpenSeason,
		playerID, game, version)
}

// DeleteVersion forgets a version's file, logs and hosted replays. Its results stay.
func (s *Store) DeleteVersion(ctx context.Context, entry Entry) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		frozen, err := isFrozen(ctx, tx, entry)
		if err != nil {
			return err
		}
		if frozen {
			return ErrFrozen
		}
		_, err = one(ctx, tx, value[int], `SELECT 1 FROM versions WHERE `+isVersion, entry.versionKey()...)
		b := &batch{ctx: ctx, tx: tx, err: err}
		dropVersion(b, entry)
		return b.err
	})
}

func dropVersion(b *batch, entry Entry) {
	b.exec(`DELETE FROM versions WHERE `+isVersion, entry.versionKey()...)
	b.exec(`DELETE FROM version_files WHERE `+isVersion, entry.versionKey()...)
	b.exec(`UPDATE entries SET listed = FALSE WHERE `+isVersion+` AND `+inOpenSeason, entry.versionKey()...)
	dropReports(b, entry, `TRUE`)
}

// enterVersions gives an entry in the latest season to every kept version that has none.
func enterVersions(b *batch) {
	start := rating.New(0)
	b.exec(`INSERT INTO entries
		(season, player_id, game, version, label, bot, listed, guess, mean, variance, proven, placed, elo, peak_elo)
		SELECT id, player_id, game, version, label, TRUE, active, $1, $1, $2, 0, needed = 0, $3, $3
		FROM versions CROSS JOIN seasons WHERE id = (SELECT MAX(id) FROM seasons)
		ON CONFLICT DO NOTHING`, start.Mean, start.Variance, start.Elo())
}

// Holding is what one player keeps from one address.
type Holding struct {
	PlayerID int64
	Network  string
	Bytes    int64
	Active   int64 // versions
}

// Holdings adds up the versions' files, logs and replays.
func (s *Store) Holdings(ctx context.Context) ([]Holding, error) {
	return all(ctx, s.reader, func(h *Holding) []any { return []any{&h.PlayerID, &h.Network, &h.Bytes, &h.Active} },
		`SELECT player_id, network, CAST(SUM(bytes + report_bytes) AS BIGINT), COUNT(*) FILTER (WHERE active)
		FROM versions GROUP BY 1, 2`)
}

// CountPaused counts the active versions that are paused.
func (s *Store) CountPaused(ctx context.Context) (int, error) {
	return one(ctx, s.reader, value[int], `SELECT COUNT(*) FROM versions WHERE active AND problem <> ''`)
}
