package lobby

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/arenad/arenad/chat"
	"github.com/arenad/arenad/store"
)

// Announcer is the name under the operator's lines in the lounge. No handle can look like it.
const Announcer = "[arena]"

// The operator's refusals.
var (
	ErrKicked  = &Error{Code: "kicked", Message: "the operator has disconnected you", HangUp: true}
	ErrBlocked = &Error{Code: "access_blocked", Message: store.ErrBanned.Error(), HangUp: true}
	ErrMuted   = &Error{Code: "muted", Message: "the operator has muted you"}
)

// Presence is one session, as the operator sees it.
type Presence struct {
	Name  string     `json:"name"`
	Kind  store.Kind `json:"kind"`
	Doing string     `json:"doing"`
}

// Present lists the sessions by name.
func (l *Lobby) Present() []Presence {
	l.presence.mu.Lock()
	present := make([]Presence, 0, len(l.presence.sessions))
	for _, sessions := range []iter.Seq[*Session]{maps.Values(l.presence.sessions), maps.Keys(l.presence.remote)} {
		for s := range sessions {
			present = append(present, Presence{s.Player.Handle, kindOf(s.Player), s.describeActivity()})
		}
	}
	l.presence.mu.Unlock()
	slices.SortFunc(present, func(a, b Presence) int {
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return present
}

func (s *Session) describeActivity() string {
	switch activity := s.router.Activity(); {
	case s.seat != nil:
		return "in match " + s.seat.match.ID
	case activity.State == InMatch:
		return "in a match on another node"
	case activity.State == InQueue:
		return "queued for " + activity.Game
	case activity.State == InLounge:
		return "in the lounge"
	case s.room != nil:
		return "practising"
	}
	return "idle"
}

// Kick forfeits a player's matches and ends its sessions.
func (l *Lobby) Kick(player store.Player, why *Error) { l.Publish(News{Player: player, Kick: why}) }

// Mute silences a player who is here, in the lounge and in its matches, or lets it speak again.
func (l *Lobby) Mute(player store.Player, muted bool) { l.Publish(News{Player: player, Muted: &muted}) }

// SignedOut has each of a player's browsers check that it is still signed in.
func (l *Lobby) SignedOut(player store.Player) { l.Publish(News{Player: player, SignedOut: true}) }

// Announce puts a line in the lounge's chat, and sends it to every session as a notice.
func (l *Lobby) Announce(ctx context.Context, text string) error {
	message := chat.Line(text, MaxChatLine)
	if message == "" {
		return ErrEmptyChat
	}
	line, err := l.config.Store.AddChat(ctx, store.Player{Handle: Announcer}, message)
	if err == nil {
		l.Publish(News{Announcement: &line})
	}
	return err
}

// ReloadChat reads the lounge's lines again, after some have been changed or deleted.
func (l *Lobby) ReloadChat(ctx context.Context) error {
	history, err := l.config.Store.Chat(ctx, ChatHistory)
	if err == nil {
		l.Publish(News{Chat: history})
	}
	return err
}

// ForgetRatings is for the start of a season, when everybody's is back at the start.
func (l *Lobby) ForgetRatings() { l.Publish(News{NewSeason: true}) }
