package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/store"
)

const seekSeconds = 5

var speeds = []float64{0.25, 0.5, 1, 2, 4, 8}

// playback is a finished match, simulated again.
type playback struct {
	*Visit
	back   Screen
	start  *replay.Player // before the first tick, to seek back from
	player *replay.Player
	ticks  int
	view   View

	paused bool
	speed  float64
	// The tick that was showing at some moment, from which play goes on.
	fromTick int
	fromTime time.Time
}

func (v *Visit) showReplay(matchID string, back Screen) {
	file, err := query(func(ctx context.Context) ([]byte, error) { return v.server.Store.Replay(ctx, matchID) })
	if errors.Is(err, store.ErrNotFound) {
		err = store.Refusal("no replay of that match is stored")
	}
	if v.refused(err) {
		return
	}
	var recording *replay.Replay
	var start *replay.Player
	busy := v.server.Limits.drawing.DoNow(v.from, func() {
		recording, start, err = replay.Open(file, v.server.Lobby.Games())
	})
	if v.refused(cmp.Or(busy, err)) {
		return
	}
	p := &playback{Visit: v, back: back, start: start, player: start.Clone(), ticks: recording.Ticks(), speed: 1}
	p.view = v.screens.NewView("")
	p.jump(0)
	v.show(p)
}

// jump goes to a tick, and plays on from there.
func (p *playback) jump(tick int) {
	p.seek(tick)
	p.fromTick = p.player.Tick()
	p.fromTime = time.Now()
}

// seek simulates from the start to go back, which takes under a millisecond for a whole match.
func (p *playback) seek(tick int) {
	if tick < p.player.Tick() {
		p.player = p.start.Clone()
	}
	for p.player.Tick() < min(tick, p.ticks) {
		more, err := p.player.Step()
		p.refused(err)
		if err != nil || !more {
			p.ticks = p.player.Tick()
		}
	}
	p.view.Copy(p.player.Match)
}

func (p *playback) Close() { p.view.Close() }

func (p *playback) ended() bool { return p.player.Tick() >= p.ticks }

func (p *playback) Draw(c *Canvas) {
	rate := time.Duration(p.start.Game.TickRate)
	tickTime := time.Second / rate
	if !p.paused && !p.ended() {
		played := time.Since(p.fromTime)
		p.seek(p.fromTick + int(float64(played/tickTime)*p.speed))
		p.WakeIn(tickTime - played%tickTime)
	}
	p.view.Draw(c)
	toggle := "pause"
	if p.paused || p.ended() {
		toggle = "play "
	}
	c.Hints("Space", toggle, "←→", "seek", "↑↓", "speed", ", .", "step", "Esc", "back")
	at := func(tick int) string { return wording.Clock(time.Duration(tick) * time.Second / rate) }
	y := c.Height - 1
	x := c.RightAligned(c.Width-1, y, Bright,
		fmt.Sprintf("REPLAY %s/%s x%v", at(p.player.Tick()), at(p.ticks), p.speed))
	if width := min(x-58, 50); width > 8 {
		c.RightAligned(x-2, y, Edge, strings.Repeat("─", width))
		c.Text(x-2-width, y, Gold, strings.Repeat("━", width*p.player.Tick()/max(1, p.ticks)))
	}
}

func (p *playback) Press(key tty.Key) {
	tick := p.player.Tick()
	step := Steer(key)
	switch key.Name {
	case "esc", "q":
		p.show(p.back)
		return
	case "v":
		p.NextView()
	case "space", "enter":
		p.paused = !p.paused && !p.ended()
		if p.ended() {
			tick = 0
		}
	case ",":
		p.paused, tick = true, tick-1
	case ".":
		p.paused, tick = true, tick+1
	default:
		tick += step.X * seekSeconds * p.start.Game.TickRate
		p.speed = speeds[max(0, min(slices.Index(speeds, p.speed)-step.Y, len(speeds)-1))]
	}
	p.refused(p.server.Limits.drawing.DoNow(p.from, func() { p.jump(tick) }))
}
