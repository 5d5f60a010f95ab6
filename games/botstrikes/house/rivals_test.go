package house_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/champion"
	"github.com/arenad/arenad/games/botstrikes/house"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// An edit changes one of the house's files.
type edit struct{ file, pattern, replacement string }

var (
	perfectAim = edit{"config.kv3", `((reaction_time|penalty|lerp_time|focus_interval)(_deviation)?) = \S+`, "$1 = 0"}
	rushA      = edit{"bomb.kv3", `\[ \d, \d,    \d, \d, \d,`, "[ 5, 0, 0, 0, 0,"}
	rushB      = edit{"bomb.kv3", `\[ \d, \d,    \d, \d, \d,`, "[ 0, 0, 5, 0, 0,"}
	// Defenders leave the sites open, wait at their spawn and retake as one.
	stack = edit{"defend.kv3", `value = "\w*hold\w*"`, `value = "defend_spawn"`}
	// Nobody ever leaves the spawn, so the clock decides.
	camp = edit{"bomb.kv3", `house/(attack|defend|hunt)\.kv3`, "house/watch.kv3"}
	// The bomb is ignored.
	hunt = edit{"bomb.kv3", `house/(attack|defend)\.kv3`, "house/hunt.kv3"}
	// A sensor of teammates that is never reached gets the tree whole views, and changes nothing else.
	unskimmed = edit{"bomb.kv3", `\{ type = "subtree" name = "Fight"`, `{ type = "condition_is_equal"
		source = "RoundNumber" destination = -1 child = { type = "decorator_sensor" output = "All" } }, $0`}

	tricks = map[string]edit{
		"perfect": perfectAim, "rush_a": rushA, "rush_b": rushB, "stack": stack, "camp": camp, "hunt": hunt,
		"unskimmed": unskimmed,
	}
)

// entrant is a house level, or its tree with tricks, as in "elite+perfect+camp". The champion has tricks of its own.
func entrant(t *testing.T, name string) player {
	parts := strings.Split(name, "+")
	rank := slices.IndexFunc(house.Levels(), func(l games.HouseLevel) bool { return l.Name == parts[0] })
	if len(parts) == 1 {
		return level(rank)
	}
	if level, ok := champion.FindLevel(parts[0]); ok {
		return marksmen(level, parts[1])
	}
	applied := 0
	compiled, _, diagnostics := treebot.Library().Compile(func(file string) ([]byte, error) {
		text, err := house.Read(file)
		for _, trick := range parts[1:] {
			e := tricks[trick]
			if pattern := regexp.MustCompile(e.pattern); file == "house/"+e.file && pattern.Match(text) {
				text = pattern.ReplaceAll(text, []byte(e.replacement))
				applied++
			}
		}
		return text, err
	}, "house/bomb.kv3")
	if compiled == nil || applied < len(parts)-1 {
		t.Fatalf("%s: %d tricks were applied; %v", name, applied, diagnostics)
	}
	return playerOf(games.BotSpec{Program: botstrikes.Program{Tree: compiled, Skill: rank}, Rated: true, Owner: name})
}

// A marksman is a champion with a trick, which it plays by changing what the champion sees and presses.
type marksman struct {
	*champion.Bot
	trick string
}

func marksmen(level champion.Level, trick string) player {
	var current *botstrikes.Match
	var seed int64 // one for a whole team, whose plans come from it
	return func(match *botstrikes.Match, seat int) (games.Bot, error) {
		if match != current {
			current = match
			seed++
		}
		return match.Drive(seat, marksman{champion.New(match.Arena(), -seed, level), trick}), nil
	}
}

func (m marksman) Think(snapshot *wire.Snapshot, orders *botstrikes.Orders) {
	view := *snapshot
	attacking := view.Round.Attackers == view.Player.Team
	planted := view.Bomb.State == wire.BombPlanted
	atBomb := planted && !attacking && view.Player.Position.Dist(view.Bomb.Position) < sim.BombReach
	var still bool
	switch m.trick {
	case "hunt": // ignores the bomb
		view.HasBomb = false
	case "camp": // never leaves its spawn
		view.HasBomb = false
		still = true
	case "late": // hides at its spawn until the last 30 s of the round, or until the plant
		still = !planted && (!attacking || view.Round.TicksLeft > 30*wire.TickRate)
	case "ninja": // hides until half of the fuse has burnt, and then defuses crouching whatever happens
		still = !attacking && (!planted || view.Bomb.FuseLeft > sim.FuseTicks/2)
		if atBomb {
			view.RemoteCount = 0
		}
	case "roam": // plants and then hunts
		view.HasBomb = !attacking || !planted
	}
	orders.Cmd = m.Bot.Think(&view)
	if still {
		orders.Cmd.Buttons &^= physics.MoveKeys
	}
	if m.trick == "ninja" && atBomb {
		orders.Cmd.Buttons |= wire.Crouch
	}
}

// A record is how the first of two entrants did.
type record struct {
	*tally
	matches, matchesWon, rounds, roundsWon int
}

func (r record) String() string {
	return fmt.Sprintf("%d of %d matches and %d of %d rounds", r.matchesWon, r.matches, r.roundsWon, r.rounds)
}

func (r record) roundShare() float64 { return float64(r.roundsWon) / float64(r.rounds) }

// finish plays a match out, and returns each side's rounds.
func (tb *testMatch) finish() [2]int {
	for tb.match.Status() == games.Running {
		tb.step()
	}
	return tb.match.Summary().(botstrikes.Summary).Score
}

// series plays seeded matches of five against five, changing sides.
func series(t *testing.T, first, second player, count int) record {
	return seriesFrom(t, 0, first, second, count)
}

func seriesFrom(t *testing.T, firstSeed int, first, second player, count int) record {
	r := record{tally: newTally(), matches: count}
	for seed := firstSeed; seed < firstSeed+count; seed++ {
		side := seed % 2
		tb := newTestMatch(t, int64(seed), "", func(match *botstrikes.Match, seat int) (games.Bot, error) {
			return [...]player{first, second}[seat%2^side](match, seat)
		})
		tb.tally = r.tally
		tb.match.OnEvent(tb.note)
		score := tb.finish()
		r.roundsWon += score[side]
		r.rounds += score[0] + score[1]
		if score[side] > score[1-side] {
			r.matchesWon++
		}
	}
	return r
}
