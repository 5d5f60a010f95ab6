package fireflies

import (
	"image"
	"slices"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/games/gametest"
	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/sdk/train"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestContract(t *testing.T) {
	gametest.Run(t, must(Settings{}.Open()), gametest.Options{
		MaxTicks:   countdownTicks + defaultSeconds*tickRate + closingTicks,
		SteadyTick: 100,
		Messages:   [][]byte{[]byte(`{"t":"input","x":1,"y":-1,"dash":true}`), {byte(scene.Buttons), scene.ButtonUp}},
	})
}

func TestADashStealsWhatFitsInTheNet(t *testing.T) {
	m := meadow{tick: countdownTicks}
	m.catchers[0] = catcher{at: image.Pt(1000, 800), net: 3, held: scene.ButtonRight | scene.ButtonA}
	m.catchers[1] = catcher{at: image.Pt(1150, 800), net: 4}
	m.step()
	if thief, victim := m.catchers[0], m.catchers[1]; thief.net != netSize || victim.net != 0 || victim.dizzy == 0 {
		t.Errorf("the thief is %+v and the victim %+v", thief, victim)
	}
}

// fetchOne is a policy that goes for the nearest firefly, and takes it home.
func fetchOne(seen *observation) int64 {
	goal := seen.Flies[0]
	if seen.You.Net > 0 {
		goal = seen.Home
	}
	const deadZone = 0.04
	way := image.Pt(sign(float64(int(goal.X/deadZone))), sign(float64(int(goal.Y/deadZone))))
	return int64(slices.Index(actions, action{way: way}))
}

func TestAPolicyScoresInABatchFromEitherSide(t *testing.T) {
	catalog := games.Catalog{must(Settings{}.Open())}
	for seat := range seats {
		config := train.Config{Games: catalog, Game: Name, Matches: 1, Seats: []int{seat}, FrameSkip: 1}
		batch := must(train.NewBatch(config))
		out := batch.NewBuffers()
		must(0, batch.Reset(1, out))
		for !out.Dones[0] {
			must(0, batch.Step([]int64{fetchOne(features.In[observation](out.Observations))}, out))
		}
		if score := must(batch.Result(0)).Seats[seat].Score; score < 10 {
			t.Errorf("seat %d scored %d", seat, score)
		}
	}
}
