// Package disconnect names the ways in which a connection can end, for logs and metrics alike.
package disconnect

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Reason is why a connection ended.
type Reason string

// The reasons.
const (
	Clean      Reason = "clean"       // the client, or the end of its match, closed it properly
	Lost       Reason = "lost"        // it broke
	Idle       Reason = "idle"        // nothing passed for too long
	SlowReader Reason = "slow_reader" // the client stopped reading
	TooLarge   Reason = "too_large"   // a message was over the limit
	Refused    Reason = "refused"     // the client may not play
	Replaced   Reason = "replaced"    // the player's newer connection took the seat
	Shutdown   Reason = "shutdown"
	Fault      Reason = "server_fault"
)

// Text says why, in words for the client. It fits a WebSocket's close frame.
func (r Reason) Text() string {
	switch r {
	case Clean:
		return "the connection is closed"
	case Idle:
		return "nothing has passed for too long: sign in at once, and ping while waiting"
	case SlowReader:
		return "the client stopped reading: take every message as it comes, and act on the newest state"
	case TooLarge:
		return "a message may have at most 65536 bytes"
	case Refused:
		return "the server has refused the client"
	case Replaced:
		return "another connection has taken over the seat"
	case Shutdown:
		return "the server is stopping"
	case Fault:
		return "something went wrong on the server; its log says what"
	}
	return "the connection was lost"
}

// Counter counts ended connections. A nil one does nothing.
type Counter struct{ ended *prometheus.CounterVec }

// NewCounter registers the metric.
func NewCounter(registry prometheus.Registerer) *Counter {
	return &Counter{promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
		Name: "arenad_disconnects_total", Help: "Ended connections, by front and reason.",
	}, []string{"front", "reason"})}
}

// Count counts one.
func (c *Counter) Count(front string, reason Reason) {
	if c != nil {
		c.ended.WithLabelValues(front, string(reason)).Inc()
	}
}
