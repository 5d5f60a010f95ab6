package store

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"time"
)

const (
	// KeptReports is how many a version keeps of each class: wins, other results, and its faults.
	KeptReports = 25

	// A fault adds faultStrikes and a clean match takes one off, so a version is paused after five faults
	// in a row, or when it keeps failing in more than one match in six.
	faultStrikes, pauseStrikes = 5, 25
)

// Report is what only a hosted version's owner may read of a match.
type Report struct {
	Entry
	Fault string // what it did wrong, with the end of its log; or empty
	Log   string // JSON
}

// AddReports stores reports that came after their match was settled.
func (s *Store) AddReports(ctx context.Context, matchID string, reports []Report) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		m, err := findMatch(ctx, tx, matchID)
		b := &batch{ctx: ctx, tx: tx, err: err}
		saveReports(b, &m, reports, 0)
		return b.err
	})
}

func saveReports(b *batch, m *Match, reports []Report, replayBytes int) {
	for _, report := range reports {
		class := "other"
		if report.Fault != "" {
			class = "fault"
		} else if m.SeatOf(report.Entry).Outcome == Win {
			class = "win"
		}
		b.exec(`INSERT INTO reports (player_id, game, version, match_seq, class, ended_at, bytes, fault, log)
			VALUES (`+placeholders(9)+`) ON CONFLICT DO NOTHING`,
			report.versionKey(m.seq, class, m.EndedAt, len(report.Log)+replayBytes, report.Fault, report.Log)...)
		noteConduct(b, report.Entry, report.Fault)
		if b.err != nil {
			return
		}
		// It may have been deleted during the match, and then nothing would trim this report.
		var kept bool
		kept, b.err = exists(b.ctx, b.tx, `SELECT 1 FROM versions WHERE `+isVersion, report.versionKey()...)
		if !kept {
			dropReports(b, report.Entry, `TRUE`)
		}
	}
}

// NoteFault counts a fault that left no result, such as a failure to load.
func (s *Store) NoteFault(ctx context.Context, entry Entry, fault string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		b := &batch{ctx: ctx, tx: tx}
		noteConduct(b, entry, fault)
		return b.err
	})
}

func noteConduct(b *batch, entry Entry, fault string) {
	strikes := -1
	if fault != "" {
		strikes = faultStrikes
	}
	b.exec(`UPDATE versions SET played_at = $4, untrimmed = TRUE,
		strikes = CASE WHEN strikes + $5 < 0 THEN 0 ELSE strikes + $5 END,
		problem = CASE WHEN strikes + $5 >= $6 AND problem = '' THEN $7 ELSE problem END
		WHERE `+isVersion, entry.versionKey(time.Now().UnixMilli(), strikes, pauseStrikes, fault)...)
}

// Report finds a player's report of a match.
func (s *Store) Report(ctx context.Context, matchID string, playerID int64) (Report, error) {
	return one(ctx, s.reader, func(r *Report) []any {
		return []any{
			&r.PlayerID, &r.Game, &r.Version, &r.Fault, &r.Log,
		}
	},
		`SELECT player_id, reports.game, version, fault, log FROM reports JOIN matches ON seq = match_seq
		WHERE id = $1 AND player_id = $2`, matchID, playerID)
}

// ReportedMatches lists a version's latest matches of those that it has reports of.
func (s *Store) ReportedMatches(ctx context.Context, entry Entry, limit int) ([]Match, error) {
	return findMatches(ctx, s.reader, `SELECT match_seq FROM reports WHERE `+isVersion+
		` ORDER BY match_seq DESC LIMIT $4`, entry.versionKey(limit)...)
}

// TrimReports deletes the reports past KeptReports, with the hosted replays that no other report holds. Those
// of matches since a time stay for now, as somebody may be about to open them.
func (s *Store) TrimReports(ctx context.Context, since time.Time) error {
	entries, err := all(ctx, s.reader, func(e *Entry) []any { return []any{&e.PlayerID, &e.Game, &e.Version} },
		`SELECT player_id, game, version FROM versions WHERE untrimmed`)
	for _, entry := range entries {
		for more := true; more && err == nil; {
			more, err = s.trimSome(ctx, entry, since.UnixMilli())
		}
	}
	return err
}

func (s *Store) trimSome(ctx context.Context, entry Entry, since int64) (more bool, err error) {
	surplus := `match_seq IN (SELECT match_seq FROM (
		SELECT match_seq, ended_at, ROW_NUMBER() OVER (PARTITION BY class ORDER BY match_seq DESC) AS age
		FROM reports WHERE ` + isVersion + `) AS aged
		WHERE age > ` + strconv.Itoa(KeptReports) + ` AND ended_at < $4 LIMIT ` + strconv.Itoa(pruneBatch) + `)`
	err = s.write(ctx, func(tx *sql.Tx) error {
		b := &batch{ctx: ctx, tx: tx}
		more = dropReports(b, entry, surplus, since) == pruneBatch
		if !more {
			b.exec(`UPDATE versions SET untrimmed = played_at >= $4,
				report_bytes = (SELECT COALESCE(SUM(bytes), 0) FROM reports WHERE `+isVersion+`)
				WHERE `+isVersion, entry.versionKey(since)...)
		}
		return b.err
	})
	return more, err
}

// dropReports deletes a version's reports that meet a condition, whose arguments begin at $4, and says how many.
func dropReports(b *batch, entry Entry, condition string, args ...any) int {
	if b.err != nil {
		return 0
	}
	seqs, err := all(b.ctx, b.tx, value[int64],
		`DELETE FROM reports WHERE `+isVersion+` AND `+condition+` RETURNING match_seq`, entry.versionKey(args...)...)
	replays := 0
	for _, seq := range seqs {
		deleted, failure := exists(b.ctx, b.tx, `DELETE FROM replays WHERE match_seq = $1
			AND EXISTS (SELECT 1 FROM matches WHERE seq = $1 AND mode = $2)
			AND NOT EXISTS (SELECT 1 FROM reports WHERE match_seq = $1) RETURNING match_seq`, seq, Hosted)
		replays += count(deleted)
		err = errors.Join(err, failure)
	}
	b.err = err
	b.exec(`UPDATE match_counts SET replays = replays - $1 WHERE game = $2 AND mode = $3`, replays, entry.Game, Hosted)
	return len(seqs)
}
