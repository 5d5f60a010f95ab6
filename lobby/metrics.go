package lobby

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/arenad/arenad/match"
)

type metrics struct {
	match          *match.Metrics
	queueWait      *prometheus.HistogramVec
	ended, refused *prometheus.CounterVec
}

func newMetrics(config Config, census func(game string) Census) metrics {
	factory := promauto.With(config.Registry)
	gauge := func(name, help string, labels prometheus.Labels, read func(Census) int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels},
			func() float64 { return float64(read(census(labels["game"]))) })
	}
	gauge("arenad_sessions", "Connections to the lobby.", nil, func(c Census) int { return c.Sessions })
	gauge("arenad_lounge_members", "Sessions in the lounge.", nil, func(c Census) int { return c.Lounge })
	for _, game := range config.Games.Names() {
		labels := prometheus.Labels{"game": game}
		gauge("arenad_queued", "Sessions waiting for a match.", labels, Census.Queued)
		gauge("arenad_live_matches", "Matches in play.", labels, func(c Census) int { return c.Matches })
	}
	return metrics{
		refused: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "arenad_matches_refused_total", Help: "Requests for a match that the server could not take.",
		}, []string{"reason"}),
		match: match.NewMetrics(config.Registry),
		queueWait: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "arenad_queue_wait_seconds", Help: "Time from joining a queue to getting a match.",
			Buckets: []float64{0.1, 1, 2.5, 5.5, 10, 30, 120, 600},
		}, []string{"game"}),
		ended: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "arenad_matches_total", Help: "Finished matches, by how they ended.",
		}, []string{"game", "end"}),
	}
}
