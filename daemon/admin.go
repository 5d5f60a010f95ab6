package daemon

import (
	"context"
	"fmt"

	"github.com/arenad/arenad/front/admin"
)

func (a *arena) openAdmin() error {
	operator := &admin.Arena{
		Data: a.settings.Data, Lobby: a.lobby, Store: a.store, Gate: a.gate, Node: a.node, Log: a.log,
		Contests: a.contests,
	}
	if err := operator.LoadBans(context.Background()); err != nil {
		return err
	}
	if a.node != nil {
		go operator.FollowBans()
	}
	listener, err := admin.Listen(a.settings.Data)
	if err != nil {
		return fmt.Errorf("the admin socket: %w", err)
	}
	a.addListener(listener, a.httpService(operator))
	return nil
}
