package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/internal/testkit/tug"
)

func record(t testing.TB) (*Replay, games.Catalog) {
	game, _ := tug.Settings{}.Open()
	setup, _ := game.Prepare(games.Request{})
	setup.Map = games.NewMap("field", []byte("grass"))
	recorder, err := Record(game, setup)
	if err != nil {
		t.Fatal(err)
	}
	for tick := 0; recorder.Status() != games.Over; tick++ {
		if err := recorder.Input(0, []byte{byte(tick / 3)}); err != nil {
			t.Fatal(err)
		}
		recorder.Step()
	}
	return recorder.Replay(), games.Catalog{game}
}

func verify(file []byte, catalog games.Catalog) error {
	r, err := Decode(file)
	if err != nil {
		return err
	}
	player, err := r.Play(catalog)
	if err != nil {
		return err
	}
	return player.Each(nil)
}

func TestTheFirstWrongTickIsNamed(t *testing.T) {
	r, catalog := record(t)
	r.checks[2*6]++
	r.checks[2*9]++
	file, _ := r.File()
	if mismatch, ok := errors.AsType[*MismatchError](verify(file, catalog)); !ok || mismatch.Tick != 7 {
		t.Errorf("got %v, want a mismatch at tick 7", mismatch)
	}
}

func TestAnotherEngineOrFormatIsRefusedByName(t *testing.T) {
	r, catalog := record(t)
	file, _ := r.File()
	file[len(magic)] = 9
	if err := verify(file, catalog); err == nil || !strings.Contains(err.Error(), "format 9") {
		t.Errorf("newer format: %v", err)
	}
	r.Engine = "tug-0"
	file, _ = r.File()
	if err := verify(file, catalog); err == nil || !strings.Contains(err.Error(), `"tug-0"`) {
		t.Errorf("older engine: %v", err)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	r, catalog := record(t)
	file, _ := r.File()
	if err := verify(file, catalog); err != nil {
		t.Fatal(err)
	}
	for size := range file {
		if verify(file[:size], catalog) == nil {
			t.Fatalf("%d of %d bytes pass", size, len(file))
		}
	}
}

func TestAClonedPlayerGoesOnFromItsTick(t *testing.T) {
	r, catalog := record(t)
	player, _ := r.Play(catalog)
	for range 5 {
		if _, err := player.Step(); err != nil {
			t.Fatal(err)
		}
	}
	clone := player.Clone()
	for _, p := range []*Player{player, clone} {
		if p.Tick() != 5 {
			t.Errorf("at tick %d", p.Tick())
		}
		if err := p.Each(nil); err != nil || p.Tick() != r.Ticks() {
			t.Errorf("ended at tick %d: %v", p.Tick(), err)
		}
	}
}

func TestInputsSurviveTheTape(t *testing.T) {
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		input := rapid.Custom(func(t *rapid.T) []byte {
			size := rapid.SampledFrom([]int{1, 8, 9, 20}).Draw(t, "size")
			return rapid.SliceOfN(rapid.ByteMax(2), size, size).Draw(t, "bytes")
		})
		var last, read []byte
		for _, want := range rapid.SliceOf(input).Draw(t, "inputs") {
			tape := appendInput(nil, 3, last, want)
			got, rest, ok := cutInput(tape[1:], tape[0]&^seatMask, read)
			if !ok || len(rest) > 0 || !bytes.Equal(got, want) {
				t.Fatalf("%x after %x came back as %x", want, last, got)
			}
			last, read = want, got
		}
	})
}

func FuzzTape(f *testing.F) {
	r, catalog := record(f)
	f.Add(r.tape, r.checks)
	f.Fuzz(func(t *testing.T, tape, checks []byte) {
		file, err := (&Replay{Header: r.Header, tape: tape, checks: checks}).File()
		if err != nil {
			t.Fatal(err)
		}
		if err := verify(file, catalog); err != nil && slices.Equal(tape, r.tape) && slices.Equal(checks, r.checks) {
			t.Fatal(err)
		}
	})
}

func FuzzFile(f *testing.F) {
	r, catalog := record(f)
	whole, _ := r.File()
	header, _ := json.Marshal(r.Header)
	f.Add(whole, header)
	f.Fuzz(func(t *testing.T, file, header []byte) {
		if err := verify(file, catalog); err != nil && slices.Equal(file, whole) {
			t.Fatal(err)
		}
		// A changed byte seldom gets past zstd's checksum, so the header is also packed afresh.
		body := encoder().EncodeAll(appendBlock(appendBlock(appendBlock(nil, header), r.tape), r.checks), nil)
		_ = verify(append(appendBlock(slices.Clone(whole[:len(magic)+2]), body), r.Setup.Map.Data...), catalog)
	})
}
