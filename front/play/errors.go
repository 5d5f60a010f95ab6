package play

import (
	"encoding/json"

	"github.com/arenad/arenad/lobby"
)

// The protocol's own refusals. The lobby has the rest.
var (
	errLineTooLong   = &lobby.Error{Code: "line_too_long", Message: "a line may have at most 65536 bytes"}
	errInvalidJSON   = &lobby.Error{Code: "invalid_json", Message: "each line must be one JSON object"}
	errAuthenticated = &lobby.Error{Code: "already_authenticated", Message: "this connection is signed in already"}
	errAnonymous     = &lobby.Error{Code: "authentication_required", Message: `send {"t":"hello","key":"rk_..."} first`}
	errInvalidKey    = &lobby.Error{Code: "invalid_api_key", Message: "the key is unknown or revoked: make one with `ssh HOST token`"}
	errSeatOnly      = &lobby.Error{Code: "seat_only", Message: "this connection is for one seat: it can only play or leave"}
	errUnavailable   = &lobby.Error{Code: "bot_server_unavailable", Message: "the server cannot do that now; try again shortly"}
)

// Refusal is the line for a client that the direct port turns away.
func Refusal(why string) string {
	line, _ := json.Marshal(errorMessage{T: "error", Code: errUnavailable.Code, Msg: why}) // strings always encode
	return string(line) + "\n"
}
