package commands

import (
	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/internal/failure/disconnect"
)

// Play is the bot protocol on standard input and output.
func Play(server *play.Server) Command {
	return Command{
		Names: []string{"play", "bot-play", "botplay"}, ForBot: true,
		Help: "speak the bot protocol, one JSON object a line",
		Run: func(call *Call) error {
			reason := server.Serve(call.Session, &call.Player)
			if reason != disconnect.Clean && reason != disconnect.Idle {
				return ErrReported
			}
			return nil
		},
	}
}
