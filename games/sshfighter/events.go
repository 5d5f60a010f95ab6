package sshfighter

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/wire"
)

// The data of each type of event.
type (
	hitEvent struct {
		By     string `json:"by"`
		Damage int    `json:"dmg"`
		Combo  int    `json:"combo"`
	}
	koEvent struct {
		By string `json:"by"`
	}
	specialEvent struct {
		By   string `json:"by"`
		Kind string `json:"kind"`
	}
	roundEvent struct {
		Winner string `json:"winner,omitempty"`
		AWins  int    `json:"aWins"`
		BWins  int    `json:"bWins"`
	}
)

func (m *match) OnEvent(listener func(games.Event)) { m.onEvent = listener }

// reportEvents lists what happened in a tick of the fight phase, side a's deeds first.
func (m *match) reportEvents() {
	f := m.fight
	// An event is numbered by its tick's input, which is one before the state that shows it.
	report := func(kind string, data any) { m.onEvent(games.Event{Tick: f.Frame - 1, Type: kind, Data: data}) }
	for side, by := range wire.SideNames {
		tally := &f.Tallies[side]
		if tally.HitFrame == f.Frame {
			report("hit", hitEvent{by, tally.HitDamage, tally.Combo})
			if f.Fighters[1-side].HP == 0 {
				report("ko", koEvent{by})
			}
		}
		if tally.SpecialFrame == f.Frame {
			report("special", specialEvent{by, f.Fighters[side].Move.String()})
		}
	}
	switch winner := f.RoundWinner(); {
	case f.Phase == rules.Fighting:
	case winner == rules.Nobody:
		report("round_drawn", roundEvent{"", f.Fighters[0].Wins, f.Fighters[1].Wins})
	default:
		report("round", roundEvent{wire.SideNames[winner], f.Fighters[0].Wins, f.Fighters[1].Wins})
	}
}
