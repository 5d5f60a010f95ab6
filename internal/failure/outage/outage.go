// Package outage reports a service that fails and is tried again, without a line in the log for every try.
package outage

import (
	"errors"
	"sync"

	"go.uber.org/zap"
)

// maxCauses bounds the lines that one outage puts in the log.
const maxCauses = 20

// Tracker remembers why a service fails. It is safe for concurrent use.
type Tracker struct {
	log         *zap.Logger
	down, again string

	mu     sync.Mutex
	err    error
	logged map[string]bool // the causes of this outage
}

// New makes a tracker that logs down for each new cause of an outage, and again at its end.
func New(log *zap.Logger, down, again string) *Tracker {
	return &Tracker{log: log, down: down, again: again, logged: map[string]bool{}}
}

// Note takes the result of a try. nil ends an outage.
func (t *Tracker) Note(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case err == nil && t.err != nil:
		t.log.Info(t.again)
		clear(t.logged)
	case err != nil && !t.logged[Cause(err)] && len(t.logged) < maxCauses:
		t.log.Error(t.down, zap.Error(err))
		t.logged[Cause(err)] = true
	}
	t.err = err
}

// Err is the latest failure, or nil while the service works.
func (t *Tracker) Err() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}

// Cause is the text of the innermost error. It leaves out the addresses and paths that the outer ones add, which
// change from try to try and are not for the public.
func Cause(err error) string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && len(joined.Unwrap()) > 0 {
		all := joined.Unwrap()
		return Cause(all[len(all)-1])
	}
	if inner := errors.Unwrap(err); inner != nil {
		return Cause(inner)
	}
	return err.Error()
}
