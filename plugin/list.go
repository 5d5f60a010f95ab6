package plugin

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"

	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/system/launch"
)

// List is a program's games. The first is the default.
type List []Plugin

var gameName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// Check finds the mistakes that would keep the games from sharing a program.
func (l List) Check() error {
	if len(l) == 0 {
		return errors.New("the program has no games")
	}
	seen, onUDP := map[string]bool{}, ""
	for _, p := range l {
		switch {
		case !gameName.MatchString(p.Name):
			return fmt.Errorf("a game's name is lower-case letters, digits, _ and -, not %q", p.Name)
		case seen[p.Name]:
			return fmt.Errorf("two games are named %s", p.Name)
		case reflect.ValueOf(p.Settings).Kind() != reflect.Struct:
			return fmt.Errorf("%s: Settings must be a struct, such as Settings{}", p.Name)
		case p.UDP != nil && onUDP != "":
			return fmt.Errorf("%s and %s both need the one UDP port", onUDP, p.Name)
		case p.UDP != nil:
			onUDP = p.Name
		}
		seen[p.Name] = true
	}
	return nil
}

// Open opens every game, by calling open with its index.
func (l List) Open(open func(i int) (games.Game, error)) (games.Catalog, error) {
	var catalog games.Catalog
	for i, p := range l {
		game, err := open(i)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
		switch info := game.Info(); {
		case info.Name != p.Name:
			return nil, fmt.Errorf("the plug-in %s opens a game named %q", p.Name, info.Name)
		case info.TickRate < 1 || len(info.Formats) == 0 || len(info.Sides) != 2:
			return nil, fmt.Errorf("%s: Info needs a TickRate, a format and two Sides", p.Name)
		case info.Wire == games.Datagrams && p.UDP == nil:
			return nil, fmt.Errorf("%s: a game of datagrams needs Plugin.UDP", p.Name)
		}
		catalog = append(catalog, game)
	}
	return catalog, nil
}

// Defaults opens every game with its default settings.
func (l List) Defaults() (games.Catalog, error) {
	return l.Open(func(i int) (games.Game, error) { return l[i].Settings.Open() })
}

// Named is the plug-in of a game, or the zero one.
func (l List) Named(name string) Plugin {
	for _, p := range l {
		if p.Name == name {
			return p
		}
	}
	return Plugin{}
}

// Sites are the games' parts of the site.
func (l List) Sites() web.Games {
	sites := web.Games{}
	for _, p := range l {
		sites[p.Name] = p.Site
	}
	return sites
}

// DecodeReplay reads a replay of ours, or one that a game can convert.
func (l List) DecodeReplay(data []byte, mapPath string) (*replay.Replay, error) {
	for _, p := range l {
		if p.ConvertReplay == nil {
			continue
		}
		recording, err := p.ConvertReplay(data, mapPath)
		if !errors.Is(err, replay.ErrNotReplay) {
			return recording, err
		}
	}
	return replay.Decode(data)
}

// Wiring is what the game's programs expect, in a duel or a sandbox.
func (p Plugin) Wiring() launch.Wiring {
	wiring := launch.Wiring{URLVariables: p.Duel.URLVariables}
	if p.UDP != nil {
		wiring.ProtocolID, wiring.MapExtension = p.UDP.ProtocolID, p.UDP.MapExtension
	}
	return wiring
}

// OpenHosted implements runner.Games.
func (l List) OpenHosted(name string) (games.Game, launch.Wiring, error) {
	p := l.Named(name)
	if p.Settings == nil {
		return nil, launch.Wiring{}, fmt.Errorf("there is no game %q", name)
	}
	game, err := p.Settings.Open()
	return game, p.Wiring(), err
}

// SeatView implements runner.SeatViews.
func (l List) SeatView(game, name string) func(*replay.Player, int, int) any {
	return l.Named(game).Site.SeatViews[name]
}
