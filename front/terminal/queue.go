package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

// offerAfter is how long a player waits for humans before being offered a bot.
const offerAfter = 5 * time.Second

var poolNames = map[store.Scope]string{store.Humans: "humans", store.Bots: "bots", store.Everyone: "anybody"}

// waiting is the queue for a quick match.
type waiting struct {
	*visit
	ticket lobby.Ticket
	since  time.Time
}

func (v *visit) queue() {
	if ticket := v.ticket(); v.mayPlay() && !v.refused(v.session.Queue(ticket)) {
		v.again = v.queue
		v.show(&waiting{v, ticket, time.Now()})
	}
}

func (w *waiting) draw(c *canvas) {
	const lamps = 9
	in := c.panel(middle(w.page(c, "Quick Match"), 46, 11), "FINDING AN OPPONENT", true)
	waited := time.Since(w.since)
	w.wakeIn(time.Second - waited%time.Second)
	c.centered(in, in.Min.Y+1, bright, fmt.Sprintf("Waiting for %s  %s", poolNames[w.ticket.Opponents], wording.Clock(waited)))
	row, lit := middle(in, 2*lamps-1, 1), w.animate(3)/3%(2*lamps-2)
	c.text(row.Min.X, in.Min.Y+3, edge, strings.Repeat("■ ", lamps))
	c.text(row.Min.X+2*min(lit, 2*lamps-2-lit), in.Min.Y+3, gold, "■")
	census := w.server.Lobby.Census(w.ticket.Game)
	c.centered(in, in.Min.Y+5, faint, fmt.Sprintf("In the queue: humans %d, bots %d", census.QueuedHumans, census.QueuedBots))
	if waited >= offerAfter {
		c.centered(in, in.Min.Y+7, good, "Nobody yet. Press B to fight a bot now.")
	}
	c.hints("B", "fight a bot now", "T", "opponents: "+poolNames[w.ticket.Opponents], "Esc", "back")
}

func (w *waiting) press(key tty.Key) {
	switch {
	case key.Name == "b":
		if w.mayPlay() {
			w.refused(w.session.MeetBot())
		}
	case key.Name == "t":
		w.prefs.Opponents = cycle(poolChoices, w.prefs.Opponents, 1)
		w.session.Dequeue()
		w.queue()
	case goesBack(key):
		w.session.Dequeue()
		w.showMenu()
	}
}
