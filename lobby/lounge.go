package lobby

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	// A view lists every member and goes to every member, so the next is held back this long for
	// each pair of them: nothing to notice among dozens, and seconds among thousands.
	viewCostPerPair = time.Microsecond
	// A member is about this much of a view, and a line of chat this much more than its text.
	memberBytes, lineBytes = 96, 40
	// maxViewDelay is how long a change goes unshown because its maker has caused too many.
	maxViewDelay = 5 * time.Second
	// In a crowd, those who arrive between broadcasts share a view that is this old for each member
	// at most. Making one for each would cost a rush of arrivals the square of their number.
	crowd, viewLifePerMember = 256, 20 * time.Microsecond
)

// timers run work under the lock of their owner.
type timers interface {
	after(wait time.Duration, work func()) *time.Timer
	uptime() time.Duration
}

// lounge is the members and their chat, and shows them to each other. The matchmaker's lock guards it.
type lounge struct {
	*environment
	timers
	byID     map[string]*member  // by session
	listings map[string]*listing // by Member.ID
	listed   []*listing          // see inOrder
	changed  bool                // since listed was last put in order
	chat     []store.ChatLine    // never changed in place, as views share it

	nextView time.Duration // the earliest uptime for another broadcast
	viewDue  time.Duration // when one is scheduled, or 0

	greeting      *LoungeView // the latest that an arrival was given
	greetingUntil time.Duration
}

// member is a session in the lounge.
type member struct {
	participant
	*listing
}

// listing is one row of the roster: a bot's session, or all of a person's.
type listing struct {
	memberID  string
	sortKey   string
	members   []*member // the newest last; none once it is gone
	challenge *challenge
}

func (l *listing) newest() *member { return l.members[len(l.members)-1] }

func (l *listing) notifyAll(event Event) {
	for _, m := range l.members {
		m.notify(event)
	}
}

// memberID stays the same for a person, whatever becomes of its pages.
func memberID(player store.Player, session string) string {
	if player.Bot {
		return session
	}
	return string(kindOf(player)) + ":" + player.Handle
}

// MemberID is the session's Member.ID in the lounge.
func (s *Session) MemberID() string { return memberID(s.Player, s.ID) }

func (m *member) name() string { return m.player.Handle }

func (m *member) tell(format string, args ...any) { m.notify(Notice(fmt.Sprintf(format, args...))) }

func (g *lounge) describe(m *member) Member {
	described := Member{ID: m.memberID, Name: m.name(), Game: m.ticket.Game, Pick: m.ticket.Pick, Bot: m.player.Bot}
	if m.player.ID != 0 {
		described.Rating = m.history.rating(m.ticket.Game, g.config.Rating)
	}
	return described
}

// inOrder lists the roster by name. The list is put in order only when it is read, which in a crowd is
// far less often than it changes.
func (g *lounge) inOrder() []*listing {
	if g.changed {
		g.listed = slices.DeleteFunc(g.listed, func(l *listing) bool { return len(l.members) == 0 })
		slices.SortFunc(g.listed, func(a, b *listing) int { return strings.Compare(a.sortKey, b.sortKey) })
		g.changed = false
	}
	return g.listed
}

func (g *lounge) view() *LoungeView {
	hosted := g.hosted.members()
	view := &LoungeView{Members: make([]Member, 0, len(g.byID)+len(hosted)), Chat: g.chat}
	for _, l := range g.inOrder() {
		view.Members = append(view.Members, g.describe(l.newest()))
	}
	view.Members = append(view.Members, hosted...)
	return view
}

// greet is the view for an arrival, while a broadcast is due.
func (g *lounge) greet() *LoungeView {
	if len(g.byID) < crowd {
		return g.view()
	}
	if now := g.uptime(); now >= g.greetingUntil {
		g.greeting = g.view()
		g.greetingUntil = now + viewLifePerMember*time.Duration(len(g.byID))
	}
	return g.greeting
}

func (g *lounge) join(p participant) {
	id := memberID(p.player, p.id)
	m := &member{participant: p, listing: g.listings[id]}
	if m.listing == nil {
		m.listing = &listing{memberID: id, sortKey: strings.ToLower(p.player.Handle) + " " + id}
		g.listings[id] = m.listing
		g.listed = append(g.listed, m.listing)
		g.changed = true
	}
	m.members = append(m.members, m)
	m.arrive()
	g.byID[m.id] = m
	m.notify(Notice("TAB SWITCHES BETWEEN CHAT AND PLAYERS"))
	shown := g.broadcast(m.who)
	if !shown {
		m.notify(g.greet())
	}
	m.notify(JoinedLounge{m.ticket})
	if m.challenge != nil {
		m.notify(m.challenge.stateFor(m.listing))
	}
}

func (g *lounge) leave(m *member) {
	m.withdraw()
	g.drop(m)
	g.broadcast(m.who)
}

// drop takes a member off the list, and shows nobody.
func (g *lounge) drop(m *member) {
	m.members = without(m.members, m)
	if len(m.members) == 0 {
		delete(g.listings, m.memberID)
		g.changed = true
	}
	delete(g.byID, m.id)
	m.depart()
}

func (g *lounge) addLine(line store.ChatLine, by share.Client) {
	lines := append(slices.Clone(g.chat), line)
	slices.SortFunc(lines, func(a, b store.ChatLine) int { return cmp.Compare(a.ID, b.ID) })
	g.chat = lines[max(0, len(lines)-ChatHistory):]
	g.broadcast(by)
}

// broadcast shows every member a client's change to the lounge, and reports whether it did so now
// rather than later.
func (g *lounge) broadcast(by share.Client) bool {
	now := g.uptime()
	debt := g.limits.loungeSent.Charge(by, 0)
	due := max(g.nextView, now+min(debt, maxViewDelay))
	switch {
	case g.viewDue != 0 && g.viewDue <= due:
		return false
	case due <= now:
		g.show(by)
		return true
	}
	g.viewDue = due
	g.after(due-now, func() {
		if g.viewDue == due {
			g.show(by)
		}
	})
	return false
}

func (g *lounge) show(by share.Client) {
	g.viewDue = 0
	if len(g.inOrder()) == 0 {
		return
	}
	view := g.view()
	for _, l := range g.inOrder() {
		l.notifyAll(view)
	}
	readers, listed := int64(len(g.byID)), int64(len(view.Members))
	bytes := memberBytes * listed
	for _, line := range g.chat {
		bytes += int64(lineBytes + len(line.Message))
	}
	g.limits.loungeSent.Charge(by, bytes*readers)
	wait := g.limits.loungeView.Charge(share.Client{}, bytes)
	g.nextView = g.uptime() + max(wait, viewCostPerPair*time.Duration(readers*listed))
}
