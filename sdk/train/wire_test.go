package train

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/sshfighter/wire"
	"github.com/arenad/arenad/sdk/botstrikes"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func floats(observation []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(&observation[0])), len(observation)/4)
}

// A remote plays a batch's match again, through the wire.
type remote struct {
	players []Player
	tick    func()
}

// linkedRemote has a Client on a link for each of the caller's seats.
func linkedRemote(t *testing.T, b *Batch, seed int64, format string) remote {
	twin := must(b.start(seed))
	var r remote
	var links []games.Link
	hear := func() {
		for i, link := range links {
			link.Observe(func(message []byte) { must(0, r.players[i].(Client).Hear(message)) })
		}
	}
	for _, p := range twin.players {
		client := b.NewPlayer().(Client)
		if b.Game == "sshfighter" {
			must(0, client.Hear(fmt.Appendf(nil, `{"t":"matchStart","role":%q}`, wire.SideNames[p.number])))
		}
		r.players, links = append(r.players, client), append(links, must(twin.Match().NewLink(p.number, format, nil)))
	}
	hear()
	r.tick = func() {
		if twin.Match().Status() != games.Running {
			return
		}
		for i, link := range links {
			input, answered, err := link.Receive(nil, r.players[i].(Client).Reply(nil))
			if !answered || err != nil {
				t.Fatalf("the reply was not an answer: %v", err)
			}
			if err := twin.Input(twin.players[i].number, input); err != nil {
				t.Fatal(err)
			}
		}
		twin.Step()
		hear()
	}
	return r
}

// gymRemote goes through the very bytes of a BotStrikes agent.
func gymRemote(b *Batch, seed int64) remote {
	gym := must(botstrikes.NewGym(seed, string(b.config.Setup)))
	var r remote
	for seat := range gym.Seats() {
		r.players = append(r.players, b.NewPlayer())
		r.players[seat].(Shooter).Hear(gym.Snapshot(seat), gym.Map())
	}
	r.tick = func() {
		var actions []botstrikes.Action
		for _, p := range r.players {
			actions = append(actions, p.(Shooter).Action())
		}
		must(0, gym.Step(actions))
		for seat, p := range r.players {
			p.(Shooter).Hear(gym.Snapshot(seat), gym.Map())
		}
	}
	return r
}

// agree plays the same actions in a batch and on the wire, and notes the features that were ever set.
func agree(t *testing.T, b *Batch, seed int64, r remote, steps int, used map[string]bool) {
	out := b.NewBuffers()
	seen := make([]byte, b.ObservationBytes())
	must(0, b.Reset(seed, out))
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	actions := make([]int64, len(r.players))
	for step := 0; step < steps && !out.Dones[0]; step++ {
		for row, p := range r.players {
			p.Observe(seen)
			want := out.Observations[row*len(seen):][:len(seen)]
			for i, name := range b.Features {
				got := floats(seen)[i]
				want := floats(want)[i]
				used[name] = used[name] || got != 0
				if got != want {
					t.Fatalf("seed %d, step %d, row %d: %s is %v on the wire and %v in the batch",
						seed, step, row, name, got, want)
				}
			}
			if b.Observation == Pixels && !bytes.Equal(seen, want) {
				t.Fatalf("step %d, row %d: the pixels differ", step, row)
			}
			if random.IntN(3) == 0 {
				actions[row] = random.Int64N(int64(len(b.Actions)))
			}
			p.Choose(int(actions[row]))
		}
		must(0, b.Step(actions, out))
		for range b.config.FrameSkip {
			r.tick()
		}
	}
}

func wantUsed(t *testing.T, used map[string]bool, names ...string) {
	t.Helper()
	for _, name := range names {
		if !used[name] {
			t.Errorf("%s was never set, so the comparison says nothing of it", name)
		}
	}
}

func TestTheFighterIsTheSameOnTheWire(t *testing.T) {
	b := must(NewBatch(Config{Game: "sshfighter", Matches: 1, Seats: []int{0}, Rotate: true, FrameSkip: 3}))
	used := map[string]bool{}
	for seed := range int64(12) {
		agree(t, b, seed, linkedRemote(t, b, seed, ""), 400, used)
	}
	if testing.Short() {
		return
	}
	b = must(NewBatch(Config{Game: "sshfighter", Matches: 1, FrameSkip: 1, Picks: []string{"MNEME", "AJAX"}}))
	agree(t, b, 1, linkedRemote(t, b, 1, ""), 5000, used)
	wantUsed(t, used, "shots.1.gap", "own_shots", "you.wins", "opp.armored", "you.immune", "opp.blocking",
		"side_a", "hit_stop")
}

func TestCrewriftIsTheSameOnTheWire(t *testing.T) {
	const quick = `"killCooldownTicks":60,"taskCompleteTicks":7,"voteTimerTicks":300,"startWaitTicks":3`
	used := map[string]bool{}
	for seed, reveal := range []int{5, 0, 5} {
		setup := fmt.Appendf(nil, `{%s,"roleRevealTicks":%d}`, quick, reveal)
		b := must(NewBatch(Config{Game: "crewrift", Matches: 1, Seats: []int{0, 2, 3, 5}, FrameSkip: 4, Setup: setup}))
		agree(t, b, int64(seed), linkedRemote(t, b, int64(seed), crewrift.Sprite), 700, used)
		if testing.Short() {
			return
		}
	}
	wantUsed(t, used, "voting", "ghost", "kill_ready", "task.dx", "skip.cursor", "skip.votes",
		"players.1.votes", "players.1.dx")
}

func TestCrewriftGoalsAreTheSameOnTheWire(t *testing.T) {
	const quick = `"killCooldownTicks":150,"voteTimerTicks":250,"startWaitTicks":3,"gameInfoTicks":2`
	used := map[string]bool{}
	for seed, reveal := range []int{5, 0, 5} {
		b := must(NewBatch(Config{
			Game: "crewrift", ActionSet: "goals", Matches: 1, Seats: []int{0, 2, 3, 5}, FrameSkip: 6,
			Setup: fmt.Appendf(nil, `{%s,"roleRevealTicks":%d,"slots":[{"role":"imposter"}]}`, quick, reveal),
		}))
		agree(t, b, int64(seed), linkedRemote(t, b, int64(seed), crewrift.Sprite), 700, used)
		if testing.Short() {
			return
		}
	}
	wantUsed(t, used, "ghost", "kill_ready", "body_found", "voted", "nearest.dx", "suspect.suspicion",
		"accused.accused", "accused.votes", "players.0.imposter")
}

func TestPixelsAreTheSameOnTheWire(t *testing.T) {
	b := must(NewBatch(Config{Game: "crewrift", Observation: Pixels, Matches: 1, Seats: []int{1}, FrameSkip: 4}))
	agree(t, b, 1, linkedRemote(t, b, 1, crewrift.Bitscreen), 250, nil)
}

func TestBotStrikesSensesAreTheSameOnTheWire(t *testing.T) {
	used := map[string]bool{}
	for _, setup := range []string{
		`{"mode":"ffa","players":6,"start":"on_time"}`, `{"players":4,"warmup_seconds":0.1,"start":"on_time"}`,
	} {
		config := Config{Game: "botstrikes", ActionSet: "aim", Matches: 1, FrameSkip: 4, Setup: []byte(setup)}
		b := must(NewBatch(config))
		agree(t, b, 1, gymRemote(b, 1), 300, used)
	}
	wantUsed(t, used, "enemies.1.yaw.0", "enemies.0.drift", "heard.turn", "seen.turn", "lead.distance", "goal.turn",
		"sites.1.distance", "friend.ahead", "walls.3", "views.2", "bomb.carrying")
}

func TestBotStrikesIsTheSameOnTheWire(t *testing.T) {
	used := map[string]bool{}
	for _, setup := range []string{`{"mode":"ffa","start":"on_time"}`, `{"warmup_seconds":0.1,"start":"on_time"}`} {
		b := must(NewBatch(Config{Game: "botstrikes", Matches: 1, FrameSkip: 4, Setup: []byte(setup)}))
		agree(t, b, 1, gymRemote(b, 1), 400, used)
	}
	wantUsed(t, used, "enemies.1.yaw", "friend.ahead", "sites.1.right", "bomb.carrying", "yaw_lag",
		"recoil_pitch", "forward")
}
