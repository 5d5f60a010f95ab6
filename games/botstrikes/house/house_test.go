package house_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/house"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/treefile"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

var matches = flag.Int("matches", 0, "seeded matches in each statistical test; the published figures are for 100")

// sample is how many matches to play: a few, unless -matches asks for more.
func sample(t *testing.T, few int) int {
	if *matches > 0 {
		return *matches
	}
	if testing.Short() {
		t.Skip("it plays whole matches")
	}
	return few
}

// testMatch is a match of tree bots, and what has happened in it.
type testMatch struct {
	match *botstrikes.Match
	bots  []games.Bot
	input []byte
	tally *tally
	walks []walk
	tick  int
}

// tally adds up over matches.
type tally struct {
	count      map[string]int // events by type, and rounds by how they ended
	stuckTicks int            // the longest that a bot followed a path without getting anywhere
	stuckAt    string
	lastKill   struct{ tick, attacker int }
	areas      map[string]bool
	ticks      int
}

func newTally() *tally { return &tally{count: map[string]int{}, areas: map[string]bool{}} }

type walk struct {
	from  geom.Vec
	ticks int
}

// A player makes the bot for a seat.
type player func(match *botstrikes.Match, seat int) (games.Bot, error)

func playerOf(spec games.BotSpec) player {
	return func(match *botstrikes.Match, seat int) (games.Bot, error) { return match.NewBot(seat, spec) }
}

// newTestMatch has the even seats on one side, and the odd ones on the other.
func newTestMatch(t testing.TB, seed int64, options string, players player) *testMatch {
	game, err := botstrikes.Settings{}.Open()
	if err != nil {
		t.Fatal(err)
	}
	setup, err := game.Prepare(games.Request{Seed: seed, Options: json.RawMessage(options)})
	if err != nil {
		t.Fatal(err)
	}
	match, err := game.NewMatch(setup)
	if err != nil {
		t.Fatal(err)
	}
	tb := &testMatch{match: match.(*botstrikes.Match), walks: make([]walk, len(setup.Seats))}
	for seat := range setup.Seats {
		bot, err := players(tb.match, seat)
		if err != nil {
			t.Fatal(err)
		}
		match.Seat(seat, games.Joined)
		tb.bots = append(tb.bots, bot)
	}
	return tb
}

func level(skill int) player { return playerOf(games.BotSpec{Level: skill, Rated: true}) }

func (tb *testMatch) step() {
	for seat, bot := range tb.bots {
		tb.input = bot.Act(tb.input[:0])
		if err := tb.match.Input(seat, tb.input); err != nil {
			panic(err)
		}
	}
	tb.match.Step()
	tb.tick++
}

// play finishes the match and adds it to a tally.
func (tb *testMatch) play(sum *tally) games.Result {
	tb.tally = sum
	tb.match.OnEvent(tb.note)
	link, _ := tb.match.NewLink(games.AllSeeing, "", nil)
	var view wire.Snapshot
	const every = 16
	for tb.match.Status() == games.Running {
		tb.step()
		if tb.tick%every != 0 {
			continue
		}
		link.Observe(func(message []byte) {
			var line wire.ChatHeard
			if err := line.Decode(message); err == nil {
				sum.count["chat"]++
			} else if err := view.Decode(message); err != nil {
				panic(err)
			}
		})
		for _, body := range view.RemoteList() {
			tb.watch(&body, view.Round.Phase, every)
		}
	}
	sum.ticks += tb.tick
	return tb.match.Result()
}

// watch counts a bot as stuck while it means to walk and stays within a metre and a half.
func (tb *testMatch) watch(body *wire.Remote, phase wire.Phase, ticks int) {
	w, sum := &tb.walks[body.Seat], tb.tally
	var insight treebot.Insight
	busy := tb.match.Applied(int(body.Seat)).Buttons&physics.MoveKeys == 0
	if bot := tb.match.TreeBot(int(body.Seat)); bot != nil {
		insight = bot.Insight()
		busy = len(insight.Running) > 0 && len(insight.Path) == 0 &&
			!strings.Contains(fmt.Sprint(insight.Running), "move_to")
	}
	w.ticks += ticks
	if busy || !body.Alive || phase == wire.PhaseFreeze || body.Position.Dist(w.from) > 1.5 {
		*w = walk{from: body.Position}
	}
	if w.ticks > sum.stuckTicks {
		sum.stuckTicks = w.ticks
		sum.stuckAt = fmt.Sprint(body.Position, insight.Running)
	}
	if phase != wire.PhaseWarmup {
		sum.areas[tb.match.Arena().AreaAt(body.Position.Up(0.1))] = true
	}
}

func (tb *testMatch) note(event games.Event) {
	sum, data := tb.tally, event.Data.(map[string]any)
	sum.count[event.Type]++
	switch event.Type {
	case "round_end":
		sum.count[data["reason"].(string)]++
		if data["winner"] == data["attackers"] {
			sum.count["attackers won"]++
		}
	case "plant":
		sum.count["plant at "+data["site"].(string)]++
	case "kill":
		if data["victim"] == sum.lastKill.attacker && event.Tick-sum.lastKill.tick < 5*wire.TickRate {
			sum.count["trade"]++
		}
		sum.lastKill.attacker, _ = data["attacker"].(int)
		sum.lastKill.tick = event.Tick
	}
}

func (sum *tally) percent(part, whole string) int {
	return 100 * sum.count[part] / max(1, sum.count[whole])
}

func (sum *tally) requireNobodyStuck(t *testing.T) {
	t.Helper()
	if sum.stuckTicks >= 5*wire.TickRate {
		t.Errorf("a bot was stuck for %d ticks at %s", sum.stuckTicks, sum.stuckAt)
	}
}

func TestTheBombTreePlaysABalancedGame(t *testing.T) {
	sum := newTally()
	count := sample(t, 3)
	for seed := range count {
		newTestMatch(t, int64(seed), "", level(seed%len(treebot.Skills))).play(sum)
	}
	won := sum.percent("attackers won", "round_end")
	t.Logf("%d matches of %d s: attackers won %d%% of rounds, planted in %d%%, and %d%% of plants were defused; "+
		"%d%% of kills were trades; longest stall %.1f s at %s\n%v",
		count, sum.ticks/count/wire.TickRate, won, sum.percent("plant", "round_end"), sum.percent("defuse", "plant"),
		sum.percent("trade", "kill"),
		float64(sum.stuckTicks)/wire.TickRate, sum.stuckAt, sum.count)
	slack := 0
	if count < 100 {
		slack = 10
	}
	if won < 35-slack || won > 65+slack || sum.percent("plant", "round_end") < 40-slack ||
		sum.percent("defuse", "plant") < 25-slack {
		t.Error("the game is out of balance")
	}
	for _, what := range []string{"plant at A", "plant at B", "trade", "chat"} {
		if sum.count[what] == 0 {
			t.Errorf("no %s", what)
		}
	}
	for _, area := range []string{"long", "short", "tunnel", "lower_tunnel", "link", "a_hall", "b_hall"} {
		if !sum.areas[area] {
			t.Errorf("nobody went through %s", area)
		}
	}
	sum.requireNobodyStuck(t)
}

func TestTwoLevelsHigherWinsClearly(t *testing.T) {
	count := sample(t, 2)
	pairs := len(treebot.Skills) - 2
	var wins, rounds float64
	for weak := range min(pairs, count) {
		each := (count + pairs - 1 - weak) / pairs
		r := series(t, entrant(t, treebot.Skills[weak+2]), entrant(t, treebot.Skills[weak]), each)
		won, share := float64(r.matchesWon)/float64(each), r.roundShare()
		t.Logf("%s beat %s in %.0f%% of %d matches and %.0f%% of rounds",
			treebot.Skills[weak+2], treebot.Skills[weak], 100*won, each, 100*share)
		wins, rounds = wins+won*float64(each)/float64(count), rounds+share*float64(each)/float64(count)
	}
	t.Logf("in all, %.0f%% of %d matches and %.0f%% of rounds", 100*wins, count, 100*rounds)
	if rounds < 0.55 || count >= 100 && wins < 0.85 {
		t.Error("the higher levels do not win clearly")
	}
}

// requireAllHunt plays a short deathmatch in which every bot has to get about and kill.
func requireAllHunt(t *testing.T, options string, players player) {
	t.Helper()
	sum := newTally()
	result := newTestMatch(t, 1, options, players).play(sum)
	killers := 0
	for _, seat := range result.Seats {
		killers += min(1, seat.Stats["kills"])
	}
	t.Logf("%s: %d kills by %d of the bots, in %d areas", options, sum.count["kill"], killers, len(sum.areas))
	if killers < len(result.Seats)*3/4 || len(sum.areas) < 4 {
		t.Error("the bots do not roam and kill")
	}
	sum.requireNobodyStuck(t)
}

var deathmatches = []string{`{"mode":"ffa","seconds":60,"players":6}`, `{"mode":"ffa","map":"kiln","seconds":90}`}

func TestTheHouseTreesPlayEveryMode(t *testing.T) {
	for _, options := range append(deathmatches, `{"rounds":0,"seconds":90}`, `{"map":"crucible","rounds":3}`) {
		requireAllHunt(t, options, level(treebot.DefaultSkill))
	}
}

func program(t *testing.T, file, root string) player {
	loaded := treefile.Load(file, root)
	if err := loaded.Err(); err != nil {
		t.Fatal(err)
	}
	return playerOf(games.BotSpec{Program: botstrikes.Program{Tree: loaded.Tree, Skill: treebot.DefaultSkill}})
}

func TestTheFirstLessonPlays(t *testing.T) {
	requireAllHunt(t, deathmatches[1], program(t, "house/first.kv3", ""))
}

func TestValvesTreesRoamHuntAndKill(t *testing.T) {
	root := testenv.Corpus(t, "behavior-trees/official")
	for _, mode := range []string{"deathmatch", "armsrace"} {
		for _, options := range deathmatches {
			requireAllHunt(t, options, program(t, filepath.Join(root, "scripts/ai", mode, "bt_default.kv3"), ""))
		}
	}
}

func TestTheHouseTreesPassTheChecker(t *testing.T) {
	arena, err := maps.Load(maps.Default)
	if err != nil {
		t.Fatal(err)
	}
	unused, _ := fs.Glob(house.Files, "*")
	used := map[string]bool{}
	for _, name := range []string{"first", "deathmatch", "bomb"} {
		compiled, files, diagnostics := treebot.Library().Compile(house.Read, "house/"+name+".kv3")
		if compiled != nil {
			diagnostics = append(diagnostics, treebot.CheckPlaces(compiled, arena)...)
		}
		for _, diagnostic := range diagnostics {
			if diagnostic.Severity != tree.Note {
				t.Error(diagnostic)
			}
		}
		for _, file := range files {
			used[file] = true
		}
	}
	if len(used) != len(unused) {
		t.Errorf("the trees use %v of %v", used, unused)
	}
}

func TestTheManualsFirstTreePlays(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs/bots/behavior-trees.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(page), "```kv3")
	text, _, _ = strings.Cut(text, "```")
	file := filepath.Join(t.TempDir(), "mybot.kv3")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	requireAllHunt(t, deathmatches[1], program(t, file, ""))
}

func TestTreesPlayTheSameOnSkimmedViews(t *testing.T) {
	for _, options := range []string{`{"rounds":2}`, `{"rounds":0,"seconds":60}`, `{"mode":"ffa","seconds":30}`} {
		skimmed := newTestMatch(t, 1, options, entrant(t, "normal+rush_a"))
		whole := newTestMatch(t, 1, options, entrant(t, "normal+rush_a+unskimmed"))
		if !skimmed.match.TreeBot(0).Skims() || whole.match.TreeBot(0).Skims() {
			t.Fatal("the trees do not get the views that the test compares")
		}
		skimmed.finish()
		whole.finish()
		if skimmed.match.Hash() != whole.match.Hash() {
			t.Errorf("%s: the matches differ", options)
		}
	}
}
