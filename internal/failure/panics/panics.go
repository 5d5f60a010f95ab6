// Package panics turns a panic into an error, so that it ends one piece of work and not the process.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Error is a panic that was caught.
type Error struct {
	Cause any
	Stack []byte
}

func (e *Error) Error() string { return fmt.Sprint("panic: ", e.Cause) }

// Format adds the stack for %+v, which is how zap logs an error. Users are shown only the cause.
func (e *Error) Format(out fmt.State, _ rune) {
	fmt.Fprint(out, e.Error())
	if out.Flag('+') {
		fmt.Fprintf(out, "\n%s", e.Stack)
	}
}

// Catch, when deferred, stops a panic and stores it in err as an *Error.
func Catch(err *error) {
	if cause := recover(); cause != nil {
		*err = &Error{Cause: cause, Stack: debug.Stack()}
	}
}
