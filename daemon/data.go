package daemon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"github.com/arenad/arenad/front/admin"
	"github.com/arenad/arenad/internal/system/disk"
	"github.com/arenad/arenad/internal/system/scratch"
	"github.com/arenad/arenad/plugin/toolkit"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/sshd"
)

// roomPoll is how often an arena that has no room to start tries again.
const roomPoll = 500 * time.Millisecond

var errNoRoom = fmt.Errorf("%w, so the database cannot be opened: the arena starts once there is room",
	store.ErrDiskFull)

// LockFolder makes the data folder, keeps any other arenad out of it, and deletes the temporary
// copies that a crash has left there.
func LockFolder(dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, "lock"))
	locked := false
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		// A worker that a killed arenad had just forked holds the lock for a moment longer.
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		locked, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("cannot write to the data folder %s (choose another with --data): %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("another arenad is using the data folder %s", dir)
	}
	scratch.Sweep(dir)
	scratch.Sweep(filepath.Join(dir, store.Journal))
	return lock, nil
}

// dataFolder is a daemon's hold on its data.
type dataFolder struct {
	lock *flock.Flock
	db   *store.Store
}

// open writes all that a start has to. After a failure it may be called again.
func (d *dataFolder) open(ctx context.Context, c *Settings) (err error) {
	if d.lock == nil {
		if d.lock, err = LockFolder(c.Data); err != nil {
			return err
		}
	}
	if _, err := sshd.HostKey(filepath.Join(c.Data, admin.HostKeyFile)); err != nil {
		return err
	}
	d.db, err = c.Cluster.openStore(ctx, c.Data)
	return err
}

func (d *dataFolder) close() {
	if d.db != nil {
		_ = d.db.Close() // every write has been synced
	}
	if d.lock != nil {
		_ = d.lock.Close()
	}
}

// openWhenThereIsRoom is open, but waits while the disk is too full even to read the database, as
// SQLite cannot without making a file. It answers the operator meanwhile.
func (d *dataFolder) openWhenThereIsRoom(ctx context.Context, c *Settings, log *zap.Logger) error {
	err := d.open(ctx, c)
	if !store.IsDiskFull(err, c.Data) {
		return err
	}
	log.Error(errNoRoom.Error(), zap.Error(err))
	server := toolkit.NewHTTPServer(noRoomHandler(), log)
	defer server.Close()
	metrics := toolkit.NewHTTPServer(noRoomMetrics(c.Data), log)
	defer metrics.Close()
	if err := errors.Join(
		serveOn(server, &c.HTTPPort, c.Listen, "http-port"),
		serveOn(metrics, &c.MetricsPort, c.MetricsListen, "metrics-port"),
	); err != nil {
		return err
	}
	if d.lock != nil {
		// The socket may need room too. Without it, the log and the ports still say why.
		if socket, err := admin.Listen(c.Data); err == nil {
			operator := toolkit.NewHTTPServer(admin.Unavailable(c.Data, errNoRoom), log)
			defer socket.Close()
			defer operator.Close()
			go func() { _ = operator.Serve(socket) }()
		}
	}
	for store.IsDiskFull(err, c.Data) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(roomPoll):
		}
		err = d.open(ctx, c)
	}
	return err
}

// serveOn serves a port, unless it is off, until the server is closed.
func serveOn(server *http.Server, p *toolkit.Port, host, flag string) error {
	listener, err := p.Listen(host, flag)
	if listener != nil {
		go func() { _ = server.Serve(listener) }() // it retries by itself
	}
	return err
}

func noRoomHandler() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("/healthz", alive)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, errNoRoom.Error(), http.StatusServiceUnavailable)
	})
	return mux
}

func noRoomMetrics(dir string) http.Handler {
	registry := prometheus.NewRegistry()
	addStorageMetrics(registry, dir, func() error { return errNoRoom })
	mux := noRoomHandler()
	mux.Handle("/metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	return mux
}

// addStorageMetrics reports on a data folder. trouble says why the database takes no writes.
func addStorageMetrics(registry prometheus.Registerer, dir string, trouble func() error) {
	gauge := func(name, help string, read func() uint64) {
		options := prometheus.GaugeOpts{Name: name, Help: help}
		promauto.With(registry).NewGaugeFunc(options, func() float64 { return float64(read()) })
	}
	gauge("arenad_storage_up", "1 while the database takes writes.", func() uint64 {
		if trouble() != nil {
			return 0
		}
		return 1
	})
	gauge("arenad_disk_free_bytes", "Free space on the data folder's disk.", func() uint64 {
		free, _, _ := disk.Space(dir) // 0 if the folder is gone
		return free
	})
	gauge("arenad_disk_size_bytes", "The size of the data folder's disk.", func() uint64 {
		_, size, _ := disk.Space(dir)
		return size
	})
	gauge("arenad_journal_waiting", "Results in the journal that wait for the database.", func() uint64 {
		waiting, _ := store.Backlog(dir)
		return uint64(waiting)
	})
	gauge("arenad_journal_damaged", "Files in the journal that were set aside as damaged.", func() uint64 {
		_, damaged := store.Backlog(dir)
		return uint64(damaged)
	})
}
