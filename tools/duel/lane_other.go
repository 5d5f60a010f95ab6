//go:build !linux

package duel

import "os/exec"

// shareProcessors finds none: lanes gain nothing where they cannot be kept apart.
func shareProcessors(int) [][]int { return nil }

func startOn(cmd *exec.Cmd, _ []int) error { return cmd.Start() }
