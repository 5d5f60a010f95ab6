package rating

import (
	"slices"
	"testing"
)

func TestRate(t *testing.T) {
	rules := Rules{K: 32, Established: 10, DailyCap: 50, HouseGap: 400}
	for name, c := range map[string]struct {
		seats     []Seat
		advantage float64
		want      []Change
	}{
		"equals": {
			seats: []Seat{{Rating: 1200, Score: 1}, {Side: 1, Rating: 1200}},
			want:  []Change{{Delta: 16, After: 1216}, {Delta: -16, After: 1184}},
		},
		"an upset": {
			seats: []Seat{{Rating: 1216}, {Side: 1, Rating: 1200, Score: 1}},
			want:  []Change{{Delta: -17, After: 1199}, {Delta: 17, After: 1217}},
		},
		"a sure win still gives one, and the floor holds": {
			seats: []Seat{{Rating: 2400, Score: 1}, {Side: 1, Rating: 100}},
			want:  []Change{{Delta: 1, After: 2401}, {Delta: -1, After: 100}},
		},
		"a level draw moves nothing": {
			seats: []Seat{{Rating: 1200, Score: 0.5}, {Side: 1, Rating: 1205, Score: 0.5}},
			want:  []Change{{After: 1200}, {After: 1205}},
		},
		"a guest": {
			seats: []Seat{{Rating: 1200, Score: 1}, {Side: 1, Rating: 1200, Guest: true}},
			want:  []Change{{After: 1200, Unrated: Guest}, {After: 1200, Unrated: Guest}},
		},
		"the daily cap": {
			seats: []Seat{{Rating: 1200, Score: 1, MetMost: 50}, {Side: 1, Rating: 1200, MetMost: 50}},
			want:  []Change{{After: 1200, Unrated: DailyCap}, {After: 1200, Unrated: DailyCap}},
		},
		"only the newcomer moves": {
			seats: []Seat{{Rating: 1200, Score: 1, Proven: 10}, {Side: 1, Rating: 1200, Proven: 9}},
			want:  []Change{{After: 1200, Unrated: Newcomers}, {Delta: -16, After: 1184}},
		},
		"house bots are established and fixed": {
			seats: []Seat{{Rating: 1200, Score: 1, Proven: 10}, {Side: 1, Rating: 1200, House: true}},
			want:  []Change{{Delta: 16, After: 1216}, {After: 1200}},
		},
		"beating a weak house bot": {
			seats: []Seat{{Rating: 1400, Score: 1}, {Side: 1, Rating: 1000, House: true}},
			want:  []Change{{After: 1400, Unrated: WeakHouse}, {After: 1000}},
		},
		"losing to a weak house bot": {
			seats: []Seat{{Rating: 1400}, {Side: 1, Rating: 1000, House: true, Score: 1}},
			want:  []Change{{Delta: -29, After: 1371}, {After: 1000}},
		},
		"teams use means, and the favoured side gains less": {
			seats:     []Seat{{Rating: 1100, Score: 1}, {Rating: 1300, Score: 1}, {Side: 1, Rating: 1200}},
			advantage: 191,
			want:      []Change{{Delta: 8, After: 1108}, {Delta: 8, After: 1308}, {Delta: -8, After: 1192}},
		},
	} {
		if got := rules.Rate(c.seats, c.advantage); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
