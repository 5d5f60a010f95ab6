package main

import (
	"os"
	"testing"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate(testenv.Root(t))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is stale: run go generate ./sdk/c, and raise apiVersion if a struct has changed", path)
		}
	}
}
