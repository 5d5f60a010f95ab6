package crewrift

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/house"
	"github.com/arenad/arenad/games/crewrift/rules"
)

// notDealt is why a match that ended in its lobby is not rated.
const notDealt = "not_started"

func sideOf(role rules.Role) int {
	if role == rules.Imposter {
		return 1
	}
	return 0
}

// Result implements games.Match.
func (m *Match) Result() games.Result {
	g := m.game
	result := games.Result{
		End:       string(g.Ending),
		Winner:    games.Draw,
		Unrated:   notDealt,
		Advantage: house.CrewAdvantage,
		Arena:     m.arena,
	}
	if g.Winner != rules.NoRole {
		result.Winner = sideOf(g.Winner)
	}
	for slot := range m.seats {
		s := g.Standing(slot)
		if s.Role != rules.NoRole {
			result.Unrated = ""
		}
		if m.seats[slot].replaced {
			s.Score = 0
		}
		result.Seats = append(result.Seats, games.SeatResult{
			Side: sideOf(s.Role), Role: s.Role.String(), Score: s.Score,
			Stats: map[string]int{
				"reward": s.Reward, "tasks": s.Tasks, "kills": s.Kills, "reports": s.Reports,
				"vote_players": s.PlayerVotes, "vote_skip": s.SkipVotes, "vote_timeout": s.MissedVotes,
				games.ChatDropped: m.seats[slot].chatDropped,
			},
		})
	}
	return result
}

// Summary is what every seat knows of a match.
type Summary struct {
	Phase     string `json:"phase"`
	Tick      int    `json:"tick"`
	Players   int    `json:"players"`
	KnownDead int    `json:"knownDead"` // as of the latest meeting
	TasksLeft int    `json:"tasksLeft"`
	// These let a page that has missed the GAME INFO screen, or some of the play, show the clocks.
	PlayedTicks int `json:"playedTicks"`
	GameTicks   int `json:"gameTicks"` // 0 for no limit
	VoteTicks   int `json:"voteTicks"`
	KillTicks   int `json:"killTicks"`
}

// Summary implements games.Match.
func (m *Match) Summary() any {
	var view rules.View
	m.game.View(games.Public, &view)
	summary := Summary{
		Phase: view.Phase.String(), Tick: view.Tick, Players: len(view.Players), TasksLeft: view.TasksLeft,
		PlayedTicks: view.PlayTicks, GameTicks: view.Config.MaxTicks,
		VoteTicks: view.Config.VoteTimerTicks, KillTicks: view.Config.KillCooldownTicks,
	}
	for _, p := range view.Players {
		if p.Dead {
			summary.KnownDead++
		}
	}
	return summary
}

// EventData is the detail of an event. Fields that do not apply are left out.
type EventData struct {
	Seat   *int       `json:"seat,omitempty"`
	Color  string     `json:"color,omitempty"`
	Target *int       `json:"target,omitempty"` // a seat
	Role   rules.Role `json:"role,omitzero"`
	Text   string     `json:"text,omitempty"`
	Tasks  []int      `json:"tasks,omitempty"`
	At     []int      `json:"at,omitempty"` // x and y of the seat's player, during play
	Room   string     `json:"room,omitempty"`
}

// OnEvent implements games.Match. An event's tick is the match's, which no new lobby resets.
func (m *Match) OnEvent(listen func(games.Event)) {
	if listen == nil {
		m.game.OnEvent = nil
		return
	}
	m.game.OnEvent = func(e rules.Event) {
		data := EventData{Role: e.Role, Text: e.Text, Tasks: e.Tasks}
		if p := m.game.Player(e.Slot); p != nil {
			data.Seat, data.Color = &e.Slot, p.Color.String()
			if m.game.Phase == rules.Playing {
				data.At, data.Room = []int{p.Pos.X, p.Pos.Y}, m.game.Map.RoomAt(p.Pos)
			}
		}
		if e.Target != rules.None {
			data.Target = &e.Target
		}
		listen(games.Event{Tick: m.steps, Type: e.Type, Data: data})
	}
}
