package host

import (
	"context"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// Private is a host for one game, with no database, queue or ratings. Its owner says who may connect
// and where they sit.
type Private struct {
	Game games.Game

	mu       sync.Mutex
	accounts map[int64]*Account
	lastID   int64
}

// Account is a player of a private host. Its functions must not block.
type Account struct {
	Name string
	Key  string // empty if it signs in by id alone
	// Queued is told that a connection wants a match. The owner answers with Guest.Start, in time.
	Queued func(*Guest) error
	// Refused, if set, is told what was wrong with each bad message.
	Refused func(why error)
}

// Add opens an account.
func (p *Private) Add(account Account) store.Player {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.accounts == nil {
		p.accounts = map[int64]*Account{}
	}
	p.lastID++
	p.accounts[p.lastID] = &account
	return account.player(p.lastID)
}

// Remove closes an account to new connections.
func (p *Private) Remove(id int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.accounts, id)
}

func (a *Account) player(id int64) store.Player {
	return store.Player{ID: id, Handle: a.Name, Bot: true}
}

func (p *Private) account(id int64) *Account {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.accounts[id]
}

// Games implements Host.
func (p *Private) Games() games.Catalog { return games.Catalog{p.Game} }

// Public implements Host.
func (*Private) Public() bool { return false }

// Closed implements Host. The owner closes the wire instead.
func (*Private) Closed() <-chan struct{} { return nil }

// BotByKey implements Host.
func (p *Private) BotByKey(_ context.Context, key string) (store.Player, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, account := range p.accounts {
		if key != "" && account.Key == key {
			return account.player(id), nil
		}
	}
	return store.Player{}, store.ErrNotFound
}

// Player implements Host.
func (p *Private) Player(_ context.Context, id int64) (store.Player, error) {
	account := p.account(id)
	if account == nil {
		return store.Player{}, store.ErrNotFound
	}
	return account.player(id), nil
}

// Redeem implements Host. There are no passes.
func (*Private) Redeem(string) (store.Player, *lobby.LiveMatch, error) {
	return store.Player{}, nil, lobby.ErrNoSeat
}

// Connect implements Host. The session is a *Guest.
func (p *Private) Connect(player store.Player, _ share.Client, client lobby.Client) (Session, error) {
	account := p.account(player.ID)
	if account == nil {
		return nil, lobby.ErrNoSeat
	}
	return &Guest{account: account, game: p.Game.Info(), client: client, gone: make(chan struct{})}, nil
}
