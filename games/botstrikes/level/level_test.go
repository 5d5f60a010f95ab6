package level

import (
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/arenad/arenad/games/botstrikes/geom"
)

const sample = `bsm 1
# a comment
material stone #a0b0c0 # another
box -10,-1,-10 10,0,10 stone
cover 1,0,-5 1.2,3,5
box 4,0,-5 5,3,5
ramp -8,0,6 -4,2,9 +x
spawn attack -3,0.2,0 90 home
site b 6,0,0 9,3,3
supply attack -3,0,0 4
point top -4.4,2,7
area middle -5,0,-5 5,5,5
`

func parse(t testing.TB, text string) *Level {
	t.Helper()
	l, err := Parse("test.bsm", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestSample(t *testing.T) {
	l := parse(t, sample)
	home := Point{"home", geom.Vec{X: -3}, 90}
	if got, _ := l.Point("HOME"); got != home || l.Spawns[Defend][0] != home || l.Spawns[Free][0] != home {
		t.Errorf("a spawn is put on the floor, named and lent to the other roles: %v, %v", got, l.Spawns)
	}
	if l.Materials[l.Solids[0].Material] != (Material{"stone", 0xa0b0c0}) || l.Sites[0] != (geom.Box{}) ||
		l.Sites[1].Max.X != 9 {
		t.Errorf("materials %v, sites %v", l.Materials, l.Sites)
	}
	if l.AreaAt(home.Position) != "middle" || l.AreaAt(geom.Vec{X: 9}) != "" ||
		!l.Supplies[Attack].Contains(geom.Vec{}) || l.Supplies[Defend].Contains(geom.Vec{}) {
		t.Error("wrong area or supply zone")
	}
	bullet := geom.NewRay(geom.Vec{Y: 1}, geom.Vec{X: 8, Y: 1})
	if cover, stop := l.TraceBullet(&bullet); cover != 1.0/8 || stop != 4.0/8 {
		t.Errorf("a bullet enters cover at %v and stops at %v", cover, stop)
	}
	if share, _ := l.Trace(geom.Vec{X: -10, Y: 1, Z: 7}, geom.Vec{Y: 1, Z: 7}); geom.Abs(share-0.4) > 1e-6 {
		t.Errorf("a ray meets the ramp at %v", share)
	}
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"CRLF":              strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(sample, "\n", "\r"),
		"BOM":               "\ufeff" + sample,
		"UTF-16":            utf16,
		"capitals":          strings.ToUpper(sample),
		"tabs and spaces":   strings.NewReplacer(" ", "\t", ",", ", ").Replace(sample),
		"blank lines":       "\n# first\n" + strings.ReplaceAll(sample, "\n", " \n\n"),
		"typographic minus": strings.ReplaceAll(sample, "-", "\u2212"),
	} {
		if !reflect.DeepEqual(parse(t, text), parse(t, sample)) {
			t.Errorf("%s: another map", name)
		}
	}
}

func TestErrorsNameFileLineAndCause(t *testing.T) {
	for line, want := range map[string]string{
		"bocks 0,0,0 1,1,1":          `unknown statement "bocks"`,
		"rmap 0,0,0 1,1,1":           `did you mean "ramp"?`,
		"box 0,0,0 1,1":              "z is missing; the form is: box X,Y,Z X,Y,Z [MATERIAL]",
		"box 0,0,0 1,1,1 ston":       `did you mean "stone"?`,
		"box 0,0,0 1,1,1 stone more": `unexpected "more"`,
		"box 0,0,0 1,0,1":            "must differ",
		"box 0,0,0 1,1,300":          "from -256 to 256",
		"box 0,0,0 1,1,NaN":          `not "nan"`,
		"ramp 0,0,0 1,2,1 +x":        "steeper than 45",
		"stairs 0,0,0 1,1,1 north":   "+x, -x, +z, -z",
		"material mud brown":         "six hex digits",
		"point home 0,0,0":           "already on line 8",
		"point 9lives 0,0,0":         "a name is",
		"site b 0,0,0 1,1,1":         "already on line 9",
		"point wall 4.5,0,0":         "inside the solid on line 6",
		"spawn free 0,2,8 0":         "no floor",
		"spawn free 200,0,0 0":       "no floor",
		"spawn terrorist 0,0,0 0":    "free, attack, defend",
		"title \x1b[2J":              "plain text",
	} {
		_, err := Parse("my.bsm", []byte(sample+line+"\n# the end"))
		if err == nil || !strings.HasPrefix(err.Error(), "my.bsm:13: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	for want, text := range map[string]string{
		`:1: not an arenad map`:    "\x89PNG",
		":1: the map has no floor": "",
		":2: the map has no spawn": "bsm 1\nbox 0,0,0 1,1,1",
		":258: more than 256":      "bsm 1\n" + strings.Repeat("box 0,0,0 1,1,1\n", 1000),
		":5: the map is too large": "bsm 1\n" + strings.Repeat("box -256,0,-256 256,1,256\n", 1000),
		"at most 16384 solids":     "bsm 1\n" + strings.Repeat("stairs 0,0,0 200,200,1 +x\n", 1000),
		"at most 1048576 bytes":    strings.Repeat("#", MaxBytes+1),
	} {
		if _, err := Parse("my.bsm", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func kiln(t testing.TB) *Level {
	text, err := os.ReadFile("../maps/kiln.bsm")
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

// anywhere is often on whole metres, where rays run along faces and cell borders.
func anywhere(random *rand.Rand) geom.Vec {
	p := geom.Vec{X: random.Float32()*100 - 50, Y: random.Float32() * 4, Z: random.Float32()*90 - 45}
	if random.IntN(3) == 0 {
		p = geom.Vec{X: geom.Round(p.X), Y: geom.Round(p.Y), Z: geom.Round(p.Z / 20)}
	}
	return p
}

func TestTheIndexAgreesWithTryingEverySolid(t *testing.T) {
	l := kiln(t)
	random := rand.New(rand.NewPCG(1, 1))
	var blocker *Solid
	for range 20000 {
		from := anywhere(random)
		to := anywhere(random)
		r := geom.NewRay(from, to)
		want := float32(1)
		for i := range l.Solids {
			if share, ok := l.Solids[i].hit(&r); ok {
				want = min(want, share)
			}
		}
		if got, _ := l.Trace(from, to); got != want || l.VisiblePast(from, to, &blocker) != (want == 1) {
			t.Fatalf("from %v to %v: %v, want %v", from, to, got, want)
		}
	}
}

func BenchmarkVisible(b *testing.B) {
	l := kiln(b)
	random := rand.New(rand.NewPCG(1, 1))
	for b.Loop() {
		l.Visible(l.Points[random.IntN(len(l.Points))].Position.Up(1.6),
			l.Points[random.IntN(len(l.Points))].Position.Up(1.6))
	}
}
