// Package bitreplay reads the replays of the original Crewrift server.
//
// Integers are little-endian, and a string is a u16 length and its bytes. A file is "CREWRIFT",
// u16 3, the strings "crewrift" and "1", u64 Unix milliseconds, the config as a string, and records:
//
//	1 hash   u32 tick, u64 hash
//	2 mask   u32 time, u8 index, u8 mask
//	3 join   u32 time, u8 index, string name, i16 slot, string token
//	4 leave  u32 time, u8 index
//	5 chat   u32 time, u8 index, string text
//	6 debug  u32 time, u8 index, u32 length, sprites
//
// A time is tick * 1000 / 24, of the tick that had just finished. The whole file may be compressed
// with zlib or gzip.
package bitreplay

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/input/binread"
	"github.com/arenad/arenad/scene"
)

const magic, version = "CREWRIFT", 3

// Convert simulates a .bitreplay and returns it as a replay of ours, which has none of its tokens.
// If a hash differs, the replay ends at that tick with the recorded hash, so playing it reports the
// mismatch. mapPath, if not empty, replaces the one in the file.
func Convert(file []byte, mapPath string) (*replay.Replay, error) {
	file, err := inflate(file)
	if err != nil {
		return nil, err
	}
	in := &reader{binread.Reader{Rest: file}}
	if start := in.Take(uint32(len(magic))); string(start) != magic {
		return nil, errors.New("not a Crewrift .bitreplay")
	}
	if v := in.U16(); v != version && !in.Short {
		return nil, fmt.Errorf("the .bitreplay has format %d, and arenad reads format %d", v, version)
	}
	_, _ = in.Text(), in.Text() // the game's name and version
	startedAt := in.U64()
	config := in.Text()
	if in.Short {
		return nil, errTruncated
	}
	hashes, inputs, err := in.records()
	if err != nil {
		return nil, err
	}
	recorder, err := start(config, mapPath)
	if err != nil {
		return nil, err
	}
	recorder.Replay().StartedAt = int64(startedAt)
	c := converter{Recorder: recorder, game: recorder.Match.(*crewrift.Match).Game()}
	if err := c.run(hashes, inputs); err != nil {
		return nil, err
	}
	result := recorder.Result()
	recorder.Replay().Result = &result
	return recorder.Replay(), nil
}

func start(config []byte, mapPath string) (*replay.Recorder, error) {
	file := rules.NewFile()
	// A replay's config is complete, so one without these keys is from before they existed.
	file.ButtonResetsKillCooldowns, file.GameInfoTicks = true, 0
	if err := file.Read(config); err != nil {
		return nil, fmt.Errorf("the .bitreplay's config: %w", err)
	}
	file.OrderByArrival = true
	file.DisconnectDraws = true
	file.Speed = 1
	packed, err := crewrift.ReadMap(cmp.Or(mapPath, file.MapPath, "data/croatoan.resources"))
	if err != nil {
		return nil, fmt.Errorf("%w (a .bitreplay does not hold its map: name it with --map)", err)
	}
	setup, err := crewrift.NewSetup(file, make([]games.Seat, rules.MaxSeats), packed)
	if err != nil {
		return nil, err
	}
	return replay.Record(crewrift.New(), setup)
}

// The record types.
const (
	hashRecord = iota + 1
	maskRecord
	joinRecord
	leaveRecord
	chatRecord
	debugRecord
)

// applyOrder is the order of the record types between two ticks.
var applyOrder = [...]int{leaveRecord: 0, joinRecord: 1, maskRecord: 2, chatRecord: 3, debugRecord: 4}

type record struct {
	kind, index, slot int
	at                int // a tick for a hash, otherwise a time
	hash              uint64
	data              []byte
}

// records reads the rest of a file, in which the types may be mixed or kept apart. The clock starts
// again with each game, and only the first is read, as by the original.
func (in *reader) records() (hashes, inputs []record, err error) {
	var latest [debugRecord + 1]int
	for len(in.Rest) > 0 {
		r, err := in.record()
		switch {
		case err != nil:
			return nil, nil, err
		case r.at < latest[r.kind]:
			latest[r.kind] = math.MaxInt
			continue
		case r.kind == hashRecord:
			hashes = append(hashes, r)
		default:
			inputs = append(inputs, r)
		}
		latest[r.kind] = r.at
	}
	if len(hashes) == 0 || hashes[0].at == 0 {
		return nil, nil, errors.New("the .bitreplay has no hash for its first tick")
	}
	slices.SortStableFunc(inputs, func(a, b record) int {
		return cmp.Or(a.at-b.at, applyOrder[a.kind]-applyOrder[b.kind])
	})
	return hashes, inputs, nil
}

type converter struct {
	*replay.Recorder
	game  *rules.Game
	seats int // one more than the highest slot so far
}

func (c *converter) run(hashes, inputs []record) error {
	const maxTicksPerHash = 16 // the fastest speed
	defer func() { c.Replay().Setup.Seats = c.Replay().Setup.Seats[:max(c.seats, 1)] }()
	for _, want := range hashes {
		for range min(want.at-c.game.Tick, maxTicksPerHash) {
			for now := c.game.Tick * 1000 / rules.TickRate; len(inputs) > 0 &&
				inputs[0].at <= now; inputs = inputs[1:] {
				if err := c.apply(inputs[0]); err != nil {
					return fmt.Errorf("after tick %d: %w", c.game.Tick, err)
				}
			}
			c.Step()
		}
		if c.Hash() != want.hash {
			c.Replay().FinalHash = want.hash
			break
		}
	}
	return nil
}

func (c *converter) apply(r record) error {
	if r.kind == joinRecord {
		return c.join(r)
	}
	if r.index >= len(c.game.Players) {
		return nil // if it mattered, a hash will say so
	}
	slot := c.game.Players[r.index].Slot
	switch r.kind {
	case leaveRecord:
		return c.Input(slot, crewrift.KickInput())
	case maskRecord:
		return c.Input(slot, (&scene.Packet{Type: scene.Buttons, Buttons: r.data[0]}).Append(nil))
	case chatRecord:
		return c.Input(slot, (&scene.Packet{Type: scene.Chat, Data: r.data}).Append(nil))
	}
	_ = c.Input(slot, (&scene.Packet{Type: scene.DebugSprites, Data: r.data}).Append(nil)) // they decide nothing
	return nil
}

func (c *converter) join(r record) error {
	slot := r.slot
	for free := 0; slot < 0; free++ { // the player asked for none
		if c.game.Player(free) == nil {
			slot = free
		}
	}
	if slot >= rules.MaxSeats {
		return fmt.Errorf("a player joins slot %d, past the last", slot)
	}
	c.seats = max(c.seats, slot+1)
	if name := crewrift.CleanName(string(r.data)); name != "" {
		c.Replay().Setup.Seats[slot].Name = name
		if err := c.Input(slot, crewrift.NameInput(name)); err != nil {
			return err
		}
	}
	c.Seat(slot, games.Joined)
	return nil
}

var errTruncated = errors.New("the .bitreplay is cut short")

// reader takes records off a file.
type reader struct{ binread.Reader }

func (in *reader) record() (record, error) {
	r := record{kind: int(in.U8()), at: int(in.U32())}
	if r.kind != hashRecord {
		r.index = int(in.U8())
	}
	switch r.kind {
	case hashRecord:
		r.hash = in.U64()
	case maskRecord:
		r.data = in.Take(1)
	case joinRecord:
		r.data, r.slot = in.Text(), in.I16()
		in.Text() // the token
	case leaveRecord:
	case chatRecord:
		r.data = in.Text()
	case debugRecord:
		r.data = in.Take(in.U32())
	default:
		return r, fmt.Errorf("the .bitreplay has a record of unknown type %d", r.kind)
	}
	if in.Short {
		return r, errTruncated
	}
	return r, nil
}
