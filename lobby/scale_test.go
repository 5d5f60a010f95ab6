package lobby

import (
	"fmt"
	"testing"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

type deaf struct{}

func (deaf) Notify(Event)                           {}
func (deaf) Carry(*games.Info) (match.Sink, string) { return nil, "" }

// BenchmarkCrowd times a whole crowd's arriving and leaving again. Nobody in it can be matched.
func BenchmarkCrowd(b *testing.B) {
	for name, join := range map[string]func(s *Session, i int) error{
		"queue":   func(s *Session, _ int) error { return s.Queue(Ticket{Opponents: store.Humans}) },
		"regions": func(s *Session, i int) error { return s.Queue(Ticket{Region: fmt.Sprint("R", i)}) },
		"lounge":  func(s *Session, _ int) error { return s.JoinLounge(Ticket{}) },
	} {
		for _, size := range []int{1000, 2000, 10000} {
			b.Run(fmt.Sprint(name, size), func(b *testing.B) {
				l := openForBenchmark(b)
				sessions := make([]*Session, size)
				for b.Loop() {
					for i := range sessions {
						sessions[i], _ = l.Connect(store.Player{ID: int64(i + 1),
							Handle: fmt.Sprint("bot", i*7919%size), Bot: true}, share.Client{}, deaf{})
						if err := join(sessions[i], i); err != nil {
							b.Fatal(err)
						}
					}
					for _, s := range sessions {
						s.Close(true)
					}
				}
			})
		}
	}
}

func openForBenchmark(b *testing.B) *Lobby {
	db, err := store.Open(b.Context(), b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	l, err := New(b.Context(), Config{
		Settings: Settings{
			HouseFill: Never, MaxPlayerSessions: 1, Rating: rating.Rules{K: 32, DailyCap: 1, HouseGap: 1},
		},
		Games: games.Catalog{newVariant("tug", 1, games.Lines)}, Store: db, Log: zap.NewNop(),
	})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		l.Close()
		db.Close()
	})
	return l
}
