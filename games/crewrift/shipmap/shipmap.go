// Package shipmap reads Crewrift maps: a .resources file of named rectangles and an .aseprite file
// whose first three layers are the picture, the floor and the walls.
package shipmap

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"sync"
)

// Limits on a map. The counts keep object ids inside the ranges that bots expect.
const (
	MaxSide          = 2048 // pixels, in either direction
	MaxRects         = 256  // of each kind: tasks, vents and rooms
	MaxResourceBytes = 1 << 20
	MaxAsepriteBytes = 32 << 20
	maxNameBytes     = 64
	maxRectArea      = 4 * MaxSide * MaxSide // all together, as each becomes a sprite
)

// Rect is a half-open rectangle in map pixels.
type Rect struct{ X, Y, W, H int }

// Centre is rounded toward the top left.
func (r Rect) Centre() image.Point { return image.Pt(r.X+r.W/2, r.Y+r.H/2) }

// Contains reports whether a pixel lies inside.
func (r Rect) Contains(p image.Point) bool {
	return p.X >= r.X && p.X < r.X+r.W && p.Y >= r.Y && p.Y < r.Y+r.H
}

// Task is a task station. Its id is its index in Map.Tasks.
type Task struct {
	Rect
	Spot         image.Point // the floor pixel nearest to its centre
	HomeDistance int         // steps from Map.HomeSpot to Spot
}

// Vent is one opening of a ring of vents.
type Vent struct {
	Rect
	Name string // in lower case, such as "vent4"
	Next int    // index of the vent that it leads to
}

// Room is a named area.
type Room struct {
	Rect
	Name string
}

// Map is a parsed map. It never changes, so matches share it.
type Map struct {
	Width, Height int
	Picture       *image.NRGBA
	Floor         Mask // where players can walk
	Walls         Mask // what blocks sight
	Tasks         []Task
	Vents         []Vent
	Rooms         []Room
	Home          image.Point // the middle of the circle that players start on
	HomeSpot      image.Point // the floor pixel nearest to Home
	Button        Rect

	walls   tally
	derived sync.Map // func() any, by key
}

// Parse reads the two files of a map.
func Parse(resources, aseprite []byte) (*Map, error) {
	blocks, err := readResources(resources)
	if err != nil {
		return nil, fmt.Errorf(".resources file: %w", err)
	}
	layers, err := readAseprite(aseprite)
	if err != nil {
		return nil, fmt.Errorf(".aseprite file: %w", err)
	}
	size := layers[0].Rect.Size()
	m := &Map{Width: size.X, Height: size.Y, Picture: layers[0], Floor: maskOf(layers[1]), Walls: maskOf(layers[2])}
	m.walls = tallyOf(&m.Walls)
	if err := m.classify(blocks); err != nil {
		return nil, fmt.Errorf(".resources file: %w", err)
	}
	m.linkVents()
	m.placeHome()
	if err := m.measureTasks(); err != nil {
		return nil, err
	}
	return m, nil
}

// Derived returns what build makes of the map, such as its sprites or its paths. Like the map, that
// is built once and shared. key tells one kind of thing from another, as a context key does.
func Derived[T any](m *Map, key any, build func(*Map) T) T {
	get, ok := m.derived.Load(key)
	if !ok {
		get, _ = m.derived.LoadOrStore(key, sync.OnceValue(func() T { return build(m) }))
	}
	return get.(func() T)()
}

func (m *Map) classify(blocks []block) error {
	area := 0
	for _, b := range blocks {
		name := strings.ToLower(b.name)
		switch {
		case name == "vents" || name == "tasks" || name == "rooms":
			continue
		case name == "task":
			m.Tasks = append(m.Tasks, Task{Rect: b.Rect})
		case strings.HasPrefix(name, "vent"):
			m.Vents = append(m.Vents, Vent{Rect: b.Rect, Name: name})
		default:
			m.Rooms = append(m.Rooms, Room{Rect: b.Rect, Name: b.name})
		}
		area += b.W * b.H
		switch {
		case b.X < 0 || b.Y < 0 || b.X+b.W > m.Width || b.Y+b.H > m.Height:
			return fmt.Errorf("line %d: %.64q is not inside the %d x %d picture", b.line, b.name, m.Width, m.Height)
		case len(b.name) > maxNameBytes:
			return fmt.Errorf("line %d: the name is longer than %d bytes", b.line, maxNameBytes)
		case max(len(m.Tasks), len(m.Vents), len(m.Rooms)) > MaxRects:
			return fmt.Errorf("line %d: more than %d tasks, vents or rooms", b.line, MaxRects)
		case area > maxRectArea:
			return fmt.Errorf("line %d: the rectangles cover more than %d pixels in all", b.line, maxRectArea)
		}
	}
	if len(m.Tasks) == 0 {
		return errors.New("no /* task */ block has a left, top, width, height and background")
	}
	return nil
}

// linkVents leads each vent to the next number of its group, or else to number 1. The group is the
// last letter or digit of the name, and the number counts vents of the same name.
func (m *Map) linkVents() {
	type address struct {
		group  byte
		number int
	}
	addresses := make([]address, len(m.Vents))
	first, count := map[address]int{}, map[string]int{}
	for i, vent := range m.Vents {
		count[vent.Name]++
		last := strings.LastIndexAny(vent.Name, "abcdefghijklmnopqrstuvwxyz0123456789")
		addresses[i] = address{vent.Name[last], count[vent.Name]}
		if _, taken := first[addresses[i]]; !taken {
			first[addresses[i]] = i
		}
	}
	for i, at := range addresses {
		next, ok := first[address{at.group, at.number + 1}]
		if !ok {
			next = first[address{at.group, 1}]
		}
		m.Vents[i].Next = next
	}
}

func (m *Map) placeHome() {
	const buttonWidth, buttonHeight = 28, 34
	home := Rect{W: m.Width, H: m.Height}
	for i, room := range m.Rooms {
		isBridge := strings.EqualFold(room.Name, "bridge")
		if i == 0 || isBridge {
			home = room.Rect
		}
		if isBridge {
			break
		}
	}
	m.Home = home.Centre()
	m.Button = Rect{
		X: max(0, min(m.Home.X-buttonWidth/2, m.Width-buttonWidth)),
		Y: max(0, min(m.Home.Y-buttonHeight/2, m.Height-buttonHeight)),
		W: buttonWidth, H: buttonHeight,
	}
}

// RoomAt names the room that holds a pixel, or failing that the nearest one. It is "" on a map
// without rooms.
func (m *Map) RoomAt(p image.Point) string {
	name, nearest := "", 0
	for _, room := range m.Rooms {
		gap := max(room.X-p.X, p.X-room.X-room.W+1, 0) + max(room.Y-p.Y, p.Y-room.Y-room.H+1, 0)
		if name == "" || gap < nearest {
			name, nearest = room.Name, gap
		}
	}
	return name
}
