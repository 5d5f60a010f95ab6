package main

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAnArenaStartsOnAFullDiskSaysSoAndRecovers(t *testing.T) {
	t.Parallel()
	// After a kill SQLite's files are there, so it can read. After a clean stop it has to make them.
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			disk := smallDisk(t)
			first := serveIn(t, disk)
			_, _, _, mid := pair(t, first)
			metrics := must(net.Listen("tcp", "127.0.0.1:0"))
			_, port, _ := net.SplitHostPort(metrics.Addr().String())
			first.stop(signal)
			filler := fill(t, disk)

			_ = metrics.Close()
			cmd := arenadCommand(t, append(append([]string{"serve", "--data", disk}, freePorts...),
				"--metrics-port="+port)...)
			d := &daemon{t: t, data: disk}
			cmd.Stdout, cmd.Stderr = &d.output, &d.output
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = cmd.Wait() })
			answers := func(path string, status int, text string) {
				eventually(t, path+" to say "+text, func() bool {
					response, err := http.Get("http://127.0.0.1:" + port + path)
					if err != nil {
						return false // the port is not open yet
					}
					defer response.Body.Close()
					body, _ := io.ReadAll(response.Body)
					return response.StatusCode == status && strings.Contains(string(body), text)
				})
			}
			answers("/healthz", 200, "ok")
			answers("/readyz", 503, "the disk is full")
			answers("/metrics", 200, "\narenad_storage_up 0\n")
			answers("/metrics", 200, "\narenad_disk_size_bytes 8.388608e+06\n")
			eventually(t, "the status", func() bool {
				text, _ := run(arenadCommand(t, "admin", "--data", disk, "status"))
				return strings.Contains(text, "0 MB free of 8")
			})

			_ = os.Remove(filler)
			answers("/readyz", 200, "ok")
			eventually(t, "the welcome", func() bool { return strings.Contains(d.output.String(), "Ctrl-C") })
			holds(t, d.get("/api/matches/"+mid), "match.void", "1")
		})
	}
}

const smallDiskBytes = 8 << 20

func smallDisk(t *testing.T) string {
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=8m"); err != nil {
		t.Skipf("needs the right to mount a small disk: %v", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) })
	return disk
}

// fill takes all of a small disk's room, with the file that it returns.
func fill(t *testing.T, disk string) string {
	filler := filepath.Join(disk, "filler")
	if err := os.WriteFile(filler, make([]byte, smallDiskBytes), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk did not fill: %v", err)
	}
	return filler
}
