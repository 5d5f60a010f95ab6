package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/testkit/testenv/pgtest"
)

// recordedWin is a win with a real replay.
func recordedWin(id string, winner, loser Player) Record {
	record := win(id, winner, loser)
	recording := replay.Replay{Header: replay.Header{MatchID: id, Game: "tug", Result: &games.Result{End: "ko"}}}
	for i, player := range []Player{winner, loser} {
		record.Seats[i].Name, record.Seats[i].Fingerprint = player.Handle, player.Fingerprint
		recording.Setup.Seats = append(recording.Setup.Seats, games.Seat{Name: "as the game spells it"})
		recording.Result.Seats = append(recording.Result.Seats, games.SeatResult{Side: i})
	}
	record.Replay = must(recording.Encode())
	record.MapHash = ""
	record.MapData = nil
	return record
}

func TestADamagedJournalFileIsSetAsideAndHoldsUpNoOther(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	bob := f.signIn("bob", true)
	f.signIn("cat", true)
	whole := must(json.Marshal(recordedWin("bad", ann, bob)))
	change := func(from, to string) []byte { return bytes.Replace(whole, []byte(from), []byte(to), 1) }
	damage := map[string][]byte{
		"half": whole[:len(whole)/2], "empty": {}, "zeros": make([]byte, len(whole)), "object": []byte("{}"),
		"null": []byte("null"), "list": []byte("[]"), "doubled": append(bytes.Clone(whole), whole...),
		"stranger": change(`"PlayerID":1`, `"PlayerID":9`), "bystander": change(`"PlayerID":1`, `"PlayerID":3`),
		"nobody": change(`"PlayerID":1`, `"PlayerID":0`), "winner": change(`"Winner":0`, `"Winner":1`),
		"outcome": change(`"win"`, `"wim"`), "id": change(`"bad"`, `"bed"`),
		"replay": change(`"Replay":"Q`, `"Replay":"R`), "seed." + checksum(whole): change(`"Seed":0`, `"Seed":1`),
	}
	// The sound files sort last. One has a name of the first release, without a checksum.
	err := errors.Join(
		f.Postpone(recordedWin("new", ann, bob)),
		os.WriteFile(filepath.Join(f.journal, "1-old.json"), must(json.Marshal(recordedWin("old", ann, bob))), 0o600),
		os.Mkdir(filepath.Join(f.journal, "-folder.json"), 0o700))
	for name, data := range damage {
		err = errors.Join(err, os.WriteFile(filepath.Join(f.journal, "-"+name+".json"), data, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	done := must(f.Recover(t.Context(), rules))
	waiting, damaged := Backlog(f.dir())
	if len(done.Settled) != 2 || len(done.Problems) != len(damage)+1 || waiting != 0 || damaged != len(damage)+1 {
		t.Errorf("%d settled, %d waiting, %d set aside: %v", len(done.Settled), waiting, damaged, done.Problems)
	}
	if kept := must(os.ReadFile(filepath.Join(f.journal, "-half.json.damaged"))); !bytes.Equal(kept, damage["half"]) {
		t.Error("a damaged file was not kept as it was")
	}
}

func TestPostgresCopiesAnyTextButLeavesNoJournalBehind(t *testing.T) {
	source := open(t, t.TempDir())
	target := openPostgres(t, pgtest.Database(t))
	ann := source.signIn("ann", true)
	must(source.AddChat(t.Context(), ann, "hello"))
	must(source.writer.Exec(`UPDATE chat SET message = $1`, "a\x00b\xffc")) // as the first release could store it
	if err := source.Postpone(win("m", ann, source.signIn("bob", true))); err != nil {
		t.Fatal(err)
	}
	copyAll := func() error { return source.CopyTo(t.Context(), target.Store, func(string, int64) {}) }
	if copyAll() == nil {
		t.Fatal("a copy left a result behind")
	}
	must(source.Recover(t.Context(), rules))
	if err := copyAll(); err != nil {
		t.Fatal(err)
	}
	chat := must(target.Chat(t.Context(), 1))
	m := must(target.Match(t.Context(), "m"))
	if chat[0].Message != "a\ufffdb\ufffdc" || m.Void {
		t.Errorf("%+v, %+v", chat, m)
	}
}
