package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"sync"
	"time"

	"go.uber.org/zap"
)

//go:embed templates static
var files embed.FS

// policy allows nothing inline and nothing from elsewhere.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

var (
	parseOnce sync.Once
	parsed    *template.Template
)

// templates are parsed on first use, to keep start-up quick.
func templates() *template.Template {
	parseOnce.Do(func() {
		parsed = template.Must(template.New("").Funcs(functions).Funcs(template.FuncMap{"part": part}).
			ParseFS(files, "templates/*.html", "templates/games/*.html"))
	})
	return parsed
}

func execute(name string, data any) (template.HTML, error) {
	var html bytes.Buffer
	err := templates().ExecuteTemplate(&html, name, data)
	return template.HTML(html.String()), err
}

// part is a game's own piece of a page, from templates/games/. A game need not have it.
func part(game, name string, data any) (template.HTML, error) {
	if name = game + "." + name; templates().Lookup(name) == nil {
		return "", nil
	}
	return execute(name, data)
}

// page is a template with its data, and what the layout around it needs.
type page struct {
	Template string
	Title    string
	Section  string // the entry of the menu that it is under
	Script   string // the module in static/ that brings it to life, if any
	Status   int    // 0 for OK
	Data     any

	Arena  bool   // it is part of a whole site, with a menu
	Handle string // of the visitor, if signed in
	Theme  string // "light" or "dark" if the visitor has chosen
	Body   template.HTML
}

func (p *page) render(w http.ResponseWriter, r *http.Request, log *zap.Logger) {
	if cookie, err := r.Cookie("arenad_theme"); err == nil {
		p.Theme = cookie.Value
	}
	var html template.HTML
	var err error
	if p.Body, err = execute(p.Template, p.Data); err == nil {
		html, err = execute("layout", p)
	}
	if err != nil {
		trouble := explain(r, err, log)
		http.Error(w, trouble.Message, trouble.Status)
		return
	}
	for name, value := range map[string]string{
		"Content-Type":            "text/html; charset=utf-8",
		"Content-Security-Policy": policy,
		"X-Content-Type-Options":  "nosniff",
		"Referrer-Policy":         "same-origin", // addresses hold passes and login links
		"Cache-Control":           "no-store",
	} {
		w.Header().Set(name, value)
	}
	w.WriteHeader(cmp.Or(p.Status, http.StatusOK))
	_, _ = w.Write([]byte(html)) // the visitor may have gone
}

func registerStatic(mux *http.ServeMux) {
	mux.HandleFunc("GET /static/{file...}", func(w http.ResponseWriter, r *http.Request) {
		name := "static/" + r.PathValue("file")
		data, err := fs.ReadFile(files, name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		serveBytes(w, r, name, data)
	})
}

// serveBytes sends a file that a browser may keep, but must ask about, so that an upgrade of arenad
// shows at once.
func serveBytes(w http.ResponseWriter, r *http.Request, name string, data []byte) {
	sum := sha256.Sum256(data)
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sum[:12]))
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}
