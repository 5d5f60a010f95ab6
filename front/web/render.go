package web

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"sync"

	"go.uber.org/zap"
)

//go:embed templates static
var files embed.FS

// policy allows nothing inline and nothing from elsewhere.
const policy = "default-src 'none'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; script-src 'self'"

// policyOf lets the pages that hold a seat compile WebAssembly, with which a game predicts its player.
func policyOf(p *Page) string {
	if p.Script == "lounge" || p.Script == "play" {
		return policy + " 'wasm-unsafe-eval'"
	}
	return policy
}

// renderer has the templates and static files of the site and of its games.
type renderer struct {
	games     Games
	templates func() (*template.Template, error) // parsed on first use, to keep start-up quick
	menu      []Link
	styles    []string // the addresses of the games' style sheets
	log       *zap.Logger
}

func newRenderer(games Games, log *zap.Logger) *renderer {
	rd := &renderer{games: games, log: log}
	rd.templates = sync.OnceValues(rd.parse)
	for _, name := range slices.Sorted(maps.Keys(games)) {
		rd.menu = append(rd.menu, games[name].Menu...)
		style := "static/games/" + name + ".css"
		if _, err := rd.readStatic(style); err == nil {
			rd.styles = append(rd.styles, "/"+style)
		}
	}
	return rd
}

func (rd *renderer) parse() (*template.Template, error) {
	const pattern = "templates/*.html"
	all := template.New("").Funcs(functions).Funcs(template.FuncMap{
		"part":   rd.part,
		"about":  func(game string) string { return rd.games[game].About },
		"ending": func(game, end string) string { return cmp.Or(rd.games[game].Endings[end], ending(end)) },
	})
	for name, game := range rd.games {
		if game.Files == nil {
			continue
		}
		if found, _ := fs.Glob(game.Files, pattern); len(found) == 0 {
			continue
		}
		if _, err := all.Funcs(game.Functions).ParseFS(game.Files, pattern); err != nil {
			return nil, fmt.Errorf("the templates of %s: %w", name, err)
		}
	}
	return all.ParseFS(files, pattern)
}

func (rd *renderer) execute(name string, data any) (template.HTML, error) {
	templates, err := rd.templates()
	if err != nil {
		return "", err
	}
	var html bytes.Buffer
	err = templates.ExecuteTemplate(&html, name, data)
	return template.HTML(html.String()), err
}

// part is a game's own piece of a page. A game need not have it.
func (rd *renderer) part(game, name string, data any) (template.HTML, error) {
	templates, err := rd.templates()
	if err != nil || templates.Lookup(game+"."+name) == nil {
		return "", err
	}
	return rd.execute(game+"."+name, data)
}

// Page is a template with its data, and what the layout around it needs.
type Page struct {
	Template string
	Title    string
	Section  string // the entry of the menu that it is under
	Script   string // the module in static/ that brings it to life, if any
	Status   int    // 0 for OK
	Data     any

	// The site fills in the rest.
	Arena   bool   // it is part of a whole site, with a menu
	Handle  string // of the visitor, if signed in
	MayPlay bool   // the visitor may have a seat to go back to
	Theme   string // "light" or "dark" if the visitor has chosen
	Menu    []Link
	Styles  []string
	Body    template.HTML
}

func (rd *renderer) render(w http.ResponseWriter, r *http.Request, p *Page) {
	p.Menu, p.Styles = rd.menu, rd.styles
	if cookie, err := r.Cookie("arenad_theme"); err == nil {
		p.Theme = cookie.Value
	}
	var html template.HTML
	var err error
	p.Body, err = rd.execute(p.Template, p.Data)
	if err == nil {
		html, err = rd.execute("layout", p)
	}
	if err != nil {
		trouble := explain(r, err, rd.log)
		http.Error(w, trouble.Message, trouble.Status)
		return
	}
	for name, value := range map[string]string{
		"Content-Type":            "text/html; charset=utf-8",
		"Content-Security-Policy": policyOf(p),
		"X-Content-Type-Options":  "nosniff",
		"Referrer-Policy":         "same-origin", // addresses hold passes and login links
		"Cache-Control":           "no-store",
	} {
		w.Header().Set(name, value)
	}
	w.WriteHeader(cmp.Or(p.Status, http.StatusOK))
	_, _ = w.Write([]byte(html)) // the visitor may have gone
}
