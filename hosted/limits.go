package hosted

import (
	"bytes"
	"context"
	"io"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	uploadBytes, uploadStep = 512 << 20, 1 << 20 // in memory, of files that are arriving or being tried
	trialsPerHour           = 120                // for a player
	// uploadsAtOnce is for a player. Trials go in turn, so a hundred slow ones would hold up everybody's.
	uploadsAtOnce      = 3
	liveWorkersPerCore = 24
	// capPeriod is how long rating may run flat out on its allowance.
	capPeriod = 2 * time.Second
)

// limits is what owners and players hold and spend of hosted bots.
type limits struct {
	uploads, uploadBytes, live, views *share.Pool
	trials                            *share.Rate
	trialTurns                        chan struct{}
	// cpu refuses nobody, since idle time cannot be saved up. Those in its debt go last.
	cpu *share.Rate
	cap *share.Rate // the operator's; nil for all idle time

	mu             sync.Mutex
	stored, active *share.Pool
	holdings       []*share.Hold
}

func newLimits(config Config, cores float64) *limits {
	r := config.Shares
	machine := runtime.GOMAXPROCS(0)
	l := &limits{
		uploads:     r.Pool(share.Limit{Name: "hosted_uploads", What: "uploads at once", Player: uploadsAtOnce}),
		uploadBytes: r.Pool(share.Limit{Name: "hosted_upload_bytes", What: "uploads at once", Total: uploadBytes}),
		live: r.Pool(share.Limit{
			Name: "hosted_live_workers", What: "hosted bots in live matches",
			Total: int64(liveWorkersPerCore * machine),
		}),
		views: r.Pool(share.Limit{
			Name: "hosted_views", What: "looks into a tree", Total: int64(2 * machine), Player: 2,
		}),
		trials: r.Rate(share.Limit{
			Name: "hosted_trials", What: "uploads", Player: trialsPerHour, Address: 40 * trialsPerHour,
		}, time.Hour),
		trialTurns: make(chan struct{}, 2*machine),
		cpu: r.Rate(share.Limit{
			Name: "hosted_microseconds", Total: int64(cores * float64(time.Hour.Microseconds())),
		}, time.Hour),
		stored: r.Pool(share.Limit{Name: "hosted_bytes", What: "hosted bots' files", Total: int64(config.MB) << 20}),
		active: r.Pool(share.Limit{Name: "hosted_bots", What: "hosted bots", Total: int64(config.Max)}),
	}
	if cores < float64(machine) {
		total := max(1, int64(cores*float64(capPeriod.Microseconds())))
		l.cap = r.Rate(share.Limit{Name: "hosted_capped_microseconds", Total: total}, capPeriod)
	}
	return l
}

// inDebt spends nothing, and unlike Rate.Check counts no refusal.
func inDebt(rate *share.Rate, client share.Client) bool { return rate.Charge(client, 0) > 0 }

// clientOf is an owner at the address that sent a version.
func clientOf(playerID int64, network string) share.Client {
	address, _ := netip.ParsePrefix(network) // loopback has none
	return lobby.ClientOf(share.Client{Address: address}, store.Player{ID: playerID})
}

// recount has the pools of stored bytes and active bots hold what the database does, whichever node wrote it.
func (l *limits) recount(ctx context.Context, db *store.Store) error {
	holdings, err := db.Holdings(ctx)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	releaseAll(l.holdings)
	l.holdings = l.holdings[:0]
	for _, h := range holdings {
		client := clientOf(h.PlayerID, h.Network)
		l.holdings = append(l.holdings, l.stored.Force(client, h.Bytes), l.active.Force(client, h.Active))
	}
	return nil
}

// reserve holds room for a file until it is stored.
func (l *limits) reserve(ctx context.Context, db *store.Store, client share.Client, size int64) (*share.Hold, error) {
	if err := l.recount(ctx, db); err != nil || size <= 0 {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.stored.Take(client, size)
}

// checkPlace refuses one more active bot past a client's share. Replacing an active one takes no further place.
func (l *limits) checkPlace(ctx context.Context, db *store.Store, client share.Client, kept []store.Version) error {
	if slices.ContainsFunc(kept, func(v store.Version) bool { return v.Active }) {
		return nil
	}
	if err := l.recount(ctx, db); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.active.Check(client, 1); err != nil {
		return store.Refusal(err.Error())
	}
	return nil
}

// receive reads up to one byte more than a file may have. The caller must release the holds, also after an error.
func (l *limits) receive(client share.Client, from io.Reader) (_ []byte, holds []*share.Hold, _ error) {
	var file bytes.Buffer
	from = io.LimitReader(from, runner.MaxFileBytes+1)
	for {
		hold, err := l.uploadBytes.Take(client, uploadStep)
		if err != nil {
			return nil, holds, err
		}
		holds = append(holds, hold)
		read, err := file.ReadFrom(io.LimitReader(from, uploadStep))
		if err != nil {
			return nil, holds, store.Refusal("the file did not arrive whole")
		}
		if read < uploadStep {
			return file.Bytes(), holds, nil
		}
	}
}

func releaseAll(holds []*share.Hold) {
	for _, hold := range holds {
		hold.Release()
	}
}

type metrics struct {
	bots        *prometheus.GaugeVec
	matches     *prometheus.CounterVec
	submissions *prometheus.CounterVec
}

func newMetrics(config Config) metrics {
	factory := promauto.With(config.Registry)
	m := metrics{
		bots: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "arenad_hosted_bots", Help: "The arena's active hosted bots: measuring, settled or paused.",
		}, []string{"state"}),
		matches: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "arenad_hosted_matches_total",
			Help: "Matches in this node's workers: played, ended by a bot's fault, or lost to an error.",
		}, []string{"game", "result"}),
		submissions: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "arenad_hosted_submissions_total", Help: "Uploads, by whether they were taken.",
		}, []string{"result"}),
	}
	// A rate needs its counter to start at zero.
	for _, game := range config.Games.Names() {
		m.matches.WithLabelValues(game, "lost")
	}
	m.submissions.WithLabelValues("refused")
	return m
}
