package sim

import (
	"slices"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

func TestAMatchFromWarmupToEnd(t *testing.T) {
	s := newStage(t, 2, func(c *Config) { c.RoundsToWin, c.WarmupTicks = 2, 100 })
	s.slay(0)
	s.until(wire.PhaseFreeze)
	expect(t, "the roster after the warmup", s.view(0).Roster[0],
		wire.RosterEntry{Active: true, Alive: true, Team: wire.Team1})

	s.held[0].Buttons = wire.Forward | wire.Fire | wire.Jump
	expect(t, "the freeze", s.until(wire.PhaseLive), FreezeTicks)
	expect(t, "position after it", s.players[0].Position, geom.Vec{X: -60})
	expect(t, "shots in it", s.Stats(0).Shots, 0)
	s.held[0].Buttons = 0

	expect(t, "a round without a plant", s.until(wire.PhaseOver), LiveTicks)
	expect(t, "its winner", s.round.Winner, wire.Team2)
	expect(t, "its rewards", [2]float32{s.Reward(0), s.Reward(1)}, [2]float32{-1, 1})
	expect(t, "the pause", s.until(wire.PhaseFreeze), OverTicks)
	expect(t, "attackers after the swap", s.round.Attackers, wire.Team2)
	expect(t, "seat 0's spawn after the swap", s.players[0].Position, geom.Vec{X: 60})

	for _, loser := range []int{1, 0} {
		s.until(wire.PhaseLive)
		s.slay(loser)
	}
	expect(t, "the last round", s.view(0).Round, wire.Round{
		Phase: wire.PhaseEnded, Number: 3, RoundsToWin: 2, Score: [2]uint8{1, 2}, Living: [2]uint8{0, 1},
		TicksLeft: endedTicks, Attackers: wire.Team2, Winner: wire.Team2,
	})
	s.run(endedTicks)
	expect(t, "the outcome", s.Outcome(), Outcome{EndRounds, wire.Team2, true})
}

// planted has seat 0 plant at (45, 45).
func planted(t *testing.T) *stage {
	s := newRound(t, 2)
	s.place(0, 45, 45)
	s.held[0].Buttons = wire.Use
	s.run(PlantTicks)
	return s
}

func TestPlanting(t *testing.T) {
	s := newRound(t, 2)
	s.held[0].Buttons = wire.Use
	s.run(PlantTicks)
	expect(t, "progress outside a site", s.view(0).Bomb.Progress, 0)

	s.place(0, 45, 45)
	s.held[0].Buttons = wire.Use | wire.Forward | wire.Fire
	s.run(PlantTicks/2 - historyTicks)
	expect(t, "progress, own and other's", [2]uint8{s.view(0).Bomb.Progress, s.view(1).Bomb.Progress}, [2]uint8{50, 0})
	expect(t, "position while planting", s.players[0].Position, geom.Vec{X: 45, Z: 45})
	s.held[0].Buttons = 0
	s.run(1)
	expect(t, "progress after letting go", s.view(0).Bomb.Progress, 0)

	view := planted(t).view(1)
	view.Bomb.Sites = [2]wire.BombSite{}
	expect(t, "what a defender knows after it", view.Bomb, wire.Bomb{
		State: wire.BombPlanted, Site: wire.SiteA, Carrier: wire.NoSeat, FuseLeft: FuseTicks, Position: geom.Vec{X: 45,
			Z: 45}, SiteCount: 1,
	})
}

func TestTheBombOutlivesItsPlanterAndKillsThoseNear(t *testing.T) {
	s := planted(t)
	s.slay(0)
	s.players[1].Position = geom.Vec{X: 45, Z: 40}
	expect(t, "the fuse", s.until(wire.PhaseOver), FuseTicks-1)
	expect(t, "the winner", s.round.Winner, wire.Team1)
	expect(t, "the defender lives", s.players[1].Alive, false)
}

func TestDefusing(t *testing.T) {
	for spare, winner := range map[int]wire.Team{0: wire.Team2, -1: wire.Team1} {
		s := planted(t)
		s.held[1].Buttons = wire.Use
		s.players[1].Position = geom.Vec{X: 45, Z: 43}
		s.run(FuseTicks - DefuseTicks - spare)
		s.players[1].Position.Z = 44
		s.until(wire.PhaseOver)
		expect(t, "the winner", s.view(1).Round.Winner, winner)
	}
}

func TestOnlyAttackersKnowOfAndTakeADroppedBomb(t *testing.T) {
	s := newRound(t, 3)
	carrier := int(s.view(0).Bomb.Carrier)
	hidden := s.view(1).Bomb
	expect(t, "the carrier, to a defender", hidden.Carrier, wire.NoSeat)
	s.place(carrier, 10, 10)
	s.slay(carrier)
	s.place(1, 10, 10)
	expect(t, "the dropped bomb, to a defender on top of it", s.view(1).Bomb, hidden)
	expect(t, "and to an attacker", s.view(2-carrier).Bomb.Position, geom.Vec{X: 10, Z: 10})
	s.place(2-carrier, 11, 10)
	expect(t, "the new carrier", int(s.view(0).Bomb.Carrier), 2-carrier)
	s.Disconnect(2 - carrier)
	s.run(1)
	expect(t, "after the carrier's connection drops", s.view(0).Bomb.State, wire.BombDropped)
}

func TestALateComerWaitsForTheNextRound(t *testing.T) {
	s := newRound(t, 3)
	s.Leave(2)
	expect(t, "the empty seat", s.view(0).Roster[2], wire.RosterEntry{})
	s.Connect(2)
	s.run(respawnTicks + 1)
	expect(t, "alive in this round", s.players[2].Alive, false)
	s.until(wire.PhaseFreeze)
	expect(t, "alive in the next", s.players[2].Alive, true)
}

func TestTheDeadWatchTheirTeammates(t *testing.T) {
	s := newRound(t, 5)
	s.place(1, 8, 20)
	s.place(2, 0, 20) // across the wall
	s.place(4, 8, 0)
	s.slay(0)
	sight := func() (watched uint8, seesEnemy bool) {
		view := s.view(0)
		return view.Spectate.Seat, slices.ContainsFunc(view.RemoteList(), func(r wire.Remote) bool {
			return r.Seat == 1
		})
	}
	if watched, seesEnemy := sight(); watched != 2 || seesEnemy {
		t.Errorf("watches %d, sees the enemy: %v", watched, seesEnemy)
	}
	s.tap(0, wire.Fire)
	if watched, seesEnemy := sight(); watched != 4 || !seesEnemy {
		t.Errorf("after a press, watches %d, sees the enemy: %v", watched, seesEnemy)
	}
	s.slay(2)
	s.slay(4)
	view := s.view(0)
	expect(t, "with nobody left to watch", view.HasSpectate || view.RemoteCount > 0, false)
}

func TestChatAudiences(t *testing.T) {
	hearers := func(s *stage, from int, scope wire.Scope) (audience seatSet) {
		start := s.ChatCount()
		s.Say(from, wire.ChatSay{Scope: scope, Text: []byte("hi")})
		for seat := range s.config.Seats {
			if _, ok := s.Hear(seat, new(start)); ok {
				audience.add(seat)
			}
		}
		return audience
	}
	s := newRound(t, 6)
	s.slay(4)
	expect(t, "live, asking for everyone", hearers(s, 0, wire.ScopeAll), 0b000101)
	expect(t, "live, from the dead", hearers(s, 4, wire.ScopeTeam), 0b010000)
	s.until(wire.PhaseOver)
	expect(t, "between rounds, to the team", hearers(s, 0, wire.ScopeTeam), 0b010101)
	expect(t, "between rounds, to everyone", hearers(s, 0, wire.ScopeAll), 0b111111)
	expect(t, "the third line at once", hearers(s, 0, wire.ScopeAll), 0b111111)
	expect(t, "the fourth", hearers(s, 0, wire.ScopeAll), 0)
	expect(t, "dropped lines", s.Stats(0).ChatDropped, 1)
	s.run(wire.TickRate)
	expect(t, "a second later", hearers(s, 0, wire.ScopeAll), 0b111111)
	s.Mute(1, true)
	expect(t, "muted", hearers(s, 1, wire.ScopeAll), 0)

	solo := newStage(t, 3, func(c *Config) { clear(c.Seats) })
	expect(t, "team chat without a team", hearers(solo, 1, wire.ScopeTeam), 0b010)
}
