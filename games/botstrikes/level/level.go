// Package level reads BotStrikes maps, and answers what rays and bodies meet in them.
// docs/reference/botstrikes-maps.md describes the format.
package level

import (
	"strings"

	"github.com/arenad/arenad/games/botstrikes/geom"
)

// A Level is a parsed map. It never changes, so matches and bots share it.
type Level struct {
	Title     string
	Bounds    geom.Box // of all solids
	Materials []Material
	Solids    []Solid
	Spawns    [Roles][]Point // every role has some: those that the map leaves out borrow the others'
	Supplies  [Roles]Zone
	Sites     [2]geom.Box // A and B; the zero box if the map has no such site
	Points    []Point
	Areas     []Area

	grid grid
}

// Role says whom a spawn or a supply zone is for.
type Role uint8

// The roles.
const (
	Free Role = iota // a player without a team
	Attack
	Defend
	Roles
)

// Material is how a solid is drawn.
type Material struct {
	Name  string
	Color uint32 // 0xRRGGBB
}

// Point is a place on the floor, and a way to face there.
type Point struct {
	Name     string // in lower case; a spawn may have none
	Position geom.Vec
	Yaw      float32
}

// Area is a named part of the map, for call-outs.
type Area struct {
	Name string // in lower case
	geom.Box
}

// Zone is a ball in which a team's ammunition is refilled. A radius of 0 means no zone.
type Zone struct {
	Center geom.Vec
	Radius float32
}

// Contains reports whether p is in the zone.
func (z Zone) Contains(p geom.Vec) bool { return z.Radius > 0 && z.Center.Dist(p) <= z.Radius }

// Point finds a named point, whatever the case of name.
func (l *Level) Point(name string) (Point, bool) {
	for _, point := range l.Points {
		if strings.EqualFold(point.Name, name) {
			return point, true
		}
	}
	return Point{}, false
}

// AreaAt names the first area that holds p, or returns "".
func (l *Level) AreaAt(p geom.Vec) string {
	for i := range l.Areas {
		if l.Areas[i].Contains(p) {
			return l.Areas[i].Name
		}
	}
	return ""
}
