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

// OfferAfter is how long a player waits for humans before being offered a bot.
const OfferAfter = 5 * time.Second

var PoolNames = map[store.Scope]string{store.Humans: "humans", store.Bots: "bots", store.Everyone: "anybody"}

// waiting is the queue for a quick match.
type waiting struct {
	*Visit
	ticket lobby.Ticket
	since  time.Time
}

func (v *Visit) queue() {
	if !v.mayPlay() {
		return
	}
	ticket := v.ticket()
	err := v.Session.Queue(ticket)
	if !v.refused(err) {
		v.again = v.queue
		v.show(&waiting{v, ticket, time.Now()})
	}
}

func (w *waiting) Draw(c *Canvas) {
	const lamps = 9
	in := c.Panel(Middle(w.page(c, "Quick Match"), 46, 11), "FINDING AN OPPONENT", true)
	waited := time.Since(w.since)
	w.WakeIn(time.Second - waited%time.Second)
	c.Centered(in, in.Min.Y+1, Bright, fmt.Sprintf("Waiting for %s  %s",
		PoolNames[w.ticket.Opponents], wording.Clock(waited)))
	row := Middle(in, 2*lamps-1, 1)
	lit := w.Animate(3) / 3 % (2*lamps - 2)
	c.Text(row.Min.X, in.Min.Y+3, Edge, strings.Repeat("■ ", lamps))
	c.Text(row.Min.X+2*min(lit, 2*lamps-2-lit), in.Min.Y+3, Gold, "■")
	census := w.server.Lobby.Census(w.ticket.Game)
	c.Centered(in, in.Min.Y+5, Faint, fmt.Sprintf("In the queue: humans %d, bots %d",
		census.QueuedHumans, census.QueuedBots))
	if waited >= OfferAfter {
		c.Centered(in, in.Min.Y+7, good, "Nobody yet. Press B to play a bot now.")
	}
	c.Hints("B", "play a bot now", "T", "opponents: "+PoolNames[w.ticket.Opponents], "Esc", "back")
}

func (w *waiting) Press(key tty.Key) {
	switch {
	case key.Name == "b":
		if w.mayPlay() {
			w.refused(w.Session.MeetBot())
		}
	case key.Name == "t":
		w.Prefs.Opponents = Cycle(PoolChoices, w.Prefs.Opponents, 1)
		w.Session.Dequeue()
		w.queue()
	case GoesBack(key):
		w.Session.Dequeue()
		w.ShowMenu()
	}
}

func (v *Visit) practice() {
	if !v.mayPlay() {
		return
	}
	run, err := v.Session.Practice(v.ticket())
	if v.refused(err) {
		return
	}
	v.show(v.screens.Play(run, 0))
}

// choosePick shows the game's own screen for what a player chooses before a match.
func (v *Visit) choosePick(purpose string, withPool bool, then, back func()) {
	if v.mayPlay() {
		v.show(v.screens.ChoosePick(purpose, withPool, then, back))
	}
}
