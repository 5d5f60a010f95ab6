package rules

import (
	"math"
	"math/bits"
	"slices"

	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// A list of tasks is drawn again until walking it costs about the same as everyone else's.
const routeTarget, routeTolerance, routeDraws = 1500, 50, 11

func (g *Game) deal() {
	g.arrangeHomes()
	g.dealRoles()
	pool := make([]int, len(g.Map.Tasks))
	for id := range pool {
		pool[id] = id
	}
	slices.SortStableFunc(pool, func(a, b int) int { return g.Map.Tasks[b].HomeDistance - g.Map.Tasks[a].HomeDistance })
	for i := range g.Players {
		p := &g.Players[i]
		if p.Role == Crew {
			p.Tasks = g.drawTasks(pool)
			g.TasksLeft += len(p.Tasks)
		}
		g.emit(Event{Type: "deal", Slot: p.Slot, Target: None, Role: p.Role, Tasks: p.Tasks})
	}
	g.recordSeats(true)
}

func (g *Game) dealRoles() {
	var free []*Player
	for i := range g.Players {
		p := &g.Players[i]
		switch g.Config.slot(p.Slot).Role {
		case NoRole:
			free = append(free, p)
		case Imposter:
			p.Role = Imposter
			g.imposters++
		}
	}
	for j := len(free) - 1; j > 0; j-- {
		k := g.random.upto(j)
		free[j], free[k] = free[k], free[j]
	}
	for _, p := range free {
		if g.imposters < g.Config.Imposters(len(g.Players)) {
			p.Role = Imposter
			g.imposters++
		}
	}
}

func (g *Game) drawTasks(pool []int) (best []int) {
	bestMiss := math.MaxInt
	for draw := 0; draw < routeDraws && bestMiss > routeTolerance; draw++ {
		sample := slices.Clone(pool)
		for i := range g.Config.TasksPerPlayer {
			k := i + g.random.upto(len(sample)-1-i)
			sample[i], sample[k] = sample[k], sample[i]
		}
		sample = sample[:g.Config.TasksPerPlayer]
		if miss := abs(routeCost(g.Map.Tasks, sample) - routeTarget); miss < bestMiss {
			best, bestMiss = sample, miss
		}
	}
	return best
}

// routeCost goes from home to the nearest task left, again and again. Only the first leg heeds walls.
func routeCost(stations []shipmap.Task, sample []int) (cost int) {
	left := slices.Sorted(slices.Values(sample))
	var at *shipmap.Task
	for len(left) > 0 {
		nearest, shortest := 0, math.MaxInt
		for i, id := range left {
			leg := stations[id].HomeDistance
			if at != nil {
				gap := stations[id].Spot.Sub(at.Spot)
				leg = abs(gap.X) + abs(gap.Y)
			}
			if leg < shortest {
				nearest, shortest = i, leg
			}
		}
		cost += shortest
		at = &stations[left[nearest]]
		left = slices.Delete(left, nearest, nearest+1)
	}
	return cost
}

// random is xoroshiro128+ with its original rotations, seeded as the original server seeds it.
type random struct{ a, b uint64 }

func newRandom(seed int64) random {
	if seed == 0 {
		seed = math.MaxInt32
	}
	r := random{uint64(seed >> 16), uint64(seed & 0xFFFF)}
	var jumped random
	for _, word := range [...]uint64{0xBEAC0467EBA5FACB, 0xD86B048B86AA9922} {
		for i := range 64 {
			if word>>i&1 != 0 {
				jumped.a ^= r.a
				jumped.b ^= r.b
			}
			r.next()
		}
	}
	jumped.next()
	return jumped
}

func (r *random) next() uint64 {
	sum, mix := r.a+r.b, r.a^r.b
	r.a, r.b = bits.RotateLeft64(r.a, 55)^mix^mix<<14, bits.RotateLeft64(mix, 36)
	return sum
}

// upto gives 0 to most, inclusive.
func (r *random) upto(most int) int {
	if most == 0 {
		return 0
	}
	for {
		if v := r.next(); v <= math.MaxUint64-math.MaxUint64%uint64(most) {
			return int(v % uint64(most+1))
		}
	}
}
