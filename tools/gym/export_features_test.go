package gym_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/table"
	"github.com/arenad/arenad/tools/gym"
)

type exportedStep struct {
	Obs    []float32
	Action int
}

func TestAPolicysReplayExportsItsOwnActions(t *testing.T) {
	t.Run("every tick", func(t *testing.T) { checkOwnActions(t, 1) })
	t.Run("every fourth", func(t *testing.T) { checkOwnActions(t, 4) })
}

func checkOwnActions(t *testing.T, frameSkip int) {
	for _, c := range []struct {
		settings    games.Settings
		options     string
		observation string
		sameView    bool // angles in a replay are rounded
	}{
		{sshfighter.Settings{}, `{}`, "features", true},
		{crewrift.Settings{}, `{"startWaitTicks":1}`, "features", true},
		{botstrikes.Settings{}, `{"players":2,"warmup_seconds":1}`, "features", false},
		{botstrikes.Settings{}, `{"players":2,"warmup_seconds":1}`, "senses", false},
	} {
		game, err := c.settings.Open()
		require(t, err)
		task, err := features.Find(game, c.observation, "")
		require(t, err)
		recording, played := recordPolicy(t, game, task, c.options, frameSkip)
		player, err := recording.Play(games.Catalog{game})
		require(t, err)
		var out bytes.Buffer
		require(t, gym.ExportFeatures(&out, player, []int{0}, task, frameSkip))
		lines := json.NewDecoder(&out)
		same := 0
		for step, want := range played {
			var got exportedStep
			require(t, lines.Decode(&got))
			if c.sameView && !slices.Equal(got.Obs, want.Obs) {
				t.Fatalf("%s, step %d: the features differ", task.Game, step)
			}
			if got.Action == want.Action {
				same++
			}
		}
		// Keys that the game passes over, such as a rifle that is already in hand, cannot be told.
		if same < len(played)*9/10 {
			t.Errorf("%s %s: %d of %d actions are the policy's", task.Game, c.observation, same, len(played))
		}
	}
}

func recordPolicy(
	t *testing.T, game games.Game, task *features.Task, options string, frameSkip int,
) (*replay.Replay, []exportedStep) {
	setup, err := game.Prepare(games.Request{Purpose: games.Ladder, Seed: 1, Options: []byte(options)})
	require(t, err)
	match, err := table.New(table.Config{Game: game, Setup: setup, Record: true})
	require(t, err)
	match.JoinAll()
	seat, err := task.NewSeat(match.Match(), 0)
	require(t, err)
	random := rand.New(rand.NewPCG(1, 1))
	steps := make([]exportedStep, 400/frameSkip)
	for i := range steps {
		step := exportedStep{make([]float32, len(task.Features)), random.IntN(len(task.Actions))}
		seat.Observe(unsafe.Slice((*byte)(unsafe.Pointer(&step.Obs[0])), task.ObservationBytes()))
		seat.Choose(step.Action)
		for range frameSkip {
			_ = match.Input(0, seat.Input(nil))
			match.Step()
		}
		steps[i] = step
	}
	return match.Replay(), steps
}

func require(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPressInAnyTickOfAStepIsItsAction(t *testing.T) {
	game, err := sshfighter.Settings{}.Open()
	require(t, err)
	task, err := features.Find(game, "", "")
	require(t, err)
	setup, err := game.Prepare(games.Request{Purpose: games.Ladder, Seed: 1})
	require(t, err)
	match, err := table.New(table.Config{Game: game, Setup: setup, Record: true})
	require(t, err)
	match.JoinAll()
	seat, err := task.NewSeat(match.Match(), 0)
	require(t, err)
	for _, name := range []string{
		"forward", "special2", "forward", "forward", "back", "back", "back", "back", "kick", "back",
	} {
		seat.Choose(slices.Index(task.Actions, name))
		require(t, match.Input(0, seat.Input(nil)))
		match.Step()
	}
	player, err := match.Replay().Play(games.Catalog{game})
	require(t, err)
	var out bytes.Buffer
	require(t, gym.ExportFeatures(&out, player, []int{0}, task, 4))
	var got []string
	for lines := json.NewDecoder(&out); lines.More(); {
		var step exportedStep
		require(t, lines.Decode(&step))
		got = append(got, task.Actions[step.Action])
	}
	if want := []string{"special2", "back", "kick"}; !slices.Equal(got, want) {
		t.Errorf("the actions are %v, not %v", got, want)
	}
}
