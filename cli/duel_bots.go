package cli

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
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/plugin/toolkit"
	"github.com/arenad/arenad/tools/duel"
)

const maxBotName = 32

var (
	fileSpec     = regexp.MustCompile(`^(.*(\.\w+))(?:@(\w+))?$`) // a file, its extension, an option
	plainWord    = regexp.MustCompile(`^[\w./-]*$`)
	scriptName   = regexp.MustCompile(`[\w-]+\.[a-zA-Z]+\b`)
	notInBotName = regexp.MustCompile(`[^\pL\pN_.@-]+`) // a name goes into file names
)

// readDuelBots reads what the bots are, and gives each a name of its own.
func readDuelBots(
	hosted hostedFileFlags, plugins plugin.List, game games.Game, specs, names []string,
) (bots []duel.Bot, err error) {
	if len(names) > 0 && len(names) != len(specs) {
		return nil, fmt.Errorf("--names has %s for %d bots", toolkit.Counted(len(names), "name"), len(specs))
	}
	files, err := hosted.read(game, specs)
	if err != nil {
		return nil, err
	}
	for i, spec := range specs {
		bot := duel.Bot{Name: filepath.Base(spec), Spec: spec, Hosted: files[i]}
		if bot.Hosted == nil {
			bot, err = readDuelBot(plugins, game, strings.TrimSpace(spec))
		}
		if err != nil {
			return nil, err
		}
		if len(names) > 0 {
			bot.Name = names[i]
		}
		base := fmt.Sprintf("%.*s", maxBotName,
			cmp.Or(strings.Trim(notInBotName.ReplaceAllString(bot.Name, "-"), "-."), "bot"))
		bot.Name = base
		for n := 2; slices.ContainsFunc(bots, func(other duel.Bot) bool { return other.Name == bot.Name }); n++ {
			bot.Name = fmt.Sprint(base, "-", n)
		}
		bots = append(bots, bot)
	}
	return bots, nil
}

func readDuelBot(plugins plugin.List, game games.Game, spec string) (duel.Bot, error) {
	if spec == "" {
		return duel.Bot{}, errors.New("a bot's command is empty")
	}
	levelName, saysHouse := strings.CutPrefix(strings.ToLower(spec), "house:")
	level, notHouse := game.Info().FindHouse(levelName)
	owner, file, option := findBotFile(plugins, game.Info().Name, spec)
	switch {
	case notHouse == nil:
		return duel.Bot{Name: "house-" + levelName, Spec: spec, House: &games.BotSpec{Level: level}}, nil
	case saysHouse:
		return duel.Bot{}, notHouse
	case owner != nil && owner.Name != game.Info().Name:
		return duel.Bot{}, fmt.Errorf("%s: only %s has %s", file, owner.Name, owner.Duel.Files.What)
	case owner != nil:
		house, err := owner.Duel.Files.Read(file, option)
		return duel.Bot{Name: filepath.Base(spec), Spec: spec, House: house}, err
	case plainWord.MatchString(spec):
		if _, err := exec.LookPath(spec); err != nil && isFile(spec) {
			return duel.Bot{},
				fmt.Errorf("%s cannot be run by that name: give its whole command in quotes, such as 'python3 "+
					"%[1]s' or './%[2]s'", spec, filepath.Base(spec))
		} else if err != nil {
			return duel.Bot{}, fmt.Errorf("there is no program %q, and %w", spec, notHouse)
		}
	}
	return duel.Bot{Name: cmp.Or(scriptName.FindString(spec), filepath.Base(strings.Fields(spec)[0])), Spec: spec}, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// findBotFile reads a spec as FILE@OPTION. owner is a game that runs such files, the duel's own if possible, or nil.
func findBotFile(plugins plugin.List, game, spec string) (owner *plugin.Plugin, file, option string) {
	parts := fileSpec.FindStringSubmatch(spec)
	if parts == nil || !isFile(parts[1]) && strings.Contains(spec, " ") {
		return nil, "", ""
	}
	for _, p := range plugins {
		runs := p.Duel.Files != nil && slices.Contains(p.Duel.Files.Extensions, strings.ToLower(parts[2]))
		if runs && (owner == nil || p.Name == game) {
			owner = &p
		}
	}
	return owner, parts[1], parts[3]
}
