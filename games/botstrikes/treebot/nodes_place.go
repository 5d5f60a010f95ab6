package treebot

import (
	"slices"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// placeNodes choose places on the map.
var placeNodes = []tree.Def{
	{
		Name: "action_choose_bomb_site_area", Keys: []tree.Key{
			tree.Number("input").Must(), tree.Name("output").Must(),
		}, Build: buildSiteArea, Fails: "there is no such site",
		Doc: "Writes the walkable areas of site `input`: 0 is A and 1 is B. In free-for-all on a map without sites " +
			"it writes an empty list.",
	},
	{
		Name: "action_choose_team_spawn_area", Keys: []tree.Key{
			tree.Name("output").Must(), tree.Enum("team", "ANY", "CT", "TERRORIST", "OPPOSITE"),
		}, Build: buildSpawnArea,
		Doc: "Adds the spawn areas of `team` to `output`.",
	},
	{
		Name: "action_select_areas_within_radius", Keys: []tree.Key{
			tree.Position("input").Must(), tree.Number("radius").Or(500), tree.Name("output").Must(),
		},
		Build: buildAreasWithin, Fails: "its input gives no position",
		Doc: "Writes the walkable areas within `radius` of `input`.",
	},
	{
		Name: "action_choose_random_waypoint", Keys: []tree.Key{
			tree.Name("input").Must(), tree.Name("output").Must(),
		}, Build: buildRandomWaypoint, Fails: "its input is empty",
		Doc: "Writes a point in one of the areas of `input`, or at one of its other entries.",
	},
	{
		Name: "action_choose_random_waypoint_within_radius", Keys: []tree.Key{
			tree.Position("origin").Must(), tree.Number("radius").Or(500), tree.Name("output").Must(),
		},
		Build: buildWaypointWithin, Fails: "no walkable ground is within the radius",
		Doc: "Writes a random walkable point within `radius` of `origin`.",
	},
	{
		Name: "action_hide", Keys: []tree.Key{
			tree.Name("output").Must(), tree.Float("max_range").Or(1000),
		}, Build: buildHide, Fails: "no hiding spot is in range",
		Doc: "Writes the nearest hiding spot, which is a corner with cover on two sides. It does not move.",
	},
	{
		Name: "action_flee_area_damage", Build: buildFlee, Fails: "there is nothing to flee, or nowhere to go",
		Keys: []tree.Key{
			tree.Name("input").Must(), tree.Name("output").Must(), tree.Float("max_search_range").Or(500),
			tree.Float("threat_min_keep_distance").Or(200),
		},
		Doc: "Writes the nearest point within `max_search_range` that keeps its distance from every entry of `input`.",
	},
	{
		Name: "decorator_random_approach_point", Keys: []tree.Key{tree.Name("output").Must()},
		Build: buildApproachPoint,
		Doc:   "Writes, as it starts, a visible point at the end of a long line of sight, where someone could arrive.",
	},
	{
		Name: "decorator_hiding_spot_service", Build: buildHidingSpots,
		Keys: []tree.Key{
			tree.Domain("domain"), tree.Name("output_hiding_spot"), tree.Float("expiration_time").Or(10),
			tree.Float("distance_threshold").Or(800),
		},
		Doc: "Counts the hiding spots that the bot sees as cleared for `expiration_time`, and writes the nearest " +
			"other one within `distance_threshold`.",
	},
}

func buildSiteArea(g tree.Args) tree.Behavior {
	n := g.Node
	input := g.Expr("input")
	output := g.Out("output")
	areas := func(a *tree.Agent) ([]tree.Entry, bool) {
		b := me(a)
		site, ok := a.NeedNumber(n, input)
		if !ok || site != 0 && site != 1 {
			return nil, false
		}
		// Deathmatch trees roam by way of the sites, and would stand still on a map that has none.
		found := b.matchState.siteAreas[int(site)]
		return found, len(found) > 0 || b.view.Player.Team == wire.NoTeam && b.matchState.Sites == [2]geom.Box{}
	}
	return tree.Behavior{
		Test: func(a *tree.Agent, _ *tree.State) bool { _, ok := areas(a); return ok },
		Run: func(a *tree.Agent, _ *tree.State) tree.Status {
			found, ok := areas(a)
			a.Key(output).Clear()
			for _, area := range found {
				a.Add(output, area)
			}
			return outcome(ok)
		},
	}
}

func buildSpawnArea(g tree.Args) tree.Behavior {
	output := g.Out("output")
	team := g.Enum("team")
	return instant(func(b *Bot) {
		side := b.agent.Side
		all := team == "ANY" || team == "OPPOSITE" && side == ""
		wanted := [level.Roles]bool{
			level.Free:   all && side == "",
			level.Attack: all || team == "TERRORIST" || team == "OPPOSITE" && side == defenders,
			level.Defend: all || team == "CT" || team == "OPPOSITE" && side == attackers,
		}
		for role, spawns := range b.matchState.level.Spawns {
			for i := 0; wanted[role] && i < len(spawns) && b.agent.Spend(1); i++ {
				const radiusMetres = 1
				patch := around(spawns[i].Position, radiusMetres)
				b.agent.Add(output, areaEntry(patch, patch))
			}
		}
	})
}

// areasNear lists the mesh's areas that reach within a radius of p. The list is the table's.
func (b *Bot) areasNear(p geom.Vec, radius float32) []int {
	t := b.matchState
	t.nearby = t.nearby[:0]
	if b.agent.Spend(len(t.mesh.Areas) / 4) {
		t.nearby = t.mesh.AreasIn(t.nearby, around(p, radius))
	}
	return slices.DeleteFunc(t.nearby, func(i int) bool { return t.mesh.Areas[i].Nearest(p).Dist(p) > radius })
}

// circle works out a centre and a radius, in metres.
func circle(a *tree.Agent, n *tree.Node, centre, radius tree.Expr) (geom.Vec, float32, bool) {
	entry, ok := a.NeedPosition(n, centre)
	units, _ := a.NeedNumber(n, radius)
	return FromTree(entry.At), metres(float32(max(0, units))), ok
}

func buildAreasWithin(g tree.Args) tree.Behavior {
	n := g.Node
	input := g.Destination("input")
	radius := g.Expr("radius")
	output := g.Out("output")
	return tree.Behavior{
		Test: hasPosition(n, input),
		Run: func(a *tree.Agent, _ *tree.State) tree.Status {
			b := me(a)
			centre, reach, ok := circle(a, n, input, radius)
			areas := b.areasNear(centre, reach)
			a.Key(output).Clear()
			// A list holds only so many, so take them from all over.
			for i, kept := 0, min(len(areas), tree.MaxEntries); ok && i < kept; i++ {
				a.Add(output, areaEntry(b.matchState.mesh.Areas[areas[i*len(areas)/kept]].Box, around(centre, reach)))
			}
			return outcome(ok)
		},
	}
}

// hasEntries is the check of a node that needs something in a list.
func hasEntries(slot tree.Slot) func(*tree.Agent, *tree.State) bool {
	return func(a *tree.Agent, _ *tree.State) bool { return len(a.Key(slot).List()) > 0 }
}

// put writes a place on the floor to a key.
func put(a *tree.Agent, slot tree.Slot, p geom.Vec) {
	a.Key(slot).Clear()
	a.Add(slot, spot(p))
}

// snapSteps is what finding the nearest ground costs, in node visits.
func snapSteps(withinMetres float32) int { return sightSteps + int(withinMetres*withinMetres) }

func buildRandomWaypoint(g tree.Args) tree.Behavior {
	input := g.In("input")
	output := g.Out("output")
	return tree.Behavior{Test: hasEntries(input), Run: func(a *tree.Agent, _ *tree.State) tree.Status {
		list := a.Key(input).List()
		if len(list) == 0 {
			return tree.Failure
		}
		entry := list[a.Rand.IntN(len(list))]
		entry.At.X += float32(entry.Spread[0] * float32(a.Between(-1, 1)))
		entry.At.Y += float32(entry.Spread[1] * float32(a.Between(-1, 1)))
		p := FromTree(entry.At)
		if entry.Kind == tree.Area {
			const snapMetres = 3 // an area on a slope gives only its middle's height
			a.Spend(snapSteps(snapMetres))
			if ground, _, ok := me(a).matchState.mesh.Nearest(p, snapMetres); ok {
				p = ground
			}
		}
		put(a, output, p)
		return tree.Success
	}}
}

func buildWaypointWithin(g tree.Args) tree.Behavior {
	n := g.Node
	origin := g.Destination("origin")
	radius := g.Expr("radius")
	output := g.Out("output")
	return tree.Behavior{
		Test: func(a *tree.Agent, _ *tree.State) bool {
			centre, reach, ok := circle(a, n, origin, radius)
			return ok && len(me(a).areasNear(centre, reach)) > 0
		},
		Run: func(a *tree.Agent, _ *tree.State) tree.Status {
			b := me(a)
			centre, reach, ok := circle(a, n, origin, radius)
			areas := b.areasNear(centre, reach)
			if !ok || len(areas) == 0 {
				return tree.Failure
			}
			const tries, drawSteps = 8, 50
			mesh := b.matchState.mesh
			bounds := b.matchState.level.Bounds
			box := around(centre, reach)
			box = geom.Box{Min: bounds.Nearest(box.Min), Max: bounds.Nearest(box.Max)}
			p := mesh.Areas[areas[a.Rand.IntN(len(areas))]].Nearest(centre)
			for i := 0; i < tries && a.Spend(drawSteps); i++ {
				if drawn, found := mesh.RandomPoint(box, a.Rand); found && drawn.Dist(centre) <= reach {
					p = drawn
					break
				}
			}
			put(a, output, p)
			return tree.Success
		},
	}
}

// nearestSpot is the nearest wanted hiding spot within a range, or -1.
func (b *Bot) nearestSpot(within float32, wanted func(i int) bool) int {
	best, spots := -1, b.matchState.mesh.HidingSpots
	if !b.agent.Spend(len(spots) / 4) {
		return best
	}
	nearest := within
	for i, p := range spots {
		if distance := p.Dist(b.view.Player.Position); distance <= within && wanted(i) && distance <= nearest {
			best, nearest = i, distance
		}
	}
	return best
}

func buildHide(g tree.Args) tree.Behavior {
	output := g.Out("output")
	within := metres(g.Length("max_range"))
	return tree.Behavior{
		Test: func(a *tree.Agent, s *tree.State) bool {
			s.Index = int32(me(a).nearestSpot(within, func(int) bool { return true }))
			return s.Index >= 0
		},
		Run: func(a *tree.Agent, s *tree.State) tree.Status {
			put(a, output, me(a).matchState.mesh.HidingSpots[s.Index])
			return tree.Success
		},
	}
}

func buildFlee(g tree.Args) tree.Behavior {
	input := g.In("input")
	output := g.Out("output")
	within := metres(g.Length("max_search_range"))
	keep := g.Length("threat_min_keep_distance")
	return tree.Behavior{Test: hasEntries(input), Run: func(a *tree.Agent, _ *tree.State) tree.Status {
		b := me(a)
		threats := a.Key(input).List()
		here := b.view.Player.Position
		best := here
		nearest := within
		found := false
		for _, area := range b.areasNear(here, within) {
			const samples = 4
			for i := 0; i < samples && a.Spend(1+len(threats)/4); i++ {
				p := b.matchState.mesh.PointIn(area, a.Rand)
				near := func(threat tree.Entry) bool { return threat.At.Distance(ToTree(p)) < keep }
				if distance := p.Dist(here); distance <= nearest && !slices.ContainsFunc(threats, near) {
					best = p
					nearest = distance
					found = true
				}
			}
		}
		if found {
			put(a, output, best)
		}
		return outcome(found)
	}}
}

func buildApproachPoint(g tree.Args) tree.Behavior {
	output := g.Out("output")
	return tree.Behavior{Start: func(a *tree.Agent, _ *tree.State) {
		const rays, reachMetres, snapMetres = 6, 30, 2
		b := me(a)
		best := b.view.Player.Position
		for i := 0; i < rays && a.Spend(sightSteps+snapSteps(snapMetres)); i++ {
			way := geom.Heading(float32(a.Between(0, 360)))
			share, _ := b.matchState.level.Trace(b.eye, b.eye.Add(way.Scale(reachMetres)))
			end := b.view.Player.Position.Add(way.Scale(max(0, float32(share*reachMetres)-1)))
			p, _, ok := b.matchState.mesh.Nearest(end, snapMetres)
			if ok && p.Dist(b.eye) > best.Dist(b.eye) && b.inSight(p.Up(chestHeight)) {
				best = p
			}
		}
		put(a, output, best)
	}}
}

// spotSearch is the latest look round of a hiding spot service, kept for tools.
type spotSearch struct {
	domain tree.Expr
	from   geom.Vec
	within float32
	next   int
	until  int32 // when the next is due
}

func buildHidingSpots(g tree.Args) tree.Behavior {
	const everyTicks = 8 // lines of sight cost too much to try on every tick
	domain := g.Domain("domain")
	output := g.Out("output_hiding_spot")
	lasts := g.Ticks("expiration_time")
	within := metres(g.Length("distance_threshold"))
	return tree.Behavior{Test: func(a *tree.Agent, s *tree.State) bool {
		if a.Now < s.Kept {
			return true
		}
		s.Kept = a.Now + everyTicks
		b := me(a)
		spots := b.matchState.mesh.HidingSpots
		next := b.nearestSpot(within, func(i int) bool {
			until := a.MarkedUntil(domain, i)
			// A spot that stays in view is marked again only once half of its time is gone.
			if until-a.Now > lasts/2 {
				return false
			}
			if !b.inCone(spots[i]) || !b.inSight(spots[i].Up(level.CrouchHeight*chestShare)) {
				return until <= a.Now
			}
			a.Mark(domain, i, a.Now+lasts)
			return false
		})
		a.Key(output).Clear()
		if next >= 0 {
			put(a, output, spots[next])
		}
		b.senses.spots = spotSearch{domain, b.view.Player.Position, within, next, s.Kept}
		return true
	}}
}

func (b *Bot) hidingSpots() (spots []Spot) {
	search := &b.senses.spots
	for i, p := range b.matchState.mesh.HidingSpots {
		if b.now <= search.until && p.Dist(search.from) <= search.within {
			spots = append(spots, Spot{p, b.agent.MarkedUntil(search.domain, i) > b.now, i == search.next})
		}
	}
	return spots
}
