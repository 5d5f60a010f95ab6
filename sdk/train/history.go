package train

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/arenad/arenad/games"
)

// history is how a match came to be as it is: the steps in one batch, after those before it was restored there.
// Matches are deterministic, so it is all that a file needs. It is only ever appended to, so copies share its bytes.
type history struct {
	before  *history
	config  *Config
	actions []byte // a uvarint for each row of each step
}

// savedMatch is a history as it is encoded.
type savedMatch struct {
	Seed    int64         `json:"seed"`
	Hash    uint64        `json:"hash"`
	Configs []Config      `json:"configs"`
	Parts   []savedPart   `json:"parts"`
	Result  *games.Result `json:"result"` // of the last match to end in its place
}

type savedPart struct {
	Config  int    `json:"config"`
	Actions []byte `json:"actions"`
}

func (t *episode) saved() savedMatch {
	saved := savedMatch{Seed: t.seed, Hash: t.Match().Hash()}
	var configs []*Config
	for h := &t.history; h != nil; h = h.before {
		if !slices.Contains(configs, h.config) {
			configs = append(configs, h.config)
			saved.Configs = append(saved.Configs, *h.config)
		}
		saved.Parts = append(saved.Parts, savedPart{slices.Index(configs, h.config), h.actions})
	}
	slices.Reverse(saved.Parts)
	return saved
}

var errDamaged = errors.New("the saved match is damaged, or is from a release that plays it differently")

// replay plays a saved match again, house bots and all. It returns the batch that played the last part.
func (s *savedMatch) replay(catalog games.Catalog) (b *Batch, t episode, err error) {
	batches := make([]*Batch, len(s.Configs))
	for i, config := range s.Configs {
		config.Games = catalog
		if batches[i], err = NewBatch(config); err != nil {
			return nil, t, err
		}
	}
	for i, part := range s.Parts {
		if part.Config < 0 || part.Config >= len(batches) {
			return nil, t, errDamaged
		}
		if i == 0 {
			t, err = batches[part.Config].start(s.Seed)
		} else {
			t, err = batches[part.Config].adopt(b.stateOf(&t))
		}
		if err != nil {
			return nil, t, err
		}
		b = batches[part.Config]
		if err := b.repeat(&t, part.Actions); err != nil {
			return nil, t, err
		}
	}
	if b == nil || t.Match().Hash() != s.Hash {
		return nil, t, errDamaged
	}
	return b, t, nil
}

// repeat observes before each step, as the caller did, since a player may remember what it saw.
func (b *Batch) repeat(t *episode, encoded []byte) error {
	observation := make([]byte, b.ObservationBytes())
	actions := make([]int64, len(t.players))
	rewards := make([]float32, len(t.players))
	for len(encoded) > 0 {
		for row, p := range t.players {
			p.Observe(observation)
			action, size := binary.Uvarint(encoded)
			if size <= 0 || action >= uint64(len(b.Actions)) {
				return errDamaged
			}
			actions[row] = int64(action)
			encoded = encoded[size:]
		}
		b.advance(t, actions, rewards)
	}
	return nil
}

// Encode gives the bytes for DecodeState.
func (s *State) Encode() ([]byte, error) { return json.Marshal(s.episode.saved()) }

// DecodeState plays an encoded state's match again, up to its moment. catalog is as Config.Games.
func DecodeState(encoded []byte, catalog games.Catalog) (*State, error) {
	var saved savedMatch
	if err := json.Unmarshal(encoded, &saved); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	b, t, err := saved.replay(catalog)
	if err != nil {
		return nil, err
	}
	for _, p := range t.players {
		p.Observe(make([]byte, b.ObservationBytes()))
	}
	return b.stateOf(&t), nil
}

// Encode gives the bytes for Resume.
func (b *Batch) Encode() ([]byte, error) {
	var matches []savedMatch
	for i := range b.episodes {
		saved := b.episodes[i].saved()
		saved.Result = b.results[i]
		matches = append(matches, saved)
	}
	return json.Marshal(matches)
}

// Resume makes a batch the copy of an encoded one with the same config. Unlike Restore it keeps what the house bots
// remember, so the two have the same future.
func (b *Batch) Resume(encoded []byte, out Buffers) error {
	var matches []savedMatch
	if err := json.Unmarshal(encoded, &matches); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	if matches == nil { // it had not been reset
		b.episodes = nil
		return nil
	}
	if len(matches) != b.Matches() {
		return fmt.Errorf("there are %d saved matches for a batch of %d", len(matches), b.Matches())
	}
	episodes := make([]episode, len(matches))
	results := make([]*games.Result, len(matches))
	for i, saved := range matches {
		from, t, err := saved.replay(b.config.Games)
		if err != nil {
			return err
		}
		if from.kind() != b.kind() || len(t.players) != len(b.Seats()) {
			return errOtherKind
		}
		episodes[i] = t
		results[i] = saved.Result
	}
	b.begin(episodes, results, out)
	return nil
}
