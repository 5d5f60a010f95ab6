package scene_test

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/arenad/arenad/internal/testkit/racecheck"
	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/internal/testkit/vt"
	"github.com/arenad/arenad/scene"
)

var (
	red   = scene.RGB(0xff0000)
	blue  = scene.RGB(0x0000ff)
	white = scene.RGB(0xffffff)
)

func sprite(art string) *scene.Sprite {
	return scene.NewSprite("", scene.Pattern(art, scene.Inks{'r': red, 'b': blue, 'w': white, 'h': {R: 255, A: 128}}))
}

func still(sprites ...*scene.Sprite) *scene.Scene {
	size := sprites[0].Bounds().Size()
	s := &scene.Scene{Layers: []scene.Layer{{Width: size.X, Height: size.Y}}}
	for z, sprite := range sprites {
		s.Add(scene.Object{Z: z, Sprite: sprite})
	}
	return s
}

func TestACellTakesTheShapeOfItsPixels(t *testing.T) {
	for _, c := range []struct {
		art    string
		blocks scene.Blocks
		want   scene.Cell
	}{
		{"rr rr rr rr", scene.Quadrants, scene.Cell{Rune: ' ', Paper: red}},
		{"rr rr bb bb", scene.Halves, scene.Cell{Rune: '▀', Ink: red, Paper: blue}},
		{"rb rb rb rb", scene.Halves, scene.Cell{Rune: ' ', Paper: scene.RGB(0x7f007f)}},
		{"rb rb rb rb", scene.Quadrants, scene.Cell{Rune: '▌', Ink: red, Paper: blue}},
		{"bb bb br br", scene.Quadrants, scene.Cell{Rune: '▗', Ink: red, Paper: blue}},
		{"bb bb bb rr", scene.Quadrants, scene.Cell{Rune: '▂', Ink: red, Paper: blue}},
		{"bb wb bb bb", scene.Octants, scene.Cell{Rune: 0x1CD00, Ink: white, Paper: blue}}, // BLOCK OCTANT-3
		{"bw ww ww ww", scene.Octants, scene.Cell{Rune: 0x1CDE5, Ink: white, Paper: blue}}, // and -2345678
	} {
		s := still(sprite(c.art))
		if got := new(scene.Mosaic).Fit(s, s.Bounds(), image.Pt(1, 1), c.blocks).Cells[0]; got != c.want {
			t.Errorf("%s in set %d is %q %+v, want %q %+v", c.art, c.blocks, got.Rune, got, c.want.Rune, c.want)
		}
	}
}

func TestAMosaicBlendsTranslucentPixels(t *testing.T) {
	s := still(sprite("b"), sprite("h"))
	got := new(scene.Mosaic).Fit(s, s.Bounds(), image.Pt(1, 1), scene.Quadrants).Cells[0].Paper
	if got != scene.RGB(0x7f007f) {
		t.Errorf("half red over blue is %v", got)
	}
}

func TestAMosaicThatIsReusedMatchesAFreshOne(t *testing.T) {
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		s := still(sprite(strings.Repeat(strings.Repeat("rbbwb", 6)+" ", 20)), sprite("w.r .hw rrr"), sprite("bw"))
		size := image.Pt(rapid.IntRange(1, 40).Draw(t, "columns"), rapid.IntRange(1, 12).Draw(t, "rows"))
		window := s.Bounds().Inset(rapid.IntRange(0, 9).Draw(t, "inset"))
		blocks := scene.Blocks(rapid.IntRange(0, 2).Draw(t, "blocks"))
		var reused scene.Mosaic
		for range 4 {
			s.Objects[1].X, s.Objects[1].Y = rapid.IntRange(-3, 30).Draw(t, "x"), rapid.IntRange(-3, 20).Draw(t, "y")
			s.Objects[2].Z = rapid.IntRange(-1, 2).Draw(t, "z")
			if !slices.Equal(reused.Fit(s, window, size, blocks).Cells,
				new(scene.Mosaic).Fit(s, window, size, blocks).Cells) {
				t.Fatal("they differ")
			}
		}
	})
}

// halves is the colours of a cell's top and bottom, however it was drawn.
func halves(c scene.Cell) [2]color.NRGBA {
	switch c.Rune {
	case ' ':
		return [2]color.NRGBA{c.Paper, c.Paper}
	case '▄':
		return [2]color.NRGBA{c.Paper, c.Ink}
	}
	return [2]color.NRGBA{c.Ink, c.Paper}
}

func TestATerminalEndsUpShowingTheGrid(t *testing.T) {
	testenv.Seed(t)
	colors := rapid.SampledFrom([]color.NRGBA{red, blue, white, scene.RGB(0x303078)})
	rapid.Check(t, func(t *rapid.T) {
		var grid scene.Grid
		var encoder scene.CellEncoder
		grid.Resize(6, 3)
		grid.Fill(grid.Bounds(), blue)
		screen := vt.New(6, 3)
		_, _ = screen.Write([]byte("\x1b[?1049h"))
		for range 8 {
			for range rapid.IntRange(0, 6).Draw(t, "changes") {
				grid.Cells[rapid.IntRange(0, 17).Draw(t, "at")] = scene.Cell{
					Rune: rapid.SampledFrom([]rune(" x▀▄")).Draw(t, "rune"),
					Ink:  colors.Draw(t, "ink"), Paper: colors.Draw(t, "paper"), Bold: rapid.Bool().Draw(t, "bold"),
				}
			}
			_, _ = screen.Write(encoder.Append(nil, &grid, true))
			for i, want := range grid.Cells {
				if got := screen.Cell(i%6, i/6); halves(got) != halves(want) || want.Rune == 'x' && got != want {
					t.Fatalf("cell %d shows %+v, want %+v", i, got, want)
				}
			}
		}
	})
}

func TestOnlyChangedCellsAreSent(t *testing.T) {
	var grid scene.Grid
	var encoder scene.CellEncoder
	grid.Resize(80, 24)
	grid.Fill(grid.Bounds(), blue)
	whole := string(encoder.Append(nil, &grid, false))
	if again := encoder.Append(nil, &grid, false); len(again) > 0 {
		t.Errorf("an unchanged grid cost %q", again)
	}
	grid.Print(4, 2, "a b", red, false)
	if got, want := string(encoder.Append(nil, &grid, false)), "\x1b[3;5H\x1b[38;5;196ma\x1b[1Cb"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	grid.Fill(grid.Bounds(), blue)
	encoder.Forget()
	if string(encoder.Append(nil, &grid, false)) != whole {
		t.Error("no whole frame after Forget")
	}
}

func TestPrintedTextCannotCommandATerminal(t *testing.T) {
	var grid scene.Grid
	grid.Resize(11, 1)
	grid.Print(0, 0, "a\x1b\u009b\n\x7f\xff界\u202e→z and more", white, false)
	var got []rune
	for _, cell := range grid.Cells {
		got = append(got, max(cell.Rune, ' ')) // the second half of a wide character
	}
	if string(got) != "a????\ufffd界 ?→z" {
		t.Errorf("got %q", string(got))
	}
}

func TestASteadyFrameOfCellsAllocatesNothing(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector allocates")
	}
	s := still(sprite(strings.Repeat("rbbwbrbbwb ", 10)), sprite("ww ww"))
	var mosaic scene.Mosaic
	var encoder scene.CellEncoder
	buffer := make([]byte, 0, 1<<12)
	allocations := testing.AllocsPerRun(100, func() {
		s.Objects[1].X = (s.Objects[1].X + 1) % 8
		buffer = encoder.Append(buffer[:0], mosaic.Fit(s, s.Bounds(), image.Pt(8, 4), scene.Quadrants), true)
	})
	if allocations > 0 {
		t.Errorf("%v allocations a frame", allocations)
	}
}
