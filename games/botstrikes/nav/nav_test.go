package nav_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/testkit/racecheck"
)

func load(t testing.TB, name string) *maps.Map {
	m, err := maps.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func parse(t testing.TB, text string) *level.Level {
	l, err := level.Parse("test.bsm", []byte("bsm 1\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func length(path []nav.Waypoint) (metres float32) {
	for i := 1; i < len(path); i++ {
		metres += path[i].Position.Dist(path[i-1].Position)
	}
	return metres
}

// walk plays a bot's whole loop, with the motor limits and a command queue's delay, and returns the
// ticks that it took. spin turns the view steadily instead of looking ahead.
func walk(t *testing.T, l *level.Level, f *nav.Follower, from, to geom.Vec, spin float32) int {
	t.Helper()
	s := wire.Snapshot{HasMotor: true, Player: wire.Player{Position: from, Grounded: true, Alive: true}}
	var queue [2]wire.UserCmd
	f.Reset()
	for tick := range 60 * wire.TickRate {
		steering := f.Steer(&s.Player, s.Motor.Yaw.Degrees(), to)
		if steering.Progress == nav.Arrived && s.Player.Position.Dist(to) < 1.2 {
			return tick
		} else if steering.Progress != nav.Moving {
			t.Fatalf("from %v to %v: progress %d at %v", from, to, steering.Progress, s.Player.Position)
		}
		yaw, _ := steering.Look.Sub(s.Player.Position).Angles()
		if spin != 0 {
			yaw = spin * float32(tick)
		}
		physics.Predict(l, &s, queue[tick%2])
		queue[tick%2] = wire.UserCmd{Buttons: steering.Keys, Yaw: wire.YawOf(yaw)}
	}
	t.Fatalf("from %v to %v: stuck at %v on the way to %v", from, to, s.Player.Position, f.Path())
	return 0
}

func TestAFollowerGetsEverywhereWithoutDawdling(t *testing.T) {
	trips := 600
	if testing.Short() {
		trips = 30
	}
	for _, name := range maps.Names() {
		m := load(t, name)
		random := rand.New(rand.NewPCG(1, 2))
		f := nav.NewFollower(m.Mesh())
		for trip := range trips {
			from, _ := m.Mesh().RandomPoint(m.Bounds, random)
			to, _ := m.Mesh().RandomPoint(m.Bounds, random)
			path, ok := f.Finder.Find(nil, from, to)
			if !ok {
				t.Fatalf("%s: no path from %v to %v", name, from, to)
			}
			seconds := float32(walk(t, m.Level, f, from, to, float32(trip%3))) / wire.TickRate
			if limit := 3 + 1.3*length(path)/physics.RunSpeed(wire.Rifle); seconds > limit {
				t.Errorf("%s: %.1f s from %v to %v by %v, want under %.1f", name, seconds, from, to, path, limit)
			}
		}
	}
}

// junkyard is a map of boxes, slabs, ramps and stairs, off the lattice and through each other.
func junkyard(t *testing.T, random *rand.Rand) *level.Level {
	text := "box -20,-1,-20 20,0,20\nspawn free -19,0,-19 0\n"
	between := func(low, high float64) float64 { return low + random.Float64()*(high-low) }
	for i := range 40 {
		x := between(-17, 12)
		z := between(-17, 12)
		width := between(0.2, 5)
		depth := between(0.2, 5)
		kind := "box"
		way := ""
		y := 0.0
		height := between(0.1, 2.5)
		switch i % 5 {
		case 0, 1:
			kind, way = []string{"ramp", "stairs"}[i%5], []string{"+x", "-x", "+z", "-z"}[random.IntN(4)]
			height = between(0.2, 0.9) * min(width, depth)
		case 2:
			y = between(1, 2.5)
			height = 0.2
		}
		text += fmt.Sprintf("%s %.2f,%.2f,%.2f %.2f,%.2f,%.2f %s\n", kind, x, y, z, x+width, y+height, z+depth, way)
	}
	return parse(t, text)
}

func TestAFollowerCrossesUntidyMaps(t *testing.T) {
	yards := uint64(30)
	if testing.Short() {
		yards = 3
	}
	for seed := range yards {
		random := rand.New(rand.NewPCG(seed, 0))
		l := junkyard(t, random)
		mesh := nav.Build(l)
		f := nav.NewFollower(mesh)
		home := l.Spawns[level.Free][0].Position
		for trip := range 20 {
			to, _ := mesh.RandomPoint(l.Bounds, random)
			walk(t, l, f, home, to, float32(trip%3))
		}
	}
}

func TestEveryNamedPointAndSpawnIsReachable(t *testing.T) {
	for _, name := range maps.Names() {
		m := load(t, name)
		f := nav.NewFollower(m.Mesh())
		home := m.Spawns[level.Attack][0].Position
		for _, point := range slices.Concat(m.Points, m.Spawns[level.Free], m.Spawns[level.Defend]) {
			walk(t, m.Level, f, home, point.Position, 0)
			walk(t, m.Level, f, point.Position, home, 0)
		}
	}
}

func TestWalkingLegsNeverCrossASolid(t *testing.T) {
	for _, name := range maps.Names() {
		m := load(t, name)
		random := rand.New(rand.NewPCG(3, 4))
		f := nav.NewFinder(m.Mesh())
		for range 300 {
			from, _ := m.Mesh().RandomPoint(m.Bounds, random)
			to, _ := m.Mesh().RandomPoint(m.Bounds, random)
			path, _ := f.Find(nil, from, to)
			for i := 1; i < len(path); i++ {
				feet, end := path[i-1].Position, path[i].Position
				for path[i].Move == nav.Walk && feet.Flat().Dist(end.Flat()) > 0.1 {
					feet = feet.Add(end.Sub(feet).Flat().Limit(0.1))
					near := m.Near(feet)
					feet.Y = near.Floor(feet.Up(level.StepHeight))
					if !near.Fits(feet, physics.Height(path[i].Crouch)) {
						t.Fatalf("%s: leg %d of %v is blocked at %v", name, i, path, feet)
					}
				}
			}
		}
	}
}

func TestWhatAPathCanCross(t *testing.T) {
	const corridor = "box -10,-1,-1 10,0,1\nspawn free -8,0,0 0\n"
	for name, c := range map[string]struct {
		obstacle string
		goalY    float32
		move     nav.Move
		crouch   bool
		blocked  bool
	}{
		"a step":            {obstacle: "box 0,0,-1 10,0.45,1", goalY: 0.45},
		"a ledge":           {obstacle: "box 0,0,-1 10,1,1", goalY: 1, move: nav.Jump},
		"a high ledge":      {obstacle: "box 0,0,-1 10,1.2,1", goalY: 1.2, blocked: true},
		"a steep ramp":      {obstacle: "ramp 0,0,-1 3,3,1 +x\nbox 3,0,-1 10,3,1", goalY: 3},
		"steep stairs":      {obstacle: "stairs 0,0,-1 3,3,1 +x\nbox 3,0,-1 10,3,1", goalY: 3},
		"a low wall":        {obstacle: "cover 0.1,0,-1 0.7,0.9,1", move: nav.Drop},
		"a low fence":       {obstacle: "cover 0.1,0,-1 0.2,0.9,1", move: nav.Drop},
		"a thin wall":       {obstacle: "cover 0.2,0,-1 0.22,3,1", blocked: true},
		"a crawlway":        {obstacle: "box 0,1.4,-1 2,3,1", crouch: true},
		"a door a metre in": {obstacle: "box 0,0,-1 1,3,-0.5\nbox 0,0,0.5 1,3,1"},
		"a slit":            {obstacle: "box 0,0,-2 1,3,-0.3\nbox 0,0,0.3 1,3,2", blocked: true},
	} {
		t.Run(name, func(t *testing.T) {
			l := parse(t, corridor+c.obstacle)
			f := nav.NewFollower(nav.Build(l))
			from := geom.Vec{X: -8}
			to := geom.Vec{X: 8, Y: c.goalY}
			path, ok := f.Finder.Find(nil, from, to)
			if ok == c.blocked {
				t.Fatalf("path %v", path)
			}
			if ok {
				if !slices.ContainsFunc(path, func(w nav.Waypoint) bool {
					return w.Move == c.move && w.Crouch == c.crouch
				}) {
					t.Errorf("path %v has no move %d with crouch %v", path, c.move, c.crouch)
				}
				walk(t, l, f, from, to, 0)
				walk(t, l, f, to, from, 0)
			}
		})
	}
}

func TestOpenGroundIsCrossedNearlyStraight(t *testing.T) {
	l := parse(t, "box -40,-1,-40 40,0,40\nspawn free 0,0,0 0")
	random := rand.New(rand.NewPCG(5, 6))
	mesh := nav.Build(l)
	f := nav.NewFinder(mesh)
	for range 200 {
		from, _ := mesh.RandomPoint(l.Bounds, random)
		to, _ := mesh.RandomPoint(l.Bounds, random)
		if path, _ := f.Find(nil, from, to); length(path) > 1.03*from.Dist(to) {
			t.Fatalf("%.1f m for a straight %.1f: %v", length(path), from.Dist(to), path)
		}
	}
}

func TestAPathKeepsAwayFromThreats(t *testing.T) {
	l := parse(t, "box -30,-1,-10 30,0,40\nbox -20,0,5 20,3,30\nspawn free -25,0,0 0")
	f := nav.NewFinder(nav.Build(l))
	short, _ := f.Find(nil, geom.Vec{X: -25, Z: 10}, geom.Vec{X: 25, Z: 10})
	f.Avoid = []geom.Vec{{}}
	safe, _ := f.Find(nil, geom.Vec{X: -25, Z: 10}, geom.Vec{X: 25, Z: 10})
	if short[1].Position.Z > 10 || !slices.ContainsFunc(safe, func(w nav.Waypoint) bool { return w.Position.Z > 30 }) {
		t.Errorf("short %v, safe %v", short, safe)
	}
}

func TestNearestPicksTheRightFloor(t *testing.T) {
	mesh := load(t, maps.Deathmatch).Mesh()
	for y, want := range map[float32]float32{0: 0, 1.6: 0, 2.5: 2.5, 4: 2.5} {
		if ground, _, ok := mesh.Nearest(geom.Vec{Y: y, Z: 9}, 3); !ok || ground.Y != want {
			t.Errorf("at height %v by the bridge: %v, %v", y, ground, ok)
		}
	}
	if ground, _, ok := mesh.Nearest(geom.Vec{X: 100}, 1000); ok {
		t.Errorf("far outside the map: %v", ground)
	}
}

func TestHidingSpotsAreCorners(t *testing.T) {
	l := parse(t, "box -5,-1,-5 5,0,5\nbox -6,0,-5 -5,3,5\nbox -5,0,-6 5,3,-5\nbox 5,0,-5 6,0.6,5\nspawn free 0,0,0 0")
	if spots := nav.Build(l).HidingSpots; !slices.Equal(spots, []geom.Vec{{X: -4.5, Z: -4.5}}) {
		t.Errorf("spots %v", spots)
	}
}

func TestFindingAllocatesNothing(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector allocates")
	}
	m := load(t, maps.Default)
	f := nav.NewFinder(m.Mesh())
	path := []nav.Waypoint(nil)
	allocs := testing.AllocsPerRun(100, func() {
		path, _ = f.Find(path[:0], m.Spawns[level.Attack][0].Position, m.Sites[0].Min)
	})
	if allocs > 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func BenchmarkBuild(b *testing.B) {
	l := load(b, maps.Default).Level
	for b.Loop() {
		b.ReportMetric(float64(len(nav.Build(l).Areas)), "areas")
	}
}

func BenchmarkFind(b *testing.B) {
	m := load(b, maps.Default)
	random := rand.New(rand.NewPCG(7, 8))
	f := nav.NewFinder(m.Mesh())
	path := []nav.Waypoint(nil)
	for b.Loop() {
		from, _ := m.Mesh().RandomPoint(m.Bounds, random)
		to, _ := m.Mesh().RandomPoint(m.Bounds, random)
		path, _ = f.Find(path[:0], from, to)
	}
}
