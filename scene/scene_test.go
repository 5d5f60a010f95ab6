package scene

import (
	"bytes"
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/klauspost/compress/snappy"
	"pgregory.net/rapid"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

var (
	red    = Palette[3]
	white  = Palette[2]
	screen = []Layer{{Flags: Zoomable, Width: ScreenSize, Height: ScreenSize}}
)

func block(label string, width, height int, c color.NRGBA) *Sprite {
	img := NewImage(width, height)
	Fill(img, img.Rect, c)
	return NewSprite(label, img)
}

func types(t *testing.T, message []byte) (all []RecordType) {
	t.Helper()
	for r, err := range Records(message) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, r.Type)
	}
	return all
}

func TestObjectRecordLayout(t *testing.T) {
	got := (&Record{Type: PlaceObject, ID: 1000, X: 55, Y: 51, Z: 342, SpriteID: 100}).Append(nil)
	if want := []byte{0x02, 0xE8, 0x03, 0x37, 0, 0x33, 0, 0x56, 0x01, 0, 0x64, 0}; !bytes.Equal(got, want) {
		t.Errorf("got % x, want % x", got, want)
	}
}

func TestEncoderSendsOnlyWhatTheReaderLacks(t *testing.T) {
	known := block("known", 2, 2, red)
	other := block("other", 2, 2, white)
	s := &Scene{
		Layers:     screen,
		Background: NewBackground([]Object{{SpriteID: 1, Sprite: known}, {ID: 9, SpriteID: 9, Sprite: other}}),
	}
	var e SpriteEncoder
	expect := func(want ...RecordType) {
		t.Helper()
		if got := types(t, e.Encode(s, nil)); !slices.Equal(got, want) {
			t.Fatalf("records %v, want %v", got, want)
		}
	}
	first := []RecordType{DeleteObjects, DefineLayer, SetViewport, DefineSprite, DefineSprite, PlaceObject, PlaceObject}
	s.Add(Object{ID: 1, SpriteID: 1, Sprite: known})
	expect(first...)
	s.Add(Object{ID: 2, SpriteID: 2, Sprite: other})
	expect(PlaceObject, DefineSprite, PlaceObject)
	expect(PlaceObject, PlaceObject)
	s.Objects = s.Objects[:1]
	expect(PlaceObject, DeleteObject)
	e.Restart()
	expect(first...)
}

func TestReaderEndsUpWithTheSceneWhateverIsSkipped(t *testing.T) {
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		var canvas Canvas
		canvas.Redraw(1, 1)
		sprites := []*Sprite{block("a", 3, 2, red), block("b", 1, 9, white), &canvas.Sprite}
		s := &Scene{Layers: screen, Background: NewBackground([]Object{{SpriteID: 0, Sprite: sprites[0]}})}
		var e SpriteEncoder
		var d Decoder
		for range 20 {
			canvas.SetLabel(rapid.SliceOfN(rapid.Byte(), 0, 1).Draw(t, "label"))
			if rapid.Bool().Draw(t, "redraw") {
				DrawText(canvas.Redraw(rapid.IntRange(0, 9).Draw(t, "width"), LineHeight), 0, 0, "hi", red)
			}
			s.Reset()
			shift := rapid.IntRange(0, 2).Draw(t, "shift")
			for id := range uint16(6) {
				if n := rapid.IntRange(0, 4).Draw(t, "sprite"); n < len(sprites) {
					s.Add(Object{ID: id, X: n, Y: -n, Z: shift, SpriteID: uint16(n), Sprite: sprites[(n+shift)%3]})
				}
			}
			if rapid.Bool().Draw(t, "skip") {
				continue
			}
			if err := d.Apply(e.Encode(s, nil)); err != nil {
				t.Fatal(err)
			}
			got := d.Scene()
			same := slices.EqualFunc(got.Objects, s.Objects, func(a, b Object) bool {
				sameSprite := a.Sprite.Label() == b.Sprite.Label() &&
					bytes.Equal(a.Sprite.Image().Pix, b.Sprite.Image().Pix)
				a.Sprite = b.Sprite
				return sameSprite && a == b
			})
			if !same || !slices.Equal(got.Layers, s.Layers) {
				t.Fatalf("the reader has %v, want %v", got, s)
			}
		}
	})
}

func TestShadeCompressesToItsPixels(t *testing.T) {
	word := rapid.OneOf(rapid.Just(uint64(0)), rapid.Just(^uint64(0)), rapid.Uint64())
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		shade := NewShade("shadow", color.NRGBA{R: 1, G: 2, B: 3, A: 200})
		mask := shade.Redraw()
		fill := word.Draw(t, "fill")
		for i := range mask {
			mask[i] = fill
		}
		for range rapid.IntRange(0, 40).Draw(t, "changes") {
			mask[rapid.IntRange(0, len(mask)-1).Draw(t, "index")] = word.Draw(t, "word")
		}
		got, err := snappy.DecodeStrict(nil, shade.appendSnappy(nil))
		if err != nil || !bytes.Equal(got, shade.Image().Pix) {
			t.Fatalf("the block is not the mask's pixels (error %v)", err)
		}
	})
}

func TestBitscreenShowsWhatTheImageShows(t *testing.T) {
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		s := &Scene{Layers: append(screen[:1:1], Layer{
			ID: 1, Anchor: Anchor(rapid.IntRange(0, 9).Draw(t, "anchor")), Width: 31, Height: 40,
		})}
		s.Add(Object{Z: -1, Sprite: block("", ScreenSize, ScreenSize, Palette[emptyIndex])})
		place := rapid.IntRange(-30, 140)
		for id := range uint16(8) {
			img := NewImage(25, 30)
			Ellipse(img, img.Rect, Palette[rapid.IntRange(0, 15).Draw(t, "colour")])
			s.Add(Object{
				ID:     id,
				X:      place.Draw(t, "x"),
				Y:      place.Draw(t, "y"),
				Z:      int(id % 3),
				Layer:  uint8(id % 2),
				Sprite: NewSprite("", img),
			})
		}
		got, err := DecodeBitscreen(new(BitscreenEncoder).Encode(s))
		if err != nil {
			t.Fatal(err)
		}
		want := s.Image()
		for i, index := range got.Pix {
			if c := want.RGBAAt(i%ScreenSize, i/ScreenSize); color.NRGBA(c) != Palette[index] {
				t.Fatalf("pixel %d has index %d, want the colour %v", i, index, c)
			}
		}
	})
}

func TestBitscreenNibblesShadesAndFallbacks(t *testing.T) {
	shade := NewShade("", color.NRGBA{A: 200})
	shade.Redraw()[0] = 0b1010
	s := &Scene{Layers: screen}
	s.Add(Object{Sprite: block("", 4, 1, red)})
	s.Add(Object{X: 1, Z: 1, Sprite: &shade.Sprite})
	s.Add(Object{
		X: 1, Z: 2, Sprite: NewSpriteWithFallback("", block("", 1, 1, red).Image(), block("", 1, 1, white).Image()),
	})
	got := new(BitscreenEncoder).Encode(s)
	if want := []byte{0x23, 0x35, 0xC0, 0xCC}; len(got) != 8192 || !bytes.HasPrefix(got, want) {
		t.Errorf("%d bytes that start % x, want 8192 and % x", len(got), got[:4], want)
	}
	if _, err := DecodeBitscreen(got[1:]); err == nil {
		t.Error("a short frame was accepted")
	}
}

func TestObjectsAreDrawnByZThenYThenID(t *testing.T) {
	for name, pair := range map[string][2]Object{
		"z":  {{ID: 2, Y: 1, Z: 0}, {ID: 1, Y: 0, Z: 1}},
		"y":  {{ID: 2, Y: 0}, {ID: 1, Y: 1}},
		"id": {{ID: 1}, {ID: 2}},
	} {
		below, above := pair[0], pair[1]
		below.Sprite, above.Sprite = block("", 3, 3, white), block("", 3, 3, red)
		s := &Scene{Layers: screen, Objects: []Object{above, below}}
		if got := s.Image().RGBAAt(1, 1); color.NRGBA(got) != red {
			t.Errorf("by %s: %v is on top", name, got)
		}
	}
}

func TestDrawing(t *testing.T) {
	inks := Inks{'r': red, 'w': white}
	for name, c := range map[string]struct {
		draw func(*image.NRGBA)
		want string
	}{
		"fill clips": {func(m *image.NRGBA) { Fill(m, Box(-1, 2, 3, 9), red) }, ".... .... rr.. rr.."},
		"frame":      {func(m *image.NRGBA) { Frame(m, Box(0, 0, 4, 3), red) }, "rrrr r..r rrrr ...."},
		"ellipse":    {func(m *image.NRGBA) { Ellipse(m, m.Rect, red) }, ".rr. rrrr rrrr .rr."},
		"line":       {func(m *image.NRGBA) { Line(m, image.Pt(3, 0), image.Pt(0, 1), red) }, "..rr rr.. .... ...."},
		"text":       {func(m *image.NRGBA) { DrawText(m, 0, 0, "1!", red) }, ".r.r rr.r .r.r .r.."},
		"mirror": {func(m *image.NRGBA) {
			Stamp(m, image.Pt(1, 1), Mirror(Pattern("rw.", inks)))
		}, ".... ..wr .... ...."},
		"outline": {func(m *image.NRGBA) { m.SetNRGBA(1, 1, red); Outline(m, white) }, ".w.. wrw. .w.. ...."},
	} {
		img := NewImage(4, 4)
		c.draw(img)
		if !bytes.Equal(img.Pix, Pattern(c.want, inks).Pix) {
			t.Errorf("%s: the picture is not %s", name, c.want)
		}
	}
}

func TestTextWidth(t *testing.T) {
	for text, want := range map[string]int{
		"": 0, "WAITING": 28, "NEED MORE!": 43, "vote cyan, saw them vent": 95, "\xff": 3,
	} {
		if got := TextWidth(text); got != want {
			t.Errorf("%q is %d wide, want %d", text, got, want)
		}
	}
}
