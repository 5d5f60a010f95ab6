package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arenad/arenad/internal/durable"
	"github.com/arenad/arenad/rating"
)

// Crashed is the ending of a match whose server died.
const Crashed = "server_crash"

// Begin notes that a node is hosting a match. void is its record in case the node dies before it ends.
func (s *Store) Begin(ctx context.Context, node string, void Match) error {
	record, err := json.Marshal(void)
	if err != nil {
		return err
	}
	return s.exec(ctx, `INSERT INTO open_matches VALUES ($1, $2, $3)`, void.ID, node, string(record))
}

// Postpone keeps a result that Settle could not store, until CatchUp can.
func (s *Store) Postpone(record Record) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.journal, 0o700); err != nil {
		return err
	}
	// The names sort in the order in which the matches ended.
	return durable.WriteFile(filepath.Join(s.journal, fmt.Sprintf("%015d-%s.json", record.EndedAt, record.ID)), data)
}

// CatchUp settles the postponed results, oldest first, and returns those that it did. A file that
// cannot be read is reported and left in place, and holds up no other.
func (s *Store) CatchUp(ctx context.Context, rules rating.Rules) (settled []Match, err error) {
	entries, err := os.ReadDir(s.journal)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		path := filepath.Join(s.journal, entry.Name())
		record, readErr := readRecord(path)
		if readErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", path, readErr))
			continue
		}
		m, settleErr := s.Settle(ctx, record, rules)
		if settleErr != nil {
			return settled, errors.Join(err, settleErr)
		}
		settled = append(settled, m)
		err = errors.Join(err, os.Remove(path))
	}
	return settled, err
}

func readRecord(path string) (record Record, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return record, err
	}
	err = json.Unmarshal(data, &record)
	return record, err
}

// VoidOrphans settles, as void, the matches in play on nodes that are not alive.
func (s *Store) VoidOrphans(ctx context.Context, rules rating.Rules, alive func(node string) bool) error {
	nodes, err := all(ctx, s.writer, value[string], `SELECT DISTINCT node FROM open_matches`)
	if err != nil {
		return err
	}
	for _, node := range slices.DeleteFunc(nodes, alive) {
		open, err := all(ctx, s.writer, value[[]byte], `SELECT record FROM open_matches WHERE node = $1 ORDER BY id`, node)
		if err != nil {
			return err
		}
		for _, data := range open {
			var record Record
			if err := json.Unmarshal(data, &record.Match); err != nil {
				return err
			}
			if _, err := s.Settle(ctx, record, rules); err != nil {
				return err
			}
		}
	}
	return nil
}

// Recover finishes what an earlier process left: it settles the postponed results, and then voids the
// matches that were still in play outside a cluster. It must run before any match begins.
func (s *Store) Recover(ctx context.Context, rules rating.Rules) error {
	if _, err := s.CatchUp(ctx, rules); err != nil {
		return err
	}
	return s.VoidOrphans(ctx, rules, func(node string) bool { return node != "" })
}
