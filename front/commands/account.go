package commands

import (
	"errors"
	"strings"
	"time"

	"github.com/arenad/arenad/store"
)

// Token makes, lists and revokes API keys.
func Token(db *store.Store) Command {
	return Command{
		Names: []string{"token", "bot-token", "bot", "register", "apikey", "api-key"},
		Usage: "[list | revoke KEY]", Help: "make an API key for the other wires, or manage yours",
		Run: func(call *Call) error {
			switch args := call.Args; {
			case len(args) == 0:
				return mintKey(db, call)
			case len(args) == 1 && strings.EqualFold(args[0], "list"):
				return listKeys(db, call)
			case len(args) == 2 && strings.EqualFold(args[0], "revoke"):
				return revokeKey(db, call, args[1])
			}
			return Refusef("usage: token, token list, or token revoke KEY")
		},
	}
}

func mintKey(db *store.Store, call *Call) error {
	key, evicted, err := db.MintKey(call.Context, call.Player.ID)
	if err != nil {
		return err
	}
	// Existing bots parse these two lines.
	call.Printf("player  : %s\napi key : %s\n\nKeep the key secret. It is not shown again.\n", call.Player.Handle, key)
	if !call.Player.Bot {
		call.Printf("Playing with it makes %s a bot, until `ssh HOST human`.\n", call.Player.Handle)
	}
	if evicted != "" {
		call.Printf("To make room, your oldest unused key, %s, was revoked.\n", evicted)
	}
	return nil
}

func listKeys(db *store.Store, call *Call) error {
	keys, err := db.Keys(call.Context, call.Player.ID)
	if err != nil {
		return err
	}
	if len(keys) == 0 {
		call.Printf("You have no API keys.\n")
	}
	for _, key := range keys {
		call.Printf("%s  made %s, last used %s\n", key.Label, date(key.CreatedAt), date(key.LastUsed))
	}
	return nil
}

func date(ms int64) string {
	if ms == 0 {
		return "never"
	}
	return time.UnixMilli(ms).UTC().Format("2006-01-02 15:04 UTC")
}

func revokeKey(db *store.Store, call *Call, key string) error {
	err := db.RevokeKey(call.Context, call.Player.ID, key)
	if errors.Is(err, store.ErrNotFound) {
		return Refusef("you have no such key: give the whole key, or its start as `token list` shows it")
	}
	if err == nil {
		call.Printf("Revoked.\n")
	}
	return err
}

// Rename changes the player's handle.
func Rename(db *store.Store) Command {
	return Command{
		Names: []string{"rename"}, Usage: "HANDLE", Help: "change your handle, once",
		Run: func(call *Call) error {
			if len(call.Args) != 1 {
				return Refusef("usage: rename HANDLE (you are %s)", call.Player.Handle)
			}
			if err := db.Rename(call.Context, call.Player.ID, call.Args[0]); err != nil {
				return err
			}
			call.Printf("You are now %s.\n", call.Args[0])
			return nil
		},
	}
}

const joinName = "join"

// Join registers a key with the join code, which the router passes to the registrar.
func Join() Command {
	return Command{
		Names: []string{joinName}, Usage: "CODE", Help: "register your key, with the operator's code",
		Run: func(call *Call) error {
			call.Printf("You are registered as %s.\n", call.Player.Handle)
			return nil
		},
	}
}
