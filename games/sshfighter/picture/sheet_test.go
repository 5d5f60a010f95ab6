package picture

import (
	"flag"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/image/draw"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

var sheets = flag.String("sheets", "", "write contact sheets of the art to this folder")

// showSpecial plays a special to some ticks after its start-up, against a rival who stands nearby.
func showSpecial(cursor, index, ticks int) View {
	f := rules.NewFight(rules.Config{Cursors: [2]int{cursor, (cursor + 5*index + 3) % len(rules.Roster)}})
	for f.Phase == rules.Countdown {
		f.Step()
	}
	special := &rules.Roster[cursor].Specials[index]
	f.Pending[0] = special.Input(1)
	for range special.Move.Data().Startup + ticks {
		f.Step()
	}
	return View{Fight: f, Stage: (cursor + 6*index) % len(stages), Names: [2]string{"Ringer_7", "WWWWWWWWWWWW"}}
}

func writeSheet(t *testing.T, name string, columns, scale int, cell image.Point, images []image.Image) {
	rows := (len(images) + columns - 1) / columns
	sheet := image.NewRGBA(image.Rect(0, 0, columns*cell.X*scale, rows*cell.Y*scale))
	draw.Draw(sheet, sheet.Rect, image.NewUniform(rgb(0x5c6480).solid()), image.Point{}, draw.Src)
	for i, img := range images {
		size := img.Bounds().Size()
		corner := image.Pt(i%columns*cell.X+(cell.X-size.X)/2, (i/columns+1)*cell.Y-size.Y)
		draw.NearestNeighbor.Scale(sheet, image.Rectangle{corner.Mul(scale), corner.Add(size).Mul(scale)}, img,
			img.Bounds(), draw.Over, nil)
	}
	file, err := os.Create(filepath.Join(*sheets, name+".png"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := png.Encode(file, sheet); err != nil {
		t.Fatal(err)
	}
}

// TestContactSheets is for whoever changes the art: go test -run Sheets -sheets DIR
func TestContactSheets(t *testing.T) {
	if *sheets == "" {
		t.Skip("give -sheets a folder")
	}
	var roster, poses, backdrops, specials []image.Image
	for cursor := range rules.Roster {
		roster = append(roster, Standing(cursor, 0))
	}
	for pose := range rules.CrouchPunch {
		for _, step := range []int{0, 1, 3}[:1+2*bit(pose == rules.KO || pose == rules.Walk || pose == rules.Thrown)] {
			poses = append(poses, fighterCels.get(fighterArt{pose: pose, step: step}, 1).sprite.Image())
		}
	}
	for move := rules.Punch; move <= rules.Throw; move++ {
		for _, step := range []int{stepWoundUp, stepStrike, stepRecovering} {
			poses = append(poses,
				fighterCels.get(fighterArt{cursor: int(move), move: move, step: step}, 1).sprite.Image())
		}
	}
	for cursor := range stages {
		backdrops = append(backdrops, new(Painter).Paint(showSpecial(cursor, 0, 6), All).Image())
	}
	shown := map[[2]int]bool{}
	for cursor, character := range rules.Roster {
		for index, special := range character.Specials {
			key := [2]int{
				int(special.Move), int(special.Button) + int(character.Fireball)*bit(special.Move == rules.Hadouken),
			}
			if !shown[key] {
				shown[key] = true
				ticks := 3 + 6*min(len(special.Move.Data().Shots), 1)
				specials = append(specials, new(Painter).Paint(showSpecial(cursor, index, ticks),
					0).Image().SubImage(image.Rect(40, 30, 190, Height)))
			}
		}
	}
	writeSheet(t, "roster", 6, 4, image.Pt(60, 72), roster)
	writeSheet(t, "poses", 8, 3, image.Pt(66, 72), poses)
	writeSheet(t, "stages", 4, 2, image.Pt(Width, Height), backdrops)
	writeSheet(t, "specials", 6, 2, image.Pt(150, 130), specials)
}
