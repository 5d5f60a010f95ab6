package tug

import (
	"testing"

	"github.com/arenad/arenad/games/gametest"
)

func TestContract(t *testing.T) {
	game, err := Settings{}.Open()
	if err != nil {
		t.Fatal(err)
	}
	gametest.Run(t, game, gametest.Options{
		MaxTicks: TimeLimit + ClosingTicks, SteadyTick: 10, Messages: [][]byte{[]byte(Pull)},
	})
}
