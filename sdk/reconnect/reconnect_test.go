package reconnect

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
)

func TestPlay(t *testing.T) {
	lost := Lost(io.EOF)
	away := Unreachable(io.EOF)
	for name, c := range map[string]struct {
		turns       []error // the last is repeated
		least, most int     // tries
		want        error
	}{
		"a restart costs no match": {[]error{nil, lost, away, away, nil}, 5, 5, nil},
		"a wrong address":          {[]error{away}, 1, 1, ErrUnreachable},
		"a refusal":                {[]error{lost, io.ErrClosedPipe}, 2, 2, io.ErrClosedPipe},
		"an arena that stays away": {[]error{lost, away}, 12, 32, ErrUnreachable},
	} {
		synctest.Test(t, func(t *testing.T) {
			tries := 0
			err := Play(t.Context(), 2, func() error {
				tries++
				return c.turns[min(tries, len(c.turns))-1]
			})
			if !errors.Is(err, c.want) || tries < c.least || tries > c.most {
				t.Errorf("%s: %v after %d tries", name, err, tries)
			}
		})
	}
}
