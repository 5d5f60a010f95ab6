package screens

import (
	"fmt"
	"image"
	"math/rand/v2"
	"strings"

	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/games/sshfighter/picture"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/schema"
	"github.com/arenad/arenad/scene"
)

const (
	rosterColumns = 9
	rosterRows    = len(rules.Roster) / rosterColumns

	// The preview gives each special this long, and starts it after a pause.
	showTicks, pauseTicks = 75, 12
)

// roster is the choice of a fighter.
type roster struct {
	*terminal.Visit
	purpose    string
	withPool   bool // the opponents can be chosen too
	then, back func()

	chosen    int
	portraits [len(rules.Roster)]scene.Mosaic
	preview   demoFight
	special   int // the one being shown
	painter   painter
}

// ChoosePick implements terminal.Screens.
func (s *screens) ChoosePick(purpose string, withPool bool, then, back func()) terminal.Screen {
	r := &roster{Visit: s.Visit, purpose: purpose, withPool: withPool, then: then, back: back}
	r.preview.direct = r.direct
	r.choose(s.Pick())
	return r
}

func (r *roster) choose(cursor int) {
	r.chosen = terminal.Wrap(cursor, len(rules.Roster))
	r.showSpecial(0)
}

func (r *roster) showSpecial(special int) {
	r.special = special
	r.preview.begin([2]int{r.chosen, rivalOf(r.chosen)}, homeStage(r.chosen))
	r.preview.fight.Fighters[0].X, r.preview.fight.Fighters[1].X = 92, 144
}

func (r *roster) direct(f *rules.Fight) {
	switch specials := &rules.Roster[r.chosen].Specials; f.Frame {
	case pauseTicks:
		f.Pending[0] = specials[r.special].Input(+1)
	case showTicks:
		r.showSpecial((r.special + 1) % len(specials))
	}
}

func (r *roster) Press(key tty.Key) {
	switch step := terminal.Steer(key); {
	case terminal.GoesBack(key):
		r.back()
	case key.Name == "enter" || key.Name == "space":
		r.Prefs.Pick = rules.Roster[r.chosen].Name
		r.then()
	case key.Name == "t" && r.withPool:
		r.Prefs.Opponents = terminal.Cycle(terminal.PoolChoices, r.Prefs.Opponents, 1)
	case key.Name == "r":
		r.choose(r.chosen + 1 + rand.IntN(len(rules.Roster)-1))
	case step != image.Point{}:
		r.choose(r.chosen + step.X + step.Y*rosterColumns)
	}
}

func (r *roster) Draw(c *terminal.Canvas) {
	r.Heading(c, strings.ToUpper(r.purpose)+" · CHOOSE YOUR FIGHTER")
	// The portraits take up to two fifths of the height.
	tile := min(c.Width/rosterColumns-1, 2*c.Height/5, 16) &^ 1
	if tile < 14 { // between these sizes a face would be blurred or cut
		tile = 8
	}
	gap := min(4, (c.Width-rosterColumns*tile)/(rosterColumns-1))
	margin := c.Scale() - 2
	rowHeight := tile/2 + 1 + margin
	area := terminal.Middle(c.Body(), rosterColumns*(tile+gap)-gap, rosterRows*rowHeight+32)
	area.Min.Y += margin
	for i := range rules.Roster {
		r.drawTile(c, i,
			scene.Box(area.Min.X+i%rosterColumns*(tile+gap), area.Min.Y+i/rosterColumns*rowHeight, tile, tile/2))
	}
	area.Min.Y, area.Max.Y = area.Min.Y+rosterRows*rowHeight, area.Max.Y-margin
	stage, card := area, area
	stage.Max.X = area.Max.X - max(44, area.Dx()*2/5)
	card.Min.X = stage.Max.X + margin
	r.drawPreview(c, stage)
	r.drawCard(c, card)
	if r.withPool {
		c.Hints("←↑↓→", "choose", "Enter", "fight", "T", "opponents: "+terminal.PoolNames[r.Prefs.Opponents], "R",
			"random", "Esc", "back")
	} else {
		c.Hints("←↑↓→", "choose", "Enter", "confirm", "R", "random", "Esc", "back")
	}
}

func (r *roster) drawTile(c *terminal.Canvas, cursor int, tile image.Rectangle) {
	face := picture.Portrait(cursor)
	still := scene.Scene{Layers: []scene.Layer{{Width: face.Rect.Dx(), Height: face.Rect.Dy()}}}
	still.Add(scene.Object{Sprite: scene.NewSprite("", face)})
	// Cropping to a whole number of pixels for each half cell keeps the face sharp.
	side := face.Rect.Dx() / tile.Dx() * tile.Dx()
	c.Copy(tile.Min, r.portraits[cursor].Fit(&still, terminal.Middle(still.Bounds(), side, side),
		tile.Size(), c.Blocks))
	name := terminal.Clip(rules.Roster[cursor].Name, tile.Dx())
	label := scene.Box(tile.Min.X, tile.Max.Y, tile.Dx(), 1)
	s := terminal.Faint
	if cursor == r.chosen {
		c.Fill(label, terminal.GoldColor)
		s = terminal.OnGold
	} else {
		c.Dim(tile, 20)
	}
	c.Centered(label, label.Min.Y, s, name)
}

// drawPreview looks closely at the middle of the stage, where the fighter shows its specials in turn.
func (r *roster) drawPreview(c *terminal.Canvas, area image.Rectangle) {
	const headroom = rules.FighterHeight + 10
	r.preview.advance(r.Animate(2))
	height := min(72+2*area.Dy(), picture.Height)
	leap := rules.Round(r.preview.fight.Fighters[0].Y)
	top := max(0, min(rules.FloorY+4-height, rules.FloorY-leap-headroom))
	width := min(picture.Width, height*area.Dx()/(2*area.Dy()))
	window := scene.Box((picture.Width-width)/2, top, width, height)
	c.Copy(area.Min, r.painter.fit(&r.preview.snapshot, window, area.Size(), c.Blocks))
}

func (r *roster) drawCard(c *terminal.Canvas, area image.Rectangle) {
	fighter := &rules.Roster[r.chosen]
	in := c.Panel(area, fighter.Name, false)
	c.RightAligned(in.Max.X, area.Min.Y, terminal.Cool, " "+fighter.Difficulty+" ")
	y, tall := in.Min.Y, in.Dy() >= 22
	if tall && scene.TextWidth(fighter.Name) <= in.Dx() {
		c.Lettering(in.Min.X, 2*y+2, 1, terminal.GoldGradient, fighter.Name)
		y += 4
	}
	c.Text(in.Min.X, y, terminal.Bright, fighter.Archetype)
	y += 2
	for i := range fighter.Specials {
		if i == r.special {
			c.Highlight(in, y)
		}
		drawSpecial(c, in, y, &fighter.Specials[i], +1, &r.Prefs.Keys)
		y++
		if tall {
			describeMove(c, in, y, fighter.Specials[i].Move)
			y += 4
		}
	}
	if !tall {
		describeMove(c, in, y+1, fighter.Specials[r.special].Move)
	}
}

func describeMove(c *terminal.Canvas, in image.Rectangle, y int, id rules.MoveID) {
	y = c.Paragraph(in, y, terminal.Plain, schema.Describe(id))
	move := id.Data()
	figures := fmt.Sprintf("start-up %d · recovery %d", move.Startup, move.Recovery())
	if move.Damage > 0 {
		figures += fmt.Sprintf(" · damage %d", move.Damage)
	}
	c.Text(in.Min.X, y, terminal.Faint, figures)
}

func drawSpecial(
	c *terminal.Canvas, in image.Rectangle, y int, special *rules.Special, facing float64, keys *terminal.Bindings,
) {
	c.Text(in.Min.X, y, terminal.Bright, special.Name)
	c.RightAligned(in.Max.X, y, terminal.Gold, specialKeys(special, facing, keys))
}

// specialKeys is what to press for a special, in the player's own keys.
func specialKeys(special *rules.Special, facing float64, keys *terminal.Bindings) string {
	var labels []string
	add := func(matches func(direction byte, button rules.Buttons) bool) {
		for a, meaning := range actions {
			if matches(meaning.direction, meaning.button) {
				labels = append(labels, keys.Label(terminal.Action(a)))
				return
			}
		}
	}
	for _, letter := range []byte(special.Motion.Facing(facing).String()) {
		add(func(direction byte, _ rules.Buttons) bool { return direction == letter })
	}
	add(func(_ byte, button rules.Buttons) bool { return button == special.Button })
	return strings.Join(labels, " ")
}
