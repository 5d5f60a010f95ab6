// Package stdio carries a game's binary messages over a stream, as a hosted module's standard input and output do.
//
//	length (4 bytes, little-endian) | message
package stdio

import (
	"encoding/binary"
	"fmt"
	"io"
)

// MapVariable is the environment variable in which a module of a game on UDP finds the map's file.
const MapVariable = "ARENAD_MAP"

const headerBytes = 4

// Append appends a message after its length.
func Append(dst, message []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(message))), message...)
}

// Cut takes the first message off a stream's bytes, if all of it has come.
func Cut(data []byte) (message, rest []byte, found bool) {
	if len(data) < headerBytes {
		return nil, data, false
	}
	length := uint64(binary.LittleEndian.Uint32(data))
	if length > uint64(len(data)-headerBytes) {
		return nil, data, false
	}
	return data[headerBytes:][:length], data[headerBytes+length:], true
}

// Read reads one message of at most limit bytes.
func Read(from io.Reader, limit int) ([]byte, error) {
	var header [headerBytes]byte
	if _, err := io.ReadFull(from, header[:]); err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint32(header[:])
	if uint64(length) > uint64(limit) {
		return nil, fmt.Errorf("a message of %d bytes is over the limit of %d", length, limit)
	}
	message := make([]byte, length)
	_, err := io.ReadFull(from, message)
	return message, err
}
