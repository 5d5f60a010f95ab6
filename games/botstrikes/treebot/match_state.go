package treebot

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// Rules are what a match's tree bots know before it starts.
type Rules struct {
	Seed    int64
	Map     *maps.Map
	Sites   [2]geom.Box // A and B; the zero box if there is no such site
	Sandbox bool        // the cheating nodes work
}

// A MatchState holds what the tree bots of one match have in common. Like the match, it is used by one
// goroutine at a time.
type MatchState struct {
	Rules
	Bots [wire.MaxSeats]*Bot // the latest in each seat

	*ground
	finder *nav.Finder
	nearby []int // room for a list of areas
	teams  map[teamKey]*tree.Team
}

// teamKey says which bots share state. Seat is set only for a bot that has no team.
type teamKey struct {
	tree  *tree.Tree
	owner string
	rated bool
	team  wire.Team
	seat  uint8
}

// NewMatchState prepares for the bots of a match.
func NewMatchState(rules Rules) *MatchState {
	g := newGround(rules.Map, rules.Sites)
	return &MatchState{Rules: rules, ground: g, finder: nav.NewFinder(g.mesh), teams: map[teamKey]*tree.Team{}}
}

// Options choose how one bot plays.
type Options struct {
	// Tree is asked again at each spawn, so a reloaded tree takes over then. It must not block.
	Tree  func() *tree.Tree
	Skill int // index into Skills
	// Rated refuses a cheating tree, delays what the bot shares as much as what it sees, and shares
	// only among the bots of one Owner.
	Rated bool
	Owner string
	// Log takes the [AI BT] messages, without that prefix. It may be nil.
	Log func(severity tree.Severity, message string)
}

// NewBot makes a bot for a seat. It fails if the bot is rated and the tree cheats.
func (t *MatchState) NewBot(seat int, team wire.Team, options Options) (*Bot, error) {
	if options.Rated {
		if err := options.Tree().CheckRated(); err != nil {
			return nil, err
		}
	} else {
		options.Owner = ""
	}
	const stream = 0x7265_6573 << 8 // keeps the bots' draws apart from the match's
	b := &Bot{
		matchState: t, options: options, seat: uint8(seat), team: team,
		random:   rand.New(rand.NewPCG(uint64(t.Seed), stream|uint64(seat))),
		follower: nav.Follower{Finder: t.finder},
	}
	if old := t.Bots[seat]; old != nil {
		old.agent.Leave()
	}
	b.load(options.Tree())
	t.Bots[seat] = b
	return b, nil
}

func (t *MatchState) team(key teamKey) *tree.Team {
	if t.teams[key] == nil {
		var delay int32
		if key.rated {
			delay = physics.PerceptionDelayTicks
		}
		t.teams[key] = tree.NewTeam(delay)
	}
	return t.teams[key]
}

// ground is the map as trees see it.
type ground struct {
	level     *level.Level
	mesh      *nav.Mesh
	landmarks []level.Point
	named     map[string]tree.Entry // the landmarks
	siteAreas [2][]tree.Entry
}

// Entries of players have 1 + the seat as their ID. These follow.
const (
	bombID = 1 + wire.MaxSeats + iota
	firstLandmarkID
)

// supplyName stands for the centre of a bot's own resupply zone.
const supplyName = "supply"

func newGround(m *maps.Map, sites [2]geom.Box) *ground {
	g := &ground{level: m.Level, mesh: m.Mesh(), named: map[string]tree.Entry{}}
	for i, site := range sites {
		if site == (geom.Box{}) {
			continue
		}
		g.siteAreas[i] = g.areasOfSite(site)
		// A map's own point is left behind if the host moves the site.
		name := [...]string{"site_a", "site_b"}[i]
		if point, ok := m.Point(name); (!ok || !site.Contains(point.Position)) && len(g.siteAreas[i]) > 0 {
			g.nameGround(name, FromTree(g.siteAreas[i][0].At))
		}
	}
	for _, point := range slices.Concat(m.Points, slices.Concat(m.Spawns[:]...)) {
		g.name(point)
	}
	for role, name := range [level.Roles]string{level.Attack: "attack_spawn", level.Defend: "defend_spawn"} {
		g.nameGround(name, m.Spawns[role][0].Position)
	}
	for _, area := range m.Areas {
		middle := area.Center()
		middle.Y = area.Min.Y
		g.nameGround(area.Name, middle)
	}
	return g
}

// name adds a landmark, unless the name is taken.
func (g *ground) name(point level.Point) {
	if _, taken := g.named[point.Name]; !taken && point.Name != "" {
		entry := spot(point.Position)
		entry.ID = firstLandmarkID + int32(len(g.landmarks))
		g.named[point.Name] = entry
		g.landmarks = append(g.landmarks, point)
	}
}

func (g *ground) nameGround(name string, near geom.Vec) {
	if _, taken := g.named[name]; taken {
		return
	}
	if p, _, ok := g.mesh.Nearest(near, nav.MaxSnap); ok {
		g.name(level.Point{Name: name, Position: p})
	}
}

// areasOfSite lists a site's largest areas. They keep clear of its edge, so that a bot that stops
// just short of a point in one still stands in the site.
func (g *ground) areasOfSite(site geom.Box) (areas []tree.Entry) {
	const most, edgeMetres = 16, 0.75
	size := site.Max.Sub(site.Min)
	margin := geom.Vec{X: min(edgeMetres, size.X/4), Z: min(edgeMetres, size.Z/4)}
	inner := geom.Box{Min: site.Min.Add(margin), Max: site.Max.Sub(margin)}
	for _, i := range g.mesh.AreasIn(nil, inner) {
		areas = append(areas, areaEntry(g.mesh.Areas[i].Box, inner))
	}
	slices.SortStableFunc(areas, func(x, y tree.Entry) int {
		return cmp.Compare(y.Spread[0]*y.Spread[1], x.Spread[0]*x.Spread[1])
	})
	return areas[:min(len(areas), most)]
}

// areaEntry is the part of an area that lies within a box.
func areaEntry(area, within geom.Box) tree.Entry {
	part := geom.Box{Min: within.Nearest(area.Min), Max: within.Nearest(area.Max)}
	entry := spot(part.Center())
	half := part.Max.Sub(part.Min).Scale(0.5 / Unit)
	entry.Kind = tree.Area
	entry.Spread = [2]float32{half.X, half.Z}
	return entry
}

// around is the cube that holds a ball.
func around(p geom.Vec, radius float32) geom.Box {
	reach := geom.Vec{X: radius, Y: radius, Z: radius}
	return geom.Box{Min: p.Sub(reach), Max: p.Add(reach)}
}
