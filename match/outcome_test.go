package match

import (
	"testing"
	"testing/synctest"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/testkit/tug"
)

func holding(c *Config) { c.HoldResult = true }

func TestNobodySeesAResultUntilItIsReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRun(t, 1, holding)
		a, player := connect(t, r, 0)
		connect(t, r, 1)
		win(t, r, a)
		tick(r, 100)
		decision := r.Decision()
		if decision.End != "pulled" || decision.Ticks != tug.WinningLead ||
			player.received.Load() != tug.WinningLead-1 {
			t.Errorf("the player saw %d ticks of %+v", player.received.Load(), decision)
		}
		verifier, err := decision.Replay.Play(games.Catalog{r.config.Game})
		if err != nil || verifier.Each(nil) != nil || verifier.Match.Status() != games.Decided {
			t.Errorf("the decision's replay does not verify: %v", err)
		}
		spectator, err := r.Spectate("json", &sink{})
		if err != nil {
			t.Fatal(err)
		}
		defer spectator.Close()
		relayed := make(chan []byte, 1)
		go func() { relayed <- r.AppendRecording(nil, &replay.Mark{}) }()
		inspected := r.Inspect(func(games.Match, int) {})
		if shown, _, _ := spectator.showing.refresh(false); inspected || len(relayed) > 0 || shown != decision.Ticks-1 {
			t.Errorf("while held: inspected %v, relayed %d, %d ticks for spectators", inspected, len(relayed), shown)
		}

		r.Release()
		tick(r, tug.ClosingTicks)
		if o := r.Outcome(); o.Ticks != tug.WinningLead+tug.ClosingTicks || player.received.Load() != int64(o.Ticks) {
			t.Errorf("the player saw %d ticks of %+v", player.received.Load(), o)
		}
		checkReplay(t, r)
	})
}

func TestNothingChangesADecision(t *testing.T) {
	for name, interrupt := range map[string]func(*Run, *Conn){
		"the winner leaves":  func(r *Run, _ *Conn) { r.Leave(0) },
		"the server stops":   func(r *Run, _ *Conn) { r.Abort(ServerStopped) },
		"a node is lost":     func(_ *Run, c *Conn) { c.Strand() },
		"the game panics":    func(_ *Run, c *Conn) { c.link = nil; _ = c.Receive(pull) },
		"everybody hangs up": func(r *Run, c *Conn) { c.Close(); r.seats[1].conn.Close() },
		"its counters panic": func(_ *Run, c *Conn) { c.link = uncountable{c.link}; c.Counters() },
	} {
		for _, whileHeld := range []bool{true, false} {
			r := newRun(t, 1, holding)
			a, _ := connect(t, r, 0)
			connect(t, r, 1)
			win(t, r, a)
			if whileHeld {
				interrupt(r, a)
				r.Release()
			} else {
				r.Release()
				interrupt(r, a)
			}
			tick(r, tug.ClosingTicks)
			if o := r.Outcome(); o.Void || o.Winner != 0 || o.End != "pulled" || o.Left[0] {
				t.Errorf("%s: outcome %+v", name, o)
			}
			checkReplay(t, r)
		}
	}
}

type uncountable struct{ games.Link }

func (uncountable) Counters() games.Counters { panic("broken") }

func TestAWinOverASeatThatTheServerLostIsNeverShown(t *testing.T) {
	r := newRun(t, 1, func(c *Config) { c.HoldResult, c.Grace = true, 0 })
	a, player := connect(t, r, 0)
	lost, _ := connect(t, r, 1)
	lost.Strand()
	win(t, r, a)
	r.Release()
	if o := r.Outcome(); !o.Void || o.End != NodeLost || player.received.Load() != tug.WinningLead-1 {
		t.Errorf("the player saw %d ticks of %+v", player.received.Load(), o)
	}
}

func TestPlayersCutOffTogetherAmongHouseBotsAreExcusedButNotOneAlone(t *testing.T) {
	for players, void := range map[int]bool{1: false, 2: true, 3: true} {
		house := map[int]games.BotSpec{}
		for seat := players; seat < 4; seat++ {
			house[seat] = games.BotSpec{}
		}
		r := newRun(t, 2, func(c *Config) { c.House = house })
		for seat := range players {
			conn, _ := connect(t, r, seat)
			conn.Close()
		}
		tick(r, 11)
		if o := r.Outcome(); o.Void != void || o.End != games.Abandoned || o.Left[0] == void {
			t.Errorf("%d players: %+v", players, o)
		}
	}
}
