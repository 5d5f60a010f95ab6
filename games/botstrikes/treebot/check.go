package treebot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	gamemaps "github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/internal/hint/spell"
)

// CheckPlaces warns of the names that mean nothing on a map, and of destinations off its floor.
func CheckPlaces(t *tree.Tree, m *gamemaps.Map) (warnings []tree.Diagnostic) {
	const mostWarnings = 100
	g := newGround(m, m.Sites)
	names := slices.AppendSeq(t.Written(), maps.Keys(g.named))
	seen := map[tree.Where]bool{} // a module's places come once for each inclusion
	for _, place := range t.Places {
		once := tree.Where{File: place.Where.File, Pos: place.Where.Pos}
		if seen[once] || len(warnings) == mostWarnings {
			continue
		}
		seen[once] = true
		if problem := g.checkPlace(place, names); problem != "" {
			warnings = append(warnings, tree.Diagnostic{Severity: tree.Warning, Where: place.Where, Message: problem})
		}
	}
	return warnings
}

func (g *ground) checkPlace(place tree.Place, names []string) string {
	const onFloorMetres = 2 // a position copied from a player's eye still counts
	word := place.Word
	if !word.IsPoint {
		if _, named := g.named[word.Folded]; named || word.Folded == supplyName {
			return ""
		}
		return fmt.Sprintf("%q is read but never written, and the map has no point of that name%s",
			word.Text, spell.Hint(word.Text, names))
	}
	if !place.Floor {
		return ""
	}
	p := FromTree(word.Point)
	nearest, _, found := g.mesh.Nearest(p, onFloorMetres)
	if found && nearest.Flat().Dist(p.Flat()) < onFloorMetres/2 {
		return ""
	}
	problem := fmt.Sprintf("the position %q is off the walkable floor", word.Text)
	nearest, _, found = g.mesh.Nearest(p, nav.MaxSnap)
	if found {
		return fmt.Sprintf("%s; the nearest ground is at \"%v\"", problem, ToTree(nearest))
	}
	return fmt.Sprintf("%s; the map runs from \"%v\" to \"%v\"",
		problem, ToTree(g.level.Bounds.Min), ToTree(g.level.Bounds.Max))
}

// Landmark is a named point of a map, in a tree's units.
type Landmark struct {
	Name             string
	Position, Angles tree.Vec
}

// Landmarks lists the names that a tree may use on a map.
func Landmarks(m *gamemaps.Map) (all []Landmark) {
	for _, point := range newGround(m, m.Sites).landmarks {
		all = append(all, Landmark{point.Name, ToTree(point.Position), angles{}.plus(angles{yaw: point.Yaw}).toTree()})
	}
	slices.SortFunc(all, func(x, y Landmark) int { return strings.Compare(x.Name, y.Name) })
	return all
}
