package botstrikes

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/champion"
	"github.com/arenad/arenad/games/botstrikes/house"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/treefile"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/hint/spell"
)

// HouseSettings replace the built-in house bots. The zero value keeps them.
type HouseSettings struct {
	// Tree, if set, is what all house bots run, in place of the mode's own tree. It is asked at
	// each spawn and must not block.
	Tree  func() *tree.Tree
	Skill string // if set, the only level
	// Log, if set, takes the bots' [AI BT] messages. It must be safe for concurrent use.
	Log func(severity tree.Severity, message string)
}

// levels lists the house levels, and the index of the first among the built-in ones.
func (h HouseSettings) levels() (levels []games.HouseLevel, first int, err error) {
	levels = house.Levels()
	if h.Tree != nil {
		levels = levels[:len(treebot.Skills)] // the champion's levels run no tree
	}
	if h.Skill == "" {
		return levels, 0, nil
	}
	var names []string
	for _, level := range levels {
		names = append(names, level.Name)
	}
	first, err = spell.Choose("skill", h.Skill, names)
	if err != nil {
		return nil, 0, err
	}
	return levels[first : first+1], first, nil
}

// Program is a tree and the skill at which it plays.
type Program struct {
	Tree  *tree.Tree
	Skill int // index into treebot.Skills
}

func (p Program) String() string {
	return fmt.Sprintf("%s at skill %s", p.Tree.File, treebot.Skills[p.Skill])
}

// Compile implements games.Programmable. The arguments are [--skill LEVEL] [PATH].
func (g *Game) Compile(bundle []byte, args []string) (games.Program, []string, error) {
	entry, skill, err := readProgramArgs(args)
	if err != nil {
		return nil, nil, err
	}
	loaded, err := treefile.LoadBundle(bundle, entry)
	if err = cmp.Or(err, loaded.Err()); err != nil {
		return nil, nil, err
	}
	if err := loaded.Tree.CheckRated(); err != nil {
		return nil, nil, err
	}
	arena, err := maps.Open(g.file)
	if err != nil {
		return nil, nil, err
	}
	var remarks []string
	for _, diagnostic := range append(loaded.Diagnostics, treebot.CheckPlaces(loaded.Tree, arena)...) {
		remarks = append(remarks, diagnostic.Error())
	}
	return Program{loaded.Tree, skill}, remarks, nil
}

func readProgramArgs(args []string) (entry string, skill int, err error) {
	skill = treebot.DefaultSkill
	for i := 0; i < len(args) && err == nil; i++ {
		switch level, joined := strings.CutPrefix(args[i], "--skill="); {
		case joined:
			skill, err = treebot.FindSkill(level)
		case args[i] == "--skill" && i+1 < len(args):
			i++
			skill, err = treebot.FindSkill(args[i])
		case entry == "" && !strings.HasPrefix(args[i], "-"):
			entry = args[i]
		default:
			err = fmt.Errorf("unexpected %.40q: the arguments are [--skill LEVEL] [PATH OF THE TREE IN THE BUNDLE]",
				args[i])
		}
	}
	return entry, skill, err
}

// NewBot implements games.Match.
func (m *Match) NewBot(seat int, spec games.BotSpec) (games.Bot, error) {
	options, err := m.treeOptions(spec)
	if err != nil {
		return nil, err
	}
	if !m.hasSeat(seat) {
		return nil, fmt.Errorf("there is no seat %d", seat)
	}
	if spec.Program == nil {
		if level, ok := champion.FindLevel(m.game.info.House[spec.Level].Name); ok {
			return m.Drive(seat, championBrain{champion.New(m.arena, m.setup.Seed, level)}), nil
		}
	}
	if m.trees == nil {
		m.trees = treebot.NewMatchState(treebot.Rules{
			Seed: m.setup.Seed, Map: m.arena, Sites: m.config.Sites, Sandbox: m.options.Sandbox,
		})
	}
	bot, err := m.trees.NewBot(seat, m.config.Seats[seat].Team, options)
	if err != nil {
		return nil, err
	}
	return m.Drive(seat, treeBrain{bot}), nil
}

func (m *Match) treeOptions(spec games.BotSpec) (treebot.Options, error) {
	settings := m.game.house
	options := treebot.Options{
		Tree:  settings.Tree,
		Skill: m.game.firstSkill + spec.Level,
		Rated: spec.Rated,
		Owner: spec.Owner,
		Log:   settings.Log,
	}
	switch program, ours := spec.Program.(Program); {
	case ours:
		options.Tree = func() *tree.Tree { return program.Tree }
		options.Skill = program.Skill
		if spec.Owner != "" {
			options.Log = nil // a stranger's tree does not write to the operator's log
		}
		if spec.Log != nil {
			options.Log = func(_ tree.Severity, message string) { fmt.Fprintln(spec.Log, message) }
		}
	case spec.Program != nil:
		return options, errors.New("that program is not a BotStrikes tree")
	case spec.Level < 0 || spec.Level >= len(m.game.info.House):
		return options, fmt.Errorf("there is no house level %d", spec.Level)
	case options.Tree == nil && m.config.RoundsToWin > 0:
		options.Tree = house.Bomb
	case options.Tree == nil:
		options.Tree = house.Deathmatch
	}
	return options, nil
}

// TreeBot is the tree bot that was last made for a seat, or nil. Its Insight reveals what that seat
// knows, so it is for operators and their tools.
func (m *Match) TreeBot(seat int) *treebot.Bot {
	if m.trees == nil || !m.hasSeat(seat) {
		return nil
	}
	return m.trees.Bots[seat]
}

type championBrain struct{ *champion.Bot }

func (b championBrain) Think(view *wire.Snapshot, orders *Orders) { orders.Cmd = b.Bot.Think(view) }

type treeBrain struct{ *treebot.Bot }

func (b treeBrain) Think(view *wire.Snapshot, orders *Orders) {
	orders.Say.Scope = wire.ScopeTeam
	orders.Say.Text = b.Bot.Think(view, &orders.Cmd, &orders.Cheats)
}
