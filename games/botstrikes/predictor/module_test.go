package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	committed = "../plugin/static/games/botstrikes/predictor.wasm.gz"
	// Only the same compiler gives the same bytes. The go command fetches it if need be.
	toolchain = "go1.26.8"
)

var update = flag.Bool("update", false, "rewrite the committed module")

func TestTheCommittedModuleMatchesItsSource(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the module")
	}
	built := build(t)
	if *update {
		var packed bytes.Buffer
		packer, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		check(t, err)
		_, err = packer.Write(built)
		check(t, err)
		check(t, packer.Close())
		check(t, os.WriteFile(committed, packed.Bytes(), 0o644))
	}
	packed, err := os.ReadFile(committed)
	check(t, err)
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	module, err := io.ReadAll(unpacker)
	check(t, err)
	if !bytes.Equal(module, built) {
		t.Error("the browser's module is out of date: run go test ./games/botstrikes/predictor -update")
	}
}

func build(t *testing.T) []byte {
	// go test repeats a cached pass unless the test itself has looked at what changed.
	for folder := range strings.Lines(runGo(t, "list", "-deps", "-f", "{{if not .Standard}}{{.Dir}}{{end}}", ".")) {
		_, err := os.ReadDir(strings.TrimSpace(folder))
		check(t, err)
	}
	file := filepath.Join(t.TempDir(), "predictor.wasm")
	runGo(t, "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", file)
	module, err := os.ReadFile(file)
	check(t, err)
	return module
}

func runGo(t *testing.T, args ...string) string {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "GOTOOLCHAIN="+toolchain, "CGO_ENABLED=0",
		"GOFLAGS=", "GOWASM=", "GOEXPERIMENT=")
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	check(t, err)
	return string(output)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
