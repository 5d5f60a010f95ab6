package rest

import (
	"bytes"
	"io"
	"net/http"

	"github.com/arenad/arenad/contest"
	"github.com/arenad/arenad/front/standings"
)

// AddContests adds the routes of contests.
func (a *API) AddContests(contests *contest.Service) {
	a.Handle("/api/contests", func(r *http.Request) (any, error) {
		list, err := contests.List(r.Context())
		return mapped(list, contest.Summarize), err
	})
	a.Handle("/api/contests/{name}", contestRoute(contests, "standings", standings.CSV))
	a.Handle("/api/contests/{name}/games", a.Costly(contestRoute(contests, "games", standings.GamesCSV)))
}

func contestRoute(contests *contest.Service, what string, writeCSV func(io.Writer, *contest.View) error) Route {
	return func(r *http.Request) (any, error) {
		v, err := contests.View(r.Context(), r.PathValue("name"))
		if err != nil {
			return nil, orNotFound(err, "contest not found")
		}
		switch r.URL.Query().Get("format") {
		case "", "json":
			return v.Report(what == "games"), nil
		case "csv":
			var text bytes.Buffer
			err := writeCSV(&text, v)
			return File{
				ContentType: "text/csv; charset=utf-8", Name: v.Name + "-" + what + ".csv", Data: text.Bytes(),
				Volatile: true,
			}, err
		}
		return nil, &Problem{Status: http.StatusBadRequest, Code: "invalid_format", Message: "format is json or csv"}
	}
}
