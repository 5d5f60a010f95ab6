package gametest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
)

// record plays a match of house bots, one of which drops out for a while.
func (s suite) record(t *testing.T) ([]byte, games.Result) {
	setup := s.setup(t, 2)
	recorder, err := replay.Record(s.game, setup)
	if err != nil {
		t.Fatal(err)
	}
	events := map[int]games.SeatEvent{s.SteadyTick: games.Dropped, s.SteadyTick + 20: games.Resumed}
	want := newTestMatch(t, recorder, setup).withBots(s.info).finish(s.MaxTicks, func(tick int) {
		if event, ok := events[tick]; ok {
			recorder.Seat(0, event)
		}
	})
	file, err := recorder.Replay().File()
	if err != nil {
		t.Fatal(err)
	}
	return file, want
}

func (s suite) replay(file []byte) (games.Result, error) {
	_, player, err := replay.Open(file, games.Catalog{s.game})
	if err == nil {
		err = player.Each(nil)
	}
	if err != nil {
		return games.Result{}, err
	}
	return player.Match.Result(), nil
}

func (s suite) replayRoundTrip(t *testing.T) {
	file, want := s.record(t)
	if got, err := s.replay(file); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("replayed result %+v, %v, want %+v", got, err, want)
	}
}

// golden catches a change of rules that would break stored replays unannounced, and on another kind
// of processor, a simulation that gives other bits.
func (s suite) golden(t *testing.T) {
	path := filepath.Join("testdata", s.info.Engine+".replay")
	file, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		file, _ = s.record(t)
		err = errors.Join(os.MkdirAll("testdata", 0o755), os.WriteFile(path, file, 0o644))
		if err == nil {
			t.Fatalf("recorded %s for the new engine: commit it in place of any older one", path)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.replay(file); err != nil {
		t.Errorf("%s: %v\nA change of rules needs a new Info.Engine. If this one was never released, delete the "+
			"file and test again.", path, err)
	}
}
