package play

import (
	"encoding/json"

	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
)

// The protocol's own refusals. The lobby has the rest.
var (
	errLineTooLong   = &lobby.Error{Code: "line_too_long", Message: "a line may have at most 65536 bytes"}
	errInvalidJSON   = &lobby.Error{Code: "invalid_json", Message: "each line must be one JSON object"}
	errAuthenticated = &lobby.Error{Code: "already_authenticated", Message: "this connection is signed in already"}
	errAnonymous     = &lobby.Error{
		Code:    "authentication_required",
		Message: `send {"t":"hello","key":"rk_..."} first`,
	}
	errInvalidKey = &lobby.Error{
		Code:    "invalid_api_key",
		Message: "the key is unknown or revoked: make one with `ssh HOST token`",
	}
	errSeatOnly = &lobby.Error{
		Code:    "seat_only",
		Message: "this connection is for one seat: it can only play or leave",
	}
	errUnavailable = &lobby.Error{
		Code:    "bot_server_unavailable",
		Message: "the server cannot do that now; try again shortly",
	}
)

// The last words on a connection that the protocol itself ends.
var (
	errIdle       = &lobby.Error{Code: "idle_timeout", Message: disconnect.Idle.Text()}
	errSlowReader = &lobby.Error{Code: "slow_reader", Message: disconnect.SlowReader.Text()}
	errFault      = &lobby.Error{Code: "server_fault", Message: disconnect.Fault.Text()}
)

// Refusal is the line for a client that the direct port turns away.
func Refusal(why string) string {
	return errorLine(&lobby.Error{Code: errUnavailable.Code, Message: why})
}

func newError(e *lobby.Error) errorMessage {
	return errorMessage{T: "error", Code: e.Code, Msg: e.Message, RetryAfterMs: e.Wait.Milliseconds()}
}

func errorLine(e *lobby.Error) string {
	line, _ := json.Marshal(newError(e)) // strings always encode
	return string(line) + "\n"
}
