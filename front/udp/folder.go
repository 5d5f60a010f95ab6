package udp

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/internal/system/durable"
)

// TokenFolder hands out a table's invitations as files: NAME.token once, and spare-NAME.token anew
// whenever the last may have been used or is getting old.
type TokenFolder struct {
	Server *Server
	Seats  *host.Seats
	Dir    string
	Names  []string // by seat
	Log    *zap.Logger
}

// Write makes the folder and every file. The spares come first, since scripts wait for the others.
func (f *TokenFolder) Write() error {
	if err := os.MkdirAll(f.Dir, 0o700); err != nil {
		return err
	}
	for _, prefix := range []string{sparePrefix, ""} {
		for seat := range f.Names {
			if err := f.write(prefix, seat); err != nil {
				return err
			}
		}
	}
	return nil
}

const sparePrefix = "spare-"

func (f *TokenFolder) write(prefix string, seat int) error {
	path := filepath.Join(f.Dir, prefix+f.Names[seat]+".token")
	return durable.WriteFile(path, f.Server.Token(f.Seats.Players[seat]))
}

// Keep renews the spares until ctx ends. It closes seated once every seat has connected.
func (f *TokenFolder) Keep(ctx context.Context, seated chan<- struct{}) {
	aging := time.NewTicker(f.Server.config.Lifetime / 2)
	defer aging.Stop()
	for came := map[int]bool{}; ; {
		if seated != nil && len(came) == len(f.Names) {
			close(seated)
			seated = nil
		}
		select {
		case seat := <-f.Seats.Arrivals:
			came[seat] = true
			f.renew(seat)
		case <-aging.C:
			for seat := range f.Names {
				f.renew(seat)
			}
		case <-ctx.Done():
			return
		}
	}
}

func (f *TokenFolder) renew(seat int) {
	if err := f.write(sparePrefix, seat); err != nil {
		f.Log.Warn("no spare token", zap.Error(err))
	}
}
