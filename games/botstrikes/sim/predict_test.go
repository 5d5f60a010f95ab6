package sim

import (
	"math/rand/v2"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/wire"
)

func TestPredictIsWhatTheServerThenDoes(t *testing.T) {
	s := newStage(t, 2, func(c *Config) { c.RoundsToWin = 2 })
	s.until(wire.PhaseFreeze)
	random := rand.New(rand.NewPCG(1, 2))
	// One snapshot is predicted on and on: out of the freeze, the supply zone and several magazines.
	predicted := s.view(0)
	attacks := 0
	for tick := range 2000 {
		if tick%20 == 0 {
			s.held[0] = wire.UserCmd{
				Buttons: wire.Buttons(random.Uint32()) & wire.AllButtons &^ wire.Reload,
				Yaw:     wire.Yaw(random.Uint32()), Pitch: wire.PitchOf(-20),
			}
		}
		if tick%300 == 0 {
			s.held[0].Weapon = wire.Rifle + wire.Weapon(tick/300%3)
		}
		Predict(s.config.Level, predicted, s.held[0])
		s.run(1)
		got := s.view(0)
		predicted.Player.Tick = got.Player.Tick
		predicted.Player.CommandAck = got.Player.CommandAck
		if predicted.Player != got.Player || predicted.EventCount != got.EventCount {
			t.Fatalf("at tick %d the prediction is\n%+v with %d attacks, and the server has\n%+v with %d",
				tick, predicted.Player, predicted.EventCount, got.Player, got.EventCount)
		}
		attacks += int(got.EventCount)
	}
	expect(t, "there were many attacks", attacks > 20, true)
}
