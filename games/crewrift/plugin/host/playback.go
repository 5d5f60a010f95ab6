package host

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
)

// playbackGame has one match, which is a replay in a loop. So the runner serves its viewers as it
// does those of a live game.
type playbackGame struct {
	games.Game
	recording *replay.Replay
}

func (g playbackGame) NewMatch(games.Setup) (games.Match, error) {
	start, err := g.recording.Play(games.Catalog{g.Game})
	if err != nil {
		return nil, err
	}
	p := &playback{start: start}
	p.rewind()
	return p, nil
}

type playback struct {
	games.Match   // the player's
	start, player *replay.Player
}

func (p *playback) rewind() {
	p.player = p.start.Clone()
	p.Match = p.player.Match
}

// Step goes back to the start at the end of the recording, or at a tick that does not match it.
func (p *playback) Step() {
	if more, _ := p.player.Step(); !more {
		p.rewind()
	}
}

func (*playback) Status() games.Status { return games.Running }

func (p *playback) NewLink(viewer int, format string, _ games.Counters) (games.Link, error) {
	link, err := p.Match.NewLink(viewer, format, nil)
	return &playbackLink{Link: link, playback: p, shown: p.Match, viewer: viewer, format: format}, err
}

// playbackLink follows a playback from one round of its loop to the next.
type playbackLink struct {
	games.Link
	playback *playback
	shown    games.Match
	viewer   int
	format   string
}

func (l *playbackLink) Observe(send func([]byte)) {
	if l.shown != l.playback.Match {
		l.shown = l.playback.Match
		l.Link, _ = l.shown.NewLink(l.viewer, l.format, nil) // the same request has succeeded before
	}
	l.Link.Observe(send)
}
