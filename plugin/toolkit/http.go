package toolkit

import (
	stdlog "log"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/transport/gate"
)

// NewHTTPServer has the limits and the log that every HTTP port shares.
func NewHTTPServer(handler http.Handler, log *zap.Logger) *http.Server {
	return &http.Server{
		Handler: handler, ErrorLog: stdlog.New(httpLog{log}, "", 0), MaxHeaderBytes: 32 << 10,
		ConnContext:       gate.ConnContext,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute,
		IdleTimeout: 2 * time.Minute,
	}
}
