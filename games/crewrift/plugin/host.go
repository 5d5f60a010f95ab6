package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/plugin/host"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/input/jsonfield"
	"github.com/arenad/arenad/internal/input/uri"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/plugin/toolkit"
)

type hostCommand struct {
	Host string       `default:"127.0.0.1" env:"COGAME_HOST" help:"The address to listen on. 0.0.0.0 opens the table to the network."`
	Port toolkit.Port `default:"8080" env:"COGAME_PORT" help:"The port, or 0 for a free one."`

	Variant    string `placeholder:"NAME" help:"A published config to start from, such as classic or prime."`
	Config     string `placeholder:"JSON" help:"The config itself."`
	ConfigPath string `placeholder:"FILE" help:"The config's file."`
	ConfigURI  string `name:"config-uri" env:"COGAME_CONFIG_URI" placeholder:"URI" help:"The config's file:// or http(s):// address."`
	Map        string `placeholder:"FILE" help:"A .resources file, or kestrel for the built-in map. It wins over the config's mapPath."`

	Results      string `aliases:"results-uri" env:"COGAME_RESULTS_URI" placeholder:"PATH|URI" help:"Where to write the results; also --results-uri."`
	SaveReplay   string `aliases:"save-replay-uri" env:"COGAME_SAVE_REPLAY_URI" placeholder:"PATH|URI" help:"Where to write the replay; also --save-replay-uri."`
	LoadReplay   string `aliases:"load-replay-uri" env:"COGAME_LOAD_REPLAY_URI" placeholder:"PATH|URI" help:"Show this replay on /global instead of playing; also --load-replay-uri."`
	MismatchQuit bool   `help:"Exit if that replay has a wrong hash, instead of showing it up to there."`
	LogURI       string `name:"log-uri" aliases:"log" hidden:"" help:"Accepted and unused, as by the original."`

	OperatorToken string `env:"ARENAD_OPERATOR_TOKEN" placeholder:"SECRET" help:"Required by /global, /reward and /control. Without it they are open to this machine only."`

	Level string `default:"medium" help:"The house bots' strength: easy, medium, hard or champion."`
	toolkit.TableFlags
}

// acceptColons lets the original's --name:value stand for --name=value.
func acceptColons(args []string) []string {
	if len(args) > 2 && args[0] == "host" && args[1] == "crewrift" {
		option := regexp.MustCompile(`^(--[a-z-]+):`)
		for i, arg := range args {
			args[i] = option.ReplaceAllString(arg, "$1=")
		}
	}
	return args
}

func (c *hostCommand) Run(ctx context.Context) error {
	config, err := c.configure(ctx)
	if err != nil {
		return err
	}
	pace, err := c.crewriftPace(config.File)
	if err != nil {
		return err
	}
	table, err := host.New(config)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/", table.Handler())
	web.RegisterClients(mux, crewrift.New().Info(), site, config.Log)
	server, err := c.Port.StartHTTP(c.Host, mux, config.Log)
	if err != nil {
		return err
	}
	defer server.Close()
	fmt.Printf("The Crewrift table is up\n\n  players  ws://%[1]s/player\n  watch    ws://%[1]s/global\n  browser  "+
		"http://%[1]s/client/player and /client/global\n\nPress Ctrl-C to stop.\n", c.Port.On(c.Host))

	outcome := table.Run(ctx, pace)
	defer table.Close() // after delivery, so that the results exist by the time the bots exit
	err = c.deliver(outcome)
	if outcome.Fault {
		err = errors.Join(err, errors.New("the game failed; the log says why"))
	}
	return err
}

func (c *hostCommand) configure(ctx context.Context) (config host.Config, err error) {
	config = host.Config{
		House: c.House, Record: c.SaveReplay != "", OperatorToken: c.OperatorToken, Log: c.Log.Logger(),
	}
	if c.LoadReplay != "" {
		config.Playback, err = c.readPlayback(ctx, config.Log)
		return config, err
	}
	if config.Level, err = crewrift.New().Info().FindHouse(c.Level); err != nil {
		return config, fmt.Errorf("--level: %w", err)
	}
	if config.File, err = c.readConfig(ctx); err != nil {
		return config, fmt.Errorf("config: %w", err)
	}
	if config.Map, err = crewrift.ReadMap(cmp.Or(c.Map, config.File.MapPath)); err != nil {
		return config, fmt.Errorf("%w (--map kestrel plays the built-in map)", err)
	}
	return config, errors.Join(uri.CheckWritable(c.Results), uri.CheckWritable(c.SaveReplay))
}

func (c *hostCommand) readConfig(ctx context.Context) (file *rules.File, err error) {
	file = rules.NewFile()
	text := []byte(c.Config)
	if c.Variant != "" {
		if err := file.SetVariant(c.Variant); err != nil {
			return nil, err
		}
	}
	if source := cmp.Or(c.Config, c.ConfigPath, c.ConfigURI); source != "" && !strings.Contains(c.Config, "{") {
		if text, err = uri.Read(ctx, source, rules.MaxConfigBytes); err != nil {
			return nil, err
		}
		if len(text) == 0 {
			return nil, jsonfield.ErrEmpty
		}
	}
	return file, file.ReadStrict(text)
}

func (c *hostCommand) readPlayback(ctx context.Context, log *zap.Logger) (*replay.Replay, error) {
	if c.SaveReplay != "" {
		return nil, errors.New("a replay cannot be saved while one is loaded")
	}
	data, err := uri.Read(ctx, c.LoadReplay, replay.MaxBytes)
	if err != nil {
		return nil, err
	}
	recording, err := plugin.List{New()}.DecodeReplay(data, c.Map)
	if err == nil {
		var player *replay.Player
		player, err = recording.Play(games.Catalog{crewrift.New()})
		if err == nil {
			err = player.Each(nil)
		}
	}
	if _, mismatch := errors.AsType[*replay.MismatchError](err); mismatch && !c.MismatchQuit {
		log.Warn("showing only the start of the replay", zap.Error(err))
		return recording, nil
	}
	return recording, err
}

func (c *hostCommand) crewriftPace(file *rules.File) (match.Pace, error) {
	pace, err := c.Pace()
	switch {
	case file == nil: // a playback, which has no seats to wait for
	case c.Lockstep && c.House == file.Needed() && file.MaxGames > 0:
		pace = match.Pace{Period: time.Nanosecond} // house bots answer at once
	case file.FastMode && c.Rate == 0:
		pace.Lockstep = true
	}
	return pace, err
}

// deliver prints the results too, so that a failure to write them does not lose them.
func (c *hostCommand) deliver(outcome host.Outcome) error {
	if outcome.Results == nil {
		return nil
	}
	results, err := json.Marshal(outcome.Results)
	if err != nil {
		return err
	}
	results = append(results, '\n')
	_, _ = os.Stdout.Write(results) // the table runs without a terminal too
	if outcome.Replay != nil {
		err = toolkit.SaveReplay(c.SaveReplay, outcome.Replay)
	}
	// The results come last, as a runner takes them for the end.
	return errors.Join(err, toolkit.SaveOutput(c.Results, "application/json", results))
}
