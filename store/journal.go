package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/system/durable"
	"github.com/arenad/arenad/rating"
)

// The journal is a folder with a file for each result that the database could not take: a Record as
// JSON, named ENDED-ID.CRC32.json so that the names sort in the order in which the matches ended. The
// first release wrote no checksum.

const (
	journalSuffix = ".json"
	damagedSuffix = ".damaged"
	// maxJournalBytes is more than the largest replay takes in base64.
	maxJournalBytes = 2 * replay.MaxBytes
)

var (
	nameChecksum = regexp.MustCompile(`\.([0-9a-f]{8})\.json$`)
	errDamaged   = errors.New("damaged")
)

func checksum(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }

// Postpone keeps a result that Settle could not store, until CatchUp can.
func (s *Store) Postpone(record Record) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(s.journal, 0o700), durable.SyncDir(s.dir())); err != nil {
		return err
	}
	name := fmt.Sprintf("%015d-%s.%s%s", record.EndedAt, record.ID, checksum(data), journalSuffix)
	return durable.WriteFile(filepath.Join(s.journal, name), data)
}

// dir is the data folder.
func (s *Store) dir() string { return filepath.Dir(s.journal) }

// CaughtUp is what came of the journal's files.
type CaughtUp struct {
	Settled []Match
	// Problems has an error for each file that is damaged, and now set aside, or that is still waiting.
	Problems []error
}

// CatchUp settles the postponed results, oldest first. No file holds up another: it fails only if the
// database takes no writes at all.
func (s *Store) CatchUp(ctx context.Context, rules rating.Rules) (done CaughtUp, err error) {
	entries, err := os.ReadDir(s.journal)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		done.Problems = append(done.Problems, err)
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), journalSuffix) {
			continue
		}
		path := filepath.Join(s.journal, entry.Name())
		m, err := s.settleFile(ctx, path, rules)
		switch {
		case err == nil:
			done.Settled = append(done.Settled, m)
			err = os.Remove(path)
		case errors.Is(err, errDamaged):
			aside := durable.FreeName(path + damagedSuffix)
			err = errors.Join(fmt.Errorf("%w; it is kept as %s", err, filepath.Base(aside)), os.Rename(path, aside))
		default:
			if err := s.Probe(ctx, true); err != nil {
				return done, err
			}
		}
		if err != nil {
			done.Problems = append(done.Problems, fmt.Errorf("%s: %w", path, err))
		}
	}
	return done, nil
}

// Backlog counts the files in a data folder's journal: those that wait, and those set aside as damaged.
func Backlog(dir string) (waiting, damaged int) {
	entries, _ := os.ReadDir(filepath.Join(dir, Journal)) // CatchUp reports the error
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), journalSuffix) {
			waiting++
		} else if strings.Contains(entry.Name(), damagedSuffix) {
			damaged++
		}
	}
	return waiting, damaged
}

func (s *Store) settleFile(ctx context.Context, path string, rules rating.Rules) (Match, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Match{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxJournalBytes {
		return Match{}, fmt.Errorf("%w: it is no plain file of at most %d bytes", errDamaged, maxJournalBytes)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Match{}, err
	}
	record, err := decodeRecord(path, data)
	if err != nil {
		return Match{}, fmt.Errorf("%w: %w", errDamaged, err)
	}
	if err := s.checkPlayers(ctx, record.Seats); err != nil {
		return Match{}, err
	}
	return s.Settle(ctx, record, rules)
}

func decodeRecord(name string, data []byte) (record Record, err error) {
	if err := json.Unmarshal(data, &record); err != nil {
		return record, err
	}
	named := nameChecksum.FindStringSubmatch(name)
	switch {
	case named != nil && named[1] != checksum(data):
		return record, errors.New("it does not have the checksum in its name")
	case record.ID == "" || record.Game == "" || record.Mode == "" || record.End == "" || len(record.Seats) == 0:
		return record, errors.New("it holds no whole result")
	case named == nil:
		return record, checkUnsummed(record)
	}
	return record, nil
}

// checkUnsummed compares a record that has no checksum with its replay, which has one.
func checkUnsummed(record Record) error {
	recording, err := replay.Decode(slices.Concat(record.Replay, record.MapData))
	if err != nil {
		return err
	}
	result := recording.Result
	if result == nil || recording.MatchID != record.ID || recording.Game != record.Game ||
		recording.Ticks() != record.Ticks || result.End != record.End || result.Winner != record.Winner ||
		len(result.Seats) > len(record.Seats) {
		return errors.New("its result is not its replay's")
	}
	for i, played := range result.Seats {
		seat := record.Seats[i]
		wrongOutcome := seat.Kind != House && seat.Outcome != record.OutcomeOf(seat)
		if seat.Side != played.Side || seat.Score != played.Score || wrongOutcome {
			return fmt.Errorf("seat %d is not as in its replay", i)
		}
	}
	return nil
}

// checkPlayers keeps a result from being given to somebody who did not play.
func (s *Store) checkPlayers(ctx context.Context, seats []Seat) error {
	for i, seat := range seats {
		if seat.PlayerID == 0 && seat.Kind != Human && seat.Kind != Bot {
			continue
		}
		// Either the key or the handle may have changed since.
		known, err := exists(ctx, s.reader, `SELECT 1 FROM players WHERE id = $1
			AND (COALESCE(fingerprint, '') = $2 OR $3 IN ('', handle))`, seat.PlayerID, seat.Fingerprint, seat.Name)
		if err != nil {
			return err
		}
		if !known {
			return fmt.Errorf("%w: the player in seat %d is not in this database", errDamaged, i)
		}
	}
	return nil
}
