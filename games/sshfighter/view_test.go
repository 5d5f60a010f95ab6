package sshfighter

import (
	"bytes"
	"image"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter/picture"
	"github.com/arenad/arenad/scene"
)

func TestASpriteStreamShowsWhatAFreshPainterDoes(t *testing.T) {
	tr := readTrace(t, "testdata/02-megawatts-ajax.jsonl.gz")
	tb := newTestMatch(t, string(tr.setup))
	if testing.Short() {
		tr.ticks = tr.ticks[:200]
	}
	link := tb.link(games.Public, FormatSprite, nil)
	var client scene.Decoder
	sent := 0
	for i, tick := range tr.ticks {
		tb.play(tick)
		link.Observe(func(message []byte) {
			sent += len(message)
			if err := client.Apply(message); err != nil {
				t.Fatal(err)
			}
		})
		if i%41 == 0 && !bytes.Equal(client.Scene().Image().Pix,
			new(picture.Painter).Paint(ViewOf(tb.Match), picture.All).Image().Pix) {
			t.Fatalf("the pictures differ at frame %d", i+1)
		}
	}
	if perTick := sent / len(tr.ticks); perTick > 1500 {
		t.Errorf("%d bytes a tick", perTick)
	}
	if got := Shot(tb.Match).Bounds(); got != image.Rect(0, 0, 1200, 800) {
		t.Errorf("the shot is %v", got)
	}
}

func TestAPersonsButtonsMakeSpecials(t *testing.T) {
	tb := newTestMatch(t, "")
	tb.links[0] = tb.link(0, FormatSprite, nil)
	tb.run(countdownTicks)
	for _, mask := range []byte{scene.ButtonDown, scene.ButtonDown | scene.ButtonRight, scene.ButtonRight} {
		tb.send(0, string([]byte{byte(scene.Buttons), mask}))
		tb.run(3)
	}
	tb.send(0, string([]byte{byte(scene.Buttons), scene.ButtonA, byte(scene.Buttons), 0})) // a tap within one message
	tb.Step()
	if got := tb.state(1, "opp.attack").Str; got != "hadouken" {
		t.Error(got)
	}
}

func benchmarkPicture(b *testing.B, frame func(*testMatch) func()) {
	tr := readTrace(b, "testdata/02-megawatts-ajax.jsonl.gz")
	defer timeTicks(b)()
	for done := 0; done < b.N; {
		tb := newTestMatch(b, string(tr.setup))
		show := frame(tb)
		for _, tick := range tr.ticks[:min(len(tr.ticks), b.N-done)] {
			tb.play(tick)
			show()
			done++
		}
	}
}

func BenchmarkSpriteFrame(b *testing.B) {
	benchmarkPicture(b, func(tb *testMatch) func() {
		link := tb.link(games.Public, FormatSprite, nil)
		return func() { link.Observe(func([]byte) {}) }
	})
}

func BenchmarkImageWithoutHUD(b *testing.B) {
	var painter picture.Painter
	screen := image.NewRGBA(image.Rect(0, 0, picture.Width, picture.Height))
	benchmarkPicture(b, func(tb *testMatch) func() {
		return func() { painter.Paint(ViewOf(tb.Match), 0).Draw(screen) }
	})
}
