package lobby

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/chat"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	// ChatHistory is how many lines the lounge shows.
	ChatHistory = 100
	// MaxChatLine is the longest line of chat, in characters.
	MaxChatLine = 140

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

var chatLimit = chat.Limit[time.Duration]{Burst: 1, Every: 700 * time.Millisecond}

// lounge is the members and their chat.
type lounge struct {
	members []*member // by name
	byID    map[string]*member
	chat    []store.ChatLine // never changed in place, as views share it

	nextView time.Duration // the earliest uptime for another broadcast
	viewDue  time.Duration // when one is scheduled, or 0

	greeting      *LoungeView // the latest that an arrival was given
	greetingUntil time.Duration
}

type member struct {
	session   *Session
	ticket    Ticket
	sortKey   string
	challenge *challenge
}

func (m *member) describe() Member {
	s := m.session
	described := Member{ID: s.ID, Name: s.Player.Handle, Game: m.ticket.Game, Pick: m.ticket.Pick, Bot: s.Player.Bot}
	if s.Player.ID != 0 {
		described.Rating = s.person.rating(m.ticket.Game)
	}
	return described
}

func (m *member) tell(format string, args ...any) {
	m.session.client.Notify(Notice(fmt.Sprintf(format, args...)))
}

// position is where a member is, or belongs, in the list.
func (g *lounge) position(m *member) int {
	i, _ := slices.BinarySearchFunc(g.members, m.sortKey, func(other *member, key string) int { return cmp.Compare(other.sortKey, key) })
	return i
}

func (g *lounge) view() *LoungeView {
	view := &LoungeView{Members: make([]Member, len(g.members)), Chat: g.chat}
	for i, m := range g.members {
		view.Members[i] = m.describe()
	}
	return view
}

// greet is the view for an arrival, while a broadcast is due.
func (g *lounge) greet(now time.Duration) *LoungeView {
	if len(g.members) < crowd {
		return g.view()
	}
	if now >= g.greetingUntil {
		g.greeting, g.greetingUntil = g.view(), now+viewLifePerMember*time.Duration(len(g.members))
	}
	return g.greeting
}

func (s *Session) joinLounge(ticket Ticket) error {
	l := s.lobby
	if err := s.idle(ErrQueued, ErrAlreadyInLounge); err != nil {
		return err
	}
	if _, err := l.admit(&ticket); err != nil {
		return err
	}
	ticket.Party = ""
	m := &member{session: s, ticket: ticket, sortKey: strings.ToLower(s.Player.Handle) + " " + s.ID}
	s.member, l.lounge.byID[s.ID] = m, m
	l.lounge.members = slices.Insert(l.lounge.members, l.lounge.position(m), m)
	m.tell("TAB SWITCHES BETWEEN CHAT AND PLAYERS")
	if !l.broadcast(s.who) {
		s.client.Notify(l.lounge.greet(l.uptime()))
	}
	s.client.Notify(JoinedLounge{ticket})
	l.tryFixture(s)
	return nil
}

func (l *Lobby) leaveLounge(s *Session) {
	if s.member == nil {
		return
	}
	s.member.withdraw()
	l.removeMember(s.member)
	l.broadcast(s.who)
}

func (l *Lobby) removeMember(m *member) {
	i := l.lounge.position(m)
	l.lounge.members = slices.Delete(l.lounge.members, i, i+1)
	delete(l.lounge.byID, m.session.ID)
	m.session.member = nil
}

// broadcast shows every member a client's change to the lounge, and reports whether it did so now
// rather than later.
func (l *Lobby) broadcast(by share.Client) bool {
	g, now := &l.lounge, l.uptime()
	due := max(g.nextView, now+min(l.limits.loungeSent.Charge(by, 0), maxViewDelay))
	switch {
	case g.viewDue != 0 && g.viewDue <= due:
		return false
	case due <= now:
		l.showLounge(by)
		return true
	}
	g.viewDue = due
	l.after(due-now, func() {
		if g.viewDue == due {
			l.showLounge(by)
		}
	})
	return false
}

func (l *Lobby) showLounge(by share.Client) {
	g := &l.lounge
	g.viewDue = 0
	if len(g.members) == 0 {
		return
	}
	view := g.view()
	for _, m := range g.members {
		m.session.client.Notify(view)
	}
	members := int64(len(g.members))
	bytes := memberBytes * members
	for _, line := range g.chat {
		bytes += int64(lineBytes + len(line.Message))
	}
	l.limits.loungeSent.Charge(by, bytes*members)
	wait := l.limits.loungeView.Charge(share.Client{}, bytes)
	g.nextView = l.uptime() + max(wait, viewCostPerPair*time.Duration(members*members))
}

// chat takes the lock itself, and lets go of it while it waits for the database.
func (s *Session) chat(text string) error {
	l := s.lobby
	message, err := s.admitChat(text)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	defer cancel()
	line, err := l.config.Store.AddChat(ctx, s.Player, message)
	if err != nil {
		l.config.Log.Warn("chat not stored", zap.Error(err))
		return ErrChatUnavailable
	}
	defer s.lock()()
	s.client.Notify(Notice("MESSAGE SENT"))
	l.limits.stored.Charge(s.who, int64(chatRowBytes+len(message)))
	l.showChat(line, s.who)
	return nil
}

func cleanChat(text string) string {
	message := strings.TrimSpace(string(chat.AppendASCII(nil, text, len(text))))
	return message[:min(len(message), MaxChatLine)]
}

func (l *Lobby) showChat(line store.ChatLine, by share.Client) {
	lines := append(slices.Clone(l.lounge.chat), line)
	slices.SortFunc(lines, func(a, b store.ChatLine) int { return cmp.Compare(a.ID, b.ID) })
	l.lounge.chat = lines[max(0, len(lines)-ChatHistory):]
	l.broadcast(by)
}

func (s *Session) admitChat(text string) (string, error) {
	message := cleanChat(text)
	defer s.lock()()
	if s.member == nil {
		return "", ErrNotInLounge
	}
	if message == "" {
		return "", ErrEmptyChat
	}
	if s.person.muted {
		return "", ErrMuted
	}
	if wait := chatLimit.Take(&s.person.chatFull, s.lobby.uptime()); wait > 0 {
		wait = (wait + time.Millisecond - 1).Truncate(time.Millisecond)
		return "", &Error{Code: "chat_rate_limited", Wait: wait, Message: fmt.Sprintf("one message every %v: wait %v", chatLimit.Every, wait)}
	}
	if err := s.lobby.limits.chat.Take(s.who, 1); err != nil {
		return "", overShare("chat_rate_limited", err)
	}
	return message, nil
}
