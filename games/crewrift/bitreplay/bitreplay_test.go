package bitreplay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/bitreplay"
	"github.com/arenad/arenad/games/crewrift/builtin"
	"github.com/arenad/arenad/games/crewrift/crewtest"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

func original(t *testing.T) []byte {
	file, err := os.ReadFile(testenv.Corpus(t, "crewrift/replays/notsus.bitreplay"))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTheOriginalsReplayMatchesHashForHash(t *testing.T) {
	converted, err := bitreplay.Convert(original(t), crewtest.CroatoanPath(t))
	if err != nil {
		t.Fatal(err)
	}
	player, err := converted.Play(games.Catalog{crewrift.New()})
	if err != nil {
		t.Fatal(err)
	}
	events := map[string]int{}
	player.Match.OnEvent(func(e games.Event) { events[e.Type]++ })
	if err := player.Each(nil); err != nil || player.Tick() != 8230 {
		t.Fatalf("%d ticks: %v", player.Tick(), err)
	}
	if events["join"] != 8 || events["task"] != 48 || events["button"] != 6 || len(converted.Setup.Seats) != 8 {
		t.Errorf("events %v with %d seats", events, len(converted.Setup.Seats))
	}
}

func verify(file []byte, mapPath string) error {
	converted, err := bitreplay.Convert(file, mapPath)
	if err != nil {
		return err
	}
	player, err := converted.Play(games.Catalog{crewrift.New()})
	if err != nil {
		return err
	}
	return player.Each(nil)
}

func TestDamageIsNamed(t *testing.T) {
	file := original(t)
	croatoan := crewtest.CroatoanPath(t)
	wrongHash := bytes.Clone(file)
	wrongHash[len(file)-1] ^= 1
	err := verify(wrongHash, croatoan)
	if mismatch, ok := errors.AsType[*replay.MismatchError](err); !ok || mismatch.Tick != 8230 {
		t.Errorf("a wrong last hash gives %v", err)
	}
	for want, c := range map[string]struct {
		file    []byte
		mapPath string
	}{
		"cut short":      {file[:len(file)-3], croatoan},
		"unknown type 9": {append(bytes.Clone(file), 9, 0, 0, 0, 0, 0), croatoan},
		"--map":          {file, ""},
		"does not match": {file, builtin.Name},
	} {
		if err := verify(c.file, c.mapPath); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func text(dst []byte, s string) []byte {
	return append(binary.LittleEndian.AppendUint16(dst, uint16(len(s))), s...)
}

func header(config string) []byte {
	return text(append(text(text([]byte("CREWRIFT\x03\x00"), "crewrift"), "1"), make([]byte, 8)...), config)
}

// TestTracesWrittenAsReplaysMatch covers shuffled joins, fixed roles, chat and tokens.
func TestTracesWrittenAsReplaysMatch(t *testing.T) {
	if testing.Short() {
		t.Skip("reads two whole traces")
	}
	for _, name := range []string{"scripted-imposter-win", "notsus-selfplay"} {
		trace := crewtest.ReadTrace(t, name)
		file := header(string(trace.Config))
		for _, line := range trace.Lines {
			record := func(kind byte, index int) {
				file = append(binary.LittleEndian.AppendUint32(append(file, kind), uint32((line.T-1)*1000/24)),
					byte(index))
			}
			for _, join := range line.Join {
				record(3, 0)
				file = text(append(text(file, join.Name), byte(join.Slot), 0), "tok0")
			}
			for index, mask := range line.In {
				if line.Prev != nil {
					record(2, index)
					file = append(file, byte(mask&line.Prev[index]))
				}
				record(2, index)
				file = append(file, byte(mask))
			}
			for _, said := range line.Chat {
				record(5, int(said[0].(float64)))
				file = text(file, said[1].(string))
			}
			hash, _ := strconv.ParseUint(line.Hash, 16, 64)
			file = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(append(file, 1), uint32(line.T)),
				hash)
		}
		converted, err := bitreplay.Convert(file, crewtest.CroatoanPath(t))
		if err != nil || verify(file, crewtest.CroatoanPath(t)) != nil || converted.Ticks() != len(trace.Lines) ||
			bytes.Contains(converted.Setup.Options, []byte("tok0")) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzConvert(f *testing.F) {
	f.Add(append(header(`{"minPlayers": 1}`),
		"\x03\x00\x00\x00\x00\x00\x01\x00a\xff\xff\x00\x00\x02\x00\x00\x00\x00\x00\x08\x01\x01\x00\x00\x00hashhash"...))
	f.Fuzz(func(t *testing.T, file []byte) {
		if err := verify(file, builtin.Name); err == nil && !bitreplay.Is(file) {
			t.Error("a file of another kind was accepted")
		}
	})
}
