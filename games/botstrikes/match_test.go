package botstrikes_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// Restless players, some of them people, come and go through whole matches.
func TestEverySnapshotPassesTheDecoder(t *testing.T) {
	var motions [wire.MotionJumpLand + 1]bool
	var blends [8]bool
	events := map[string]int{}
	modes := []string{`{"rounds":5}`, `{"mode":"ffa","seconds":100}`, `{"rounds":0,"map":"crucible","seconds":100}`}
	if testing.Short() {
		modes = []string{`{"rounds":2,"seconds":20}`}
	}
	for seed, options := range modes {
		request := private(options)
		for seat := range sim.MaxSeats {
			request.Seats = append(request.Seats, games.Seat{Side: seat % 2, Human: seat > 7})
		}
		match := startMatch(t, request)
		random := rand.New(rand.NewPCG(uint64(seed), 2))
		match.OnEvent(func(e games.Event) { events[e.Type]++ })
		public := connect(t, match, games.Public)
		all := connect(t, match, games.AllSeeing)
		var clients []*client
		var brains []*brawler
		for seat := range sim.MaxSeats {
			clients, brains = append(clients, connect(t, match, seat)), append(brains,
				newBrawler(match, uint64(seat), true))
		}
		for match.Status() != games.Over {
			for seat, c := range clients {
				if cmd := brains[seat].command(c.observe()); c.view.Roster[seat].Active && random.IntN(10) > 0 {
					c.send(c.command(cmd))
				}
			}
			if random.IntN(300) == 0 {
				match.Seat(2+random.IntN(8), games.Joined+games.SeatEvent(random.IntN(5)))
			}
			match.Step()
			public.observe()
			for _, body := range all.observe().RemoteList() {
				motions[body.Motion], blends[body.BlendStep] = true, true
			}
		}
	}
	if testing.Short() {
		return
	}
	for motion, seen := range motions {
		if !seen {
			t.Errorf("motion %d never showed", motion)
		}
	}
	for step, seen := range blends {
		if !seen {
			t.Errorf("blend step %d never showed", step)
		}
	}
	for _, kind := range strings.Fields("hit kill plant bomb_dropped round_start round_end side_swap match_end") {
		if events[kind] == 0 {
			t.Errorf("no %s event", kind)
		}
	}
}

// Replays depend on the same inputs giving the same hashes, on every processor. If the rules are
// changed on purpose, change Info.Engine together with this number.
func TestTheEngineIsPinned(t *testing.T) {
	arena := filepath.Join(t.TempDir(), "pinned.bsm")
	const text = `bsm 1
		box -8,-1,-8 8,0,8
		ramp 2,0,-8 6,2,-3 +x
		cover 0,0,2 0.2,2,6
		site a -8,0,-8 0,3,8
		spawn attack -5,0,0 0
		spawn defend 5,0,0 180`
	if err := os.WriteFile(arena, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	match := startMatch(t, private(fmt.Sprintf(`{"map":%q}`, arena)))
	random := rand.New(rand.NewPCG(1, 1))
	var clients [sim.MaxSeats]*client
	for seat := range clients {
		clients[seat] = connect(t, match, seat)
	}
	for range 200 {
		for _, c := range clients {
			bits := random.Uint64()
			c.play(3, wire.UserCmd{
				Buttons: wire.Buttons(bits) & wire.AllButtons,
				Yaw:     wire.Yaw(bits >> 16),
				Weapon:  wire.Weapon(bits >> 62),
			})
		}
	}
	if engine, hash := openGame(t).Info().Engine, match.Hash(); engine != "bs-1" || hash != 0xff7bb6d9ecc67099 {
		t.Errorf("engine %s gives %#x", engine, hash)
	}
}

func TestBadOptionsNameTheCause(t *testing.T) {
	for options, want := range map[string]string{
		`{"mode":"chess"}`:          "teams or ffa",
		`{"rounds":101}`:            "rounds must be from 1 to 100",
		`{"mode":"ffa","rounds":3}`: "no rounds",
		`{"seconds":-1}`:            "seconds must be",
		`{"players":11}`:            "1 to 10 seats",
		`{"players":-1}`:            "1 to 10 seats",
		`{"map":"dust"}`:            "kiln and crucible",
		`{"bomb_site_b":"1,2,3"}`:   "bomb site B, as x,y,z,x,y,z: x is missing",
		`{"round":3}`:               `unknown field "round"`,
	} {
		if _, err := openGame(t).Prepare(private(options)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", options, err, want)
		}
	}
	request := private(`{"map":"maps/kiln.bsm"}`)
	if _, err := openGame(t).Prepare(request); err != nil {
		t.Errorf("a private table may name a file: %v", err)
	}
	request.Purpose = games.Ladder
	if _, err := openGame(t).Prepare(request); err == nil {
		t.Error("a ladder request read a file")
	}
}

func TestTheDefaultMapHasTheGuidesSites(t *testing.T) {
	flags := private(
		`{"map":"crucible","bomb_site_a":"-36.9,0,12.6,-26.9,3,22.6","bomb_site_b":"23.6,0,11.5,33.6,3,21.5"}`)
	want := [2]wire.BombSite{
		{ID: wire.SiteA, Min: wire.Tenths{-369, 0, 126}, Max: wire.Tenths{-269, 30, 226}},
		{ID: wire.SiteB, Min: wire.Tenths{236, 0, 115}, Max: wire.Tenths{336, 30, 215}},
	}
	for _, request := range []games.Request{{}, flags} {
		if got := connect(t, startMatch(t, request), 0).observe().Bomb.Sites; got != want {
			t.Errorf("sites %v", got)
		}
	}
}

func TestWhenTheWarmupEnds(t *testing.T) {
	const never = 3000
	for name, c := range map[string]struct {
		purpose games.Purpose
		joined  int
		ticks   int
	}{
		"a lone player at a private table": {games.Private, 1, never},
		"one on each side":                 {games.Private, 2, 20 * wire.TickRate},
		"a full table":                     {games.Private, 10, 2 * wire.TickRate},
		"an empty ladder table":            {games.Ladder, 0, 20 * wire.TickRate},
		"the queue":                        {games.Waiting, 10, never},
	} {
		match := startMatch(t, games.Request{Purpose: c.purpose})
		ticks := 0
		for seat := range c.joined {
			match.Seat(seat, games.Joined)
		}
		for ; ticks < never && match.Summary().(botstrikes.Summary).Phase == "warmup"; ticks++ {
			match.Step()
		}
		if ticks != c.ticks {
			t.Errorf("%s: %d ticks, want %d", name, ticks, c.ticks)
		}
	}
}

func TestALadderMatchEndsEvenIfNobodyComes(t *testing.T) {
	match := startMatch(t, games.Request{Purpose: games.Ladder})
	for tick := 0; match.Status() != games.Over; tick++ {
		match.Step()
		if tick > 20000 {
			t.Fatal("still running")
		}
	}
}

func TestTheLastPlayerToLeaveForfeits(t *testing.T) {
	match := startMatch(t, games.Request{Purpose: games.Ladder, Seats: []games.Seat{{}, {Side: 1, Human: true}, {}}})
	stays := connect(t, match, 1)
	match.Seat(0, games.Joined)
	match.Seat(2, games.Joined)
	match.Seat(0, games.Left)
	if match.Status() != games.Running {
		t.Fatal("ended with a teammate still there")
	}
	match.Seat(2, games.Left)
	result := match.Result()
	if result.End != "forfeit" || result.Winner != 1 || stays.observe().Round.Winner != wire.Team2 {
		t.Errorf("result %+v, round %+v", result, stays.view.Round)
	}
	if result.Seats[0].Unrated == "" || result.Seats[1].Unrated != "" {
		t.Errorf("beside a person only the bots go unrated: %+v", result.Seats)
	}
}

type suicidal struct{}

func (suicidal) Think(_ *wire.Snapshot, orders *botstrikes.Orders) {
	orders.Cheats = sim.Cheats{Suicide: true}
}

func TestCheatsNeedASandbox(t *testing.T) {
	sandbox := startMatch(t, private(`{"sandbox":true}`))
	plain := startMatch(t, private(`{}`))
	inSandbox := connect(t, sandbox, 0)
	inPlain := connect(t, plain, 0)
	input := sandbox.Drive(0, suicidal{}).Act(nil)
	err := sandbox.Input(0, input)
	if err != nil || inSandbox.observe().Player.Alive || sandbox.Result().Unrated == "" {
		t.Errorf("in a sandbox: %v, %+v", err, inSandbox.view.Player)
	}
	if err := plain.Input(0, input); err == nil || !inPlain.observe().Player.Alive {
		t.Error("a cheat worked outside a sandbox")
	}
}
