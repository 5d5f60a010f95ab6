package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/arenad/arenad/contest"
	"github.com/arenad/arenad/contest/format"
	"github.com/arenad/arenad/front/standings"
	"github.com/arenad/arenad/store"
)

// gamesLength is how many of a contest's games one page lists.
const gamesLength = 200

func (s *Site) contests(_ http.ResponseWriter, r *http.Request, _ store.Player) (*Page, error) {
	list, err := s.Contests.List(r.Context())
	return &Page{Template: "contests", Title: "Contests", Section: "contests", Data: list}, err
}

func (s *Site) findContest(r *http.Request) (*contest.View, error) {
	v, err := s.Contests.View(r.Context(), r.PathValue("name"))
	if unknown, ok := errors.AsType[contest.UnknownError](err); ok {
		return nil, NotFound(sentence(unknown.Error()))
	}
	return v, err
}

// contestPage is a contest as a room sees it.
type contestPage struct {
	*contest.View
	Terms, Progress string
	Hidden          bool // the final is being kept back
	StartsIn        int64
	SignedIn        bool
	Mine            *contest.Standing
	Command         string
	Live            []contestLink
	CrossTable      []crossRow
	Columns         []roundColumn
}

type contestLink struct{ Text, MatchID string }

func (s *Site) contest(_ http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	v, err := s.findContest(r)
	if err != nil {
		return nil, err
	}
	p := contestPage{Terms: standings.Terms(v), Progress: standings.Progress(v), SignedIn: visitor.ID != 0}
	p.Live = liveGames(v)
	if v.Final() != nil && !r.URL.Query().Has("result") {
		v = v.BeforeFinal()
		p.Hidden = true
		p.Progress = "the final" // even the number of games would tell of a tie
	}
	p.View = v
	p.Mine = v.StandingOf(visitor.ID)
	if v.State == store.ContestOpen && v.StartsAt > 0 {
		p.StartsIn = max(1, time.Until(time.UnixMilli(v.StartsAt)).Milliseconds())
	}
	if ssh := s.Address().SSH(); ssh != "" {
		p.Command = ssh + " contest enter " + v.Name
	}
	if v.Format == format.Knockout {
		p.Columns = bracket(v)
	} else {
		p.CrossTable = crossTable(v)
	}
	return &Page{Template: "contest", Title: v.Name, Section: "contests", Script: "contest", Data: p}, nil
}

// liveGames lists some of the contest's games that are in play, on any node.
func liveGames(v *contest.View) (links []contestLink) {
	const most = 8
	for _, f := range v.InPlay[:min(most, len(v.InPlay))] {
		var names []string
		for _, seat := range f.Seats {
			names = append(names, v.Entries[seat.Entry].Handle)
		}
		links = append(links, contestLink{strings.Join(names, " · "), f.MatchID})
	}
	return links
}

func (s *Site) changeEntry(w http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	v, err := s.findContest(r)
	if err != nil {
		return nil, err
	}
	switch action := r.PostFormValue("action"); {
	case visitor.ID == 0:
		err = store.Refusal("sign in to enter a contest")
	case action == "leave":
		err = s.Contests.Leave(r.Context(), v.Name, visitor)
	default:
		err = s.Contests.Enter(r.Context(), v.Name, visitor, action == "live")
	}
	if err == nil {
		http.Redirect(w, r, "/contests/"+v.Name, http.StatusSeeOther)
	}
	return nil, err
}

// contestGames lists the games in which all of ?entry= sit, or those of one ?meeting=.
func (s *Site) contestGames(_ http.ResponseWriter, r *http.Request, _ store.Player) (*Page, error) {
	v, err := s.findContest(r)
	if err != nil {
		return nil, err
	}
	query := r.URL.Query()
	var wanted []int
	for _, handle := range query["entry"] {
		at := slices.IndexFunc(v.Entries, func(e store.Contestant) bool { return strings.EqualFold(e.Handle, handle) })
		if at < 0 {
			return nil, NotFound(fmt.Sprintf("%.40q has not entered this contest.", handle))
		}
		if !slices.Contains(wanted, at) {
			wanted = append(wanted, at)
		}
	}
	meeting, _ := strconv.Atoi(query.Get("meeting")) // 0 for all
	after, _ := strconv.Atoi(query.Get("after"))
	page := struct {
		Name, Whose, More string
		Games             []contest.Game
	}{Name: v.Name, Whose: cmp.Or(strings.Join(query["entry"], " and "), "Games")}
	for _, f := range v.Fixtures {
		if f.Number <= after || meeting != 0 && f.Meeting != meeting || !seatsAll(f, wanted) {
			continue
		}
		if len(page.Games) == gamesLength {
			query.Set("after", strconv.Itoa(f.Number-1))
			page.More = "?" + query.Encode()
			break
		}
		page.Games = append(page.Games, v.Public(&f))
	}
	return &Page{Template: "contest-games", Title: v.Name, Section: "contests", Data: page}, nil
}

func seatsAll(f store.Fixture, entries []int) bool {
	return !slices.ContainsFunc(entries, func(entry int) bool {
		return !slices.ContainsFunc(f.Seats, func(seat store.FixtureSeat) bool { return seat.Entry == entry })
	})
}

// contestFinal plays one game of the final at normal speed, with nothing that tells its length or its result.
func (s *Site) contestFinal(_ http.ResponseWriter, r *http.Request, _ store.Player) (*Page, error) {
	v, err := s.findContest(r)
	if err != nil {
		return nil, err
	}
	final := v.Final()
	if final == nil {
		return nil, NotFound("This contest has no final yet.")
	}
	number, _ := strconv.Atoi(r.URL.Query().Get("game"))
	number = max(1, number)
	page := struct {
		Name         string
		Number, Next int
		Over         bool
		Stage        *stage
		Game         contest.Game
		LiveID       string
	}{Name: v.Name, Number: number, Next: number + 1}
	script := ""
	if number > len(final.Games) {
		page.Over = v.EndedAt != 0
	} else {
		f := final.Games[number-1]
		page.Game = v.Public(f)
		if slices.Contains(v.InPlay, f) {
			page.LiveID = f.MatchID
		}
	}
	if page.Game.State == store.Played {
		m, err := s.finished(r.Context(), page.Game.Match)
		if err != nil {
			return nil, err
		}
		page.Stage = new(replayStage(m))
		script = "final"
	}
	title := "The final of " + v.Name
	return &Page{Template: "final", Title: title, Section: "contests", Script: script, Data: page}, nil
}
