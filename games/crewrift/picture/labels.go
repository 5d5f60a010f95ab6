package picture

import "github.com/arenad/arenad/games/crewrift/rules"

// These are the labels that the painter writes and the Reader recognises.
const (
	gameInfoTitle      = "GAME INFO"
	crewmateTitle      = "CREWMATE"
	impostersTitle     = "IMPS"
	votingTitle        = "SKIP"
	ejectedTitle       = "WAS KILLED"
	nobodyEjectedTitle = "NO ONE"

	roomPrefix      = "Room "
	percentSuffix   = "%"
	voteTimerPrefix = "VOTE TIMER "
)

var (
	// winnerTitles head the last screen, by the side that won.
	winnerTitles = [...]string{rules.NoRole: "DRAW", rules.Crew: "CREW WINS", rules.Imposter: "IMPS WIN"}
	// roleLabels stand beside each player there.
	roleLabels = [...]string{rules.NoRole: "CREW", rules.Crew: "CREW", rules.Imposter: "IMP"}
)

// phaseTitles tells a screen's phase from its first text.
var phaseTitles = map[string]rules.Phase{
	gameInfoTitle:                rules.GameInfo,
	crewmateTitle:                rules.RoleReveal,
	impostersTitle:               rules.RoleReveal,
	votingTitle:                  rules.Voting,
	ejectedTitle:                 rules.VoteResult,
	nobodyEjectedTitle:           rules.VoteResult,
	winnerTitles[rules.NoRole]:   rules.GameOver,
	winnerTitles[rules.Crew]:     rules.GameOver,
	winnerTitles[rules.Imposter]: rules.GameOver,
}

// roleOf finds the side that has a label in winnerTitles or roleLabels.
func roleOf(labels []string, label string) rules.Role {
	for _, role := range [...]rules.Role{rules.Crew, rules.Imposter} {
		if labels[role] == label {
			return role
		}
	}
	return rules.NoRole
}
