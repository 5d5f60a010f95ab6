package picture

import (
	"bytes"
	"image"
	"slices"
	"sync"
	"testing"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

func TestEveryFighterStageAndProjectileLooksDifferent(t *testing.T) {
	if testing.Short() {
		t.Skip("draws all the art")
	}
	seen := map[string]string{}
	add := func(c *cel) {
		pixels := string(c.sprite.Image().Pix)
		label := c.sprite.Label()
		if other, ok := seen[pixels]; ok || len(pixels) < 400 {
			t.Errorf("%s is empty, or looks like %q", label, other)
		}
		seen[pixels] = label
	}
	for cursor := range rules.Roster {
		add(fighterCels.get(fighterArt{cursor: cursor}, 1))
		add(fighterCels.get(fighterArt{cursor: cursor, spare: true}, 1))
	}
	for stage := range rules.Stages {
		add(stageCels.get(stageArt(stage), 1))
	}
	for style := range rules.StyleCount {
		add(shotCels.get(shotArt{style: style, aura: gold}, 1))
	}
}

func TestEveryMoveShowsItsThreeParts(t *testing.T) {
	for cursor, character := range rules.Roster {
		if testing.Short() && cursor > 0 {
			break
		}
		moves := []rules.MoveID{rules.Punch, rules.Kick, rules.JumpKick, rules.Throw}
		for _, special := range character.Specials {
			moves = append(moves, special.Move)
		}
		for _, move := range moves {
			f := rules.NewFight(rules.Config{Cursors: [2]int{cursor, 0}})
			data := move.Data()
			last := Standing(cursor, 0)
			for _, frame := range []int{data.Startup - 1, data.Startup, data.Total - 1} {
				f.Fighters[0].Move, f.Fighters[0].MoveFrame = move, frame
				now := fighterCels.get(animate(f, 0), 1).sprite.Image()
				if bytes.Equal(now.Pix, last.Pix) {
					t.Errorf("%s's %s shows no change at tick %d", character.Name, move, frame)
				}
				last = now
			}
		}
	}
}

func TestMatchesShareOneCel(t *testing.T) {
	var cels [4]*cel
	var painters sync.WaitGroup
	for i := range cels {
		painters.Go(func() { cels[i] = fighterCels.get(fighterArt{cursor: 9, pose: rules.Victory}, -1) })
	}
	painters.Wait()
	if len(slices.Compact(cels[:])) != 1 {
		t.Error("each drew its own")
	}
}

func TestBannersTellTheStory(t *testing.T) {
	f := rules.NewFight(rules.Config{Cursors: [2]int{16, 1}, MaxRounds: 9})
	story, last := "", "?"
	for !f.Over() {
		if f.Phase == rules.Fighting && f.Round <= 2 && f.Frame%50 == 0 {
			f.Fighters[f.Round-1].HP = 0
		}
		if f.Phase == rules.Fighting && f.Round == 3 {
			f.Fighters[1].HP = 1
		}
		f.Step()
		if Banner(f) != last {
			last = Banner(f)
			story += last + "|"
			if box := titleCels.get(bannerArt(last), 1).sprite.Bounds(); box.Dx() >= Width {
				t.Errorf("%s does not fit", last)
			}
		}
	}
	want := "ROUND 1|FIGHT!||K.O.|PERFECT|ROUND 2|FIGHT!||K.O.|PERFECT|FINAL ROUND|FIGHT!||TIME UP|MEGAWATTS WINS|"
	if story != want {
		t.Errorf("got  %s\nwant %s", story, want)
	}
}

func TestAnyNameStaysInItsPanel(t *testing.T) {
	middle := func(name string) []byte {
		v := View{Fight: rules.NewFight(rules.Config{}), Names: [2]string{name, name}}
		strip := image.NewRGBA(image.Rect(Width/2-24, 0, Width/2+24, Height))
		new(Painter).Paint(v, HUD).Draw(strip)
		return strip.Pix
	}
	if !bytes.Equal(middle(""), middle("\x1b[2J\xff名前WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW")) {
		t.Error("a long name covers the win marks")
	}
}
