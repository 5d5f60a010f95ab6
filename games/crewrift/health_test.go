package crewrift

import (
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/scene"
)

func TestChatOutsideAMeetingIsCountedAsDropped(t *testing.T) {
	setup, err := New().Prepare(games.Request{})
	if err != nil {
		t.Fatal(err)
	}
	m, _ := New().NewMatch(setup) // Prepare has tried it
	m.Seat(0, games.Joined)
	if err := m.Input(0, (&scene.Packet{Type: scene.Chat, Data: []byte("anyone?")}).Append(nil)); err != nil {
		t.Fatal(err)
	}
	m.Step()
	if seats := m.Result().Seats; seats[0].Stats[games.ChatDropped] != 1 || seats[1].Stats[games.ChatDropped] != 0 {
		t.Errorf("seats %+v", seats[:2])
	}
}

func TestOnlyAButtonOrChatPresses(t *testing.T) {
	for _, c := range []struct {
		packet scene.Packet
		want   bool
	}{
		{scene.Packet{Type: scene.Buttons}, false},
		{scene.Packet{Type: scene.Buttons, Buttons: scene.ButtonA}, true},
		{scene.Packet{Type: scene.Chat, Data: []byte("red")}, true},
	} {
		if got := new(link).Presses(c.packet.Append(nil)); got != c.want {
			t.Errorf("%+v presses: %v", c.packet, got)
		}
	}
}
