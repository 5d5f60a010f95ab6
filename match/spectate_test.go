package match

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/scene"
)

const ticksPerRound = 5

// staged is tug with rounds and a picture. It says in each text frame who is reading and when.
type staged struct {
	games.Game
	info      games.Info
	encodings atomic.Int64
}

func (g *staged) Info() *games.Info { return &g.info }

func (g *staged) NewMatch(setup games.Setup) (games.Match, error) {
	m, err := g.Game.NewMatch(setup)
	return &stagedMatch{Match: m, game: g}, err
}

type stagedMatch struct {
	games.Match
	game *staged
}

func (m *stagedMatch) tick() int  { return int(m.Hash() >> 32) }
func (m *stagedMatch) Round() int { return m.tick() / ticksPerRound }

func (m *stagedMatch) NewLink(seat int, format string, _ games.Counters) (games.Link, error) {
	return &stagedLink{match: m, seat: seat, sprite: format == games.SpriteFormat}, nil
}

type stagedLink struct {
	games.Link
	match   *stagedMatch
	seat    int
	sprite  bool
	encoder scene.SpriteEncoder
}

var poses = func() (list []*scene.Sprite) {
	for i := range 3 {
		list = append(list, scene.NewSprite(fmt.Sprint("pose ", i), scene.NewImage(1, 1)))
	}
	return list
}()

func (l *stagedLink) Observe(send func([]byte)) {
	l.match.game.encodings.Add(1)
	tick := l.match.tick()
	if !l.sprite {
		send(fmt.Appendf(nil, "%d@%d", l.seat, tick))
		return
	}
	pose := tick % len(poses)
	send(l.encoder.Encode(&scene.Scene{
		Layers:  []scene.Layer{{Width: 8, Height: 8}},
		Objects: []scene.Object{{ID: uint16(1 + pose), X: tick, SpriteID: uint16(1 + pose), Sprite: poses[pose]}},
	}, nil))
}

type viewer struct {
	behind atomic.Bool
	mu     sync.Mutex
	got    [][]byte
}

func (v *viewer) Ready() bool { return !v.behind.Load() }
func (v *viewer) Flush()      {}

func (v *viewer) Send(message []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.got = append(v.got, bytes.Clone(message))
}

func (v *viewer) all() [][]byte {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.got
}

func (v *viewer) last() string { return string(v.all()[len(v.all())-1]) }

// picture describes what the viewer's screen holds.
func (v *viewer) picture(t *testing.T) (shown []string) {
	var decoder scene.Decoder
	for _, message := range v.all() {
		if err := decoder.Apply(message); err != nil {
			t.Fatal(err)
		}
	}
	for _, o := range decoder.Scene().Objects {
		shown = append(shown, fmt.Sprint(o.Sprite.Label(), " at ", o.X, " in ", decoder.Scene().Bounds()))
	}
	return shown
}

func stage(t *testing.T, showing games.Showing, house map[int]games.BotSpec) (*Run, *staged) {
	game := new(staged)
	r := newRun(t, 1, func(c *Config) {
		game.Game, game.info = c.Game, *c.Game.Info()
		game.info.Showing, game.info.Formats = showing, []string{"json", games.SpriteFormat}
		c.Game, c.Grace, c.House = game, 0, house
	})
	t.Cleanup(func() { r.Abort(ServerStopped) })
	return r, game
}

func watch(t *testing.T, r *Run, format string) (*Spectator, *viewer) {
	t.Helper()
	v := new(viewer)
	spectator, err := r.Spectate(format, v)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(spectator.Close)
	synctest.Wait()
	return spectator, v
}

// playOn ticks in real time, as far as the test's clock goes.
func playOn(r *Run, ticks int) {
	for range ticks {
		r.Tick()
		time.Sleep(r.period())
		synctest.Wait()
	}
}

func TestSpectatorsSeeWhatTheGameAllows(t *testing.T) {
	for name, c := range map[string]struct {
		showing games.Showing
		house   map[int]games.BotSpec
		reader  int
	}{
		"no secrets":      {games.ShowAll, nil, games.AllSeeing},
		"secrets":         {games.ShowPublic, map[int]games.BotSpec{0: {}}, games.Public},
		"only house bots": {games.ShowPublic, map[int]games.BotSpec{0: {}, 1: {}}, games.AllSeeing},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r, _ := stage(t, c.showing, c.house)
				playOn(r, 3)
				spectator, v := watch(t, r, "json")
				playOn(r, 4)
				if want := fmt.Sprintf("%d@7", c.reader); v.last() != want {
					t.Errorf("the spectator saw %s, want %s", v.last(), want)
				}
				r.Abort(ServerStopped)
				<-spectator.Done()
				if _, err := r.Spectate("json", v); !errors.Is(err, ErrOver) {
					t.Errorf("watching an ended match: %v", err)
				}
			})
		})
	}
}

func TestALateShowingNeverReachesTheRoundInPlay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, _ := stage(t, games.ShowRoundLate, nil)
		playOn(r, 2*ticksPerRound)
		spectator, v := watch(t, r, "json")
		if v.last() != "-2@5" {
			t.Errorf("the showing began with %s, want the first tick of the last round", v.last())
		}
		time.Sleep(time.Minute)
		synctest.Wait()
		if v.last() != "-2@9" || len(v.all()) != ticksPerRound {
			t.Errorf("with the match at tick 10 the showing held at %s, after %d frames", v.last(), len(v.all()))
		}
		_, newcomer := watch(t, r, "json")
		playOn(r, 3)
		if newcomer.last() != "-2@9" {
			t.Errorf("a newcomer to a held showing saw %s", newcomer.last())
		}
		r.Abort(ServerStopped)
		if <-spectator.Done(); v.last() != "-2@13" {
			t.Errorf("the showing ended at %s, before the match's last tick", v.last())
		}
	})
}

func TestAMirrorThatIsCutOffKeepsTheRoundInPlaySecret(t *testing.T) {
	for want, end := range map[string]func(*Mirror){
		"-2@9":  func(m *Mirror) { m.Abort(games.Abandoned) },
		"-2@13": (*Mirror).Finish,
	} {
		synctest.Test(t, func(t *testing.T) {
			r, game := stage(t, games.ShowRoundLate, nil)
			playOn(r, 2*ticksPerRound+3)
			mirror, err := NewMirror(game, r.Setup(), nil)
			if err != nil {
				t.Fatal(err)
			}
			mirror.Feed(r.AppendRecording(nil, new(replay.Mark)))
			spectator, v := watch(t, mirror.Run, "json")
			end(mirror)
			if <-spectator.Done(); v.last() != want {
				t.Errorf("the showing ended at %s, want %s", v.last(), want)
			}
		})
	}
}

func TestSpectatorsShareOneEncoding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, game := stage(t, games.ShowAll, nil)
		playOn(r, 5)
		if n := game.encodings.Load(); n != 0 {
			t.Errorf("%d encodings for nobody", n)
		}
		var viewers []*viewer
		for range 200 {
			_, v := watch(t, r, games.SpriteFormat)
			viewers = append(viewers, v)
		}
		stalled := viewers[7]
		playOn(r, 1)
		stalled.behind.Store(true)
		playOn(r, 6)
		stalled.behind.Store(false)
		_, late := watch(t, r, games.SpriteFormat)
		for range len(poses) {
			playOn(r, 1)
			want := viewers[0].picture(t)
			if len(want) != 1 || !slices.Equal(late.picture(t), want) || !slices.Equal(stalled.picture(t), want) {
				t.Errorf("pictures differ: %q, late %q, stalled %q", want, late.picture(t), stalled.picture(t))
			}
		}
		if n := game.encodings.Load(); n != 11 || len(viewers[0].all()) != 11 {
			t.Errorf("%d encodings and %d frames for 10 ticks and a first frame", n, len(viewers[0].all()))
		}
	})
}

func TestAShowingStopsWithItsLastSpectator(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, game := stage(t, games.ShowAll, nil)
		spectator, _ := watch(t, r, "json")
		spectator.Close()
		playOn(r, 5)
		<-spectator.Done()
		if n := game.encodings.Load(); n != 1 {
			t.Errorf("%d encodings, want only the first frame", n)
		}
		if _, v := watch(t, r, "json"); v.last() != "-2@5" {
			t.Errorf("the next spectator saw %s", v.last())
		}
	})
}
