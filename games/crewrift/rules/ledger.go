package rules

import (
	"cmp"
	"fmt"
	"slices"
)

// Rewards, and the scores of the results file.
const (
	taskReward, killReward, winReward = 1, 10, 100
	missedVoteReward, idleReward      = -10, -1
	timeoutTotal                      = -100 // replaces the total

	crewScore, imposterScore = 1, 3
)

// Account holds the totals of one name, over all the games of a table.
type Account struct {
	Name                                string
	Reward                              int
	ImposterWins, CrewWins              int
	ImposterGames, CrewGames            int
	Kills, Tasks, Reports               int
	PlayerVotes, SkipVotes, MissedVotes int
	ConnectTimeouts, DisconnectTimeouts int
}

// ledger is what outlives a game.
type ledger struct {
	accounts []Account
	seats    [MaxSeats]seatRecord // of the latest game, so that those who leave it still count
	earned   [MaxSeats]int32      // in the latest tick
	tallies  int
}

type seatRecord struct {
	taken, won, forfeited bool
	role                  Role
	account               int
}

// openAccount finds a name's account, or else starts one.
func (l *ledger) openAccount(name string) int {
	for _, wanted := range [...]string{name, ""} {
		if i := slices.IndexFunc(l.accounts, func(a Account) bool { return a.Name == wanted }); i >= 0 {
			l.accounts[i].Name = name
			return i
		}
	}
	l.accounts = append(l.accounts, Account{Name: name})
	return len(l.accounts) - 1
}

// closeUnusedAccount keeps visitors who never play from using up memory.
func (g *Game) closeUnusedAccount(i int) {
	if account := &g.accounts[i]; g.Phase == Lobby && *account == (Account{Name: account.Name}) {
		account.Name = ""
	}
}

// Account holds a player's totals.
func (g *Game) Account(p *Player) Account { return g.accounts[p.account] }

// Earned is the reward that a slot got in the latest tick.
func (g *Game) Earned(slot int) int { return int(g.earned[slot]) }

func (l *ledger) pay(slot, reward int) {
	l.accounts[l.seats[slot].account].Reward += reward
	l.earned[slot] += int32(reward)
}

func (g *Game) recordSeats(dealt bool) {
	g.seats = [MaxSeats]seatRecord{}
	for i := range g.Players {
		p := &g.Players[i]
		g.seats[p.Slot] = seatRecord{taken: true, account: p.account}
		if !dealt {
			continue
		}
		g.seats[p.Slot].role = p.Role
		if p.Role == Imposter {
			g.accounts[p.account].ImposterGames++
		} else {
			g.accounts[p.account].CrewGames++
		}
	}
}

func (g *Game) payWinners() {
	for slot := range g.seats {
		seat := &g.seats[slot]
		seat.won = g.Winner != NoRole && seat.role == g.Winner && !seat.forfeited
		if !seat.won {
			continue
		}
		g.pay(slot, winReward)
		if seat.role == Imposter {
			g.accounts[seat.account].ImposterWins++
		} else {
			g.accounts[seat.account].CrewWins++
		}
	}
}

func (g *Game) slotName(slot int) string {
	return cmp.Or(g.Config.Name(slot), fmt.Sprint("player-", slot))
}

// Standing is how the latest game went for a slot, with the totals of whoever played there.
type Standing struct {
	Account
	Role  Role // NoRole if the slot was not dealt in
	Score int  // 3 for a win as an imposter, 1 as crew, otherwise 0
}

// Standing describes a slot.
func (g *Game) Standing(slot int) Standing {
	seat := g.seats[slot]
	if !seat.taken {
		return Standing{Account: Account{Name: g.slotName(slot)}}
	}
	standing := Standing{Account: g.accounts[seat.account], Role: seat.role}
	if seat.won {
		standing.Score = [...]int{Crew: crewScore, Imposter: imposterScore}[seat.role]
	}
	return standing
}

// Results is the original server's results file. The lists go by slot.
type Results struct {
	Names              []string `json:"names"`
	Scores             []int    `json:"scores"`
	Win                []bool   `json:"win"`
	Tasks              []int    `json:"tasks"`
	Kills              []int    `json:"kills"`
	Imposter           []int    `json:"imposter"`
	Crew               []int    `json:"crew"`
	PlayerVotes        []int    `json:"vote_players"`
	SkipVotes          []int    `json:"vote_skip"`
	MissedVotes        []int    `json:"vote_timeout"`
	ConnectTimeouts    []int    `json:"connect_timeout"`
	DisconnectTimeouts []int    `json:"disconnect_timeout"`
	VotedOrNoMeeting   bool     `json:"any_seat_voted_or_no_meeting"`
	MeanImposterKills  float64  `json:"mean_kills_per_imposter_seat"`
	MeanTasks          float64  `json:"mean_tasks_per_seat"`
}

// Results has the counts of all games so far, and the roles and scores of the latest.
func (g *Game) Results() Results {
	slots := g.Config.RosterSize()
	for slot, seat := range g.seats {
		if seat.taken {
			slots = max(slots, slot+1)
		}
	}
	r := Results{VotedOrNoMeeting: g.tallies == 0}
	var tasks, imposters, imposterKills int
	for slot := range slots {
		s := g.Standing(slot)
		r.Names = append(r.Names, cmp.Or(g.Config.Name(slot), s.Name)) // as the runner spelt it
		r.Scores = append(r.Scores, s.Score)
		r.Win = append(r.Win, s.Score > 0)
		r.Tasks = append(r.Tasks, s.Tasks)
		r.Kills = append(r.Kills, s.Kills)
		r.Imposter, r.Crew = append(r.Imposter, bit(s.Role == Imposter)), append(r.Crew, bit(s.Role == Crew))
		r.PlayerVotes = append(r.PlayerVotes, s.PlayerVotes)
		r.SkipVotes = append(r.SkipVotes, s.SkipVotes)
		r.MissedVotes = append(r.MissedVotes, s.MissedVotes)
		r.ConnectTimeouts = append(r.ConnectTimeouts, s.ConnectTimeouts)
		r.DisconnectTimeouts = append(r.DisconnectTimeouts, s.DisconnectTimeouts)
		r.VotedOrNoMeeting = r.VotedOrNoMeeting || s.PlayerVotes+s.SkipVotes > 0
		tasks += s.Tasks
		if s.Role == Imposter {
			imposters, imposterKills = imposters+1, imposterKills+s.Kills
		}
	}
	r.MeanTasks = float64(tasks) / float64(max(slots, 1))
	r.MeanImposterKills = float64(imposterKills) / float64(max(imposters, 1))
	return r
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
