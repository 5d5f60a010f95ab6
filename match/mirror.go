package match

import (
	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/failure/panics"
)

// Mirror is a copy of a match that another process runs. Its Run can be inspected, watched and aborted, but
// only Feed moves it.
type Mirror struct {
	*Run
	copy   *replay.Replay
	player *replay.Player
}

// NewMirror sets the copy up, before its first tick.
func NewMirror(game games.Game, setup games.Setup, log *zap.Logger) (_ *Mirror, err error) {
	defer panics.Catch(&err)
	run, err := New(Config{Game: game, Setup: setup, Unrecorded: true, Log: log})
	if err != nil {
		return nil, err
	}
	header := replay.Header{Game: run.info.Name, Engine: run.info.Engine, Setup: setup}
	m := &Mirror{Run: run, copy: &replay.Replay{Header: header}}
	m.player, err = m.copy.Play(games.Catalog{game})
	if err != nil {
		return nil, err
	}
	run.game = m.player.Match
	run.replay = m.copy
	run.audience.elsewhere = true
	return m, nil
}

// Feed plays what the original's AppendRecording gave.
func (m *Mirror) Feed(more []byte) {
	defer m.exit()
	m.enter()
	if m.ended() {
		return
	}
	err := m.copy.Extend(more)
	if err == nil {
		err = m.player.Each(func() {
			m.ticks++
			m.audience.noteTick(m.game, m.ticks)
		})
	}
	if err != nil {
		m.config.Log.Error("a copy of another node's match went wrong", zap.Error(err))
		m.stop(ServerFault, true)
	}
}

// Finish ends the copy because the original has ended. Unlike Abort, it lets a late showing run to the end.
func (m *Mirror) Finish() {
	defer m.exit()
	m.enter()
	m.audience.elsewhere = false
	m.stop(games.Abandoned, true)
}

// Setup is what a Mirror starts from. It holds the seed.
func (r *Run) Setup() games.Setup { return r.config.Setup }

// AppendRecording appends what has been recorded since a mark, and moves the mark. It waits while
// the result is held.
func (r *Run) AppendRecording(dst []byte, mark *replay.Mark) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.hold.active {
		r.mu.Unlock()
		<-r.hold.released
		r.mu.Lock()
	}
	return r.replay.AppendSince(dst, mark)
}
