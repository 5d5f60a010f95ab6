package screens

import (
	"image"

	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/games/sshfighter/house"
	"github.com/arenad/arenad/games/sshfighter/picture"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/scene"
)

// leastHeight is how much of the picture a wide terminal still shows. It cuts off only sky.
const leastHeight = 120

// snapshot is a visit's own copy of a fight, which it can draw without holding the match up.
type snapshot struct {
	fight rules.Fight
	stage int
	names [2]string
}

func (b *snapshot) copyFrom(m games.Match) {
	view := sshfighter.ViewOf(m)
	b.fight.CopyFrom(view.Fight)
	b.stage, b.names = view.Stage, view.Names
}

// empty is true until a fight has been put in.
func (b *snapshot) empty() bool { return b.fight.Round == 0 }

// follow copies a run's present tick, and reports whether the run is still going.
func (b *snapshot) follow(run *match.Run) bool {
	return run.Inspect(func(m games.Match, _ int) { b.copyFrom(m) })
}

// stageSize is the most of a space that the picture can fill from wall to wall. A cell is twice as
// tall as it is wide.
func stageSize(space image.Point) image.Point {
	width := min(space.X, picture.Width, 2*space.Y*picture.Width/leastHeight)
	return image.Pt(width, min(space.Y, width*picture.Height/picture.Width/2))
}

// stageWindow is the largest part of the picture, from the floor up, that has the shape of a size.
func stageWindow(size image.Point) image.Rectangle {
	height := max(1, min(picture.Height, 2*size.Y*picture.Width/size.X))
	width := max(1, min(picture.Width, picture.Height*size.X/(2*size.Y)))
	return scene.Box((picture.Width-width)/2, picture.Height-height, width, height)
}

// painter draws bouts. Each keeps its last frame, so it serves one picture.
type painter struct {
	art    picture.Painter
	mosaic scene.Mosaic
}

func (p *painter) fit(b *snapshot, window image.Rectangle, size image.Point, blocks scene.Blocks) *scene.Grid {
	return p.mosaic.Fit(p.art.Paint(picture.View{Fight: &b.fight, Stage: b.stage}, 0), window, size, blocks)
}

// paint fills a rectangle.
func (p *painter) paint(c *terminal.Canvas, area image.Rectangle, b *snapshot) {
	c.Copy(area.Min, p.fit(b, stageWindow(area.Size()), area.Size(), c.Blocks))
}

// demoFight is a fight that the terminal plays by itself, for show.
type demoFight struct {
	snapshot
	direct func(*rules.Fight) // gives each tick its inputs
	clock  int
}

// begin starts an endless fight without its countdown.
func (r *demoFight) begin(cursors [2]int, stage int) {
	r.fight = *rules.NewFight(rules.Config{Cursors: cursors, Endless: true})
	r.stage = stage
	r.fight.Phase, r.fight.PhaseTimer = rules.Fighting, 0
}

// spar begins a fight between house bots.
func (r *demoFight) spar(cursors [2]int, stage int, seed int64) {
	r.begin(cursors, stage)
	level := &house.Levels[len(house.Levels)/2]
	bots := [2]*house.Bot{house.New(level, 0, seed), house.New(level, 1, seed)}
	r.direct = func(f *rules.Fight) {
		for side, bot := range bots {
			f.Pending[side].Merge(bot.Act(f))
		}
	}
}

// advance follows a clock in ticks, but for its leaps.
func (r *demoFight) advance(clock int) {
	const mostTicks = 6
	for range min(clock-r.clock, mostTicks) {
		r.direct(&r.fight)
		r.fight.Step()
	}
	r.clock = clock
}

// backdrop is the player's fighter and a rival, waiting at either side of the menus.
type backdrop struct {
	scenery demoFight
	painter painter
}

// How far from the sides the backdrop's fighters stand.
const (
	onStage  = 42
	offStage = -rules.WorldWidth
)

func (b *backdrop) Draw(c *terminal.Canvas, pick, frame int, inset float64) {
	s := &b.scenery
	if s.empty() || s.fight.Cursors[0] != pick {
		s.begin([2]int{pick, rivalOf(pick)}, homeStage(pick))
	}
	s.fight.Fighters[0].X, s.fight.Fighters[1].X = inset, rules.WorldWidth-inset
	s.fight.Frame = frame
	b.painter.paint(c, c.Body(), &s.snapshot)
}

func rivalOf(pick int) int { return pick ^ 1 }

// homeStage is the one behind a fighter in menus.
func homeStage(pick int) int { return (pick + 10) % len(rules.Stages) }
