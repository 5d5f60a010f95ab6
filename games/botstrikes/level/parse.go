package level

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/internal/input/textfile"
)

// The limits of a map.
const (
	MaxBytes      = 1 << 20
	MaxCoordinate = 256 // metres from the origin
	maxSolids     = 16384
	maxNames      = 1024 // materials, points, areas and spawns, each
	maxTitleBytes = 60
	minThickness  = 0.01 // metres
	maxSlope      = 1.0  // 45 degrees
)

type statement struct {
	usage string
	read  func(*parser, *words)
}

var statements = map[string]statement{
	"title":    {"TEXT", (*parser).title},
	"material": {"NAME #RRGGBB", (*parser).material},
	"box":      {"X,Y,Z X,Y,Z [MATERIAL]", func(p *parser, w *words) { p.add(w, Solid{Box: w.box()}) }},
	"cover":    {"X,Y,Z X,Y,Z [MATERIAL]", func(p *parser, w *words) { p.add(w, Solid{Box: w.box(), Thin: true}) }},
	"ramp":     {"X,Y,Z X,Y,Z +x|-x|+z|-z [MATERIAL]", (*parser).ramp},
	"stairs":   {"X,Y,Z X,Y,Z +x|-x|+z|-z [MATERIAL]", (*parser).stairs},
	"spawn":    {"attack|defend|free X,Y,Z YAW [NAME]", (*parser).spawn},
	"supply":   {"attack|defend X,Y,Z RADIUS", (*parser).supply},
	"site":     {"a|b X,Y,Z X,Y,Z", (*parser).site},
	"point":    {"NAME X,Y,Z [YAW]", (*parser).point},
	"area":     {"NAME X,Y,Z X,Y,Z", (*parser).area},
}

type parser struct {
	level Level
	line  int

	// The lines that things came from, for faults that show only once the map is complete.
	solidLines []int
	pointLines []int
	spawnLines [Roles][]int
	defined    map[string]int // such as "point mid" or "site a"

	materials map[string]uint16
}

// Parse reads a map. file names it in errors, which have the form "file:line: cause".
func Parse(file string, data []byte) (*Level, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: a map may have at most %d bytes", file, MaxBytes)
	}
	p := parser{defined: map[string]int{}, materials: map[string]uint16{}}
	p.level.Materials = []Material{{Color: 0x999999}} // for solids that name none
	if err := p.read(string(textfile.Decode(data))); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", file, max(p.line, 1), err)
	}
	return &p.level, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (p *parser) read(text string) error {
	begun := false
	for line := range strings.Lines(lineEnds.Replace(text)) {
		p.line++
		w := split(line)
		switch {
		case !w.more():
		case begun:
			if err := p.statement(&w); err != nil {
				return err
			}
		case strings.EqualFold(strings.Join(w.rest, " "), "bsm 1"):
			begun = true
		default:
			return errors.New(`not an arenad map: the first line must be "bsm 1"`)
		}
	}
	return p.finish()
}

func (p *parser) statement(w *words) error {
	keyword := w.next("the statement")
	s, ok := statements[keyword]
	if !ok {
		return fmt.Errorf("unknown statement %.40q%s",
			keyword, spell.Hint(keyword, slices.Collect(maps.Keys(statements))))
	}
	s.read(p, w)
	if w.more() {
		w.failf("unexpected %.40q", w.rest[0])
	}
	if w.err != nil {
		return fmt.Errorf("%w; the form is: %s %s", w.err, keyword, s.usage)
	}
	return nil
}

// define claims a name, of which count are already of its kind.
func (p *parser) define(w *words, kind, name string, count int) {
	if line, ok := p.defined[kind+" "+name]; ok {
		w.failf("%s %s is already on line %d", kind, name, line)
	} else if count >= maxNames {
		w.failf("a map may have at most %d %ss", maxNames, kind)
	}
	p.defined[kind+" "+name] = p.line
}

func (p *parser) title(w *words) {
	title := strings.Join(w.rest, " ")
	if title == "" || len(title) > maxTitleBytes || strings.ContainsFunc(title, unicode.IsControl) {
		w.failf("a title is 1 to %d bytes of plain text", maxTitleBytes)
	}
	p.level.Title, w.rest = title, nil
}

func (p *parser) material(w *words) {
	name := w.name()
	p.define(w, "material", name, len(p.materials))
	digits := strings.TrimPrefix(w.next("the colour"), "#")
	color, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) != 6 {
		w.failf("a colour is six hex digits, not %.40q", digits)
	}
	p.materials[name] = uint16(len(p.level.Materials))
	p.level.Materials = append(p.level.Materials, Material{name, uint32(color)})
}

// add reads the material that ends a line and gives it to the line's solids.
func (p *parser) add(w *words, solids ...Solid) {
	var material uint16
	if w.more() {
		name := w.next("the material")
		material = p.materials[name]
		if material == 0 {
			w.failf("no material %.40q is defined above%s",
				name, spell.Hint(name, slices.Collect(maps.Keys(p.materials))))
		}
	}
	if len(p.level.Solids)+len(solids) > maxSolids {
		w.failf("a map may have at most %d solids", maxSolids)
	}
	for _, solid := range solids {
		solid.Material = material
		p.level.Solids = append(p.level.Solids, solid)
		p.solidLines = append(p.solidLines, p.line)
	}
}

// incline reads a box and the way up through it.
func incline(w *words) (box geom.Box, uphill geom.Vec, rise, run float32) {
	box = w.box()
	uphill = [...]geom.Vec{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}}[w.choice("the way up", "+x", "-x", "+z", "-z")]
	size := box.Max.Sub(box.Min)
	rise, run = size.Y, geom.Abs(size.Dot(uphill))
	if rise > run*maxSlope+Skin {
		w.failf("%g m up in %g m is steeper than 45 degrees", rise, run)
	}
	return box, uphill, rise, run
}

func (p *parser) ramp(w *words) {
	box, uphill, rise, run := incline(w)
	p.add(w, Solid{Box: box, Slope: uphill.Scale(rise / run)})
}

// stairs stacks slabs, each shorter than the one below at the downhill end.
func (p *parser) stairs(w *words) {
	const tallestStep = 0.25 // metres
	box, uphill, rise, run := incline(w)
	steps := make([]Solid, 1+int((rise-Skin)/tallestStep))
	for i := range steps {
		step, count := box, float32(len(steps))
		step.Max.Y = box.Max.Y - float32(rise*(float32(len(steps)-1-i)/count))
		if cut := uphill.Scale(run * float32(i) / count); uphill.X+uphill.Z > 0 {
			step.Min = step.Min.Add(cut)
		} else {
			step.Max = step.Max.Add(cut)
		}
		steps[i].Box = step
	}
	p.add(w, steps...)
}

func (p *parser) spawn(w *words) {
	role := w.choice("the side", "free", "attack", "defend")
	spawn := Point{Position: w.vec(), Yaw: w.yaw()}
	if w.more() {
		spawn.Name = w.name()
		p.addPoint(w, spawn)
	}
	if len(p.level.Spawns[role]) >= maxNames {
		w.failf("a side may have at most %d spawns", maxNames)
	}
	p.level.Spawns[role] = append(p.level.Spawns[role], spawn)
	p.spawnLines[role] = append(p.spawnLines[role], p.line)
}

func (p *parser) supply(w *words) {
	sides := []string{"attack", "defend"}
	side := w.choice("the side", sides...)
	p.define(w, "supply", sides[side], 0)
	p.level.Supplies[Attack+Role(side)] = Zone{w.vec(), w.number("the radius", 0.5, MaxCoordinate)}
}

func (p *parser) site(w *words) {
	sites := []string{"a", "b"}
	site := w.choice("the site", sites...)
	p.define(w, "site", sites[site], 0)
	p.level.Sites[site] = w.box()
}

func (p *parser) point(w *words) {
	point := Point{Name: w.name(), Position: w.vec()}
	if w.more() {
		point.Yaw = w.yaw()
	}
	p.addPoint(w, point)
}

func (p *parser) addPoint(w *words, point Point) {
	p.define(w, "point", point.Name, len(p.level.Points))
	p.level.Points = append(p.level.Points, point)
	p.pointLines = append(p.pointLines, p.line)
}

func (p *parser) area(w *words) {
	name := w.name()
	p.define(w, "area", name, len(p.level.Areas))
	p.level.Areas = append(p.level.Areas, Area{name, w.box()})
}

// finish indexes the solids and puts spawns and points on the floor. It leaves p.line at any fault.
func (p *parser) finish() (err error) {
	l := &p.level
	if len(l.Solids) == 0 {
		return errors.New("the map has no floor: add a box")
	}
	l.Bounds = l.Solids[0].Box
	for i := range l.Solids {
		l.Bounds = l.Bounds.Union(l.Solids[i].Box)
	}
	var culprit int
	if l.grid, culprit, err = newGrid(l.Bounds, l.Solids); err != nil {
		p.line = p.solidLines[culprit]
		return err
	}
	for role := range l.Spawns {
		if err := p.ground(l.Spawns[role], p.spawnLines[role]); err != nil {
			return err
		}
	}
	if err := p.ground(l.Points, p.pointLines); err != nil {
		return err
	}
	if len(l.Spawns[Free]) == 0 {
		l.Spawns[Free] = slices.Concat(l.Spawns[Attack], l.Spawns[Defend])
	}
	for role := range l.Spawns {
		if len(l.Spawns[role]) == 0 {
			l.Spawns[role] = l.Spawns[Free]
		}
	}
	if len(l.Spawns[Free]) == 0 {
		return errors.New("the map has no spawn")
	}
	return nil
}

func (p *parser) ground(points []Point, lines []int) error {
	for i, point := range points {
		feet, ok := p.level.Stand(point.Position)
		if ok {
			points[i].Position = feet
			continue
		}
		p.line = lines[i]
		feet.Y = max(feet.Y, point.Position.Y)
		room, roof := p.level.Near(feet).Headroom(feet)
		for j := range p.level.Solids {
			if roof == &p.level.Solids[j] && room < StandHeight {
				return fmt.Errorf("a player standing here would be inside the solid on line %d", p.solidLines[j])
			}
		}
		return fmt.Errorf("there is no floor within %g m of this height", StepHeight)
	}
	return nil
}
