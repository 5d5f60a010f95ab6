package store

import (
	"fmt"
	"math"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
)

func seatOf(p Player) Seat { return Seat{PlayerID: p.ID, Name: p.Handle, Kind: Bot} }

var houseSeat = Seat{Name: "HOUSE-FAIR-1", Kind: House, EloBefore: 1200}

var playedMatches int

// win settles a match that the first seats win.
func (f fixture) win(winners []Seat, losers ...Seat) Match {
	playedMatches++
	record := Record{Match: Match{ID: fmt.Sprint("r", playedMatches), Game: "tug", Mode: Versus, End: "ko"}}
	for side, seats := range [][]Seat{winners, losers} {
		for _, seat := range seats {
			seat.Side = side
			seat.Outcome = record.OutcomeOf(seat)
			if seat.Left && len(seats) == 1 {
				record.End = games.Forfeit
			}
			record.Seats = append(record.Seats, seat)
		}
	}
	record.EndedAt = int64(playedMatches) * 3 * hourMs // so that the daily cap stays out of it
	return f.settle(record, rules)
}

func (f fixture) season(name string) Season { return must(f.Season(f.t.Context(), name)) }

func (f fixture) standing(p Player) Standing {
	return must(f.Standing(f.t.Context(), Entry{PlayerID: p.ID, Game: "tug"}))
}

// place plays ten even matches against the house.
func (f fixture) place(p Player) { f.placeSeat(seatOf(p)) }

func (f fixture) placeSeat(seat Seat) {
	for range 5 {
		f.win([]Seat{seat}, houseSeat)
		f.win([]Seat{houseSeat}, seat)
	}
}

func (f fixture) checkAudit() {
	f.t.Helper()
	if wrong := must(f.Audit(f.t.Context())); len(wrong) > 0 {
		f.t.Errorf("audit: %+v", wrong)
	}
}

func TestProvisionalEntriesFollowTheRankedOnes(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	bob := f.signIn("bob", true)
	f.place(ann)
	told := f.win([]Seat{seatOf(bob)}, houseSeat).Seats[0]
	if got := told.Rating().String(); got != "1669 ±882 (provisional, 1 of 10)" {
		t.Errorf("bob was told %s", got)
	}
	ranks := must(f.Leaderboard(t.Context(), "tug", Everyone, 9))
	if len(ranks) != 2 || ranks[0].Handle != "ann" || ranks[0].Place != 1 || ranks[1].Place != 0 {
		t.Fatalf("%+v", ranks)
	}
	for i, p := range []Player{ann, bob} {
		place := must(f.Place(t.Context(), f.season(""), Entry{PlayerID: p.ID, Game: "tug"}))
		if place != ranks[i].Place {
			t.Errorf("%s has the place %d", p.Handle, place)
		}
	}
	f.checkAudit()
}

func TestAVoidTakesBackTheStepAndTheSureness(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	f.place(ann)
	before := f.standing(ann)
	must(f.VoidMatch(t.Context(), f.win([]Seat{seatOf(ann)}, houseSeat).ID))
	after := f.standing(ann)
	if after.String() != before.String() || after.Proven != before.Proven || after.Matches != before.Matches {
		t.Errorf("%+v became %+v", before, after)
	}
	f.checkAudit()
}

func TestAnAccompliceIsSoonWorthNothingEvenIfHosted(t *testing.T) {
	for version := range 2 {
		f := open(t, t.TempDir())
		friend := f.signIn("ann", true)
		accomplice := seatOf(f.signIn("bob", true))
		accomplice.Version = version
		f.place(friend)
		f.placeSeat(accomplice)
		before := f.standing(friend).Mean
		var last Match
		for range 60 {
			last = f.win([]Seat{seatOf(friend)}, accomplice)
		}
		if gain := f.standing(friend).Mean - before; gain < 100 || gain > 140 || last.Seats[0].Change.Mean > 0.5 {
			t.Errorf("from version %d the friend gained %.0f, and last %.2f", version, gain, last.Seats[0].Change.Mean)
		}
		f.checkAudit()
	}
}

func TestATeamOfOneKeyIsRatedOnce(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	leaver := seatOf(ann)
	leaver.Left = true
	won := f.win([]Seat{seatOf(ann), seatOf(ann)}, houseSeat, houseSeat)
	if s := f.standing(ann); s.Elo() != 1669 || s.Matches != 1 || won.Seats[1].EloAfter != 1669 {
		t.Errorf("%+v", s)
	}
	f.win([]Seat{seatOf(ann), leaver}, houseSeat, houseSeat)
	listed := must(f.Matches(t.Context(), MatchQuery{Game: "tug", Player: ann.Handle, Limit: 2}))
	if s := f.standing(ann); s.Elo() >= 1669 || s.Losses != 1 || len(listed) != 2 {
		t.Errorf("after one of its seats left: %+v, with %d matches listed", s, len(listed))
	}
	f.checkAudit()
}

func TestANewVersionKeepsTheNumberAndIsMeasuredAfresh(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	must(f.NameVersion(t.Context(), ann.ID, "tug", "v1"))
	f.place(ann)
	placed := f.standing(ann).Rating
	if same := must(f.NameVersion(t.Context(), ann.ID, "tug", "v1")); same != placed {
		t.Errorf("the same name gave %v", same)
	}
	if fresh := must(f.NameVersion(t.Context(), ann.ID, "tug", "v2")); fresh != placed.Afresh() {
		t.Errorf("a new name gave %v", fresh)
	}
	if seat := f.win([]Seat{seatOf(ann)}, houseSeat).Seats[0]; seat.Label != "v2" || seat.EloDelta < 300 {
		t.Errorf("%+v", seat)
	}
	f.checkAudit()
}

func TestTheStakesAreWhatTheMatchThenGives(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	rival := houseSeat
	f.place(ann)
	rival.Side = 1
	record := Record{Match: Match{Game: "tug", Mode: Versus, Seats: []Seat{seatOf(ann), rival}}}
	win, loss, err := f.Stakes(t.Context(), record, rules)
	got := f.win([]Seat{seatOf(ann)}, houseSeat).Seats[0].Change
	if err != nil || math.Abs(got.Mean-win.Mean) > 1e-9 || loss.Mean >= 0 {
		t.Errorf("promised %+v or %+v, gave %+v: %v", win, loss, got, err)
	}
	record.Seats[1] = Seat{Kind: Guest, Side: 1}
	if win, _, _ := f.Stakes(t.Context(), record, rules); win.Unrated != rating.GuestPlayed {
		t.Errorf("against a guest: %+v", win)
	}
}
