package udp

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/gate"
	"github.com/arenad/arenad/transport/netcode"
)

// Arena is the ladder's port: a Server with limits, metrics and ways to get an invitation. Its fields
// must not change once it is open.
type Arena struct {
	Game        *games.Info
	Lobby       *lobby.Lobby
	Store       *store.Store
	Log         *zap.Logger
	Registry    prometheus.Registerer // nil for no metrics
	Disconnects *disconnect.Counter
	Gate        *gate.Gate
	Shares      *share.Registry
	Limits      Limits

	Server
	invitations *share.Rate
	slots       *share.Pool
}

// Open opens the port.
func (a *Arena) Open(config Config) error {
	a.makeShares()
	a.Server = Server{
		host: host.Ladder{Lobby: a.Lobby, Store: a.Store}, game: a.Game,
		log: a.Log, disconnects: a.Disconnects, gate: a.Gate,
	}
	// Past the limit there is room for every seat, and for the connection that it replaces.
	maxClients := a.Limits.Connections + 2*a.Lobby.FreeSeats()
	if err := a.open(config, netcode.Config{Admit: a.admit, Accept: a.accept, MaxClients: maxClients}); err != nil {
		return err
	}
	a.Lobby.Poll(games.Datagrams, a.Poll)
	for _, reason := range netcode.Drops() {
		promauto.With(a.Registry).NewCounterFunc(prometheus.CounterOpts{
			Name: "arenad_udp_dropped_total", Help: "Datagrams that were ignored or not sent, by reason.",
			ConstLabels: prometheus.Labels{"reason": reason.String()},
		}, func() float64 { return float64(a.Dropped(reason)) })
	}
	return nil
}
