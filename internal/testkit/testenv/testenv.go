// Package testenv finds what tests need from outside the repository. A missing program skips the
// test on a developer's machine and fails it in CI.
package testenv

import (
	"compress/gzip"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root is the repository's top folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			t.Fatal("no go.mod above the working directory")
		}
		dir = filepath.Dir(dir)
	}
}

// Corpus is the path of a file among the recordings, maps and trees that the repository cannot hold.
// They are an extra: the test is skipped unless ARENAD_TEST_CORPUS names their folder, and then the file must be there.
func Corpus(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("ARENAD_TEST_CORPUS")
	if folder == "" {
		t.Skipf("needs %s from the corpus, and ARENAD_TEST_CORPUS is not set", name)
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(Root(t), folder)
	}
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("the corpus in ARENAD_TEST_CORPUS is incomplete: %v", err)
	}
	return path
}

// Gunzip opens a compressed recording, until the test ends.
func Gunzip(t testing.TB, path string) io.Reader {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// Program is the path of another program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "the program "+name)
	}
	return path
}

// Missing ends a test that cannot run without what.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Seed makes the package's rapid property tests repeatable, unless -rapid.seed asks for other cases.
func Seed(t testing.TB) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}
