package botstrikes

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/input/jsonfield"
)

// The modes.
const (
	Teams      = "teams"
	FreeForAll = "ffa"
)

const (
	defaultRounds            = 8
	maxRounds                = 100 // so that a round's number fits its byte
	defaultDeathmatchSeconds = 600
	maxSeconds               = 365 * 24 * 60 * 60
	defaultWarmupSeconds     = 20
	maxWarmupSeconds         = 1000
)

// Options choose a match, in a request and in the gym's "setup". The zero value gives the defaults.
type Options struct {
	Mode string `json:"mode,omitempty"` // Teams or FreeForAll
	// Rounds is how many win the match. 0 is a deathmatch, the only choice in a free-for-all.
	Rounds *int `json:"rounds,omitempty"`
	// SiteA and SiteB replace the map's sites: "x,y,z,x,y,z", or "none".
	SiteA string `json:"bomb_site_a,omitempty"`
	SiteB string `json:"bomb_site_b,omitempty"`
	// Seconds ends the match at that time. With rounds, 0 is no limit.
	Seconds       float64   `json:"seconds,omitempty"`
	Map           string    `json:"map,omitempty"`     // built in, or for a private table a file
	Players       int       `json:"players,omitempty"` // seats, if the request does not list them
	WarmupSeconds float64   `json:"warmup_seconds,omitempty"`
	Start         sim.Start `json:"start,omitempty"` // follows from the request's purpose
	// Unarmed lists the seats that can neither attack nor defuse, for practice.
	Unarmed []int `json:"unarmed,omitempty"`
	// Sandbox lets behavior trees cheat, and rates nobody.
	Sandbox bool `json:"sandbox,omitempty"`
}

func readOptions(text json.RawMessage) (o Options, err error) {
	err = jsonfield.Decode(text, &o)
	o.Mode = strings.ToLower(o.Mode)
	return o, err
}

// complete fills in the defaults.
func (o *Options) complete(purpose games.Purpose, rounds int) {
	o.Mode = cmp.Or(o.Mode, Teams)
	if o.Mode == FreeForAll {
		rounds = 0
	}
	o.Rounds = cmp.Or(o.Rounds, &rounds)
	o.WarmupSeconds = cmp.Or(o.WarmupSeconds, defaultWarmupSeconds)
	switch purpose {
	case games.Ladder:
		o.Start = sim.OnTime
	case games.Waiting:
		o.Start, o.Seconds = sim.Never, 0
		return
	}
	o.Start = cmp.Or(o.Start, sim.WhenReady)
	if *o.Rounds == 0 {
		o.Seconds = cmp.Or(o.Seconds, defaultDeathmatchSeconds)
	}
}

// config checks complete options.
func (o *Options) config(l *level.Level) (config sim.Config, err error) {
	switch {
	case o.Mode != Teams && o.Mode != FreeForAll:
		return config, fmt.Errorf("the mode must be %s or %s, not %.40q", Teams, FreeForAll, o.Mode)
	case o.Rounds == nil || *o.Rounds < 0 || *o.Rounds > maxRounds:
		return config, fmt.Errorf("rounds must be from 1 to %d, or 0 for a deathmatch", maxRounds)
	case *o.Rounds > 0 && o.Mode == FreeForAll:
		return config, errors.New("a free-for-all has no rounds")
	case o.Seconds < 0 || o.Seconds > maxSeconds:
		return config, fmt.Errorf("seconds must be from 0 to %d, not %g", maxSeconds, o.Seconds)
	case o.WarmupSeconds < 0 || o.WarmupSeconds > maxWarmupSeconds:
		return config, fmt.Errorf("warmup_seconds must be from 0 to %d, not %g", maxWarmupSeconds, o.WarmupSeconds)
	case o.Start != sim.WhenReady && o.Start != sim.OnTime && o.Start != sim.Never:
		return config, fmt.Errorf("start must be %s, %s or %s, not %.40q",
			sim.WhenReady, sim.OnTime, sim.Never, o.Start)
	}
	config = sim.Config{
		Level: l, RoundsToWin: *o.Rounds, Sites: l.Sites, Start: o.Start,
		LimitTicks: ticks(o.Seconds), WarmupTicks: uint16(ticks(o.WarmupSeconds)),
	}
	for i, site := range [...]string{o.SiteA, o.SiteB} {
		if strings.EqualFold(site, "none") {
			config.Sites[i] = geom.Box{}
		} else if site != "" {
			if config.Sites[i], err = level.ParseBox(site); err != nil {
				return config, fmt.Errorf("bomb site %c, as x,y,z,x,y,z: %w", 'A'+i, err)
			}
		}
	}
	return config, nil
}

func ticks(seconds float64) uint32 { return uint32(math.Ceil(seconds * wire.TickRate)) }
