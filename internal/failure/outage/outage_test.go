package outage

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

func TestEachCauseIsLoggedOnceAnOutage(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	tracker := New(zap.New(core), "away", "back")
	refused := errors.New("refused")
	for _, err := range []error{
		nil, fmt.Errorf("port 1: %w", refused), io.EOF, errors.Join(fmt.Errorf("port 2: %w", refused)),
		nil, nil, io.EOF,
	} {
		tracker.Note(err)
	}
	var got []string
	for _, line := range logs.All() {
		got = append(got, fmt.Sprint(line.Message, " ", line.ContextMap()["error"]))
	}
	if want := []string{"away port 1: refused", "away EOF", "back <nil>", "away EOF"}; !slices.Equal(got, want) {
		t.Errorf("the log has %q, want %q", got, want)
	}
}
