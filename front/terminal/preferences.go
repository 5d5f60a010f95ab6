package terminal

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/store"
)

// saveEvery spares the database a write for each press of a held key.
const saveEvery = time.Second

// preferences are a player's choices, as the store keeps them.
type preferences struct {
	Fighter   string      `json:"fighter"`
	Opponents store.Scope `json:"opponents"`
	Colors    string      `json:"colors"`
	View      string      `json:"view"`
	Keys      bindings    `json:"keys"`
}

var (
	defaultPreferences = preferences{Opponents: store.Humans, Colors: "auto", View: "quadrants", Keys: defaultBindings}

	poolChoices  = []store.Scope{store.Humans, store.Bots, store.Everyone}
	colorChoices = []string{"auto", "24-bit", "256"}
	viewChoices  = []string{scene.Quadrants: "quadrants", scene.Octants: "octants", scene.Halves: "halves"}
)

// cycle is the choice some steps after the present one.
func cycle[T comparable](choices []T, present T, steps int) T {
	return choices[wrap(slices.Index(choices, present)+steps, len(choices))]
}

func wrap(index, count int) int { return (index%count + count) % count }

func (p *preferences) pick() int { return max(0, slices.Index(rules.Names(), p.Fighter)) }

func (v *visit) blocks() scene.Blocks {
	return scene.Blocks(max(0, slices.Index(viewChoices, v.prefs.View)))
}

func (v *visit) trueColor() bool {
	return v.prefs.Colors == "24-bit" || v.prefs.Colors == "auto" && v.terminal.TrueColor
}

func (v *visit) nextView() {
	v.prefs.View = cycle(viewChoices, v.prefs.View, 1)
	v.tell(gold, "View: "+v.prefs.View+". If the picture looks broken, press V again.")
}

func (v *visit) loadPreferences(playerID int64) error {
	v.prefs = defaultPreferences
	text, err := ask(func(ctx context.Context) (string, error) { return v.server.Store.Preferences(ctx, playerID) })
	if err == nil {
		err = json.Unmarshal([]byte(text), &v.prefs)
	}
	if v.saved = v.prefs; errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

func (v *visit) savePreferencesSoon() {
	if wait := saveEvery - time.Since(v.savedAt); wait <= 0 {
		v.savePreferences()
	} else if v.prefs != v.saved {
		v.wakeIn(wait)
	}
}

// savePreferences waits for the end of a fight, which a slow disk must not hold up.
func (v *visit) savePreferences() {
	if _, fighting := v.screen.(*fight); v.guest() || v.prefs == v.saved || fighting {
		return
	}
	v.saved, v.savedAt = v.prefs, time.Now()
	text, _ := json.Marshal(v.prefs) // strings cannot fail
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	defer cancel()
	if err := v.server.Store.SavePreferences(ctx, v.player.ID, string(text)); err != nil {
		v.server.Log.Warn("preferences not stored", zap.Error(err))
	}
}
