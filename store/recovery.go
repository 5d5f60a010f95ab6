package store

import (
	"context"
	"encoding/json"
	"slices"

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

// VoidOrphans settles, as void, the matches in play on nodes that are not alive.
func (s *Store) VoidOrphans(ctx context.Context, rules rating.Rules, alive func(node string) bool) error {
	nodes, err := all(ctx, s.reader, value[string], `SELECT DISTINCT node FROM open_matches`)
	if err != nil {
		return err
	}
	for _, node := range slices.DeleteFunc(nodes, alive) {
		open, err := all(ctx, s.reader, value[[]byte], `SELECT record FROM open_matches WHERE node = $1 ORDER BY id`,
			node)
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
func (s *Store) Recover(ctx context.Context, rules rating.Rules) (CaughtUp, error) {
	if err := s.setPlacing(ctx, rules.Established); err != nil {
		return CaughtUp{}, err
	}
	done, err := s.CatchUp(ctx, rules)
	if err != nil {
		return done, err
	}
	return done, s.VoidOrphans(ctx, rules, func(node string) bool { return node != "" })
}
