package commands

import (
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

var errReclaimed = &lobby.Error{
	Code: lobby.ErrKicked.Code, Message: "the owner of this key has taken it back from its bot", HangUp: true,
}

// Human takes back a key that has played as a bot.
func Human(db *store.Store, arena *lobby.Lobby) Command {
	return Command{
		Names: []string{"human", "unbot"}, Help: "take your own key back, if it has played as a bot by mistake",
		Run: func(call *Call) error {
			bot := call.Player
			if len(call.Args) > 0 {
				return Refusef("usage: human")
			}
			if !bot.Bot {
				call.Printf("%s is a human already.\n", bot.Handle)
				return nil
			}
			person, err := db.Reclaim(call.Context, bot, call.User)
			if err != nil {
				return err
			}
			arena.Kick(bot, errReclaimed) // or it would play on, for a person's rating
			if person.ID != bot.ID {
				call.Printf("%s has rated matches, so it stays on the ladder as a bot, without a key.\n", bot.Handle)
				call.Printf("Any hosted versions stay yours, and are rated anew.\n")
			}
			call.Printf("This key is now the human %s.\n", person.Handle)
			call.Printf("The bot's connections and API keys are gone.\n")
			return nil
		},
	}
}
