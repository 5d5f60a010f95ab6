package maps

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/physics"
)

func load(t testing.TB, name string) *Map {
	m, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAMapIsSharedByItsContents(t *testing.T) {
	if a, b := load(t, "KILN"), load(t, "kiln.bsm"); a != b || a.Mesh() != b.Mesh() {
		t.Error("the built-in map and its file were parsed apart")
	}
	kiln, _ := BuiltIn(Default)
	forged, _ := BuiltIn(Deathmatch)
	forged.Hash = kiln.Hash
	if m, err := Open(forged); err != nil || m.Title != "Crucible" {
		t.Errorf("a false hash opened %v, %v", m.Title, err)
	}
}

func TestABadFileIsNamedByItsPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.bsm")
	if err := os.WriteFile(path, []byte("bsm 1\n\nbox"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path); err == nil || !strings.HasPrefix(err.Error(), path+":3: ") {
		t.Errorf("got %v", err)
	}
}

func TestTheDefaultMapsLayout(t *testing.T) {
	m := load(t, Default)
	for _, attacker := range m.Spawns[level.Attack] {
		for _, defender := range m.Spawns[level.Defend] {
			if m.Visible(physics.Eye(attacker.Position, false), physics.Eye(defender.Position, false)) {
				t.Errorf("the spawns %v and %v see each other", attacker, defender)
			}
		}
	}
	for _, point := range m.Points {
		site, _, isPlant := strings.Cut(point.Name, "_plant_")
		if isPlant && !m.Sites[site[0]-'a'].Contains(point.Position) {
			t.Errorf("%s is outside its site", point.Name)
		}
		if m.AreaAt(point.Position) == "" {
			t.Errorf("%s has no call-out", point.Name)
		}
	}
}

// Whatever parses must also give a mesh that can be searched.
func FuzzMap(f *testing.F) {
	for _, name := range Names() {
		file, _ := BuiltIn(name)
		f.Add(file.Data)
	}
	f.Add([]byte(
		"bsm 1\nbox -3,-1,-3 3,0,3\nramp 0,0,0 2,1,2 +x\nstairs -3,0,0 -1,2,3 -z\nspawn free 1,0,-2 0\npoint p 1,1,1"))
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := level.Parse("fuzz.bsm", data)
		if err != nil {
			var line int
			_, scanErr := fmt.Sscanf(err.Error(), "fuzz.bsm:%d:", &line)
			if scanErr != nil && len(data) <= level.MaxBytes {
				t.Fatalf("no line in %q", err)
			}
			return
		}
		finder := nav.NewFinder(nav.Build(l))
		for _, point := range l.Points {
			if path, ok := finder.Find(nil, l.Spawns[level.Free][0].Position, point.Position); ok && len(path) == 0 {
				t.Fatal("an empty path")
			}
		}
	})
}
