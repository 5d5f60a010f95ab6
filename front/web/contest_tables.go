package web

import (
	"fmt"
	"slices"

	"github.com/arenad/arenad/contest"
)

// crossTableSize is the most places that a cross-table has. Any entry's games are a click away all the same.
const crossTableSize = 32

type crossRow struct {
	contest.Standing
	Cells []crossCell
}

// crossCell is what a row's entry has scored in its games with a column's.
type crossCell struct {
	Other  string
	Self   bool
	Points float64
	Games  int // decided
}

// Lean is the class that colours the cell.
func (c crossCell) Lean() string {
	switch half := float64(c.Games) / 2; {
	case c.Points > half:
		return "ahead"
	case c.Points < half:
		return "behind"
	}
	return "level"
}

// crossTable has a row for every entry, and cells among the first crossTableSize.
func crossTable(v *contest.View) []crossRow {
	size := min(len(v.Standings), crossTableSize)
	rows := make([]crossRow, len(v.Standings))
	place := make([]int, len(v.Standings))
	for i, s := range v.Standings {
		rows[i].Standing = s
		place[s.Entry] = i
		for j := 0; j < size && i < size; j++ {
			rows[i].Cells = append(rows[i].Cells, crossCell{Other: v.Standings[j].Handle, Self: i == j})
		}
	}
	for _, m := range v.Meetings {
		for at, a := range m.Entries {
			for _, b := range m.Entries {
				if a != b && max(place[a], place[b]) < size {
					cell := &rows[place[a]].Cells[place[b]]
					cell.Points += m.Points[at]
					cell.Games += m.Decided
				}
			}
		}
	}
	return rows
}

// roundColumn is one round of a bracket. One that is not drawn yet has no meetings.
type roundColumn struct {
	Title    string
	Meetings []bracketMeeting
}

type bracketMeeting struct {
	Number  int
	Started bool
	Final   bool
	Lines   []bracketLine
}

type bracketLine struct {
	Handle  string
	Seed    int
	Points  float64
	Through bool
}

func bracket(v *contest.View) []roundColumn {
	columns := make([]roundColumn, v.Rounds)
	for i := range columns {
		columns[i].Title = fmt.Sprint("Round ", i+1)
		if left := v.Rounds - i; left <= 3 {
			columns[i].Title = []string{"Final", "Semi-finals", "Quarter-finals"}[left-1]
		}
	}
	for _, m := range v.Meetings {
		shown := bracketMeeting{Number: m.Number, Started: m.Decided > 0 && len(m.Entries) > 1}
		shown.Final = m.Round == v.Rounds
		for at, entry := range m.Entries {
			shown.Lines = append(shown.Lines, bracketLine{
				Handle: v.Entries[entry].Handle, Seed: entry + 1, Points: m.Points[at],
				Through: m.Decided == len(m.Games) && slices.Contains(v.Rules.Winners(m), entry),
			})
		}
		columns[m.Round-1].Meetings = append(columns[m.Round-1].Meetings, shown)
	}
	return columns
}
