package botstrikes

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/scene"
)

const (
	overheadSize   = 512 // pixels each way, whatever the map, since video codecs want multiples of 16
	overheadMargin = 16
)

var (
	teamInks = [...]color.NRGBA{
		wire.NoTeam: scene.RGB(0x7fe08a), wire.Team1: scene.RGB(0xff8a3d), wire.Team2: scene.RGB(0x4db2ff),
	}
	voidInk = scene.RGB(0x0c0e12)
	lowInk  = scene.RGB(0x2a303a)
	highInk = scene.RGB(0x8a94a4)
	bombInk = scene.RGB(0xff4050)
	shotInk = scene.RGB(0xfff2a0)
	textInk = scene.RGB(0xffffff)
)

// overhead is a picture of a map from above.
type overhead struct {
	*image.NRGBA
	middle geom.Vec
	scale  float32 // pixels in a metre
}

func (o *overhead) at(p geom.Vec) image.Point {
	offset := p.Sub(o.middle).Scale(o.scale)
	return image.Pt(overheadSize/2+int(offset.X), overheadSize/2+int(offset.Z))
}

func (o *overhead) rect(box geom.Box) image.Rectangle {
	return image.Rectangle{o.at(box.Min), o.at(box.Max).Add(image.Pt(1, 1))}
}

func (o *overhead) around(p geom.Vec, radius int) image.Rectangle {
	return image.Rectangle{o.at(p), o.at(p)}.Inset(-radius)
}

// Draw implements features.Drawing. It shows the whole match from above.
func (m *Match) Draw() *image.NRGBA {
	bounds := m.arena.Bounds
	size := bounds.Max.Sub(bounds.Min)
	o := overhead{
		scene.NewImage(overheadSize, overheadSize), bounds.Center(),
		(overheadSize - 2*overheadMargin) / max(size.X, size.Z),
	}
	o.drawLevel(m.arena.Level)
	for i, site := range m.config.Sites {
		if site != (geom.Box{}) {
			box := o.rect(site)
			scene.Frame(o.NRGBA, box, bombInk)
			scene.DrawText(o.NRGBA, box.Min.X+3, box.Min.Y+3, "AB"[i:i+1], bombInk)
		}
	}
	var s wire.Snapshot
	m.world.ViewAll(&s)
	o.drawPlay(&s)
	status := fmt.Sprintf("%d s", m.world.Tick()/wire.TickRate)
	if round := s.Round; round.Number > 0 {
		status += fmt.Sprintf("   round %d   %d - %d", round.Number, round.Score[0], round.Score[1])
	}
	scene.DrawText(o.NRGBA, overheadMargin, 4, status, textInk)
	return o.NRGBA
}

// drawLevel makes higher solids lighter.
func (o *overhead) drawLevel(l *level.Level) {
	scene.Fill(o.NRGBA, o.Rect, voidInk)
	lower := func(a, b level.Solid) int { return cmp.Compare(a.Max.Y, b.Max.Y) }
	for _, solid := range slices.SortedStableFunc(slices.Values(l.Solids), lower) {
		height := (solid.Max.Y - l.Bounds.Min.Y) / (l.Bounds.Max.Y - l.Bounds.Min.Y)
		scene.Fill(o.NRGBA, o.rect(solid.Box), scene.Mix(lowInk, highInk, int(100*height)))
	}
}

func (o *overhead) drawPlay(s *wire.Snapshot) {
	for _, shot := range s.TracerList() {
		scene.Line(o.NRGBA, o.at(shot.Start), o.at(shot.End), shotInk)
	}
	for _, body := range s.RemoteList() {
		ink := teamInks[s.Roster[body.Seat].Team]
		if !body.Alive {
			scene.Frame(o.NRGBA, o.around(body.Position, 2), ink)
			continue
		}
		ahead := body.Position.Add(geom.Heading(body.Yaw.Degrees()).Scale(12 / o.scale))
		scene.Line(o.NRGBA, o.at(body.Position), o.at(ahead), ink)
		scene.Ellipse(o.NRGBA, o.around(body.Position, 4), ink)
		at := o.at(body.Position)
		scene.DrawText(o.NRGBA, at.X+6, at.Y-10, fmt.Sprint(body.Seat), textInk)
	}
	if s.HasBomb && s.Bomb.Position != (geom.Vec{}) {
		scene.Fill(o.NRGBA, o.around(s.Bomb.Position, 3), bombInk)
	}
}
