package games

import (
	"crypto/sha256"
	"encoding/hex"
)

// Map is a game's map as one file. Replays name it by hash, and the store keeps it by hash.
type Map struct {
	Name string `json:"name"`
	Hash string `json:"hash"` // SHA-256 of Data, in hex; games cache their parsed maps under it
	Data []byte `json:"-"`    // never modified
}

// NewMap names a map file and hashes it.
func NewMap(name string, data []byte) *Map {
	sum := sha256.Sum256(data)
	return &Map{Name: name, Hash: hex.EncodeToString(sum[:]), Data: data}
}
