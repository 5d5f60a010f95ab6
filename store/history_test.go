package store

import (
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"
)

// twoSeasons has a match a day from 1 January 2027: m1 to m4 in the first season, and m5 to m7 in spring.
func twoSeasons(t *testing.T) (fixture, Entry) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	bob := f.signIn("bob", true)
	cy := f.signIn("cyd", true)
	for i, pair := range [][2]Player{{ann, bob}, {bob, ann}, {cy, ann}, {bob, cy}, {ann, bob}, {ann}, {bob, ann}} {
		if i == 4 {
			if err := f.StartSeason(t.Context(), "spring"); err != nil {
				t.Fatal(err)
			}
		}
		record := win(fmt.Sprint("m", i+1), pair[0], pair[1])
		record.StartedAt = time.Now().UnixMilli()
		record.EndedAt = time.Date(2027, 1, i+1, 12, 0, 0, 0, time.UTC).UnixMilli()
		if pair[1].ID == 0 {
			record.Seats[1].Kind, record.Seats[1].Name, record.Seats[1].EloBefore = House, "HOUSE-EASY-2", 1200
		}
		f.settle(record, rules)
	}
	return f, Entry{PlayerID: ann.ID, Game: "tug"}
}

func TestMatchesAreFilteredAndPaged(t *testing.T) {
	f, _ := twoSeasons(t)
	for query, want := range map[string]string{
		"":                                       "m7 m6 m5",
		"before=m3":                              "m2 m1",
		"after=m1":                               "m4 m3 m2",
		"after=m2&before=m5":                     "m4 m3",
		"until=2027-01-02":                       "m2 m1",
		"until=2026-12-31":                       "",
		"season=First":                           "m4 m3 m2",
		"season=spring&before=m6":                "m5",
		"mode=hosted":                            "",
		"player=CYD":                             "m4 m3",
		"player=ann&outcome=loss":                "m7 m3 m2",
		"player=ann&opponent=bob&outcome=win":    "m5 m1",
		"player=ann&opponent=ann":                "",
		"player=ann&opponent=house-easy":         "m6",
		"player=ann&version=1":                   "",
		"player=ann&mode=versus&season=first":    "m3 m2 m1",
		"player=ann&opponent=cyd&season=spring":  "",
		"player=ann&opponent=bob&after=m1":       "m7 m5 m2",
		"before=m9":                              "bad before",
		"after=m9":                               "bad after",
		"until=yesterday":                        "bad until",
		"season=never":                           "bad season",
		"mode=solo":                              "bad mode",
		"player=nobody":                          "bad player",
		"outcome=win":                            "bad outcome",
		"player=ann&outcome=won":                 "bad outcome",
		"player=ann&version=-1":                  "bad version",
		"player=ann&opponent=%27%3B--%00+%3F%24": "bad opponent",
	} {
		matches, err := f.Matches(t.Context(), NewMatchQuery("tug", must(url.ParseQuery(query)), 3))
		var got []string
		for _, m := range matches {
			got = append(got, m.ID)
		}
		if bad, ok := errors.AsType[*BadFilter](err); ok {
			got = append(got, "bad", bad.Name)
		} else if err != nil {
			t.Fatal(query, err)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %v, want %s", query, got, want)
		}
	}
}

func TestARareOpponentIsFoundAmongManyMatches(t *testing.T) {
	f, _ := twoSeasons(t)
	err := f.exec(t.Context(), `UPDATE entries SET matches = 1000 WHERE player_id = $1`, f.signIn("ann", true).ID)
	if err != nil {
		t.Fatal(err)
	}
	found := must(f.Matches(t.Context(), MatchQuery{
		Game: "tug", Player: "ann", Opponent: "bob", Before: "m7", Limit: 2,
	}))
	if len(found) != 2 || found[0].ID != "m5" || found[1].ID != "m2" {
		t.Errorf("%+v", found)
	}
}

func TestTheRatingHistoryEndsAtEachSeasonsRatingAfterAVoid(t *testing.T) {
	f, ann := twoSeasons(t)
	must(f.VoidMatch(t.Context(), "m5"))
	history := must(f.RatingHistory(t.Context(), ann, must(f.Season(t.Context(), "")), 99))
	if len(history) != 2 {
		t.Fatal(history)
	}
	for i, season := range []struct {
		name    string
		matches int
	}{{"first", 3}, {"spring", 2}} {
		run := history[i]
		elo := must(f.Profile(t.Context(), f.season(season.name), ann.PlayerID, "tug")).Elo()
		if run.Season != season.name || len(run.Ratings) != season.matches+1 || run.Ratings[0] != 1200 ||
			run.Ratings[season.matches] != elo {
			t.Errorf("%+v, want it to end at %d", run, elo)
		}
	}
	first := must(f.RatingHistory(t.Context(), ann, f.season("first"), 99))
	if !reflect.DeepEqual(first, history[:1]) {
		t.Errorf("the first season alone: %v", first)
	}
}

func TestAPastSeasonKeepsItsRecord(t *testing.T) {
	f, ann := twoSeasons(t)
	want := Form{
		Matches:     3,
		BySide:      []Split[int]{{1, Score{2, 0, 2}}, {0, Score{1, 1, 0}}},
		ByRole:      []Split[string]{{"weak", Score{2, 0, 2}}, {"strong", Score{1, 1, 0}}},
		ByRivalRole: []Split[string]{{"strong", Score{2, 0, 2}}, {"weak", Score{1, 1, 0}}},
	}
	if got := must(f.Form(t.Context(), f.season("first"), ann, 99)); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
	rivals := []Rivalry{{"bob", 0, Score{2, 1, 1}}, {"cyd", 0, Score{1, 0, 1}}}
	if got := must(f.Rivalries(t.Context(), f.season("first"), ann, 9)); !reflect.DeepEqual(got, rivals) {
		t.Errorf("%+v", got)
	}
}

func TestAPlayersMatchesAreChosenByMode(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	bob := f.signIn("bob", true)
	for i, mode := range []string{Hosted, Versus, Hosted, ContestMode, Versus} {
		record := win(fmt.Sprint("m", i), ann, bob)
		record.Mode = mode
		f.settle(record, rules)
	}
	for mode, want := range map[string]string{Versus: "[m4 m1]", ContestMode: "[m3]", "practice": "[]"} {
		var ids []string
		for _, m := range must(f.Matches(t.Context(), MatchQuery{Game: "tug", Player: "ann", Mode: mode, Limit: 9})) {
			ids = append(ids, m.ID)
		}
		if fmt.Sprint(ids) != want {
			t.Errorf("%s: %v", mode, ids)
		}
	}
}
