package sim

import (
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// yard is open ground, with a wall across z = 20 and a plank fence across z = -20, both at x = 5.
const yard = `bsm 1
box -100,-1,-100 100,0,100
box 5,0,15 6,4,25
cover 5,0,-25 5.2,4,-15
site a 40,0,40 50,3,50
supply attack -60,0,0 4
spawn attack -60,0,0 0
spawn defend 60,0,0 180
`

// stage is a world in which a test holds each seat's keys. Even seats are team 1.
type stage struct {
	*World
	t    testing.TB
	held [MaxSeats]wire.UserCmd
	lag  uint32 // ticks by which commands' views are old
	read [MaxSeats]uint32
}

// newStage seats people, whose commands take effect in full, in a team deathmatch. edit may change that.
func newStage(t testing.TB, seats int, edit func(*Config)) *stage {
	l, err := level.Parse("yard.bsm", []byte(yard))
	if err != nil {
		t.Fatal(err)
	}
	config := Config{Level: l, Sites: l.Sites, Start: OnTime}
	for seat := range seats {
		config.Seats = append(config.Seats, SeatConfig{Team: wire.Team1 + wire.Team(seat%2), Human: true})
	}
	if edit != nil {
		edit(&config)
	}
	s := &stage{World: New(config), t: t}
	for seat := range seats {
		s.Connect(seat)
	}
	s.run(inputLead)
	return s
}

func bots(c *Config) {
	for i := range c.Seats {
		c.Seats[i].Human = false
	}
}

// newRound is a match of three rounds, at the moment that its first goes live.
func newRound(t testing.TB, seats int) *stage {
	s := newStage(t, seats, func(c *Config) { c.RoundsToWin = 2 })
	s.until(wire.PhaseLive)
	return s
}

// run plays some ticks. The held commands skip the queue's lead, so they act on the next one.
func (s *stage) run(ticks int) {
	for range ticks {
		for seat := range s.config.Seats {
			cmd := s.held[seat]
			cmd.Sequence = s.NextSequence(seat)
			cmd.ViewTick = uint16(s.tick - s.lag)
			s.Command(seat, &cmd)
			s.players[seat].queue.lead = 0
		}
		s.Step()
	}
}

// until plays up to a phase, and returns the ticks that it took.
func (s *stage) until(phase wire.Phase) (ticks int) {
	for ; s.round.Phase != phase; ticks++ {
		s.run(1)
		if ticks > 2*LiveTicks {
			s.t.Fatalf("phase %d never came: %+v", phase, s.round)
		}
	}
	return ticks
}

// place puts a seat at (x, z), and waits until every view and rewind has it there.
func (s *stage) place(seat int, x, z float32) {
	s.players[seat].Position = geom.Vec{X: x, Z: z}
	s.run(historyTicks)
}

func (s *stage) aim(seat, target int, zone wire.Zone) {
	p := &s.players[target]
	yaw, pitch := physics.HitBox(p.Position, p.Crouched, zone).Center().Sub(s.players[seat].eye()).Angles()
	s.held[seat].Yaw, s.held[seat].Pitch = wire.YawOf(yaw), wire.PitchOf(pitch)
}

// tap holds keys for one tick.
func (s *stage) tap(seat int, keys wire.Buttons) {
	s.held[seat].Buttons |= keys
	s.run(1)
	s.held[seat].Buttons &^= keys
}

func (s *stage) slay(seat int) {
	s.kill(seat, wire.Event{Other: wire.NoSeat})
	s.run(1)
}

// view is what a seat's client would decode, with the events that it has not had yet.
func (s *stage) view(seat int) *wire.Snapshot {
	var made, decoded wire.Snapshot
	s.View(seat, &made)
	s.read[seat] = s.ViewEvents(seat, s.read[seat], 1, &made) + uint32(made.EventCount)
	if err := decoded.Decode(made.Append(nil)); err != nil {
		s.t.Fatalf("seat %d's snapshot breaks the rule %q", seat, err)
	}
	return &decoded
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
