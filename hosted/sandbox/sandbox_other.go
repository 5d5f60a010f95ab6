//go:build !linux

package sandbox

import (
	"errors"
	"time"
)

var errNotLinux = errors.New("hosted programs need Linux")

type running struct{}

// Check says why no sandbox can be started.
func Check() error { return errNotLinux }

// Start fails.
func Start(Config) (*Box, error) { return nil, errNotLinux }

// Confine fails.
func Confine() error { return errNotLinux }

// Busy is never called, nor are the others.
func (running) Busy() bool { return false }

// Meter reads nothing.
func (running) Meter() (time.Duration, error) { return 0, errNotLinux }

// Stop does nothing.
func (running) Stop() string { return "" }
