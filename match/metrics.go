package match

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Metrics are what running matches report, by game.
type Metrics struct {
	tickTime, lateness     *prometheus.HistogramVec
	skippedFrames, dropped *prometheus.CounterVec
}

// NewMetrics registers the metrics, unless registry is nil.
func NewMetrics(registry prometheus.Registerer) *Metrics {
	factory, byGame := promauto.With(registry), []string{"game"}
	return &Metrics{
		tickTime: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "arenad_tick_seconds",
			Help:    "Time to run and encode one tick of one match, averaged over the matches that share a timer.",
			Buckets: prometheus.ExponentialBuckets(1e-6, 4, 9),
		}, byGame),
		lateness: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "arenad_tick_lateness_seconds", Help: "How long after its due time a tick began.",
			Buckets: []float64{0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.5, 2},
		}, byGame),
		skippedFrames: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "arenad_skipped_frames_total", Help: "Observations not sent because the reader was behind.",
		}, byGame),
		dropped: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "arenad_dropped_inputs_total", Help: "Messages from seats that were not applied.",
		}, []string{"game", "reason"}),
	}
}

var unregistered = sync.OnceValue(func() *Metrics { return NewMetrics(nil) })

// gameMetrics has its labels resolved, so that the tick path looks nothing up.
type gameMetrics struct {
	tickTime, lateness                    prometheus.Observer
	skippedFrames, badInputs, floodInputs prometheus.Counter
}

func (m *Metrics) of(game string) gameMetrics {
	if m == nil {
		m = unregistered()
	}
	return gameMetrics{
		tickTime:      m.tickTime.WithLabelValues(game),
		lateness:      m.lateness.WithLabelValues(game),
		skippedFrames: m.skippedFrames.WithLabelValues(game),
		badInputs:     m.dropped.WithLabelValues(game, "malformed"),
		floodInputs:   m.dropped.WithLabelValues(game, "flood"),
	}
}
