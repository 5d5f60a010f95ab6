package rest

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/arenad/arenad/store"
)

// BearerKey is the API key in a request's Authorization header, or empty.
func BearerKey(r *http.Request) string {
	_, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return key
}

// KeyHolder has find look up a key's owner. An unknown key is a 401, and a refused player a 403 with refusedCode.
func KeyHolder(
	ctx context.Context, key string, find func(context.Context, string) (store.Player, error), refusedCode string,
) (store.Player, error) {
	player, err := find(ctx, strings.TrimSpace(key))
	if errors.Is(err, store.ErrNotFound) {
		return player, &Problem{
			Status: http.StatusUnauthorized, Code: "invalid_key",
			Message: "send `Authorization: Bearer KEY`, with a key from `ssh HOST token`",
		}
	}
	if refusal, ok := errors.AsType[store.Refusal](err); ok {
		return player, &Problem{Status: http.StatusForbidden, Code: refusedCode, Message: refusal.Error()}
	}
	return player, err
}
