package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/cli"
	"github.com/arenad/arenad/games/sshfighter/house"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

// runDuel returns a duel's JSON report and all that it and its bots printed beside that.
func runDuel(t testing.TB, wantStatus int, args ...string) (report gjson.Result, stderr string) {
	t.Helper()
	cmd := arenadCommand(t,
		append([]string{"duel", "--json", "--show-output", "--deadline=1m", "--startup=1m"}, args...)...)
	var printed bytes.Buffer
	cmd.Stderr = &printed
	out, _ := cmd.Output()
	if status := cmd.ProcessState.ExitCode(); status != wantStatus || strings.Contains(printed.String(), "DATA RACE") {
		t.Fatalf("status %d, want %d:\n%s\n%s", status, wantStatus, &printed, out)
	}
	awaitNoBots(t, printed.String())
	return gjson.ParseBytes(out), printed.String()
}

func botIDs(stderr string) [][]string {
	return regexp.MustCompile(`(?m)^pid (\d+)$`).FindAllStringSubmatch(stderr, -1)
}

func awaitNoBots(t testing.TB, stderr string) {
	t.Helper()
	for _, id := range botIDs(stderr) {
		eventually(t, "process "+id[1]+" to end", func() bool {
			stat, err := os.ReadFile("/proc/" + id[1] + "/stat")
			return err != nil || bytes.Contains(stat, []byte(") Z "))
		})
	}
}

func TestADuelKeepsABotThatQueuesAgainAndRestartsOneThatExits(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	report, stderr := runDuel(t, 0, "sshfighter", fighterBot("once"), fighterBot("idle"), "--names=kicker,statue",
		"-n3", "-j1", "--replays", dir)
	holds(t, report, "pairings.0.pairs", "[0,0,0,0,2]", "pairings.0.wins", "4", "bots.0.byRole.MEN.wins", "4",
		"bots.1.bySide.b.losses", "2", "bots.#.health.idleSeats", "[0,4]",
		"games.#.seed", "[1,1,2,2]", "games.1.sides", `["statue","kicker"]`, "forfeits", "0", "distinctGames", "4")
	if started := len(botIDs(stderr)); started < 5 || started > 7 {
		t.Errorf("%d processes, want 4 of one bot and fewer of the other", started)
	}
	end := gjson.Parse(regexp.MustCompile(`.*"youWon":true.*`).FindString(stderr))
	holds(t, end, "result.winner", `"kicker"`, "result.unratedReason", `"duel"`, "result.health.inTime", "1")
	says(t, arenadCommand(t, "replay", "verify", filepath.Join(dir, "0004-statue-vs-kicker.replay")), true,
		"every hash matches")
}

func TestABotThatRunsSSHPlaysADuelUnchanged(t *testing.T) {
	t.Parallel()
	bot := testenv.Program(t, "python3") + " ../../examples/sshfighter/bot.py --identity none ME@127.0.0.1"
	report, _ := runDuel(t, 0, "sshfighter", bot, "house:easy", "-n2")
	holds(t, report, "bots.0.name", `"bot.py"`, "games.#.end", `["ko","ko"]`)
}

// The policy strings the hits of a hurricane kick into a throw, and so beats hard.
func TestTheHouseFightersPlayAsTheirRatingsSay(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 720 matches")
	}
	t.Parallel()
	const policy = "../../examples/hosted/policy.onnx"
	report, _ := runDuel(t, 0, "sshfighter", "easy", "medium", "hard", "champion", policy, "-n72")
	ratings := report.Get("bots.#.elo").Array()
	for i, above := range house.Levels[1:] {
		stated := float64(above.Rating - house.Levels[i].Rating)
		if measured := ratings[i+1].Float() - ratings[i].Float(); math.Abs(measured-stated) > stated/4 {
			t.Errorf("%s is %.0f above the level below, and the table has %.0f", above.Name, measured, stated)
		}
	}
	if score := report.Get("pairings.9.score").Float(); score < 0.8 {
		t.Errorf("the champion scores %.2f against the policy", score)
	}
}

func TestAFaultyBotLosesThatGameAndTheDuelGoesOn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		bot, flag, says string
	}{
		"crash":         {fighterBot("crash"), "-j2", "  | panic: out of ideas"},
		"hang":          {"true; " + fighterBot("hang") + " | cat", "--deadline=2s", "  | thinking [2Jhard"},
		"leave":         {fighterBot("leave"), "-j2", "tick 101: bad "},
		"long line":     {fighterBot("shout"), "-j2", "was cut off (too_large)"},
		"bad JSON":      {fighterBot("babble"), "--deadline=1s", "refused: each line must be one JSON object"},
		"never answers": {fighterBot("silent"), "--deadline=50ms", "needs --rate"},
		"never starts": {"echo no model >&2; exit 3", "-j2",
			"bad ended (exit status 3) before asking for a match\n  | no model"},
		"never connects": {`trap "" TERM; sleep 1000 & echo pid $! >&2; wait`, "--startup=200ms", "took over 200ms"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report, stderr := runDuel(t, cli.ExitFaults, "sshfighter", c.bot, "easy",
				"--names=bad,house", "-n2", c.flag)
			holds(t, report, "games.#.winner", `["house","house"]`, "games.#.end", `["forfeit","forfeit"]`,
				"games.#.faults.0.seat", "[0,1]")
			if !strings.Contains(stderr, c.says) {
				t.Errorf("no %q in:\n%s", c.says, stderr)
			}
		})
	}
}

func TestFaultsCanBeAllowedAndTwoMakeADraw(t *testing.T) {
	t.Parallel()
	report, _ := runDuel(t, 0, "sshfighter", fighterBot("crash-on-b"), fighterBot("idle"), "-n2", "--max-faults=1")
	holds(t, report, "games.#.end", `["ko","forfeit"]`, "pairings.0.pairs", "[0,0,1,0,0]")
	report, _ = runDuel(t, cli.ExitFaults, "crewrift", "false", "false", "-n2")
	holds(t, report, "games.#.winner", "[null,null]", "bots.#.name", `["false","false-2"]`)
}

func TestAFixedRateCarriesABotThatNeverAnswers(t *testing.T) {
	t.Parallel()
	report, _ := runDuel(t, 0, "sshfighter", fighterBot("silent"), "hard", "-n2", "--rate=20000")
	holds(t, report, "games.#.end", `["ko","ko"]`, "bots.1.wins", "2")
}

func TestGamesAtOnceKeepToTheirOwnProcessorsAndPlayTheSame(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" || runtime.NumCPU() < 2 {
		t.Skip("needs Linux and two processors")
	}
	bot := "grep Cpus_allowed: /proc/self/status >&2; " + fighterBot("again")
	play := func(parallel int) (games string, sets []string) {
		report, printed := runDuel(t, 0, "sshfighter", bot, "easy", "-n4", fmt.Sprint("-j", parallel))
		sets = regexp.MustCompile(`Cpus_allowed:.*`).FindAllString(printed, -1)
		slices.Sort(sets)
		return report.Get("games").Raw, slices.Compact(sets)
	}
	alone, _ := play(1)
	together, sets := play(2)
	if len(sets) != 2 || together != alone {
		t.Errorf("the programs ran on %q, and played\n%s\nwant\n%s", sets, together, alone)
	}
}

func TestTheDefaultMatesAreTheReleasedOnes(t *testing.T) {
	t.Parallel()
	for game, mates := range map[string]string{"crewrift": "medium", "botstrikes": "tough"} {
		play := func(more ...string) string {
			args := []string{game, "hard", "hard", "--seats=1", "-n2", "--botstrikes-rounds=2"}
			report, _ := runDuel(t, 0, append(args, more...)...)
			return report.Get("games").Raw
		}
		if play() != play("--mates", mates) {
			t.Errorf("in %s they are not %s", game, mates)
		}
	}
}

func TestASetupCanComeFromAPipe(t *testing.T) {
	t.Parallel()
	cmd := arenadCommand(t, "duel", "sshfighter", fighterBot("again"), "easy", "-n2", "--json", "--setup=/dev/stdin")
	cmd.Stdin = strings.NewReader(`{"chars":["BYU","BYU"]}`)
	holds(t, gjson.ParseBytes(must(cmd.Output())), "bots.0.byRole.@keys", `["BYU"]`)
}

func TestNoBotOutlivesAStoppedDuel(t *testing.T) {
	t.Parallel()
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: cli.ExitInterrupted, syscall.SIGKILL: -1} {
		var output transcript
		cmd := arenadCommand(t, "duel", "sshfighter", "true; "+fighterBot("hang"), "easy",
			"--show-output", "--deadline=1h")
		cmd.Stdout, cmd.Stderr, cmd.Env = &output, &output, append(cmd.Env, "TMPDIR="+t.TempDir())
		must(0, cmd.Start())
		eventually(t, "the bot to hang", func() bool { return strings.Contains(output.String(), "thinking") })
		must(0, cmd.Process.Signal(signal))
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() != want {
			t.Errorf("after %v: %v\n%s", signal, cmd.ProcessState, output.String())
		}
		awaitNoBots(t, output.String())
	}
}

func TestTheSPRTDecidesTheExitStatus(t *testing.T) {
	t.Parallel()
	report, _ := runDuel(t, 0, "sshfighter", "medium", "easy", "--sprt=0,200")
	again, _ := runDuel(t, 0, "sshfighter", "medium", "easy", "--sprt=0,200", "-j5")
	holds(t, again, "sprt.verdict", `"passed"`, "games", report.Get("games").Raw)
	report, _ = runDuel(t, cli.ExitFailed, "sshfighter", "easy", "medium", "--sprt=0,200")
	holds(t, report, "sprt.verdict", `"failed"`)
	report, _ = runDuel(t, cli.ExitUndecided, "sshfighter", "easy", "easy", "--sprt=-5,5", "-n10")
	holds(t, report, "games.#", "10")
}

func TestThreeBotsMakeARoundRobin(t *testing.T) {
	t.Parallel()
	out, status := run(arenadCommand(t, "duel", "sshfighter", "easy", "House:Hard", "easy", "-n6"))
	table := regexp.MustCompile(
		`SCORE +house-hard +house-easy +house-easy-2\nhouse-hard +\+\d+ +12 +0 +0 +100.0% +- +100.0% +100.0%\n`)
	if status != 0 || !table.MatchString(out) || !strings.Contains(out, "18 games") {
		t.Errorf("status %d:\n%s", status, out)
	}
}

const shortCrewrift = `{"minPlayers":5,"imposterCount":1,"autoImposterCount":false,"maxTicks":50}`

func TestACrewriftDuelGivesEachBotARoleInTurn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	report, stderr := runDuel(t, 0, "crewrift", testBot("crew", "COWORLD_PLAYER_WS_URL"),
		testBot("crew", "COGAMES_ENGINE_WS_URL"),
		"--names=new,old", "-n2", "--seats=2", "--setup", tempFile(t, "\ufeff"+shortCrewrift+"\r\n"), "--replays", dir)
	holds(t, report, "bots.0.bySide.crew.draws", "1", "bots.0.bySide.imposter.draws", "1")
	if started := len(botIDs(stderr)); started != 6 || strings.Count(stderr, "unrated: duel") != 6 {
		t.Errorf("want two crew and one imposter to finish each game:\n%s", stderr)
	}
	recording := must(builtIn().DecodeReplay(must(os.ReadFile(report.Get("games.0.replay").Str)), ""))
	var programs []string
	for seat, result := range recording.Result.Seats {
		if name := recording.Setup.Seats[seat].Name; !strings.HasPrefix(name, "Player") {
			t.Errorf("the name %s gives a role away", name)
		}
		if result.Health != nil {
			programs = append(programs, result.Role)
		}
	}
	if roles := strings.Join(programs, " "); len(programs) != 3 || strings.Count(roles, "imposter") != 1 {
		t.Errorf("the programs played %s", roles)
	}
}

func TestABotStrikesDuelOfAProgramAndATree(t *testing.T) {
	t.Parallel()
	report, _ := runDuel(t, 0, "botstrikes", testBot("shooter", "{token}", "{map}"),
		"house/deathmatch.kv3@elite", "-n2",
		"--setup", `{"players":2,"rounds":0,"seconds":40,"map":"crucible"}`)
	holds(t, report, "bots.1.name", `"deathmatch.kv3@elite"`, "bots.1.wins", "2", "bots.0.health.droppedInputs",
		"0", "forfeits", "0")
}

func TestBadDuelsNameTheirCause(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"two bots or more":        {"sshfighter", "easy"},
		`did you mean "hard"`:     {"sshfighter", "easy", "hrad"},
		"no house level":          {"sshfighter", "easy", "house:best"},
		"cannot be run: ":         {"sshfighter", "easy", "no-such-program --tcp {tcp}"},
		"'python3 ../../go.mod'":  {"sshfighter", "easy", "../../go.mod"},
		"sshfighter has no {map}": {"sshfighter", "easy", "bot {map}"},
		"needs {token}":           {"botstrikes", "low", "true x"},
		"only botstrikes has":     {"crewrift", "easy", "a.kv3"},
		"missing.kv3":             {"botstrikes", "low", "missing.kv3"},
		"not a round robin":       {"sshfighter", "easy", "easy", "easy", "--sprt=0,5"},
		"below the second":        {"sshfighter", "easy", "easy", "--sprt=5,0"},
		"unknown fighter":         {"sshfighter", "easy", "easy", "--setup", `{"chars":["BYU","NOBODY"]}`},
		"a player on each side":   {"botstrikes", "low", "low", "--setup", `{"players":1}`},
		"must be above 0":         {"sshfighter", "easy", "easy", "-n0"},
	} {
		says(t, arenadCommand(t, append([]string{"duel"}, args...)...), false, want)
	}
}
