// Package replay records a match as its setup and inputs, and plays it again.
//
// A file is laid out like this, where a block is a uvarint length and that many bytes:
//
//	"ARENARPL"
//	u16 format version, little-endian
//	block: one zstd frame of three blocks: the header as JSON, the tape, the checks
//	the map's file, to the end; absent when there is none or the store keeps it
package replay

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/arenad/arenad/games"
)

const (
	magic   = "ARENARPL"
	version = 1

	// MaxBytes limits a replay, packed or unpacked.
	MaxBytes = 256 << 20
)

// ErrNotReplay is returned for a file of another kind.
var ErrNotReplay = errors.New("not an arenad replay")

var errDamaged = errors.New("the replay is damaged or cut short")

// Header describes a recorded match.
type Header struct {
	MatchID   string        `json:"matchId,omitempty"`
	Game      string        `json:"game"`
	Engine    string        `json:"engine"`
	Commit    string        `json:"commit,omitempty"`    // of the arenad that recorded it
	StartedAt int64         `json:"startedAt,omitempty"` // Unix milliseconds
	Setup     games.Setup   `json:"setup"`
	Result    *games.Result `json:"result,omitempty"`
	FinalHash uint64        `json:"finalHash,string"`

	House map[int]HouseBot `json:"house,omitempty"` // by seat
}

// Replay is a recorded match.
type Replay struct {
	Header
	tape   []byte // see tape.go
	checks []byte // the hash after each tick, folded to a little-endian u16
}

// Ticks is the length of the recording.
func (r *Replay) Ticks() int { return len(r.checks) / 2 }

// Bytes is the size of the recording in memory.
func (r *Replay) Bytes() int { return len(r.tape) + len(r.checks) }

// The options are constants, so neither constructor can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(256<<10),
			zstd.WithLowerEncoderMem(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxBytes), zstd.WithDecoderLowmem(true))
		return d
	})
)

// Encode makes the file without its map, which is how the store keeps it.
func (r *Replay) Encode() ([]byte, error) {
	header, err := json.Marshal(r.Header)
	if err != nil {
		return nil, fmt.Errorf("replay header: %w", err)
	}
	body := appendBlock(appendBlock(appendBlock(nil, header), r.tape), r.checks)
	file := binary.LittleEndian.AppendUint16([]byte(magic), version)
	return appendBlock(file, encoder().EncodeAll(body, nil)), nil
}

// File makes the file with its map, so that it plays anywhere.
func (r *Replay) File() ([]byte, error) {
	file, err := r.Encode()
	if err != nil || r.Setup.Map == nil {
		return file, err
	}
	return append(file, r.Setup.Map.Data...), nil
}

// Decode reads a file.
func Decode(file []byte) (*Replay, error) {
	rest, ok := bytes.CutPrefix(file, []byte(magic))
	if !ok {
		return nil, ErrNotReplay
	}
	if len(rest) < 2 {
		return nil, errDamaged
	}
	if v := binary.LittleEndian.Uint16(rest); v != version {
		return nil, fmt.Errorf("the replay has format %d and this arenad reads format %d: upgrade arenad", v, version)
	}
	packed, mapData, ok := cutBlock(rest[2:])
	if !ok {
		return nil, errDamaged
	}
	body, err := decoder().DecodeAll(packed, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	var header []byte
	var r Replay
	for _, block := range []*[]byte{&header, &r.tape, &r.checks} {
		*block, body, ok = cutBlock(body)
		if !ok {
			return nil, errDamaged
		}
	}
	if err := json.Unmarshal(header, &r.Header); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	if m := r.Setup.Map; m != nil {
		if games.NewMap(m.Name, mapData).Hash != m.Hash {
			return nil, fmt.Errorf("%w: its map %.40q is missing or changed", errDamaged, m.Name)
		}
		m.Data = mapData
	}
	return &r, nil
}

func appendBlock(dst, block []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(block))), block...)
}

func cutBlock(data []byte) (block, rest []byte, ok bool) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return nil, nil, false
	}
	return data[n:][:size], data[n:][size:], true
}
