//go:build unix

package duel

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/internal/testkit/tug"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
)

// TestMain lets the test binary stand in for a bot's program.
func TestMain(m *testing.M) {
	if len(os.Args) == 5 && os.Args[1] == "bot" {
		playTug(os.Args[2], os.Args[3], os.Args[4])
		return
	}
	os.Exit(m.Run())
}

func playTug(manner, address, key string) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		panic(err)
	}
	fmt.Fprintf(conn, `{"t":"hello","key":%q}`+"\n", key)
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		switch kind := gjson.Get(lines.Text(), "t").Str; {
		case kind == "welcome" || kind == "matchEnd":
			fmt.Fprintln(conn, `{"t":"queue"}`)
		case kind != "state":
		case manner == "crash":
			fmt.Fprintln(os.Stderr, "out of rope")
			os.Exit(3)
		case manner == "leave":
			fmt.Fprintln(conn, `{"t":"leave"}`)
		default:
			fmt.Fprintln(conn, tug.Pull)
		}
	}
}

func program(manner string) Bot {
	return Bot{Name: manner, Spec: fmt.Sprintf("'%s' bot %s {tcp} {key}", os.Args[0], manner)}
}

func house(level int) Bot {
	return Bot{Name: fmt.Sprint("house", level), House: &games.BotSpec{Level: level}}
}

func run(t *testing.T, settings games.Settings, config Config) *Report {
	t.Helper()
	config.Game, _ = settings.Open()
	config.Parallel = 1
	config.Startup = time.Minute
	config.Pace = match.Pace{Lockstep: true, Period: time.Minute}
	report, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func sprt(elo1 float64) *rating.SPRT { return &rating.SPRT{Elo1: elo1, Alpha: 0.05, Beta: 0.05} }

func TestRepeatsAreNoEvidence(t *testing.T) {
	report := run(t, tug.Settings{}, Config{Bots: []Bot{house(1), house(0)}, Pairs: 1000, SPRT: sprt(30)})
	pairs := report.Pairings[0].Pairs
	if report.SPRT.Verdict != rating.Undecided || pairs.Count() != 1 || report.DistinctGames != 2 {
		t.Errorf("%v, from %v and %d distinct games", report.SPRT, pairs, report.DistinctGames)
	}
	if len(report.Games) != 2*(1+maxRepeats) {
		t.Errorf("it gave up after %d games", len(report.Games))
	}
	var text strings.Builder
	if err := report.WriteText(&text); err != nil || !strings.Contains(text.String(), "There is no verdict") {
		t.Errorf("%v:\n%s", err, &text)
	}
}

func TestOpeningsGiveTheSameBotsAVerdict(t *testing.T) {
	config := Config{Bots: []Bot{house(1), house(0)}, Pairs: 1000, SPRT: sprt(30), Openings: true}
	if report := run(t, tug.Settings{}, config); report.SPRT.Verdict != rating.Passed {
		t.Errorf("%v, from %d distinct games", report.SPRT, report.DistinctGames)
	}
}

func TestAVerdictTakesTenPairs(t *testing.T) {
	config := Config{Bots: []Bot{house(1), house(0)}, Pairs: 100, SPRT: sprt(1000), Openings: true}
	report := run(t, sshfighter.Settings{}, config)
	if count := report.Pairings[0].Pairs.Count(); count < minPairs || report.SPRT.Verdict == rating.Undecided {
		t.Errorf("%v after %d pairs", report.SPRT, count)
	}
}

func TestAProgramPlaysOnTheWire(t *testing.T) {
	report := run(t, tug.Settings{}, Config{Bots: []Bot{program("pull"), house(1)}, Pairs: 2})
	if bot := report.Bots[0]; bot.Wins != 4 || report.Forfeits > 0 || bot.Health == nil {
		t.Errorf("%+v in %+v", bot, report.Games)
	}
}

func TestAProgramThatGoesForfeits(t *testing.T) {
	for manner, want := range map[string]Fault{
		"crash": {Bot: "crash", What: "ended (exit status 3)", Stderr: "out of rope"},
		"leave": {Bot: "leave", What: "left the match"},
	} {
		report := run(t, tug.Settings{}, Config{Bots: []Bot{program(manner), house(0)}, Pairs: 1})
		if report.Bots[0].Losses != 2 || report.Forfeits != 2 || report.Games[0].Faults[0] != want {
			t.Errorf("%s: %+v", manner, report.Games)
		}
	}
}
