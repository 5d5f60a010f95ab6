// Package reconnect keeps a bot playing, from match to match and through an arena's restarts.
package reconnect

import (
	"context"
	"errors"
	"log"
	"math/rand/v2"
	"strings"
	"time"
)

// The failures after which another try may succeed.
var (
	// ErrLost is for a connection that broke, or whose server is stopping.
	ErrLost = errors.New("the connection was lost")
	// ErrUnreachable is for one that could not be made.
	ErrUnreachable = errors.New("the arena cannot be reached")
)

type marked struct{ err, kind error }

func (m marked) Error() string   { return m.err.Error() }
func (m marked) Unwrap() []error { return []error{m.err, m.kind} }

// Lost makes an error ErrLost too, in the same words.
func Lost(err error) error { return marked{err, ErrLost} }

// Unreachable makes an error ErrUnreachable too, in the same words.
func Unreachable(err error) error { return marked{err, ErrUnreachable} }

// Voided reports whether a server's last words tell of a match that it gave up because it is stopping. It closes the
// connection as after any other, but the bot has yet to play its match.
func Voided(goodbye string) bool { return strings.Contains(goodbye, "void (server_shutdown)") }

// How long an arena may stay away, and the pauses between tries.
const (
	patience     = 2 * time.Minute
	firstPause   = 500 * time.Millisecond
	longestPause = 5 * time.Second
)

// Play calls play until it has succeeded a number of times, or with 0 until the context ends. It tries again after
// ErrLost, and for two minutes after ErrUnreachable. A first try that reaches nobody has a wrong address, and ends it.
func Play(ctx context.Context, matches int, play func() error) error {
	var reached time.Time
	pause := firstPause
	for played := 0; ctx.Err() == nil && (matches == 0 || played < matches); {
		err := play()
		switch {
		case err == nil:
			played++
			reached = time.Now()
			pause = firstPause
			continue
		case errors.Is(err, ErrLost):
			log.Printf("%v; reconnecting", err)
			reached = time.Now()
			pause = firstPause
		case !errors.Is(err, ErrUnreachable) || time.Since(reached) > patience:
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause + rand.N(pause)): // so that a crowd does not come back at once
		}
		pause = min(2*pause, longestPause)
	}
	return nil
}
