package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"go.uber.org/zap"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/front/udp"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/input/uri"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/plugin/toolkit"
	"github.com/arenad/arenad/transport/netcode"
)

type hostCommand struct {
	Listen        string        `default:"127.0.0.1:27149" help:"The UDP address. The same port on TCP serves the map, if it is free."`
	PublicHost    string        `placeholder:"NAME" help:"The name or address by which players reach this table."`
	Players       int           `placeholder:"N" help:"Seats without the motor limits, with tokens player-1.token and so on."`
	AIPlayers     int           `name:"ai-players" default:"1" help:"Seats for bots, with tokens ai-1.token and so on."`
	Tokens        string        `default:"tokens" placeholder:"DIR" help:"The folder for the tokens, and for a fresh spare-NAME.token of each (default: ${default})."`
	TokenLifetime time.Duration `default:"1h" help:"How long a token can be used to connect."`

	Map        string  `placeholder:"NAME|FILE" help:"kiln, crucible or a .bsm file (default: kiln, or crucible for ffa)."`
	Mode       string  `default:"teams" help:"teams or ffa."`
	Rounds     *int    `placeholder:"N" help:"Rounds that win the match, or 0 for a deathmatch (default: 8 for teams)."`
	BombSiteA  siteBox `name:"bomb-site-a" placeholder:"X,Y,Z,X,Y,Z" help:"Two corners of site A, or none (default: the map's)."`
	BombSiteB  siteBox `name:"bomb-site-b" placeholder:"X,Y,Z,X,Y,Z" help:"The same for site B."`
	Seconds    float64 `placeholder:"S" help:"End the match after this much game time."`
	Warmup     float64 `placeholder:"S" help:"Seconds of warmup, once both teams have a player (default: 20)."`
	Together   bool    `help:"Fill one team before the other. Otherwise the seats take turns."`
	Seed       *int64  `placeholder:"N" help:"The seed (default: a random one)."`
	SaveReplay string  `placeholder:"FILE" help:"Save the replay."`

	Sandbox bool `help:"Let the house bots' tree use the cheating nodes."`

	toolkit.TableFlags
	treeFlags
}

// siteBox is a flag whose value may start with a minus sign.
type siteBox string

func (b *siteBox) Decode(ctx *kong.DecodeContext) error {
	if token := ctx.Scan.Pop(); !token.IsEOL() {
		*b = siteBox(fmt.Sprint(token.Value))
		return nil
	}
	return errors.New("expected two corners")
}

func (c *hostCommand) Run(ctx context.Context) error {
	log := c.Log.Logger()
	pace, err := c.Pace()
	if err != nil {
		return err
	}
	config, err := c.prepare(ctx, log)
	if err := errors.Join(err, uri.CheckWritable(c.SaveReplay)); err != nil {
		return err
	}
	seats, err := host.NewSeats(config, log)
	if err != nil {
		return err
	}
	table, closeTable, err := c.open(seats, config.Setup, log)
	if err != nil {
		return err
	}
	defer closeTable()
	folder := &udp.TokenFolder{Server: table, Seats: seats, Dir: c.Tokens, Log: log}
	for _, seat := range config.Setup.Seats[:c.Players+c.AIPlayers] {
		folder.Names = append(folder.Names, seat.Name)
	}
	if err := folder.Write(); err != nil {
		return fmt.Errorf("--tokens: %w", err)
	}
	fmt.Fprintf(os.Stderr, "BotStrikes on %s at udp://%s, with tokens for %s in %s\nPress Ctrl-C to stop.\n",
		config.Setup.Map.Name, table.Addr(), cmp.Or(strings.Join(folder.Names, ", "), "nobody"), c.Tokens)

	ctx, stop := context.WithCancel(ctx)
	seated := make(chan struct{})
	kept := make(chan struct{})
	go func() { folder.Keep(ctx, seated); close(kept) }()
	defer func() { stop(); <-kept }()
	if pace.Lockstep { // or the first bot could play the whole match before the second has started
		log.Info("waiting for every seat to connect")
		select {
		case <-seated:
		case <-ctx.Done():
		}
	}
	pace.Poll = table.Poll
	return c.report(seats.Match.Run.Drive(ctx, pace), table, log)
}

func (c *hostCommand) prepare(ctx context.Context, log *zap.Logger) (config match.Config, err error) {
	total := c.Players + c.AIPlayers + c.House
	if min(c.Players, c.AIPlayers, c.House) < 0 || total < 1 || total > sim.MaxSeats {
		return config, fmt.Errorf("--players, --ai-players and --house must add up to between 1 and %d seats",
			sim.MaxSeats)
	}
	request := games.Request{Seed: *cmp.Or(c.Seed, new(rand.Int64N(1<<53)))}
	for _, group := range []struct {
		name  string
		count int
	}{{"player", c.Players}, {"ai", c.AIPlayers}, {"house", c.House}} {
		for i := range group.count {
			side := len(request.Seats) % 2
			if c.Together {
				side = len(request.Seats) / ((total + 1) / 2)
			}
			request.Seats = append(request.Seats, games.Seat{
				Name: fmt.Sprintf("%s-%d", group.name, i+1), Side: side, Human: group.name == "player",
			})
		}
	}
	request.Options, err = json.Marshal(botstrikes.Options{
		Mode: c.Mode, Rounds: c.Rounds, SiteA: string(c.BombSiteA), SiteB: string(c.BombSiteB), Seconds: c.Seconds,
		WarmupSeconds: c.Warmup,
		Sandbox:       c.Sandbox,
	})
	if err != nil {
		return config, fmt.Errorf("--seconds and --warmup must be numbers: %w", err)
	}
	config = match.Config{ID: "host", Log: log, House: map[int]games.BotSpec{}, Unrecorded: c.SaveReplay == ""}
	settings := botstrikes.Settings{Map: c.Map}
	mapName := maps.Default
	if strings.EqualFold(c.Mode, botstrikes.FreeForAll) {
		mapName = maps.Deathmatch
	}
	c.Skill = cmp.Or(c.Skill, treebot.Skills[treebot.DefaultSkill])
	if settings.House, err = c.house(ctx, log, cmp.Or(c.Map, mapName), false); err != nil {
		return config, err
	}
	if config.Game, err = settings.Open(); err != nil {
		return config, err
	}
	if config.Setup, err = config.Game.Prepare(request); err != nil {
		return config, err
	}
	for seat := total - c.House; seat < total; seat++ {
		config.House[seat] = games.BotSpec{} // --skill has left the game one level
	}
	return config, nil
}

// open opens the UDP port, and if it can, the same number on TCP. That one is a convenience: it
// lets the SDK fetch the map and learn that a token is spent.
func (c *hostCommand) open(seats *host.Seats, setup games.Setup, log *zap.Logger) (*udp.Server, func(), error) {
	offered, err := withBuiltInMaps(setup.Map)
	if err != nil {
		return nil, nil, err
	}
	config, err := toolkit.UDPConfig(wire.ProtocolID, offered, c.Listen, c.PublicHost, c.TokenLifetime, log)
	if err != nil {
		return nil, nil, err
	}
	mux := http.NewServeMux()
	web := toolkit.NewHTTPServer(mux, log)
	listener, tcpErr := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(config.Listen))
	if tcpErr == nil {
		number := toolkit.Port(listener.Addr().(*net.TCPAddr).Port)
		config.URL = "http://" + number.On(cmp.Or(c.PublicHost, config.Public[0].Addr().String()))
	}
	table, err := udp.Open(config, seats, log)
	if err != nil {
		return nil, nil, fmt.Errorf("%w (choose another address with --listen)", err)
	}
	if tcpErr != nil {
		log.Warn("the map is not served", zap.Error(tcpErr))
		return table, table.Close, nil
	}
	for pattern, route := range table.Routes() {
		mux.Handle(pattern, route.Handler(log))
	}
	go func() { _ = web.Serve(listener) }() // until it is closed
	return table, func() { table.Close(); _ = web.Close() }, nil
}

// report prints the result as one line of JSON.
func (c *hostCommand) report(outcome match.Outcome, table *udp.Server, log *zap.Logger) error {
	for _, reason := range netcode.Drops() {
		if count := table.Dropped(reason); count > 0 {
			log.Info("dropped datagrams", zap.Stringer("reason", reason), zap.Uint64("count", count))
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(outcome.Result); err != nil || c.SaveReplay == "" {
		return err
	}
	return toolkit.SaveReplay(c.SaveReplay, outcome.Replay)
}
