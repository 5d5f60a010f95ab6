package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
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
	file := filepath.Join(t.TempDir(), "predictor.wasm")
	cmd := exec.CommandContext(t.Context(), "go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -buildid=", "-o", file, ".")
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "GOTOOLCHAIN="+toolchain, "CGO_ENABLED=0",
		"GOFLAGS=", "GOWASM=", "GOEXPERIMENT=")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	module, err := os.ReadFile(file)
	check(t, err)
	return module
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
