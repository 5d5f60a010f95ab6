package admin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/gate"
)

// who is the argument that names a player.
type who struct {
	Player string `arg:"" help:"A handle, or a key's SHA256: fingerprint."`
}

func (w who) find(c *call) (player store.Player, err error) {
	if strings.HasPrefix(w.Player, "SHA256:") {
		player, err = c.Store.PlayerByFingerprint(c.ctx, w.Player)
	} else {
		player, err = c.Store.PlayerByHandle(c.ctx, w.Player)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("there is no player %q", w.Player)
	}
	return player, err
}

// findOrGuest is for what makes sense for a guest too.
func (w who) findOrGuest(c *call) (store.Player, error) {
	if name := strings.ToUpper(w.Player); strings.HasPrefix(name, store.GuestPrefix) {
		return store.Player{Handle: name}, nil
	}
	return w.find(c)
}

type kickCommand struct{ who }

func (k kickCommand) do(c *call) error {
	player, err := k.findOrGuest(c)
	if err == nil {
		c.Lobby.Kick(player, lobby.ErrKicked)
		c.say("Closed any connections of %s.", player.Handle)
	}
	return err
}

type banTarget struct {
	Target string `arg:"" help:"A handle, a key's SHA256: fingerprint, an IP address or a network."`
}

type (
	banCommand   struct{ banTarget }
	unbanCommand struct{ banTarget }
)

func (b banCommand) do(c *call) error   { return b.set(c, true, "Banned %s.") }
func (b unbanCommand) do(c *call) error { return b.set(c, false, "%s is no longer banned.") }

func (b banTarget) set(c *call, banned bool, done string) error {
	var network gate.Network
	if err := network.UnmarshalText([]byte(b.Target)); err == nil {
		err := c.Store.BanNetwork(c.ctx, network.Prefix, banned)
		if errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf("%s is not banned", network)
		} else if err != nil {
			return err
		}
		c.say(done, network)
		return c.LoadBans(c.ctx)
	}
	player, err := who{b.Target}.find(c)
	if err != nil {
		return err
	}
	if err := c.Store.SetMark(c.ctx, player.ID, store.Banned, banned); err != nil {
		return err
	}
	if banned {
		c.Lobby.Kick(player, lobby.ErrBlocked)
	}
	c.say(done, player.Handle)
	return nil
}

// LoadBans tells the gate the stored bans of networks.
func (a *Arena) LoadBans(ctx context.Context) error {
	networks, err := a.Store.BannedNetworks(ctx)
	if err == nil {
		a.Gate.SetBans(networks)
	}
	return err
}

// FollowBans picks up the bans made on other nodes, until the lobby closes.
func (a *Arena) FollowBans() {
	for {
		select {
		case <-a.Lobby.Closed():
			return
		case <-time.After(5 * time.Second):
			_ = a.LoadBans(context.Background()) // while the database is away, the old ones stand
		}
	}
}

type (
	muteCommand   struct{ who }
	unmuteCommand struct{ who }
)

func (m muteCommand) do(c *call) error   { return m.mute(c, true, "Muted %s.") }
func (m unmuteCommand) do(c *call) error { return m.mute(c, false, "%s is no longer muted.") }

func (w who) mute(c *call, muted bool, done string) error {
	player, err := w.findOrGuest(c)
	if err != nil {
		return err
	}
	if err := c.Store.SetMark(c.ctx, player.ID, store.Muted, muted); err != nil {
		return err
	}
	c.Lobby.Mute(player, muted)
	c.say(done, player.Handle)
	return nil
}

type renameCommand struct {
	who
	Handle string `arg:"" help:"The new handle."`
}

func (r renameCommand) do(c *call) error {
	player, err := r.find(c)
	if err != nil {
		return err
	}
	if err := c.Store.ForceRename(c.ctx, player.ID, r.Handle); err != nil {
		return err
	}
	c.say("%s is now %s. Open connections keep the old name until they end or are kicked.", player.Handle, r.Handle)
	return c.Lobby.ReloadChat(c.ctx)
}

type clearBotCommand struct{ who }

func (b clearBotCommand) do(c *call) error {
	player, err := b.find(c)
	if err != nil {
		return err
	}
	if err := c.Store.SetMark(c.ctx, player.ID, store.IsBot, false); err != nil {
		return err
	}
	c.say("%s counts as a human from its next connection.", player.Handle)
	return nil
}

type revokeKeysCommand struct{ who }

func (r revokeKeysCommand) do(c *call) error {
	player, err := r.find(c)
	if err != nil {
		return err
	}
	count, err := c.Store.RevokeKeys(c.ctx, player.ID)
	if err == nil {
		c.Lobby.Kick(player, lobby.ErrKicked)
		c.say("Revoked %d keys of %s, and closed any connections.", count, player.Handle)
	}
	return err
}

type announceCommand struct {
	Text []string `arg:"" help:"Up to 140 characters."`
}

func (a announceCommand) do(c *call) error {
	return c.Lobby.Announce(c.ctx, strings.Join(a.Text, " "))
}
