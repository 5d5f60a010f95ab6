package plugin

import (
	"embed"
	"encoding/json"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/games/sshfighter/picture"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/store"
)

//go:embed templates static
var siteFiles embed.FS

// site has the pages that replace the original site's frame data.
var site = web.Game{
	About:     "One on one, first to two rounds. Eighteen fighters, each with three special moves.",
	Endings:   map[string]string{sshfighter.EndKO: "Knockout"},
	Files:     siteFiles,
	Functions: template.FuncMap{"fighter": fighterNamed},
	Pages: map[string]func(*http.Request, *store.Store) (*web.Page, error){
		"GET /fighters":        fightersPage,
		"GET /fighters/{name}": fighterPage,
	},
	Menu: []web.Link{{Title: "Fighters", Path: "/fighters", Section: "fighters"}},
	Assets: map[string]web.Handler{
		"GET /fighters/{name}/{image}": fighterImage,
		"GET /fighters/specials.json":  specialNames,
	},
}

// specialNames gives a replay the names that players see, by fighter and then by the name in events.
func specialNames(w http.ResponseWriter, r *http.Request) error {
	names := map[string]map[string]string{}
	for _, fighter := range rules.Roster {
		names[fighter.Name] = map[string]string{}
		for _, special := range fighter.Specials {
			names[fighter.Name][special.Move.String()] = special.Name
		}
	}
	text, err := json.Marshal(names)
	if err == nil {
		web.ServeBytes(w, r, "specials.json", text)
	}
	return err
}

// fighterCard is read from the bot schema, so that people and bots are told the same figures.
type fighterCard struct {
	Name, Archetype, Difficulty string
	Specials                    []struct {
		Name, Description, Button string
		MotionFacingRight         arrows
		TimingAndImpact           struct {
			timing
			DamagePerHit, MaxHits, ChipPerHit int
		}
	}
}

type timing struct {
	Startup, Active, Recovery int
	Range                     float64
	Impact                    string
}

// Total is the move's length in ticks.
func (t timing) Total() int { return t.Startup + t.Active + t.Recovery }

// arrows is a motion such as "DR".
type arrows string

func (a arrows) String() string {
	return strings.NewReplacer("L", "←", "R", "→", "D", "↓", "U", "↑").Replace(string(a))
}

type moveBook struct {
	Characters []fighterCard
	Normals    map[string]struct {
		timing
		Dmg, Chip int
	}
}

var readMoveBook = sync.OnceValues(func() (*moveBook, error) {
	var schema struct{ Attacks moveBook }
	text, err := json.Marshal(sshfighter.Schema(nil))
	if err == nil {
		err = json.Unmarshal(text, &schema)
	}
	return &schema.Attacks, err
})

// findFighter also returns the fighter's place in the roster.
func findFighter(name string) (*fighterCard, int, error) {
	book, err := readMoveBook()
	if err != nil {
		return nil, 0, err
	}
	i := slices.IndexFunc(book.Characters, func(f fighterCard) bool { return strings.EqualFold(f.Name, name) })
	if i < 0 {
		return nil, 0, web.NotFound("There is no such fighter.")
	}
	return &book.Characters[i], i, nil
}

func fighterNamed(name string) (*fighterCard, error) {
	card, _, err := findFighter(name)
	return card, err
}

func fightersPage(r *http.Request, db *store.Store) (*web.Page, error) {
	book, err := readMoveBook()
	if err != nil {
		return nil, err
	}
	roles, err := db.Roles(r.Context(), sshfighter.Name)
	records := map[string]store.RoleRecord{}
	for _, role := range roles {
		records[role.Role] = role
	}
	return &web.Page{Template: "fighters", Title: "Fighters", Section: "fighters", Data: struct {
		*moveBook
		Records map[string]store.RoleRecord
	}{book, records}}, err
}

func fighterPage(r *http.Request, db *store.Store) (*web.Page, error) {
	card, _, err := findFighter(r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	book, _ := readMoveBook() // findFighter has read it
	matchups, err := db.Matchups(r.Context(), sshfighter.Name)
	matchups = slices.DeleteFunc(matchups, func(m store.RoleRecord) bool {
		return m.Role != card.Name || m.Rival == card.Name
	})
	return &web.Page{Template: "fighter", Title: card.Name, Section: "fighters", Data: struct {
		*fighterCard
		Book     *moveBook
		Matchups []store.RoleRecord
	}{card, book, matchups}}, err
}

func fighterImage(w http.ResponseWriter, r *http.Request) error {
	_, cursor, err := findFighter(r.PathValue("name"))
	if err != nil {
		return err
	}
	var file []byte
	switch r.PathValue("image") {
	case "portrait.png":
		file, err = web.EncodePNG(picture.Portrait(cursor))
	case "standing.png":
		file, err = web.EncodePNG(picture.Standing(cursor, 0))
	default:
		err = web.NotFound("A fighter has a portrait.png and a standing.png.")
	}
	if err == nil {
		web.ServeBytes(w, r, r.PathValue("image"), file)
	}
	return err
}
