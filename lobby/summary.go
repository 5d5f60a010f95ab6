package lobby

import (
	"cmp"
	"fmt"
)

// Summary is the result in one line, for a wire that has only a goodbye.
func (e MatchEnd) Summary() string {
	seat := e.Match.Seats[e.Seat]
	text := fmt.Sprintf("match %s: %s (%s), ", e.Match.ID, seat.Outcome, e.Match.End)
	switch {
	case e.Pending:
		return text + "rating pending"
	case seat.Rated():
		return text + fmt.Sprintf("rating %d to %v", seat.EloBefore, seat.Rating())
	}
	text += "unrated: " + cmp.Or(seat.Unrated, e.Match.Unrated)
	if seat.PlayerID != 0 && !e.Match.Void {
		text += fmt.Sprintf("; rating %v", seat.Rating())
	}
	return text
}
