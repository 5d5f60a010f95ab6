package lobby

import (
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

func TestTheHouseSendsALevelThatAWinCountsAgainst(t *testing.T) {
	game := &games.Info{House: []games.HouseLevel{{Rating: 1000}, {Rating: 1400}, {Rating: 4000}}}
	for elo, want := range map[int]int{100: 0, 1150: 0, 1250: 1, 1799: 1, 1800: 2, 9000: 2} {
		player := Entrant{Player: store.Player{ID: 1, Handle: "ann"}, Session: "s", Rating: rating.Anchor(elo)}
		if got := houseLevel(game, []Entrant{player}, 400); got != want {
			t.Errorf("a player at %d meets level %d, not %d", elo, got, want)
		}
	}
}
