//go:build !linux

package netcode

type batchHeaders struct{}

var newSocket = newPlainSocket
