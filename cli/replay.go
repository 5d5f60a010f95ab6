package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/input/uri"
	"github.com/arenad/arenad/plugin"
)

type replayCommand struct {
	Verify replayVerifyCommand `cmd:"" help:"Simulate a replay again and check every tick's hash."`
	Events replayEventsCommand `cmd:"" help:"List a replay's events, one JSON object a line."`
	View   replayViewCommand   `cmd:"" help:"Open a replay in the browser."`
	Export replayExportCommand `cmd:"" help:"Write each seat's observations, actions and rewards, one JSON object a line."`
}

// replaySource is the replay that a subcommand reads.
type replaySource struct {
	File string `arg:"" help:"A replay file, an original server's (.bitreplay), or the URL of a match's page or REST route."`
	Map  string `placeholder:"FILE" help:"The map of an original server's replay (.resources), in place of the path inside it."`
}

func (s replaySource) open(plugins plugin.List) (*replay.Replay, *replay.Player, error) {
	data, err := s.read()
	if err != nil {
		return nil, nil, err
	}
	catalog, err := plugins.Defaults()
	if err != nil {
		return nil, nil, err
	}
	recording, err := plugins.DecodeReplay(data, s.Map)
	if errors.Is(err, replay.ErrNotReplay) {
		err = fmt.Errorf("%w (a server has them at /api/matches/ID/file)", err)
	}
	if err != nil {
		return nil, nil, s.blame(err)
	}
	player, err := recording.Play(catalog)
	return recording, player, s.blame(err)
}

// matchURL is any page or REST route about one match: a server's address, and then the match's id.
var matchURL = regexp.MustCompile(
	`^(https?://[^?#]+?)(?:/api)?/(?:matches|match|replays|replay|watch)/(\w+)(?:/\w*)?(?:[?#].*)?$`)

func (s replaySource) read() ([]byte, error) {
	source := matchURL.ReplaceAllString(s.File, "$1/api/matches/$2/file")
	data, err := uri.Read(context.Background(), source, replay.MaxBytes)
	if err != nil && matchURL.MatchString(s.File) {
		err = fmt.Errorf("%w (a match has a replay once it has ended)", err)
	}
	return data, err
}

func (s replaySource) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.File, err)
}

type replayVerifyCommand struct{ replaySource }

func (c replayVerifyCommand) Run(plugins plugin.List) error {
	recording, player, err := c.open(plugins)
	if err != nil {
		return err
	}
	if err := player.Each(nil); err != nil {
		return c.blame(err)
	}
	fmt.Printf("ok: %s (%s), %d ticks, every hash matches\n", recording.Game, recording.Engine, player.Tick())
	return nil
}

type replayEventsCommand struct{ replaySource }

func (c replayEventsCommand) Run(plugins plugin.List) error {
	_, player, err := c.open(plugins)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	encoder := json.NewEncoder(out)
	player.Match.OnEvent(func(event games.Event) { _ = encoder.Encode(event) }) // Flush reports a failure
	return errors.Join(c.blame(player.Each(nil)), out.Flush())
}
