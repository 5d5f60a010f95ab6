package terminal

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"image"
	"math"
	"slices"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/scene"
)

// lounge is chat, and the players who can be challenged.
type lounge struct {
	*Visit
	view      *lobby.LoungeView
	challenge lobby.ChallengeState
	gameIndex int            // what a challenge to a human or the house is for
	rivals    []lobby.Member // the other members, then the house levels
	cursor    cursor
	chatting  bool
	draft     field
	scrolled  int // lines of chat, back from the newest
	joined    bool
	stakes    lobby.Stakes // the latest answer, which is shown while it is for the chosen rival
}

func (v *Visit) enterLounge() {
	if !v.mayPlay() {
		return
	}
	err := v.Session.JoinLounge(v.ticket())
	if !v.refused(err) {
		v.again = v.enterLounge
		l := &lounge{Visit: v, view: &lobby.LoungeView{}, draft: field{limit: lobby.MaxChatLine}}
		l.listRivals()
		v.show(l)
	}
}

func (l *lounge) typing() bool { return l.chatting }

func (l *lounge) chosenGame() *games.Info { return l.server.Lobby.Games()[l.gameIndex].Info() }

func (l *lounge) hear(event lobby.Event) {
	switch e := event.(type) {
	case *lobby.LoungeView:
		l.view = e
		l.listRivals()
	case lobby.JoinedLounge:
		l.joined, l.cursor = true, cursor{}
	case lobby.Stakes:
		l.stakes = e
		return
	case lobby.ChallengeState:
		l.challenge = e
		if e != (lobby.ChallengeState{}) {
			l.notice = notice{} // the banner says it
		}
	case lobby.Notice:
		if l.joined { // the greeting is in the hints
			l.ShowNotice(Gold, string(e))
		}
	}
	l.askStakes()
}

// hasStakes reports whether the latest stakes are those of the chosen rival.
func (l *lounge) hasStakes() bool {
	if len(l.rivals) == 0 {
		return false
	}
	rival := l.rivals[l.cursor.index]
	return l.stakes.TargetID == rival.ID && l.stakes.Game == l.gameWith(rival)
}

func (l *lounge) askStakes() {
	if l.joined && len(l.rivals) > 0 && !l.hasStakes() {
		rival := l.rivals[l.cursor.index]
		_ = l.Session.AskStakes(rival.ID, l.gameWith(rival)) // without an answer the line stays empty
	}
}

// listRivals keeps the cursor on its player while others come and go.
func (l *lounge) listRivals() {
	var chosen string
	if len(l.rivals) > 0 {
		chosen = l.rivals[l.cursor.index].ID
	}
	l.rivals = slices.DeleteFunc(slices.Clone(l.view.Members), func(m lobby.Member) bool {
		return m.Name == l.player.Handle || m.Hosted
	})
	game := l.chosenGame()
	l.rivals = append(l.rivals, l.hostedRivals(game.Name)...)
	for _, level := range game.House {
		l.rivals = append(l.rivals, lobby.Member{
			ID: lobby.HouseTarget + level.Name, Name: lobby.HouseName(level), Game: game.Name, Pick: -1, Bot: true,
			Rating: rating.Anchor(level.Rating),
		})
	}
	l.cursor.index = max(0, slices.IndexFunc(l.rivals, func(m lobby.Member) bool { return m.ID == chosen }))
}

// hostedRivals lists a game's hosted bots, the nearest to the player's rating first.
func (l *lounge) hostedRivals(game string) []lobby.Member {
	own := cmp.Or(l.player.Ratings[game].Mean, rating.Start)
	bots := slices.DeleteFunc(slices.Clone(l.view.Members), func(m lobby.Member) bool {
		return !m.Hosted || m.Game != game
	})
	slices.SortStableFunc(bots, func(a, b lobby.Member) int {
		return cmp.Compare(math.Abs(a.Rating.Mean-own), math.Abs(b.Rating.Mean-own))
	})
	return bots
}

func (l *lounge) Press(key tty.Key) {
	switch {
	case key.Name == "tab":
		l.chatting = !l.chatting
	case l.chatting:
		l.pressInChat(key)
	case GoesBack(key):
		l.Session.LeaveLounge()
		l.ShowMenu()
	case key.Name == "enter" || key.Name == "c":
		l.challengeChosen()
	case key.Name == "y":
		if l.mayPlay() {
			l.refused(l.Session.AcceptChallenge())
		}
	case key.Name == "n":
		l.refused(l.Session.DeclineChallenge())
	case key.Name == "x":
		l.refused(l.Session.CancelChallenge())
	case key.Name == "f":
		l.Session.LeaveLounge()
		l.choosePick("Lounge", false, l.enterLounge, l.enterLounge)
	case key.Name == "g" || Steer(key).X != 0:
		l.gameIndex = Wrap(l.gameIndex+cmp.Or(Steer(key).X, 1), len(l.server.Lobby.Games()))
		l.listRivals()
		l.askStakes()
	default:
		l.cursor.move(key, len(l.rivals))
		l.askStakes()
	}
}

func (l *lounge) pressInChat(key tty.Key) {
	switch key.Name {
	case "esc":
		l.chatting = false
	case "up", "pgup":
		l.scrolled++
	case "down", "pgdown":
		l.scrolled = max(0, l.scrolled-1)
	case "enter":
		if l.draft.text == "" {
			return
		}
		err := l.Session.Chat(l.draft.text)
		if !l.refused(err) {
			l.draft.text, l.scrolled = "", 0
		}
	default:
		l.draft.edit(key)
	}
}

// gameWith is what a rival would be challenged to. A bot plays only its own.
func (l *lounge) gameWith(rival lobby.Member) string {
	if rival.Bot {
		return rival.Game
	}
	return l.chosenGame().Name
}

func (l *lounge) challengeChosen() {
	if len(l.rivals) > 0 && l.mayPlay() {
		rival := l.rivals[l.cursor.index]
		l.refused(l.Session.Challenge(rival.ID, l.gameWith(rival)))
	}
}

func (l *lounge) Draw(c *Canvas) {
	area := l.widePage(c, "Lounge")
	if l.challenge != (lobby.ChallengeState{}) {
		area.Max.Y -= 4
		l.drawChallenge(c, image.Rect(area.Min.X, area.Max.Y, area.Max.X, area.Max.Y+4))
	} else {
		area.Max.Y--
		if l.hasStakes() {
			c.Text(area.Min.X+2, area.Max.Y, Plain, Clip(wording.Stakes(l.stakes), area.Dx()-2))
		}
	}
	players, chat := area, area
	players.Max.X = area.Min.X + 40
	chat.Min.X = players.Max.X
	here := slices.IndexFunc(l.view.Members, func(m lobby.Member) bool { return m.Hosted }) // those come last
	if here < 0 {
		here = len(l.view.Members)
	}
	l.drawRivals(c, c.Panel(players, fmt.Sprintf("PLAYERS · %d here", here), !l.chatting))
	l.drawChat(c, c.Panel(chat, "CHAT", l.chatting))
	if l.chatting {
		c.Hints("Enter", "send", "↑↓", "scroll", "Tab", "players")
	} else {
		c.Hints("↑↓", "choose", "Enter", "challenge", "G", "game", "F", l.server.Game.PickNoun, "Tab",
			"chat", "Esc", "back")
	}
}

func (l *lounge) drawRivals(c *Canvas, in image.Rectangle) {
	c.Text(c.Text(in.Min.X, in.Min.Y, Faint, "Game    "), in.Min.Y, Gold, "← "+l.chosenGame().Title+" →")
	if picks := l.picks(); len(picks) > 0 {
		x := c.Text(in.Min.X, in.Min.Y+1, Faint, wording.Capital(l.server.Game.PickNoun)+" ")
		c.Text(x, in.Min.Y+1, Bright, picks[l.Pick()])
	}
	in.Min.Y += 3
	for i, y := range l.cursor.rows(in, len(l.rivals)) {
		rival := l.rivals[i]
		if i == l.cursor.index && !l.chatting {
			c.Highlight(in, y)
		}
		c.Text(in.Min.X, y, nameStyle(rival.Name), Clip(rival.Name, 14))
		if rival.Bot {
			c.Text(in.Min.X+15, y, Cool, "bot")
		}
		game := l.game(rival.Game).Info()
		plays := game.Title
		if rival.Pick >= 0 && rival.Pick < len(game.Picks) {
			plays = game.Picks[rival.Pick]
		}
		if rival.Hosted {
			plays = "hosted"
		}
		c.Text(in.Min.X+19, y, Faint, Clip(plays, 11))
		if rival.Rating.Elo() == 0 {
			c.RightAligned(in.Max.X, y, Faint, "guest")
		} else {
			c.RightAligned(in.Max.X, y, Plain, rival.Rating.Brief())
		}
	}
}

func (l *lounge) drawChat(c *Canvas, in image.Rectangle) {
	hint := "Tab to chat"
	if l.chatting {
		hint = ""
	}
	l.draft.Draw(c, image.Rect(in.Min.X, in.Max.Y-1, in.Max.X, in.Max.Y), hint, l.chatting)
	rows := in.Dy() - 2
	if len(l.view.Chat) == 0 {
		c.Text(in.Min.X, in.Min.Y, Faint, "Nobody has said anything yet.")
	}
	// Later lines of a message are indented, so that none can pass for somebody else's.
	type line struct{ speaker, text string }
	var lines []line // newest first
	for _, said := range slices.Backward(l.view.Chat) {
		if len(lines) >= rows+l.scrolled {
			break
		}
		wrapped := wrapText(said.Username+" "+said.Message, in.Dx()-2)
		for _, text := range slices.Backward(wrapped[1:]) {
			lines = append(lines, line{"", "  " + text})
		}
		lines = append(lines, line{said.Username, wrapped[0]})
	}
	l.scrolled = min(l.scrolled, max(0, len(lines)-rows))
	for i, line := range lines[l.scrolled:min(len(lines), l.scrolled+rows)] {
		y := in.Min.Y + rows - 1 - i
		c.Text(in.Min.X, y, Plain, line.text)
		c.Text(in.Min.X, y, nameStyle(line.speaker), line.speaker)
	}
}

func (l *lounge) drawChallenge(c *Canvas, area image.Rectangle) {
	in := c.Panel(area, "CHALLENGE", true)
	title := l.game(l.challenge.Game).Info().Title
	text, keys := "", "X cancel"
	if from := l.challenge.Incoming; from != nil {
		text, keys = from.Name+" challenges you to "+title+"!", "Y accept  N decline"
	} else {
		text = "Waiting for " + l.challenge.Outgoing.Name + " to accept " + title + "..."
	}
	if l.chatting {
		keys = "Tab, then " + keys
	}
	c.Text(in.Min.X, in.Min.Y, Bright, text)
	c.RightAligned(in.Max.X, in.Min.Y, Gold, keys)
	if stakes := l.challenge.Stakes; stakes != nil {
		c.Text(in.Min.X, in.Min.Y+1, Plain, Clip(wording.Stakes(*stakes), in.Dx()))
	}
}

// nameStyle gives each name a colour of its own, as far as the colours go.
func nameStyle(name string) Style {
	inks := [...]uint32{0x5fd7ff, 0xff87af, 0x87d787, 0xffaf5f, 0xaf87ff, 0x5fd7af, 0xd7d75f}
	return Style{scene.RGB(inks[crc32.ChecksumIEEE([]byte(name))%uint32(len(inks))]), true}
}
