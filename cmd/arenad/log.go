package main

import (
	"os"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

type logSettings struct {
	LogLevel  zapcore.Level `default:"info" placeholder:"info" help:"debug, info, warn or error."`
	LogFormat string        `default:"text" enum:"text,json" help:"text or json."`
}

// logger writes to standard error. It thins out a message that repeats, so that no client can fill
// the disk with it.
func (s logSettings) logger() *zap.Logger {
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime = zapcore.ISO8601TimeEncoder
	encoder := zapcore.NewConsoleEncoder(config)
	if s.LogFormat == "json" {
		encoder = zapcore.NewJSONEncoder(config)
	}
	core := zapcore.NewCore(encoder, zapcore.Lock(os.Stderr), s.LogLevel)
	return zap.New(zapcore.NewSamplerWithOptions(core, time.Second, 100, 100))
}
