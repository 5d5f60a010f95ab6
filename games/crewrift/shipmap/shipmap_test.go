package shipmap_test

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/builtin"
	"github.com/arenad/arenad/games/crewrift/crewtest"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

func checksum(m *shipmap.Mask) uint32 {
	pixels := make([]byte, m.Width*m.Height)
	for i := range pixels {
		if m.At(i%m.Width, i/m.Width) {
			pixels[i] = 1
		}
	}
	return crc32.ChecksumIEEE(pixels)
}

func TestCroatoanLoadsAsOnTheOriginal(t *testing.T) {
	_, m := crewtest.Croatoan(t)
	if floor, walls := checksum(&m.Floor), checksum(&m.Walls); floor != 0xd7736ed6 || walls != 0x7165c14c {
		t.Errorf("floor %08x, walls %08x", floor, walls)
	}
	var want shipmap.Map
	text, _ := os.ReadFile(testenv.Corpus(t, "crewrift/croatoan/derived-map.json"))
	if err := json.Unmarshal(text, &want); err != nil {
		t.Fatal(err)
	}
	sameTask := func(a, b shipmap.Task) bool { return a.Rect == b.Rect && a.HomeDistance == b.HomeDistance }
	sameVent := func(a, b shipmap.Vent) bool { return a.Rect == b.Rect }
	if m.Home != want.Home || m.Button != want.Button || !slices.Equal(m.Rooms, want.Rooms) ||
		!slices.EqualFunc(m.Tasks, want.Tasks, sameTask) || !slices.EqualFunc(m.Vents, want.Vents, sameVent) {
		t.Errorf("home %v, button %v, tasks %v, vents %v, rooms %v", m.Home, m.Button, m.Tasks, m.Vents, m.Rooms)
	}
}

var (
	size      = image.Pt(40, 40)
	whole     = image.Rectangle{Max: size}
	allFloor  = crewtest.Cel(1, whole, bytes.Repeat([]byte{1}, 4*size.X*size.Y))
	plainRoom = crewtest.Aseprite(size, 32, allFloor)
	oneTask   = string(crewtest.Resources(map[string][]image.Rectangle{"task": {image.Rect(2, 2, 6, 6)}}))
)

func TestResourcesAsPeopleSaveThem(t *testing.T) {
	clean := oneTask +
		"/* vents */\nleft: 1px;\n/* Vent1 */\nleft: 1px;\ntop: 2px;\nwidth: 3px;\nheight: 4px;\nborder: 1px " +
		"solid #00FF00;\n"
	want, err := shipmap.Parse([]byte(clean), plainRoom)
	if err != nil || len(want.Tasks) != 1 || len(want.Vents) != 1 || len(want.Rooms) != 0 {
		t.Fatalf("%+v, %v", want, err)
	}
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":      "\ufeff" + clean,
		"capitals": strings.ToUpper(clean), "indented": strings.ReplaceAll(clean, "\n", "  \n\n\t"),
	} {
		if got, err := shipmap.Parse([]byte(text), plainRoom); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestEveryDepthAndCelsOffTheCanvas(t *testing.T) {
	over := image.Rect(-3, -3, 50, 20)
	count := over.Dx() * over.Dy()
	newPalette := crewtest.Chunk(0x2019, slices.Concat([]byte{2, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, make([]byte, 8),
		[]byte{1, 0, 9, 9, 9, 255, 1, 0, 'x'}))
	oldPalette := crewtest.Chunk(0x0004, []byte{1, 0, 1, 1, 9, 9, 9})
	for _, c := range []struct {
		depth          int
		pixel, palette []byte
	}{
		{32, []byte{9, 9, 9, 255}, oldPalette}, {16, []byte{9, 255}, oldPalette}, {8, []byte{1}, newPalette}, {8,
			[]byte{1}, oldPalette},
	} {
		pixels := bytes.Repeat(c.pixel, count)
		m, err := shipmap.Parse([]byte(oneTask),
			crewtest.Aseprite(size, c.depth, c.palette, crewtest.Cel(0, over, pixels), crewtest.Cel(1, over, pixels)))
		if err != nil {
			t.Fatalf("depth %d: %v", c.depth, err)
		}
		if m.Picture.NRGBAAt(39, 19) != (color.NRGBA{9, 9, 9, 255}) || !m.Floor.At(0, 19) ||
			m.Floor.At(0, 20) || m.Floor.At(-1, 0) {
			t.Errorf("depth %d is misread", c.depth)
		}
	}
}

func TestBrokenMapsNameTheCause(t *testing.T) {
	island := crewtest.Cel(1, image.Rect(0, 1, 21, 2), slices.Concat([]byte{0, 1}, make([]byte, 38), []byte{0, 1}))
	flipped := bytes.Clone(builtin.Aseprite)
	flipped[len(flipped)-1] ^= 1
	for want, c := range map[string]struct {
		resources string
		aseprite  []byte
	}{
		`line 2: left is "2.5px"`:        {strings.Replace(oneTask, "2px", "2.5px", 1), plainRoom},
		`line 6: background is "red"`:    {strings.Replace(oneTask, "#ff0000", "red", 1), plainRoom},
		"not inside the 40 x 40 picture": {strings.Replace(oneTask, "2px", "38px", 1), plainRoom},
		"no /* task */":                  {"", plainRoom},
		"more than 256":                  {strings.Repeat(oneTask, 257), plainRoom},
		"larger than":                    {strings.Repeat(" ", shipmap.MaxResourceBytes+1), plainRoom},
		"not in the Aseprite format":     {oneTask, []byte("\x89PNG\r\n")},
		"cut short":                      {oneTask, plainRoom[:200]},
		"each side must be 1 to 2048":    {oneTask, crewtest.Aseprite(image.Pt(60000, 60000), 32)},
		"24 bits":                        {oneTask, crewtest.Aseprite(size, 24)},
		"layer 1: damaged pixels":        {oneTask, crewtest.Aseprite(size, 32, crewtest.Cel(1, whole, nil))},
		"layer 2: damaged pixels":        {oneTask, flipped},
		"no floor near the home point":   {oneTask, crewtest.Aseprite(size, 32)},
		"to task 0":                      {oneTask, crewtest.Aseprite(size, 16, island)},
	} {
		_, err := shipmap.Parse([]byte(c.resources), c.aseprite)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFilesPackIntoOneMapThatIsParsedOnce(t *testing.T) {
	stem := filepath.Join(t.TempDir(), "room")
	_ = os.WriteFile(stem+".resources", []byte(oneTask), 0o600)
	if _, err := shipmap.ReadFiles(stem + ".resources"); err == nil || !strings.Contains(err.Error(), "room.aseprite") {
		t.Errorf("without its picture: %v", err)
	}
	_ = os.WriteFile(stem+".aseprite", plainRoom, 0o600)
	var maps []*shipmap.Map
	for _, path := range []string{stem, stem + ".resources", stem + ".aseprite"} {
		packed, err := shipmap.ReadFiles(path)
		if err != nil || packed.Name != "room" {
			t.Fatal(packed, err)
		}
		m, _ := shipmap.Load(packed)
		maps = append(maps, m)
	}
	if maps[0] != maps[1] || maps[0] != maps[2] {
		t.Error("one map was parsed more than once")
	}
	if _, err := shipmap.Load(games.NewMap("other", []byte("crewmap1\xff\xff\xff\xff"))); err == nil {
		t.Error("a damaged pack loads")
	}
}

func TestShadowedFollowsItsDefinition(t *testing.T) {
	m, _ := shipmap.Load(shipmap.Pack(builtin.Name, builtin.Resources, builtin.Aseprite))
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.SampledFrom(m.Tasks).Draw(t, "task").Spot
		for i := rapid.IntRange(0, 30).Draw(t, "first"); i < 128*128; i += 31 {
			dx := i%128 - 64
			dy := i/128 - 64
			want := false
			for n, k := max(dx, -dx, dy, -dy), 1; k <= n; k++ {
				want = want || m.BlocksSight(from.X+dx*k/n, from.Y+dy*k/n)
			}
			if m.Shadowed(from, image.Pt(dx, dy)) != want {
				t.Fatalf("offset %d, %d", dx, dy)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	small := image.Rect(0, 0, 8, 8)
	f.Add([]byte(oneTask), crewtest.Aseprite(small.Max, 16, crewtest.Cel(1, small, bytes.Repeat([]byte{1}, 128))))
	f.Add([]byte(oneTask+strings.Replace(oneTask, "task", "vent-", 1)),
		crewtest.Aseprite(small.Max, 8, crewtest.Chunk(0x0004, []byte{1, 0, 1, 1, 9, 9, 9}),
			crewtest.Cel(1, small, bytes.Repeat([]byte{1}, 64))))
	f.Fuzz(func(t *testing.T, resources, aseprite []byte) {
		m, err := shipmap.Parse(resources, aseprite)
		if err != nil {
			return
		}
		for _, task := range m.Tasks {
			if !m.Floor.At(task.Spot.X, task.Spot.Y) {
				t.Errorf("task %+v is off the floor", task)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := shipmap.Parse(builtin.Resources, builtin.Aseprite); err != nil {
			b.Fatal(err)
		}
	}
}
