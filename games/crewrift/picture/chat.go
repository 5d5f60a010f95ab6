package picture

import (
	"image"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
)

const (
	chatLeft     = 20  // of the text, beside the speaker
	chatWidth    = 107 // of a line, with the spacing after its last glyph
	chatBottom   = 125
	maxChatLines = 10 // of one message
)

// chatPanel is one reader's window on a meeting's chat. It shows the newest messages that fit,
// except that it never scrolls past one that the reader has not been shown: a burst comes in pages.
type chatPanel struct {
	scene.Canvas
	ChatPager
}

// A ChatPager decides when a reader is shown each message. The zero value is ready.
type ChatPager struct {
	meeting   meetingID
	room      int       // the height that the rows may fill
	rows      []chatRow // on screen, oldest first
	taken     int       // the number of the next message to take
	turnsPage int       // the tick until which a page stays, while more rows wait
}

type meetingID struct{ round, number int }

type chatRow struct {
	label   string
	speaker int // sprite id
	lines   int
}

func rowHeight(lines int) int { return max(figureSize, scene.LineHeight*lines) + 1 }

func (p *painter) paintChat(top int) {
	c := &p.chat
	if opened := c.update(p.view, p.frames == 1); opened {
		c.SetLabel([]byte("vote chat background"))
		img := c.Redraw(screenSize, chatBottom-top)
		scene.Fill(img, img.Rect, navy)
	}
	p.placeOwn(chatPanelObject, chatPanelSprite, &c.Sprite, image.Pt(0, top), panelZ)
	y := top + 1
	for i, row := range c.rows {
		t, id := p.nextText()
		p.placeOwn(id, id, t.setWrapped(p.plain(row.label), row.lines), image.Pt(chatLeft, y), textZ)
		lower := max(0, (scene.LineHeight*row.lines-figureSize)/2)
		p.place(speakerObjects+len(c.rows)-1-i, row.speaker, image.Pt(0, y-1+lower), markZ)
		y += rowHeight(row.lines)
	}
}

// Shown is as much of the chat as a seat's screen has shown. Call it on every tick of a vote.
func (c *ChatPager) Shown(v *rules.View) []rules.ChatLine {
	c.update(v, false)
	chat := v.Meeting.Chat
	for len(chat) > 0 && chat[len(chat)-1].Number >= c.taken {
		chat = chat[:len(chat)-1]
	}
	return chat
}

// Clone makes a pager that shares nothing with this one.
func (c ChatPager) Clone() ChatPager {
	c.rows = slices.Clone(c.rows)
	return c
}

// update scrolls to the messages that are new, and reports whether the panel is. A reader who has just
// arrived goes straight to the newest.
func (c *ChatPager) update(v *rules.View, arrived bool) (opened bool) {
	height := chatBottom - chatTop(v)
	meeting := meetingID{v.Round, v.Meeting.Number}
	if meeting != c.meeting || c.room != height-2 {
		c.meeting = meeting
		c.room = height - 2
		c.rows = c.rows[:0]
		c.taken = 0
		c.turnsPage = 0
		opened = true
	}
	if v.Tick < c.turnsPage {
		return opened
	}
	unseen := 0 // the height of the rows that come on screen now
	for _, line := range v.Meeting.Chat {
		if line.Number < c.taken {
			continue
		}
		row := c.newRow(line)
		unseen += rowHeight(row.lines)
		if unseen > c.room && !arrived {
			// At this pace the pages keep up with everyone speaking as often as allowed.
			c.turnsPage = v.Tick + v.Config.MessageCooldownTicks/len(v.Players)
			break
		}
		c.rows = append(c.rows, row)
		c.taken = line.Number + 1
	}
	first, used := len(c.rows), 0
	for ; first > 0 && used+rowHeight(c.rows[first-1].lines) <= c.room; first-- {
		used += rowHeight(c.rows[first-1].lines)
	}
	c.rows = append(c.rows[:0], c.rows[first:]...)
	return opened
}

func (c *ChatPager) newRow(line rules.ChatLine) chatRow {
	row := chatRow{label: line.Text, speaker: playerSprite(line.Color, line.Slot, false)}
	if reservedLabel().MatchString(line.Text) {
		row.label = `"` + line.Text + `"`
	}
	for rest := row.label; rest != "" && row.lines < maxChatLines; row.lines++ {
		_, rest = wrap(rest)
	}
	if rowHeight(row.lines) > c.room {
		// It cannot be drawn whole, so it leaves room for the message before it. The label is whole.
		row.lines = (c.room - rowHeight(1) - 1) / scene.LineHeight
	}
	return row
}

// reservedLabel matches the chat that a bot could take for one of the game's own labels. Such a
// message is shown in quotes; everyday talk such as "body in med bay" or "vote red" is left alone.
var reservedLabel = sync.OnceValue(func() *regexp.Regexp {
	var colors []string
	for c := range rules.Color(rules.MaxSeats) {
		colors = append(colors, c.String())
	}
	whole := []string{`map`, `shadow`, `(?i:task|vent\d*)`, `the button`, `\w+( reported| pressed| called|'s body)`}
	starts := []string{
		`(player|ghost|body) (` + strings.Join(colors, "|") + `)`, `player label`, `tick`, `progress bar`,
		`task (bubble|arrow|counter)`, `(imposter|ghost) icon`, `meeting button`, `walkability map`, `Room`,
		`interstitial background`, `vote (cursor|skip cursor|self marker|dot|timer|chat background)`,
		`WAITING|NEED MORE|GAME|STARTING|IN|PROGRESS|KILL COOLDOWN|IMPOSTERS|TASKS|VOTE TIMER`,
		`CREWMATE|CREW|IMPS?|SKIP|WAS KILLED|NO ONE|DIED|DRAW`,
	}
	return regexp.MustCompile(`^ *((` + strings.Join(whole, "|") + `) *$|(` + strings.Join(starts, "|") + `)\b)`)
})

// wrap takes one line off a message: up to its last space that fits, or else as much as fits.
func wrap[T scene.Text](message T) (line, rest T) {
	end := 0
	width := 0
	space := 0
	for ; end < len(message); end++ {
		width += scene.Advance(message[end])
		if width > chatWidth {
			if space > 0 {
				end = space
			}
			break
		}
		if message[end] == ' ' {
			space = end
		}
	}
	line, rest = message[:end], message[end:]
	for len(rest) > 0 && rest[0] == ' ' {
		rest = rest[1:]
	}
	return line, rest
}

func (t *text) setWrapped(message []byte, lines int) *scene.Sprite {
	if t.changes(message, style{ink: white, lines: lines}) {
		var wrapped [maxChatLines][]byte
		width := 0
		for i := range lines {
			wrapped[i], message = wrap(message)
			width = max(width, scene.TextWidth(wrapped[i]))
		}
		img := t.Redraw(width, lines*scene.LineHeight)
		for i, line := range wrapped[:lines] {
			scene.DrawText(img, 0, i*scene.LineHeight+1, line, white)
		}
	}
	return &t.Sprite
}
