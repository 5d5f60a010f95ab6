package store

import (
	"errors"
	"fmt"
	"testing"
	"time"
)

func (f fixture) addVersion(owner Player, file string) Entry {
	return must(f.AddVersion(f.t.Context(), Submission{
		Upload: Upload{Digest: file}, PlayerID: owner.ID, Game: "tug", Label: file, File: []byte(file), MaxActive: 2,
	}))
}

// hostedWin is a version's win over a house bot, or over another version.
func hostedWin(id string, winner Entry, losers ...Entry) Record {
	record := win(id, Player{ID: winner.PlayerID}, Player{})
	record.Mode, record.StartedAt = Hosted, time.Now().UnixMilli()
	record.Seats[0].Version = winner.Version
	record.Seats[1] = Seat{Name: "HOUSE-EASY", Kind: House, Side: 1, Outcome: Loss, EloBefore: 1200}
	record.Reports = []Report{{Entry: winner, Log: "[]"}}
	for _, loser := range losers {
		record.Seats[1] = Seat{PlayerID: loser.PlayerID, Version: loser.Version, Kind: Bot, Side: 1, Outcome: Loss}
		record.Reports = append(record.Reports, Report{Entry: loser, Log: "[]"})
	}
	return record
}

func TestVersionsFollowEachOtherAndOnlyTheActiveOneIsListed(t *testing.T) {
	f := open(t, t.TempDir())
	ctx := t.Context()
	ann := f.signIn("ann", false)
	first := f.addVersion(ann, "one")
	earned := f.settle(hostedWin("a", first), rules).Seats[0].EloAfter
	second := f.addVersion(ann, "two")
	if v := must(f.Version(ctx, second)); v.Version != 2 || v.Elo() != earned || v.Margin() < 1000 {
		t.Errorf("the second starts as %+v, after %d", v, earned)
	}
	f.settle(hostedWin("b", second), rules)
	f.settle(hostedWin("late", first), rules)
	listed := func(want string) {
		t.Helper()
		got := ""
		for _, rank := range must(f.Leaderboard(ctx, "tug", Bots, 9)) {
			got += rank.Label
		}
		if got != want {
			t.Errorf("the ladder has %q, want %q", got, want)
		}
	}
	listed("two")
	if again := f.addVersion(ann, "one"); again != first {
		t.Errorf("the same file is %+v", again)
	}
	listed("one")

	must(0, f.FreezeSeason(ctx))
	f.addVersion(ann, "two")
	listed("one")
	must(0, f.StartSeason(ctx, "next"))
	if v := must(f.PlayingVersions(ctx)); len(v) != 1 || v[0].Entry != second || v[0].Proven != 0 {
		t.Errorf("the new season has %+v", v)
	}
	f.settle(hostedWin("c", second), rules)
	listed("two")
	must(0, f.Withdraw(ctx, ann.ID, "tug"))
	listed("")
	if wrong := must(f.Audit(ctx)); len(wrong) > 0 || len(must(f.Matches(ctx, MatchQuery{Game: "tug", Limit: 9}))) > 0 {
		t.Errorf("the audit finds %+v, or hosted matches are listed", wrong)
	}
}

func TestVersionsAreBoundedAndTheirNumbersAreNotUsedAgain(t *testing.T) {
	f := open(t, t.TempDir())
	ctx := t.Context()
	ann := f.signIn("ann", false)
	first := f.addVersion(ann, "first")
	f.settle(hostedWin("a", first), rules)
	var last Entry
	for i := range KeptVersions {
		last = f.addVersion(ann, fmt.Sprint(i))
	}
	_, noFile := f.VersionFile(ctx, first)
	_, noReplay := f.Replay(ctx, "a")
	kept := len(must(f.Versions(ctx, ann.ID, "tug")))
	if kept != KeptVersions || !errors.Is(noFile, ErrNotFound) || !errors.Is(noReplay, ErrNotFound) {
		t.Errorf("%d are kept; the first's file: %v; its replay: %v", kept, noFile, noReplay)
	}
	must(0, f.DeleteVersion(ctx, last))
	if next := f.addVersion(ann, "next"); next.Version != last.Version+1 {
		t.Errorf("version %d follows %d", next.Version, last.Version)
	}
	f.addVersion(f.signIn("bob", true), "bob's")
	_, err := f.AddVersion(ctx, Submission{
		PlayerID: f.signIn("cat", true).ID, Game: "tug", File: []byte{1}, MaxActive: 2,
	})
	if !errors.Is(err, ErrHostedFull) || len(must(f.Holdings(ctx))) != 2 {
		t.Errorf("a third owner: %v", err)
	}
}

func TestAReplayIsKeptWhileEitherVersionHasItsReport(t *testing.T) {
	f := open(t, t.TempDir())
	ctx := t.Context()
	ann := f.addVersion(f.signIn("ann", true), "a")
	bob := f.addVersion(f.signIn("bob", true), "b")
	f.settle(hostedWin("shared", ann, bob), rules)
	for i := range KeptReports + 2 {
		f.settle(hostedWin(fmt.Sprint(i), ann), rules)
	}
	must(0, f.TrimReports(ctx, time.Now()))
	_, trimmed := f.Report(ctx, "shared", ann.PlayerID)
	counts := must(f.Counts(ctx, "tug"))
	if !errors.Is(trimmed, ErrNotFound) || counts.Replays != KeptReports+1 || counts.Matches != KeptReports+3 {
		t.Errorf("%v, %+v", trimmed, counts)
	}
	must(f.Replay(ctx, "shared"))
	if bytes := must(f.Version(ctx, ann)).ReportBytes; bytes != KeptReports*int64(len("[]tape")) {
		t.Errorf("the reports count as %d bytes", bytes)
	}
}

func TestAVersionIsPausedForFailingOftenAndNotForFailingRarely(t *testing.T) {
	f := open(t, t.TempDir())
	ctx := t.Context()
	ann := f.addVersion(f.signIn("ann", true), "a")
	for i := range 36 {
		must(0, f.NoteFault(ctx, ann, map[bool]string{true: "rarely"}[i%6 == 0]))
	}
	for range 5 {
		if len(must(f.PlayingVersions(ctx))) != 1 {
			t.Fatal("paused too soon")
		}
		must(0, f.NoteFault(ctx, ann, "often"))
	}
	if v := must(f.Version(ctx, ann)); v.Problem != "often" || len(must(f.PlayingVersions(ctx))) != 0 {
		t.Errorf("%+v", v)
	}
	must(0, f.Activate(ctx, ann, "", 9))
	if must(f.CountPaused(ctx)) != 0 {
		t.Error("still paused")
	}
}

func TestAReclaimedKeyTakesItsHostedVersionsAlong(t *testing.T) {
	f := open(t, t.TempDir())
	ctx := t.Context()
	bot := f.signIn("ann", true)
	f.settle(win("live", bot, f.signIn("bob", true)), rules)
	f.addVersion(bot, "one")
	f.settle(hostedWin("hosted", f.addVersion(bot, "two")), rules)
	person := must(f.Reclaim(ctx, bot, "ann"))
	kept := must(f.Versions(ctx, person.ID, "tug"))
	if person.ID == bot.ID || len(kept) != 2 || !kept[0].Active || kept[0].Label != "two" || kept[0].Matches != 0 {
		t.Fatalf("%+v has %+v", person, kept)
	}
	if file := must(f.VersionFile(ctx, kept[1].Entry)); string(file) != "one" {
		t.Errorf("the first file is %q", file)
	}
	if holdings := must(f.Holdings(ctx)); len(holdings) != 1 || holdings[0].PlayerID != person.ID {
		t.Errorf("the bytes are held as %+v", holdings)
	}
	if next := f.addVersion(person, "three"); next.Version != 3 {
		t.Errorf("the next is %+v", next)
	}
}
