package hosted

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// stalledFile says when it is first read, and then never arrives.
type stalledFile struct{ read, done chan struct{} }

func (f stalledFile) Read([]byte) (int, error) {
	f.read <- struct{}{}
	<-f.done
	return 0, io.ErrUnexpectedEOF
}

func TestOnePlayerCannotFillTheLineForTrials(t *testing.T) {
	s := schedulerOf(t).Service
	submit := func(owner int64, file io.Reader) error {
		_, err := s.Submit(t.Context(), Upload{Owner: store.Player{ID: owner}, Game: s.Games()[0], File: file})
		return err
	}
	stalled := stalledFile{make(chan struct{}), make(chan struct{})}
	defer close(stalled.done)
	for range uploadsAtOnce {
		go func() { _ = submit(1, stalled) }()
		<-stalled.read
	}
	if _, waits := errors.AsType[*share.Refusal](submit(1, strings.NewReader(""))); !waits {
		t.Error("one more was read")
	}
	if err := submit(2, strings.NewReader("")); !strings.Contains(err.Error(), "the file is empty") {
		t.Errorf("another player's: %v", err)
	}
}
