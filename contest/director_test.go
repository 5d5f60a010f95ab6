package contest

import (
	"context"
	"errors"
	"sync"
	"testing"

	"go.uber.org/zap"

	"github.com/arenad/arenad/contest/format"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/lobby/lobbytest"
	"github.com/arenad/arenad/store"
)

// firstSideWins stands in for the workers.
type firstSideWins struct{ *lobbytest.Arena }

func (firstSideWins) Cores() int { return 2 }

func (w firstSideWins) Play(_ context.Context, table lobby.Table, _ int64) (hosted.Played, error) {
	record, _, err := table.Prepare(w.Lobby.Games()[0])
	for i, seat := range record.Seats {
		record.Seats[i].Outcome = record.OutcomeOf(seat)
	}
	return hosted.Played{Record: record}, err
}

func TestTwoDirectorsCountEachGameOnceWithTheFrozenVersions(t *testing.T) {
	a, ctx := lobbytest.New(t), t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	game := a.Lobby.Games()[0].Info().Name
	upload := func(p store.Player, digest string) store.Entry {
		entry, err := a.Store.AddVersion(ctx, store.Submission{
			Upload: store.Upload{Digest: digest}, PlayerID: p.ID, Game: game, File: []byte{1}, MaxActive: 9,
		})
		check(err)
		return entry
	}
	s := New(a.Lobby, a.Store, firstSideWins{a}, zap.NewNop())
	check(s.Create(ctx, store.Contest{Name: "cup", Format: format.Swiss, Games: 2, WaitMs: 1000}))
	var last store.Player
	var frozen store.Entry
	for _, name := range []string{"ann", "bob", "cat", "dan"} {
		p, err := a.Store.SignIn(ctx, "SHA256:"+name, name, true)
		check(err)
		check(s.Enter(ctx, "cup", p, false))
		last, frozen = p, upload(p, "first")
	}
	check(s.Start(ctx, "cup"))
	for i := range store.KeptVersions + 1 {
		upload(last, string(rune('a'+i)))
	}
	if err := a.Store.DeleteVersion(ctx, frozen); !errors.Is(err, store.ErrFrozen) {
		t.Errorf("deleting a frozen version: %v", err)
	}

	directing, stop := context.WithCancel(ctx)
	var directors sync.WaitGroup
	defer directors.Wait()
	defer stop()
	for range 2 {
		directors.Go(func() { New(a.Lobby, a.Store, firstSideWins{a}, zap.NewNop()).Run(directing) })
	}
	var v *View
	testenv.Eventually(t, "the end", func() bool {
		var err error
		v, err = s.View(ctx, "cup")
		check(err)
		return v.State == store.ContestFinished
	})
	version, err := a.Store.Version(ctx, frozen)
	check(err)
	if mine := v.StandingOf(last.ID); v.Played != 8 || mine.Wins != 2 || mine.Losses != 2 || version.Matches != 4 {
		t.Errorf("%d games were played, %d of them by the frozen version: %+v", v.Played, version.Matches, mine)
	}
}
