package tree

// claim is a lock, a count of attempts or a pool of tokens.
type claim struct {
	holder *Agent
	count  int32
	row    int32           // 1 + the row that was drawn
	hands  [maxSeats]token // by seat
}

// token is a column of the row, and which of its holders a bot is, from 1.
type token struct{ column, number int32 }

func (t *Team) claim(c cell) *claim {
	held := t.claims[c]
	if held == nil {
		held = &claim{}
		if len(t.claims) < maxCells {
			t.claims[c] = held
		}
	}
	return held
}

// deal gives the bot the first free column that it may have of the round's row, and the same one
// when asked again. The number is 0 if there is none.
func (a *Agent) deal(pool *claim, rows [][]int32, allowed func(column int) bool) token {
	hand := &pool.hands[a.seat]
	if hand.number > 0 || len(rows) == 0 {
		return *hand
	}
	if pool.row == 0 {
		pool.row = 1 + a.Rand.Int32N(int32(len(rows)))
	}
	for column, limit := range rows[(int(pool.row)-1)%len(rows)] {
		a.Spend(1 + len(pool.hands)/entriesPerStep)
		var holders int32
		for _, other := range pool.hands {
			if other.number > 0 && int(other.column) == column {
				holders++
			}
		}
		if holders < limit && allowed(column) {
			*hand = token{int32(column), holders + 1}
			break
		}
	}
	return *hand
}
