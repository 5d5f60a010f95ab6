package plugin

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/treefile"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/table"
)

type treeTraceCommand struct {
	treeRootFlag
	File    string  `arg:"" help:"A tree file, a zip bundle, or a built-in tree such as house/bomb.kv3."`
	Map     string  `default:"kiln" placeholder:"NAME|FILE" help:"The map (default: ${default})."`
	Mode    string  `default:"teams" enum:"teams,ffa" help:"teams, with rounds and the bomb, or ffa."`
	Skill   string  `default:"normal" help:"The level of every bot."`
	Players int     `default:"10" help:"Seats at the table. Even ones attack first."`
	Seat    int     `default:"0" help:"The seat to follow. It and its side run the tree; in ffa, all do."`
	Seed    int64   `default:"1" help:"The same seed gives the same match."`
	From    float64 `placeholder:"SECONDS" help:"When to start printing."`
	Seconds float64 `default:"30" help:"When to stop."`
	Every   bool    `help:"Print every tick and key. Otherwise a tick is printed when its branch or a reason changes, with the keys that have."`
	JSON    bool    `name:"json" help:"Print one JSON object for each tick."`
	Sandbox bool    `help:"Let the cheating nodes work."`

	printed *tracedTick // the latest
}

// tracedTick is what a bot's tree did on one tick.
type tracedTick struct {
	Tick       int               `json:"tick"`
	Alive      bool              `json:"alive"`
	Position   string            `json:"position,omitempty"` // in the tree's coordinates
	Running    []tracedNode      `json:"running"`
	Failed     []tracedNode      `json:"failed"`
	Blackboard map[string]string `json:"blackboard"`
	Messages   []string          `json:"messages,omitempty"`
}

type tracedNode struct {
	Branch string `json:"branch"`
	Where  string `json:"where"`
	Reason string `json:"reason,omitempty"`
	Values string `json:"values,omitempty"`
}

func (c *treeTraceCommand) Run() error {
	loaded := treefile.Load(c.File, c.Root)
	if err := loaded.Err(); err != nil {
		return err
	}
	var messages []string
	t, bots, err := c.deal(loaded.Tree, func(_ tree.Severity, message string) {
		messages = append(messages, treeLogPrefix+message)
	})
	if err != nil {
		return err
	}
	followed := t.Match().(*botstrikes.Match).TreeBot(c.Seat)
	out := bufio.NewWriter(os.Stdout)
	for seat, bot := range bots {
		t.Sit(seat, bot)
	}
	t.Sit(c.Seat, botFunc(func(dst []byte) []byte {
		tick := t.Ticks() // from 1, after the warmup's
		if followed.Trace == nil && float64(tick) >= c.From*wire.TickRate {
			followed.Trace = &tree.Trace{}
		}
		messages = nil // keep only the followed bot's
		dst = bots[c.Seat].Act(dst)
		if followed.Trace != nil {
			err = c.print(out, traceTick(tick, followed, messages))
		}
		return dst
	}))
	for !t.Over() && err == nil && t.Err() == nil {
		t.Step()
	}
	return errors.Join(err, t.Err(), out.Flush())
}

type botFunc func(dst []byte) []byte

func (f botFunc) Act(dst []byte) []byte { return f(dst) }

// deal starts a match, and makes a bot for every seat.
func (c *treeTraceCommand) deal(traced *tree.Tree, log func(tree.Severity, string)) (*table.Table, []games.Bot, error) {
	skill, err := treebot.FindSkill(c.Skill)
	if err != nil {
		return nil, nil, err
	}
	if c.Seat < 0 || c.Seat >= c.Players || c.Seconds <= c.From {
		return nil, nil, errors.New("--seat must be from 0 to below --players, and --seconds above --from")
	}
	game, err := botstrikes.Settings{Map: c.Map, House: botstrikes.HouseSettings{Log: log}}.Open()
	if err != nil {
		return nil, nil, err
	}
	options, err := json.Marshal(botstrikes.Options{
		Mode: c.Mode, Players: c.Players, Seconds: c.Seconds, Sandbox: c.Sandbox,
		WarmupSeconds: 1.0 / wire.TickRate, Start: sim.OnTime,
	})
	if err != nil {
		return nil, nil, err
	}
	setup, err := game.Prepare(games.Request{Seed: c.Seed, Options: options})
	if err != nil {
		return nil, nil, err
	}
	t, err := table.New(table.Config{Game: game, Setup: setup})
	if err != nil {
		return nil, nil, err
	}
	bots := make([]games.Bot, len(setup.Seats))
	for seat, who := range setup.Seats {
		spec := games.BotSpec{Level: skill}
		if c.Mode == botstrikes.FreeForAll || who.Side == setup.Seats[c.Seat].Side {
			spec.Program = botstrikes.Program{Tree: traced, Skill: skill}
		}
		if bots[seat], err = t.Match().NewBot(seat, spec); err != nil {
			return nil, nil, err
		}
		t.Join(seat)
	}
	t.Step() // past the warmup
	return t, bots, nil
}

func traceTick(tick int, bot *treebot.Bot, messages []string) *tracedTick {
	now := &tracedTick{
		Tick:       tick,
		Running:    []tracedNode{},
		Failed:     []tracedNode{},
		Blackboard: map[string]string{},
		Messages:   messages,
	}
	agent := bot.Agent()
	if agent == nil {
		return now
	}
	now.Alive = true
	now.Position = agent.At.String()
	now.Blackboard = agent.Blackboard()
	for _, n := range agent.Running() {
		now.Running = append(now.Running, tracedNode{Branch: n.Branch() + n.Settings(), Where: n.Where.String()})
	}
	for _, f := range bot.Trace.Failures {
		now.Failed = append(now.Failed, tracedNode{
			f.Node.Branch() + f.Node.Settings(), f.Node.Where.String(), f.Reason, f.Values,
		})
	}
	return now
}

func (c *treeTraceCommand) print(out io.Writer, now *tracedTick) error {
	if c.JSON {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(now)
	}
	last := c.printed
	same := func(x, y tracedNode) bool { return x.Where == y.Where && x.Branch == y.Branch && x.Reason == y.Reason }
	if !c.Every && last != nil && len(now.Messages) == 0 && now.Alive == last.Alive &&
		slices.EqualFunc(now.Running, last.Running, same) && slices.EqualFunc(now.Failed, last.Failed, same) {
		return nil
	}
	state := "dead"
	if now.Alive {
		state = "at " + now.Position
	}
	fmt.Fprintf(out, "tick %d (%.2f s) %s\n", now.Tick, float64(now.Tick)/wire.TickRate, state)
	for _, message := range now.Messages {
		fmt.Fprintf(out, "  %s\n", message)
	}
	for _, n := range now.Failed {
		if n.Values != "" {
			n.Reason += " (" + n.Values + ")"
		}
		fmt.Fprintf(out, "  failed  %s: %s  [%s]\n", n.Branch, n.Reason, n.Where)
	}
	for _, n := range now.Running {
		fmt.Fprintf(out, "  ran     %s  [%s]\n", n.Branch, n.Where)
	}
	keys := maps.Clone(now.Blackboard)
	if last != nil && now.Alive && !c.Every {
		for key, before := range last.Blackboard {
			switch keys[key] {
			case before:
				delete(keys, key)
			case "":
				keys[key] = "empty"
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		fmt.Fprintf(out, "  key     %s = %s\n", key, keys[key])
	}
	c.printed = now
	_, err := fmt.Fprintln(out)
	return err
}
