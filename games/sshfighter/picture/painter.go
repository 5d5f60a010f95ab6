// Package picture draws SSH Fighter. All art is made from data when it is first needed: fighters
// from a skeleton, a build and a palette, and stages from a few shapes. Drawings are shared by all
// matches, and a picture depends only on the fight's present state, so any tick can be shown.
package picture

import (
	"image"
	"math"

	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/scene"
)

// The size of the picture: one pixel for each unit of the world.
const (
	Width  = rules.WorldWidth
	Height = rules.WorldHeight
)

const (
	bannerY      = 92
	hangingTicks = 15 // for which projectiles are still shown, after the end of a round has frozen them
	lyingReach   = 36 // of a body on the floor, from its middle
)

// Sprite ids below firstCelID belong to a painter's own canvases.
const firstCelID = 2

// View is what there is to draw.
type View struct {
	Fight *rules.Fight
	Stage int       // into rules.Stages
	Names [2]string // of the players
}

// Parts are the optional parts of a picture.
type Parts uint8

// A terminal leaves the HUD out to write its own in text, and the weather to change fewer cells.
const (
	HUD     Parts = 1 << iota // health, names, wins, the clock and combos
	Banners                   // see Banner
	Weather                   // rain, snow, embers and the like
	All     = HUD | Banners | Weather
)

// A Painter turns views into scenes. The zero value is ready. It must not be copied after first use.
type Painter struct {
	scene    scene.Scene
	panels   [2]panel
	canvases [2]scene.Canvas
}

// Paint describes a view. The scene is valid until the next call.
func (p *Painter) Paint(v View, parts Parts) *scene.Scene {
	f := v.Fight
	p.scene.Layers = append(p.scene.Layers[:0], scene.Layer{Flags: scene.Zoomable, Width: Width, Height: Height})
	p.scene.Reset()
	p.place(stageCels.get(stageArt(v.Stage), 1), 0, 0)
	if parts&Weather != 0 {
		p.paintWeather(stages[v.Stage].weather, f.Frame)
	}
	p.paintFighters(f)
	if ticksSinceRound(f) < hangingTicks {
		for i := range f.Projectiles {
			p.paintProjectile(f, &f.Projectiles[i])
		}
	}
	for side := range f.Tallies {
		taken := f.Tallies[side].Taken
		if step := (f.Frame - taken.Frame) / 2; taken.Outcome != 0 && step < sparkSteps {
			p.place(markCels.get(markArt{markKind(taken.Outcome), step}, f.Fighters[side].Facing), taken.X, taken.Y)
		}
	}
	if parts&HUD != 0 {
		p.paintHUD(v)
	}
	if text := Banner(f); text != "" && parts&Banners != 0 {
		title := titleCels.get(bannerArt(text), 1)
		p.place(markCels.get(markArt{ribbon, title.sprite.Bounds().Dy()}, 1), Width/2, bannerY)
		p.place(title, Width/2, bannerY)
	}
	return &p.scene
}

// place puts a cel over everything so far, with its origin at a point of the world.
func (p *Painter) place(c *cel, x, y float64) {
	p.add(c.id, c.sprite, c.corner.Add(image.Pt(rules.Round(x), rules.FloorY-rules.Round(y))))
}

func (p *Painter) add(id uint16, sprite *scene.Sprite, at image.Point) {
	order := len(p.scene.Objects)
	p.scene.Add(scene.Object{ID: uint16(order + 1), X: at.X, Y: at.Y, Z: order, SpriteID: id, Sprite: sprite})
}

func (p *Painter) paintFighters(f *rules.Fight) {
	for side := range f.Fighters {
		fighter := &f.Fighters[side]
		p.place(markCels.get(markArt{shadow, min(int(fighter.Y/10), 9)}, 1), fighter.X, 0)
	}
	front := bit(f.Fighters[0].Move == rules.NoMove && f.Fighters[1].Move != rules.NoMove) // an attacker
	for _, side := range [2]int{1 - front, front} {
		fighter := &f.Fighters[side]
		x := fighter.X
		if f.Phase == rules.Fighting && f.HitStop > 0 && fighter.Stun > 0 {
			x += float64(f.HitStop%2*2 - 1) // the victim shudders
		}
		if fighter.HP == 0 { // it slides out of a corner, to fall in full view
			margin := min(float64(rules.LeftWall+ticksSinceRound(f)), lyingReach)
			x = min(max(x, margin), Width-margin)
		}
		p.place(fighterCels.get(animate(f, side), fighter.Facing), x, fighter.Y)
	}
}

func (p *Painter) paintProjectile(f *rules.Fight, shot *rules.Projectile) {
	art := shotArt{style: shot.Style, step: shot.Age / 2 % shotSteps}
	facing := shot.VX
	switch shot.Style {
	case rules.Mote:
		art.aura = costumes[f.Cursors[shot.Owner]].aura
	case rules.Turret:
		art.aura = costumes[f.Cursors[shot.Owner]].aura
		art.step = min((rules.TurretReload-shot.Reload)*shotSteps/rules.TurretReload, shotSteps-1)
		facing = f.Fighters[1-shot.Owner].X - shot.X
	case rules.Rope:
		owner := &f.Fighters[shot.Owner]
		hand := vec{owner.X + 26*shot.Heading, owner.Y + 37}
		knot := vec{shot.X - 8*shot.Heading, shot.Y}
		lengths := math.Ceil((knot.x - hand.x) * shot.Heading / ropeLengthPixels)
		for i := 0.5; i < lengths; i++ {
			at := hand.to(knot, i/lengths)
			p.place(markCels.get(markArt{kind: ropeLength}, 1), at.x, at.y)
		}
	}
	p.place(shotCels.get(art, facing), shot.X, shot.Y)
}

func (p *Painter) paintHUD(v View) {
	const margin = 3
	f := v.Fight
	for side := range p.panels {
		canvas := &p.canvases[side]
		if now := panelOf(v, side); now != p.panels[side] || canvas.Bounds().Empty() {
			p.panels[side] = now
			now.draw(canvas.Redraw(panelWidth, panelHeight), side)
			canvas.SetLabel([]byte("health"))
		}
		p.add(uint16(side+1), &canvas.Sprite, image.Pt(margin+side*(Width-2*margin-panelWidth), margin))
		if tally := &f.Tallies[side]; tally.Combo > 1 && f.Frame-tally.HitFrame <= rules.ComboGap {
			p.place(titleCels.get(comboArts[min(tally.Combo, rules.MaxHP)], 1), float64(32+side*(Width-64)), 108)
		}
	}
	if !f.Endless {
		p.place(titleCels.get(clockArt(f.Clock), 1), Width/2, rules.FloorY-margin-6)
	}
}

// Standing is a fighter in its stance, facing right, for menus. step, from 0 up, animates it. The
// image is cropped to the figure, so place it by its bottom edge. The caller must not change it.
func Standing(cursor, step int) *image.NRGBA {
	return fighterCels.get(fighterArt{cursor: cursor, step: step % idleSteps}, 1).sprite.Image()
}

// Portrait is a fighter's head in a 20 x 20 frame. The caller must not change the image.
func Portrait(cursor int) *image.NRGBA {
	return portraitCels.get(portraitArt{cursor: cursor}, 1).sprite.Image()
}
