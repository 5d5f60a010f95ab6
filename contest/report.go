package contest

import "github.com/arenad/arenad/store"

// Summary is a contest's terms and state, as JSON.
type Summary struct {
	Name     string             `json:"name"`
	Game     string             `json:"game"`
	Format   string             `json:"format"`
	Games    int                `json:"games"`
	Rounds   int                `json:"rounds"`
	State    store.ContestState `json:"state"`
	Note     string             `json:"note,omitempty"`
	StartsAt int64              `json:"starts_at,omitempty"`
	EndedAt  int64              `json:"ended_at,omitempty"`
}

// Summarize leaves out what only the director needs.
func Summarize(c store.Contest) Summary {
	return Summary{c.Name, c.Game, c.Format, c.Games, c.Rounds, c.State, c.Note, c.StartsAt, c.EndedAt}
}

// Report is what everybody may know of a contest, as JSON.
type Report struct {
	Summary
	Round     int        `json:"round"`
	Played    int        `json:"played"`
	Decided   int        `json:"decided"`
	Total     int        `json:"total"`
	TieBreaks string     `json:"tie_breaks"`
	Standings []Standing `json:"standings"`
	Fixtures  []Game     `json:"fixtures,omitzero"`
}

// Game is what everybody may know of a fixture.
type Game struct {
	Number  int                `json:"number"`
	Round   int                `json:"round"`
	Meeting int                `json:"meeting"`
	State   store.FixtureState `json:"state"`
	Match   string             `json:"match,omitempty"`
	Seats   []GameSeat         `json:"seats"`
}

// GameSeat has a side only once the game is played, since a dealt one is secret.
type GameSeat struct {
	Handle  string        `json:"handle"`
	Side    string        `json:"side,omitempty"`
	Outcome store.Outcome `json:"outcome,omitempty"`
}

// Report has the standings, and if asked every game.
func (v *View) Report(withGames bool) Report {
	report := Report{
		Summary: Summarize(v.Contest), Round: v.Round, Played: v.Played, Decided: v.Decided, Total: v.Total,
		TieBreaks: v.Rules.TieBreaks(), Standings: v.Standings,
	}
	if withGames {
		report.Fixtures = make([]Game, len(v.Fixtures))
		for i := range v.Fixtures {
			report.Fixtures[i] = v.Public(&v.Fixtures[i])
		}
	}
	return report
}

// Public is one of the view's fixtures without its secrets.
func (v *View) Public(f *store.Fixture) Game {
	game := Game{Number: f.Number, Round: f.Round, Meeting: f.Meeting, State: f.State}
	for _, seat := range f.Seats {
		shown := GameSeat{Handle: v.Entries[seat.Entry].Handle, Outcome: seat.Outcome}
		if f.State == store.Played {
			game.Match = f.MatchID
			shown.Side = v.Info.Sides[seat.Side]
		}
		game.Seats = append(game.Seats, shown)
	}
	return game
}
