package rest

import (
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

// This file has what only the original fighter server's routes need.

func liveFight(m *lobby.LiveMatch, fight sshfighter.Summary) object {
	side := func(seat int, s sshfighter.SideSummary) object {
		return object{"name": m.Seats[seat].Name, "char": s.Char, "hp": s.HP, "wins": s.Wins, "bot": m.Seats[seat].Kind.IsBot()}
	}
	return object{"round": fight.Round, "phase": fight.Phase, "a": side(0, fight.A), "b": side(1, fight.B)}
}

func fighterTotals(p store.Profile) object {
	return object{
		"dmg_dealt": p.Totals["damage_dealt"], "dmg_taken": p.Totals["damage_taken"],
		"hits": p.Totals["hits"], "specials": p.Totals["specials"], "best_combo": p.Bests["max_combo"],
	}
}
