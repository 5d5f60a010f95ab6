//go:build !race

// Package racecheck lets allocation tests stand aside for the race detector, which allocates.
package racecheck

// Enabled reports whether the race detector is on.
const Enabled = false
