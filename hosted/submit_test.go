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

func TestOneAddressCannotTakeEveryPlaceForABot(t *testing.T) {
	ctx := t.Context()
	db := must(store.Open(ctx, t.TempDir()))
	defer db.Close()
	config := schedulerOf(t).config
	config.Store, config.Max = db, 4
	s := must(New(config))
	upload := func(name, network string) store.Entry {
		owner := must(db.SignIn(ctx, name, name, false))
		entry := must(db.AddVersion(ctx, store.Submission{
			Upload: store.Upload{Network: network}, PlayerID: owner.ID, Game: "sshfighter",
			File: []byte{0}, MaxActive: 4,
		}))
		must(0, s.Withdraw(ctx, owner.ID, entry.Game))
		return entry
	}
	const crowded = "192.0.2.1/32"
	first := upload("ann", crowded)
	second := upload("bob", crowded)
	third := upload("cyd", crowded)
	for _, entry := range []store.Entry{first, second, second, upload("dee", "192.0.2.2/32")} {
		must(0, s.Activate(ctx, entry))
	}
	if err := s.Activate(ctx, third); err == nil || !strings.Contains(err.Error(), "your address has had its share") {
		t.Errorf("a third from one address: %v", err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
