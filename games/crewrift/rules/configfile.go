package rules

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/internal/input/jsonfield"
	"github.com/arenad/arenad/internal/input/textfile"
)

// MaxConfigBytes is the size of the largest config.
const MaxConfigBytes = 1 << 16

// maxUnknown is how many unknown keys are reported.
const maxUnknown = 5

// RandomSeed is the seed of a config that leaves the choice to the server.
const RandomSeed = -1

// File is a whole config file: a Config, and what must stay out of a match's public setup.
type File struct {
	Config
	Seed    int64
	MapPath string   // "" for the default map
	Tokens  []string // by slot; "" where a slot needs none

	unknown   []string // complaints about the first keys that mean nothing
	isVariant bool
}

// NewFile is the empty config file.
func NewFile() *File { return &File{Config: DefaultConfig(), Seed: RandomSeed} }

// variants are the published configs, without the roster that a runner supplies.
var variants = map[string]string{
	"classic": `{"imposterCount": 2}`,
	"prime":   `{"imposterCount": 2, "killCooldownTicks": 500, "voteTimerTicks": 1200}`,
	"prime-hunt-isolated": `{` + drill + firstIsImposter + `"seed": 2001, "tasksPerPlayer": 4, "maxTicks": 2000,
		"killCooldownTicks": 200, "buttonCalls": 0}`,
	"prime-vote-basic": `{` + drill + firstIsImposter +
		`"seed": 1001, "tasksPerPlayer": 2, "maxTicks": 3000, "killCooldownTicks": 300}`,
	"prime-task-pressure": `{` + drill +
		`"seed": 3001, "tasksPerPlayer": 12, "maxTicks": 4000, "killCooldownTicks": 500}`,
}

const (
	drill = `"imposterCount": 1, "startWaitTicks": 0, "roleRevealTicks": 0, "gameOverTicks": 72, ` +
		`"voteTimerTicks": 600,`
	firstIsImposter = `"slots": [{"role": "imposter"}],`
)

// SetVariant applies a published variant: one game, whose roster closes if a later Read has tokens.
func (f *File) SetVariant(name string) error {
	config, ok := variants[strings.TrimPrefix(strings.ToLower(name), "crewrift-")]
	if !ok {
		return fmt.Errorf("the variant %.40q is none of %s",
			name, strings.Join(slices.Sorted(maps.Keys(variants)), ", "))
	}
	f.MaxGames, f.isVariant = 1, true
	return f.Read([]byte(config))
}

// aliases are the other spellings of keys. They win over the usual ones, except for "map".
var aliases = map[string]string{
	"imposterRatio": "autoImposterCount", "numberOfButtonCalls": "buttonCalls",
	"gameStartWaitTicks": "startWaitTicks", "maxGameTicks": "maxTicks", "map": "mapPath",
}

// Read lays a JSON object over the file, key by key, and checks the outcome. Like the original,
// it passes over unknown keys.
func (f *File) Read(data []byte) error {
	if len(data) > MaxConfigBytes {
		return fmt.Errorf("the config is larger than %d bytes", MaxConfigBytes)
	}
	if len(data) == 0 {
		return f.Check()
	}
	text := textfile.Decode(data)
	values, err := jsonfield.Object(text)
	if err != nil {
		return err
	}
	if values["player_names"] != nil {
		return errors.New(`player_names is no longer a key: write "players": [{"name": ...}]`)
	}
	for alias, key := range aliases {
		if value := values[alias]; value != nil && (alias != "map" || values[key] == nil) {
			values[key] = value
		}
		delete(values, alias)
	}
	if values["imposterCount"] != nil {
		f.AutoImposterCount = false
	}
	if f.isVariant && values["tokens"] != nil {
		f.ClosedRoster = true
	}
	var slots, players []object
	targets := map[string]any{"seed": &f.Seed, "mapPath": &f.MapPath, "tokens": &f.Tokens}
	for field, value := range reflect.ValueOf(&f.Config).Elem().Fields() {
		targets[field.Tag.Get("json")] = value.Addr().Interface()
	}
	targets["slots"], targets["players"] = &slots, &players
	if err := f.assign(text, "", values, targets); err != nil {
		return err
	}
	if f.Seed < RandomSeed {
		return fmt.Errorf("seed is %d, but must be -1 or more", f.Seed)
	}
	if err := f.readRoster(text, slots, players); err != nil {
		return err
	}
	return f.Check()
}

// ReadStrict is Read, with an unknown key as an error that gives the nearest spelling.
func (f *File) ReadStrict(data []byte) error {
	err := f.Read(data)
	if len(f.unknown) > 0 {
		return errors.New(strings.Join(f.unknown, "; "))
	}
	return err
}

type object = map[string]json.RawMessage

// assign decodes each value into the target of its key. prefix says where in text the object is.
func (f *File) assign(text []byte, prefix string, values object, targets map[string]any) error {
	locate := func(err error, key string) error {
		return jsonfield.Locate(err, text, strings.NewReplacer("[", ".", "]", "").Replace(prefix)+gjson.Escape(key))
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		target := targets[key]
		if target == nil && len(f.unknown) == maxUnknown {
			continue
		}
		if target == nil {
			hint := spell.Hint(key, slices.Collect(maps.Keys(targets)))
			unknown := fmt.Errorf("unknown config key %.80q%s", prefix+key, hint)
			f.unknown = append(f.unknown, locate(unknown, key).Error())
			continue
		}
		if err := jsonfield.Set(prefix+key, values[key], target); err != nil {
			return locate(err, key)
		}
	}
	return nil
}

func (f *File) readRoster(text []byte, slots, players []object) error {
	if n := max(len(slots), len(players), len(f.Tokens)); n > MaxSeats {
		return fmt.Errorf("tokens, players or slots has %d entries, but a table has at most %d seats", n, MaxSeats)
	}
	if slots != nil {
		f.Slots = make([]Slot, len(slots))
	}
	f.Tokens = padded(f.Tokens, len(slots))
	for i, values := range slots {
		if values["name"] != nil {
			return fmt.Errorf("slots[%d] has a name, which belongs in players[%d]", i, i)
		}
		var token string
		targets := map[string]any{"role": &f.Slots[i].Role, "color": &f.Slots[i].Color, "token": &token}
		if err := f.assign(text, fmt.Sprintf("slots[%d].", i), values, targets); err != nil {
			return err
		}
		if token != "" && f.Tokens[i] != "" && token != f.Tokens[i] {
			return fmt.Errorf("slots[%d].token differs from tokens[%d]", i, i)
		}
		f.Tokens[i] = cmp.Or(token, f.Tokens[i])
	}
	if players != nil {
		f.Players = make([]NamedPlayer, len(players))
	}
	for i, values := range players {
		targets := map[string]any{"name": &f.Players[i].Name}
		if err := f.assign(text, fmt.Sprintf("players[%d].", i), values, targets); err != nil {
			return err
		}
		if strings.TrimSpace(f.Players[i].Name) == "" {
			return fmt.Errorf("players[%d] needs a name", i)
		}
	}
	seats := max(f.RosterSize(), len(f.Tokens))
	f.Slots, f.Tokens = padded(f.Slots, seats), padded(f.Tokens, seats)
	for slot := len(f.Players); f.ClosedRoster && slot < seats; slot++ {
		f.Players = append(f.Players, NamedPlayer{fmt.Sprint("Player", slot+1)})
	}
	return errors.Join(checkDistinct("token", f.Tokens), checkDistinct("name", f.Players))
}

func padded[T any](list []T, length int) []T {
	return append(list, make([]T, max(0, length-len(list)))...)
}

// checkDistinct names the slots and not the value, which may be a secret.
func checkDistinct[T comparable](what string, list []T) error {
	var none T
	for slot, value := range list {
		if first := slices.Index(list, value); value != none && first < slot {
			return fmt.Errorf("slots %d and %d have the same %s", first, slot, what)
		}
	}
	return nil
}
