package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/treefile"
	"github.com/arenad/arenad/tools/duel"
)

const maxBotName = 32

var (
	treeSpec     = regexp.MustCompile(`(?i)^(.*\.(?:kv3|zip))(?:@(\w+))?$`)
	plainWord    = regexp.MustCompile(`^[\w./-]*$`)
	scriptName   = regexp.MustCompile(`[\w-]+\.[a-zA-Z]+\b`)
	notInBotName = regexp.MustCompile(`[^\pL\pN_.@-]+`) // a name goes into file names
)

// readDuelBots reads what the bots are, and gives each a name of its own.
func readDuelBots(game games.Game, specs, names []string) (bots []duel.Bot, err error) {
	if len(names) > 0 && len(names) != len(specs) {
		return nil, fmt.Errorf("--names has %s for %d bots", counted(len(names), "name"), len(specs))
	}
	for i, spec := range specs {
		bot, err := readDuelBot(game, strings.TrimSpace(spec))
		if err != nil {
			return nil, err
		}
		if len(names) > 0 {
			bot.Name = names[i]
		}
		base := fmt.Sprintf("%.*s", maxBotName, cmp.Or(strings.Trim(notInBotName.ReplaceAllString(bot.Name, "-"), "-."), "bot"))
		bot.Name = base
		for n := 2; slices.ContainsFunc(bots, func(other duel.Bot) bool { return other.Name == bot.Name }); n++ {
			bot.Name = fmt.Sprint(base, "-", n)
		}
		bots = append(bots, bot)
	}
	return bots, nil
}

func readDuelBot(game games.Game, spec string) (duel.Bot, error) {
	if spec == "" {
		return duel.Bot{}, errors.New("a bot's command is empty")
	}
	levelName, saysHouse := strings.CutPrefix(strings.ToLower(spec), "house:")
	level, notHouse := game.Info().FindHouse(levelName)
	switch tree := treeSpec.FindStringSubmatch(spec); {
	case notHouse == nil:
		return duel.Bot{Name: "house-" + levelName, Spec: spec, House: &games.BotSpec{Level: level}}, nil
	case saysHouse:
		return duel.Bot{}, notHouse
	case tree != nil && (isFile(tree[1]) || !strings.Contains(spec, " ")):
		house, err := readDuelTree(game, tree[1], tree[2])
		return duel.Bot{Name: filepath.Base(spec), Spec: spec, House: house}, err
	case plainWord.MatchString(spec):
		if _, err := exec.LookPath(spec); err != nil && isFile(spec) {
			return duel.Bot{}, fmt.Errorf("%s cannot be run by that name: give its whole command in quotes, such as 'python3 %[1]s' or './%[2]s'", spec, filepath.Base(spec))
		} else if err != nil {
			return duel.Bot{}, fmt.Errorf("there is no program %q, and %w", spec, notHouse)
		}
	}
	return duel.Bot{Name: cmp.Or(scriptName.FindString(spec), filepath.Base(strings.Fields(spec)[0])), Spec: spec}, nil
}

// readDuelTree loads a tree under the limits of the ladder.
func readDuelTree(game games.Game, file, skill string) (*games.BotSpec, error) {
	if game.Info().Name != botstrikes.Name {
		return nil, fmt.Errorf("%s: only %s has behavior trees", file, botstrikes.Name)
	}
	loaded := treefile.Load(file, "")
	program, err := botstrikes.Program{Tree: loaded.Tree, Skill: treebot.DefaultSkill}, loaded.Err()
	if err == nil {
		err = loaded.Tree.CheckRated()
	}
	if err == nil && skill != "" {
		program.Skill, err = treebot.FindSkill(skill)
	}
	return &games.BotSpec{Program: program, Rated: true, Owner: file}, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
