package terminal

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/store"
)

// saveEvery spares the database a write for each press of a held key.
const saveEvery = time.Second

// Preferences are a player's choices, as the store keeps them.
type Preferences struct {
	Pick      string      `json:"fighter"` // stored under this key
	Opponents store.Scope `json:"opponents"`
	Colors    string      `json:"colors"`
	View      string      `json:"view"`
	Keys      Bindings    `json:"keys"`
}

var (
	PoolChoices  = []store.Scope{store.Humans, store.Bots, store.Everyone}
	colorChoices = []string{"auto", "24-bit", "256"}
	viewChoices  = []string{scene.Quadrants: "quadrants", scene.Octants: "octants", scene.Halves: "halves"}
)

// Cycle is the choice some steps after the present one.
func Cycle[T comparable](choices []T, present T, steps int) T {
	return choices[Wrap(slices.Index(choices, present)+steps, len(choices))]
}

func Wrap(index, count int) int { return (index%count + count) % count }

func (v *Visit) defaultPreferences() Preferences {
	return Preferences{Opponents: store.Humans, Colors: "auto", View: "quadrants", Keys: v.server.Game.DefaultKeys}
}

// picks are what a player of the terminal's game can choose.
func (v *Visit) picks() []string { return v.game(v.server.Game.Name).Info().Picks }

// Pick is the index of the player's choice.
func (v *Visit) Pick() int { return max(0, slices.Index(v.picks(), v.Prefs.Pick)) }

func (v *Visit) blocks() scene.Blocks {
	return scene.Blocks(max(0, slices.Index(viewChoices, v.Prefs.View)))
}

func (v *Visit) trueColor() bool {
	return v.Prefs.Colors == "24-bit" || v.Prefs.Colors == "auto" && v.Terminal.TrueColor
}

func (v *Visit) NextView() {
	v.Prefs.View = Cycle(viewChoices, v.Prefs.View, 1)
	v.ShowNotice(Gold, "View: "+v.Prefs.View+". If the picture looks broken, press V again.")
}

func (v *Visit) loadPreferences(playerID int64) error {
	v.Prefs = v.defaultPreferences()
	text, err := query(func(ctx context.Context) (string, error) { return v.server.Store.Preferences(ctx, playerID) })
	if err == nil {
		err = json.Unmarshal([]byte(text), &v.Prefs)
	}
	v.saved = v.Prefs
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

func (v *Visit) savePreferencesSoon() {
	if wait := saveEvery - time.Since(v.savedAt); wait <= 0 {
		v.savePreferences()
	} else if v.Prefs != v.saved {
		v.WakeIn(wait)
	}
}

// savePreferences waits for the end of a match, which a slow disk must not hold up.
func (v *Visit) savePreferences() {
	if _, seated := v.screen.(SeatScreen); v.guest() || v.Prefs == v.saved || seated {
		return
	}
	v.saved = v.Prefs
	v.savedAt = time.Now()
	text, _ := json.Marshal(v.Prefs) // strings cannot fail
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	if err := v.server.Store.SavePreferences(ctx, v.player.ID, string(text)); err != nil {
		v.server.Log.Warn("preferences not stored", zap.Error(err))
	}
}
