// Package standings writes a contest for terminals and spreadsheets.
package standings

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/arenad/arenad/contest"
	"github.com/arenad/arenad/contest/format"
	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/store"
)

// CloseMark follows a place that is too close to call.
const CloseMark = "~"

// Terms is such as "SSH Fighter, round robin, 2 games a meeting".
func Terms(v *contest.View) string {
	name := strings.NewReplacer("-", " ", format.Swiss, "Swiss").Replace(v.Format)
	games := fmt.Sprintf("%d games", v.Rules.MeetingGames())
	if v.Rules.MeetingGames() == 1 {
		games = "one game"
	}
	return fmt.Sprintf("%s, %s, %s a meeting", v.Info.Title, name, games)
}

// Progress says how far a contest has come.
func Progress(v *contest.View) string {
	switch {
	case v.State == store.ContestOpen && v.StartsAt > 0:
		return "open until " + time.UnixMilli(v.StartsAt).UTC().Format("2 Jan 2006, 15:04 UTC")
	case v.State == store.ContestOpen:
		return "open until the operator starts it"
	case v.Note != "":
		return fmt.Sprintf("%s: %s", v.State, v.Note)
	}
	text := fmt.Sprintf("%s: %d of %d games played", v.State, v.Played, v.Total)
	if v.Decided > v.Played {
		text += fmt.Sprintf(", %d forfeited or abandoned", v.Decided-v.Played)
	}
	if v.State == store.ContestRunning && v.Rounds > 1 {
		text += fmt.Sprintf(", in round %d of %d", v.Round, v.Rounds)
	}
	return text
}

// Table is the standings as lines of text, the first of which is the heading.
func Table(v *contest.View) []string {
	const row = "%-12s %6v %5v %5v %6v %6v%-1s %s"
	lines := []string{fmt.Sprintf(row, "handle", "points", "wins", "draws", "losses", "place", "", "plays")}
	for _, s := range v.Standings {
		mark := ""
		if s.TooClose {
			mark = CloseMark
		}
		lines = append(lines, fmt.Sprintf(row, s.Handle, fmt.Sprintf("%.1f", s.Points), s.Wins, s.Draws, s.Losses,
			s.Place, mark, store.VersionName(s.Plays, s.Version)))
	}
	return lines
}

// Text is the whole of a contest's standings for a terminal.
func Text(v *contest.View) string {
	return fmt.Sprintf("%s: %s\n%s\n\n%s\n\n%s is too close to call against the next place.\n", v.Name,
		Terms(v), wording.Capital(Progress(v)), strings.Join(Table(v), "\n"), CloseMark)
}

// List lists contests for a terminal.
func List(list []store.Contest) string {
	if len(list) == 0 {
		return "There are no contests yet.\n"
	}
	var text strings.Builder
	for _, c := range list {
		fmt.Fprintf(&text, "%-24s %-12s %-12s %s\n", c.Name, c.Game, c.Format, c.State)
	}
	return text.String()
}

// CSV writes a row for each entry.
func CSV(w io.Writer, v *contest.View) error {
	rows := [][]string{
		{"place", "handle", "plays", "version", "seed", "points", "wins", "draws", "losses", "too_close_to_call"},
	}
	for _, s := range v.Standings {
		rows = append(rows, cells(s.Place, wording.Inert(s.Handle), s.Plays, s.Version, s.Seed, s.Points,
			s.Wins, s.Draws, s.Losses, strconv.FormatBool(s.TooClose)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// GamesCSV writes a row for each entry of each game.
func GamesCSV(w io.Writer, v *contest.View) error {
	rows := [][]string{{"game", "round", "meeting", "state", "match", "handle", "side", "outcome"}}
	for _, g := range v.Report(true).Fixtures {
		for _, seat := range g.Seats {
			rows = append(rows, cells(g.Number, g.Round, g.Meeting, g.State, g.Match, wording.Inert(seat.Handle),
				seat.Side, seat.Outcome))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func cells(values ...any) (row []string) {
	for _, value := range values {
		row = append(row, fmt.Sprint(value))
	}
	return row
}
