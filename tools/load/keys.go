package load

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
)

// MintKey makes a new player on an arena, and an API key for it.
func MintKey(ctx context.Context, address, name string) (string, error) {
	stream, err := DialSSH(ctx, address, name, "token")
	if err != nil {
		return "", fmt.Errorf("getting an API key over SSH: %w", err)
	}
	defer stream.Close()
	text, err := io.ReadAll(stream)
	if key := regexp.MustCompile(`rk_[\w-]+`).Find(text); key != nil {
		return string(key), nil
	}
	return "", cmp.Or(err, fmt.Errorf("no API key in %q", text))
}
