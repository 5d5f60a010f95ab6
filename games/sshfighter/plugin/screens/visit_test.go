package screens

import (
	"math/rand/v2"
	"regexp"
	"testing"
	"time"

	"github.com/arenad/arenad/front/signup"
	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/lobby"
)

func TestTheFirstVisitChoosesAHandle(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		a.atMenu("bob")
		p := a.connect("root").sees("PRESS ENTER").Press(enter).sees("CHOOSE YOUR HANDLE", "keeps root")
		p.Press("BOB", enter).sees("That handle is taken")
		p.Press("\x7f\x7f\x7fAnn", enter).sees("QUICK MATCH", "Ann 1200")
		p.Press("q").isBackInTheShell(0, "Thanks for playing")
		a.connect("root").Press(enter).sees("QUICK MATCH", "Ann")
		if must(a.Store.PlayerByHandle(t.Context(), "ann")).Renamed {
			t.Error("the rename is used up")
		}
	})
}

func TestChoicesAreKept(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		p := a.atMenu("ann").choose("Settings")
		p.Press(enter, enter).sees("Enter cannot be a control")
		p.Press("a", down, enter, "w", esc) // W was the punch, which gets the right arrow
		p.choose("Quick Match").Press(down, "t", enter).sees("Waiting for bots").Press(ctrlC).isBackInTheShell(0,
			"Thanks")

		p = a.connect("ann").Press(enter).choose("Quick Match").sees("opponents: bots", "MOON TIDE", "↓ W →")
		p.Press(enter, "b")
		wait(countdown)
		seat := 0
		if a.Lobby.Live("")[0].Seats[1].Name == "ann" {
			seat = 1
		}
		// The house may have struck just now, and a reeling fighter does not walk.
		for tries := 0; ; tries++ {
			p.Press("a")
			if f := a.fighter(seat); f.VX < 0 && f.Actionable() {
				break
			} else if tries == 100 {
				t.Fatalf("A does not walk left: %+v", f)
			}
		}
	})
}

func TestAWaiterIsOfferedABotAndAGuestIsUnrated(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		p := a.connect("").Press(enter).sees("GUEST-", "unrated").choose("Quick Match").Press(enter).sees(
			"Waiting for humans")
		wait(terminal.OfferAfter)
		p.sees("Press B to play a bot").Press("b").sees("HOUSE-")
		p.Press(esc).sees("Forfeit the match?").Press("n", "y").sees("YOU")
		p.Press(esc, "y").sees("FORFEIT", "Unrated: a guest played").Press(enter).sees("FORFEIT")
		wait(terminal.ResultPause)
		p.Press(enter).sees("Waiting for humans")
	})
}

func TestABotsKeyTakesNoSeat(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		p := a.atMenu("robot").choose("Lounge")
		bob := a.atMenu("bob").choose("Lounge").Press(enter)
		must(a.Store.SignIn(t.Context(), "robot", "", true))
		p.sees("bob challenges you").Press("y").sees("BELONGS TO A BOT", "ssh-keygen").Press(enter)
		bob.sees("robot LEFT THE LOUNGE")
		for _, entry := range []string{"Quick Match", "Lounge", "Practice"} {
			p.choose(entry).sees("BELONGS TO A BOT").Press(enter)
		}
		p.choose("Leaderboard").sees("RATING")
	})
}

func TestTheLounge(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		ann := a.atMenu("ann").choose("Lounge")
		bob := a.atMenu("bob").choose("Lounge")
		ann.sees("bob", "HOUSE-EASY", "HOUSE-HARD").Press(tab, "ready? y/n", enter)
		bob.sees("ann ready? y/n")
		ann.Press("again", enter).sees("One message every", "again")
		wait(time.Second)
		ann.Press(enter, tab)

		must(a.Store.AddChat(t.Context(), must(a.Store.PlayerByHandle(t.Context(), "bob")), "\x1b]0;owned\a"))
		if err := a.Lobby.ReloadChat(t.Context()); err != nil {
			t.Fatal(err)
		}
		bob.Press("f", rightKey, enter).sees("Fighter MEN", "ann again", "?]0;owned?")

		bob.Press(enter).sees("Waiting for ann")
		ann.sees("bob challenges you to SSH Fighter", "At stake: +16 for a win").Press("n")
		bob.sees("ann DECLINED").Press(enter, "x")
		ann.sees("bob CANCELLED")
		bob.Press("g", enter)
		ann.sees("bob challenges you to Crewrift", "challenges in this game never count")
		ann.Press("y").sees("Open this link")
		pass := regexp.MustCompile(`http://arena.test/play\?pass=(\w+)`).FindStringSubmatch(ann.screen.String())[1]
		if player, _, err := a.Lobby.Redeem(pass); err != nil || player.Handle != "ann" {
			t.Errorf("the link is for %q: %v", player.Handle, err)
		}
		a.atMenu("cat").choose("Watch").sees("Crewrift").Press(enter).sees("http://arena.test/matches/m")
		ann.Press(esc, "y").sees("PLAYERS")
		ann.Press(up, enter).sees("HOUSE-CHAMPION", "YOU")
	})
}

func TestTheTerminalIsRestored(t *testing.T) {
	for name, c := range map[string]struct {
		end    func(*arena, *person)
		status int
		words  string
	}{
		"on quitting": {func(_ *arena, p *person) { p.Press(ctrlC) }, 0, "Thanks"},
		"at shutdown": {func(a *arena, _ *person) { a.stop() }, 0, "The arena has stopped"},
		"by a kick": {func(a *arena, _ *person) {
			a.Lobby.Kick(must(a.Store.PlayerByHandle(a.t.Context(), "ann")), lobby.ErrKicked)
		}, 1, "the operator has disconnected you"},
	} {
		t.Run(name, func(t *testing.T) {
			inArena(t, func(t *testing.T, a *arena) {
				p := a.atMenu("ann", kitty).choose("Practice").Press(enter).sees("DUMMY")
				if !p.screen.Modes()["releases"] {
					t.Error("releases were not asked for")
				}
				c.end(a, p)
				p.isBackInTheShell(c.status, c.words)
			})
		})
	}
	t.Run("after a panic", func(t *testing.T) {
		inArena(t, func(t *testing.T, a *arena) {
			p := a.atMenu("ann")
			a.Store = nil
			p.choose("Leaderboard").isBackInTheShell(1, "something went wrong")
			if len(a.errors.TakeAll()) != 1 || a.Lobby.Census("").Sessions != 0 {
				t.Error("the panic was not logged once, or the session lives on")
			}
		})
	})
}

func TestRefusalsSayWhy(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		a.atMenu("ann").Press("q")
		a.Signup = must(signup.New(signup.Settings{JoinCode: "sesame", MaxAddressPlayers: 1}, a.Store, nil))
		a.Limits = terminal.NewLimits(terminal.Settings{MaxTerminals: 1}, nil)
		a.connect("bob").isBackInTheShell(1, "needs the operator's join code")
		a.connect("").isBackInTheShell(1, "closed to guests")
		a.connect("ann").sees("PRESS ENTER")
		a.connect("ann").isBackInTheShell(1, "no room for more terminals")
	})
}

func TestColoursFollowTheTerminalUnlessChosen(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		a.connect("ann", kitty).sees("colours: 24-bit")
		p := a.connect("bob").sees("colours: 256")
		if asked := 1; p.screen.Totals().TrueColors > asked {
			t.Error("a terminal with 256 colours was sent others")
		}
		p.Press("c").sees("colours: 24-bit")
		if p.screen.Totals().TrueColors < 100 {
			t.Error("the picture was not sent again")
		}
	})
}

func TestAnIdleMenuSendsNothing(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		p := a.atMenu("ann")
		wait(terminal.RestAfter + time.Second)
		before := p.screen.Totals()
		wait(time.Minute)
		if p.screen.Totals() != before {
			t.Errorf("%+v became %+v", before, p.screen.Totals())
		}
	})
}

func TestAnyKeysAtAnySize(t *testing.T) {
	inArena(t, func(t *testing.T, a *arena) {
		random := rand.New(rand.NewPCG(1, 2))
		keys := []string{
			enter, enter, enter, esc, tab, up, down, down, leftKey, rightKey, "?", "b", "f", "r",
			"t", "v", "y", " ", ".",
		}
		sizes := [][2]int{{1, 1}, {30, 4}, {79, 23}, {80, 24}, {80, 24}, {81, 70}, {200, 24}, {120, 36}}
		a.atMenu("ann").resize(60, 20).sees("Enlarge to 80 x 24").resize(500, 500).sees("QUICK MATCH").Press("q")
		for _, item := range []string{
			"Quick Match", "Lounge", "Practice", "Watch", "Leaderboard", "Settings", "Help",
		} {
			p := a.connect("ann").Press(enter).choose(item)
			for i := 0; i < 50 && len(p.status) == 0; i++ {
				if size := sizes[random.IntN(len(sizes))]; i%4 == 0 {
					p.resize(size[0], size[1])
				}
				p.Press(keys[random.IntN(len(keys))])
			}
			if len(p.status) == 0 {
				p.Press(ctrlC)
			}
			p.isBackInTheShell(0, "Thanks")
		}
	})
}
