package picture

import (
	"image"
	"image/color"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
)

// paintInterlude draws any screen that is not the ship.
func (p *painter) paintInterlude() {
	p.place(backdropObject, backdropSprite, image.Point{}, 0)
	switch p.view.Phase {
	case rules.Lobby:
		p.paintLobby()
	case rules.GameInfo:
		p.paintGameInfo()
	case rules.RoleReveal:
		p.paintRoleReveal()
	case rules.Playing:
		p.paintWaitingRoom()
	case rules.MeetingCall:
		p.paintMeetingCall()
	case rules.Voting:
		p.paintVoting()
	case rules.VoteResult:
		p.paintVoteResult()
	case rules.GameOver:
		p.paintGameOver()
	}
}

// grid is rows of figures, centred on the screen.
type grid struct {
	corner             image.Point
	columns, rowHeight int
}

func newGrid(count, maxColumns, top, rowHeight int) grid {
	columns := max(min(count, maxColumns), 1)
	return grid{image.Pt(centred(figureSize*columns), top), columns, rowHeight}
}

func (g grid) cell(i int) image.Point {
	return g.corner.Add(image.Pt(i%g.columns*figureSize, i/g.columns*g.rowHeight))
}

func portrait(person *rules.Person) int { return playerSprite(person.Color, person.Slot, false) }

// census is the portrait of a player, or the body of one known to be dead.
func census(person *rules.Person) int {
	if person.Dead {
		return bodySprite(person.Color, person.Slot)
	}
	return portrait(person)
}

// paintRoster shows everyone at the table.
func (p *painter) paintRoster(top int) {
	g := newGrid(len(p.view.Players), 6, top, figureSize)
	for i := range p.view.Players {
		p.place(lobbyObjects+i, census(&p.view.Players[i]), g.cell(i).Sub(image.Pt(1, 0)), portraitZ)
	}
}

func (p *painter) paintLobby() {
	v := p.view
	if len(v.Players) < v.Needed {
		p.centre(p.plain("WAITING"), 4, white)
		p.centre(p.plain("NEED MORE!"), 14, yellow)
		p.paintRoster(25)
		return
	}
	p.centre(p.plain("GAME"), 2, white)
	p.centre(p.plain("STARTING"), 11, white)
	if v.StartTimer > 0 {
		p.centre(p.numbered("IN ", (v.StartTimer+rules.TickRate-1)/rules.TickRate, ""), 20, yellow)
	}
	p.paintRoster(31)
}

func (p *painter) paintGameInfo() {
	c := &p.view.Config
	p.centre(p.plain(gameInfoTitle), 33, yellow)
	p.centre(p.numbered("KILL COOLDOWN ", c.KillCooldownTicks, "T"), 44, white)
	p.centre(p.numbered("IMPOSTERS ", c.Imposters(len(p.view.Players)), ""), 55, white)
	p.centre(p.numbered("TASKS ", c.TasksPerPlayer, " EACH"), 66, white)
	p.centre(p.numbered(voteTimerPrefix, c.VoteTimerTicks, "T"), 77, white)
	if c.MaxTicks > 0 {
		p.centre(p.numbered("GAME TIMER ", c.MaxTicks, "T"), 88, white)
	} else {
		p.centre(p.plain("GAME TIMER NONE"), 88, white)
	}
}

func roleInk(role rules.Role) color.NRGBA {
	return [...]color.NRGBA{rules.NoRole: white, rules.Crew: blue, rules.Imposter: red}[role]
}

// paintRoleReveal shows an imposter its side, and anyone else the whole table.
func (p *painter) paintRoleReveal() {
	title, role := crewmateTitle, rules.Crew
	if me := p.view.Me(); me != nil && me.Role == rules.Imposter {
		title, role = impostersTitle, rules.Imposter
	}
	p.centre(p.plain(title), 14, roleInk(role))
	shown := make([]int, 0, rules.MaxSeats)
	for i := range p.view.Players {
		if person := &p.view.Players[i]; role == rules.Crew || person.Role == role {
			shown = append(shown, portrait(person))
		}
	}
	g := newGrid(len(shown), 7, 41, 20)
	for i, sprite := range shown {
		p.place(revealObjects+i, sprite, g.cell(i), portraitZ)
	}
}

// paintWaitingRoom is play as a reader without a player sees it: what the last meeting showed, and
// the crew's task counter.
func (p *painter) paintWaitingRoom() {
	p.centre(p.plain("GAME IN"), 22, white)
	p.centre(p.plain("PROGRESS"), 31, white)
	p.paintRoster(46)
	p.paintCounter()
}

// titled is a colour's name with a capital, followed by more text.
func (p *painter) titled(c rules.Color, rest string) []byte {
	p.scratch = append(p.plain(c.String()), rest...)
	p.scratch[0] -= 'a' - 'A'
	return p.scratch
}

func (p *painter) paintMeetingCall() {
	m := &p.view.Meeting
	verb := " reported"
	if m.BodySlot == rules.None {
		verb = " pressed"
	}
	if m.Caller == rules.None {
		p.centre(append(p.plain("Someone"), verb...), 36, white)
	} else {
		caller := &p.view.Players[m.Caller]
		p.centre(p.titled(caller.Color, verb), 36, white)
		p.place(callerObject, portrait(caller), image.Pt(29, 73), portraitZ)
	}
	if m.BodySlot == rules.None {
		p.centre(p.plain("the button"), 43, yellow)
		p.place(causeObject, buttonSprite, image.Pt(81, 75), portraitZ)
	} else {
		p.centre(p.titled(m.BodyColor, "'s body"), 43, red)
		p.place(causeObject, bodySprite(m.BodyColor, m.BodySlot), image.Pt(79, 73), portraitZ)
	}
}

func (p *painter) paintVoteResult() {
	if ejected := p.view.Meeting.Ejected; ejected != rules.None {
		p.centre(p.plain(ejectedTitle), 46, red)
		p.place(ejectedObject, portrait(&p.view.Players[ejected]), image.Pt(55, 55), portraitZ)
		return
	}
	for i, line := range [...]string{nobodyEjectedTitle, "DIED"} {
		p.write(p.plain(line), image.Pt(centred(scene.TextWidth(line))+3, 54+10*i), style{ink: white})
	}
}

func (p *painter) paintGameOver() {
	winner := p.view.Winner
	p.centre(p.plain(winnerTitles[winner]), 2, roleInk(winner))
	for i := range p.view.Players {
		person := &p.view.Players[i]
		at := image.Pt(3+i/8*64, 14+i%8*14)
		look := style{ink: roleInk(person.Role), struck: person.Dead}
		p.write(p.plain(roleLabels[person.Role]), at.Add(image.Pt(16, 6)), look)
		p.place(resultObjects+i, portrait(person), at, portraitZ)
	}
}
