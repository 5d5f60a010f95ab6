package terminal

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/signup"
	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// storeTimeout is how long a screen may wait for the database.
const storeTimeout = 3 * time.Second

// query runs a query with the store's patience.
func query[T any](query func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	return query(ctx)
}

// signIn enters the lobby, and takes back any seat that is being kept for the player.
func (v *Visit) signIn(visitor signup.Visitor, user string) error {
	if visitor.Fingerprint == "" {
		if err := v.server.Signup.AdmitGuest(visitor.Remote); err != nil {
			return err
		}
		v.Prefs = v.defaultPreferences()
		v.saved = v.Prefs
		return v.connect(v.server.Lobby.NewGuest())
	}
	player, err := query(func(ctx context.Context) (store.Player, error) {
		return v.server.Signup.SignIn(ctx, visitor, user, false)
	})
	if err != nil {
		return err
	}
	if err := v.loadPreferences(player.ID); err != nil {
		return err
	}
	if err := v.connect(player); err != nil {
		return err
	}
	if !player.Bot {
		_ = v.Session.Resume("") // there is seldom a seat
	}
	return nil
}

// connect replaces the visit's session, which goes by one name for life.
func (v *Visit) connect(player store.Player) error {
	session, err := v.server.Lobby.Connect(player, v.from, &v.mail)
	if err != nil {
		return err
	}
	if v.Session != nil {
		v.Session.Close(false)
	}
	v.Session, v.player = session, player
	return nil
}

func (v *Visit) guest() bool { return v.player.ID == 0 }

// mayPlay keeps a bot's key out of a human's seat. The key may have played as a bot since the visit
// began.
func (v *Visit) mayPlay() bool {
	if v.guest() {
		return true
	}
	player, err := query(func(ctx context.Context) (store.Player, error) {
		return v.server.Store.Player(ctx, v.player.ID)
	})
	if v.refused(err) {
		return false
	}
	v.player.Bot = player.Bot
	if player.Bot {
		v.Session.Leave()
		v.show(&botKey{v})
	}
	return !player.Bot
}

// isRefusal is true of errors whose text is meant for the player.
func isRefusal(err error) bool {
	_, byLobby := errors.AsType[*lobby.Error](err)
	_, byShare := errors.AsType[*share.Refusal](err)
	_, byStore := errors.AsType[store.Refusal](err)
	return byLobby || byShare || byStore
}

// refused shows an error, and reports whether there was one.
func (v *Visit) refused(err error) bool {
	if isRefusal(err) {
		v.ShowNotice(Bad, wording.Capital(err.Error()))
	} else if err != nil {
		v.server.Log.Error("terminal request failed", zap.Error(err))
		v.ShowNotice(Bad, "The server cannot do that now. Try again shortly.")
	}
	return err != nil
}

// game finds one of the lobby's own games.
func (v *Visit) game(name string) games.Game {
	game, _ := v.server.Lobby.Games().Find(name)
	return game
}

// ticket asks for the terminal's game as the player likes it.
func (v *Visit) ticket() lobby.Ticket {
	return lobby.Ticket{Game: v.server.Game.Name, Pick: v.Pick(), Opponents: v.Prefs.Opponents}
}
