package commands

import "github.com/arenad/arenad/store"

// Login prints a one-time link that signs a browser in. link makes the address for a secret.
func Login(db *store.Store, link func(secret string) string) Command {
	return Command{
		Names: []string{"login"}, Help: "print a link that signs your browser in",
		Run: func(call *Call) error {
			if call.Player.Bot {
				return store.ErrBot
			}
			secret, err := db.NewLogin(call.Context, call.Player.ID, store.OneTimeLink, "")
			if err != nil {
				return err
			}
			call.Printf("Open this to play as %s in your browser. It works once, within %.0f minutes.\n\n  %s\n",
				call.Player.Handle, store.OneTimeLink.Life().Minutes(), link(secret))
			return nil
		},
	}
}
