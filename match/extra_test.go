package match

import (
	"bytes"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/scene"
)

func TestASeatPastItsShareLosesItsDrawingsAndKeepsItsButtons(t *testing.T) {
	game, _ := crewrift.Settings{}.Open()
	setup, _ := game.Prepare(games.Request{Purpose: games.Waiting, Seats: []games.Seat{{Name: "ann"}}})
	r, err := New(Config{Game: game, Setup: setup})
	if err != nil {
		t.Fatal(err)
	}
	link, _ := r.game.NewLink(0, "", nil)
	c := &Conn{run: r, link: link, extra: func(int) bool { return false }}
	buttons := (&scene.Packet{Type: scene.Buttons, Buttons: 5}).Append(nil)
	drawing := (&scene.Packet{Type: scene.DebugSprites, Data: make([]byte, 5000)}).Append(nil)
	if got := c.afford(append(drawing, buttons...)); !bytes.Equal(got, buttons) {
		t.Errorf("kept %d bytes", len(got))
	}
}
