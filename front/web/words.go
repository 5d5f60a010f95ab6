package web

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/store"
)

var functions = template.FuncMap{
	"pixels":   pixels,
	"words":    words,
	"sentence": sentence,
	"unrated":  wording.Unrated,
	"ago":      wording.Ago,
	"date":     func(ms int64) string { return time.UnixMilli(ms).UTC().Format("2 Jan 2006, 15:04 UTC") },
	"clock":    func(ticks, rate int) string { return wording.Clock(time.Duration(ticks/rate) * time.Second) },
	"percent":  func(part, whole int) string { return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(1, whole))) },
	"share":    func(share float64) string { return fmt.Sprintf("%.4g%%", 100*share) },
	"signed":   func(n int) string { return strings.Replace(fmt.Sprintf("%+d", n), "-", "−", 1) },
	"house":    func(level games.HouseLevel) string { return lobby.HouseTarget + level.Name },
	"version":  store.VersionName,
	"list":     func(items ...string) []string { return items },
}

// pixels is a heading in the games' own font. The text is there too, for readers and searches.
func pixels(text string) template.HTML {
	const capitalHeight = 5
	shown := strings.ToUpper(text)
	img := scene.NewImage(max(1, scene.TextWidth(shown)), scene.LineHeight)
	scene.DrawText(img, 0, 0, shown, scene.RGB(0xffffff))
	var path strings.Builder
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if img.NRGBAAt(x, y).A > 0 {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return template.HTML(fmt.Sprintf(`<svg class="pixels" viewBox="0 0 %d %d" aria-hidden="true"><path `+
		`d="%s"/></svg><span class="unseen">%s</span>`,
		img.Rect.Dx(), capitalHeight, &path, template.HTMLEscapeString(text)))
}

// words turns a name such as max_combo into "Max combo".
func words(name string) string { return wording.Capital(wording.Spaced(name)) }

// sentence dresses an error's text for a page.
func sentence(text string) string { return wording.Capital(text) + "." }

var endings = map[string]string{
	"time":              "Time ran out",
	games.SeatNotTaken:  "Void: a seat was never taken",
	match.NodeLost:      "Void: a server was lost",
	match.ServerFault:   "Void: server fault",
	match.ServerStall:   "Void: the server stalled",
	store.Crashed:       "Void: the server crashed",
	match.ServerStopped: "Void: the server stopped",
}

func ending(end string) string { return cmp.Or(endings[end], words(end)) }
