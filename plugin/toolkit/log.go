package toolkit

import (
	"os"
	"strings"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// LogFlags are the flags of a command that logs.
type LogFlags struct {
	LogLevel  zapcore.Level `default:"info" placeholder:"info" help:"debug, info, warn or error."`
	LogFormat string        `default:"text" enum:"text,json" help:"text or json."`
}

// Logger writes to standard error. It thins out a message that repeats, so that no client can fill
// the disk with it.
func (s LogFlags) Logger() *zap.Logger {
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime = zapcore.ISO8601TimeEncoder
	encoder := zapcore.NewConsoleEncoder(config)
	if s.LogFormat == "json" {
		encoder = zapcore.NewJSONEncoder(config)
	}
	core := zapcore.NewCore(encoder, zapcore.Lock(os.Stderr), s.LogLevel)
	return zap.New(zapcore.NewSamplerWithOptions(core, time.Second, 100, 100))
}

// httpLog takes the lines of an HTTP server's ErrorLog. All but a panic are a client's doing.
type httpLog struct{ log *zap.Logger }

func (h httpLog) Write(line []byte) (int, error) {
	text := strings.TrimSpace(string(line))
	level := zap.InfoLevel
	if strings.HasPrefix(text, "http: panic") {
		level = zap.ErrorLevel
	}
	h.log.Log(level, text)
	return len(line), nil
}
