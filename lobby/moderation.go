package lobby

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/arenad/arenad/games"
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
	l.mu.Lock()
	present := make([]Presence, 0, len(l.sessions))
	for s := range l.sessions {
		doing := "idle"
		switch {
		case s.place != nil:
			doing = "in match " + s.place.match.ID
		case s.waiter != nil:
			doing = "queued for " + s.waiter.ticket.Game
		case s.member != nil:
			doing = "in the lounge"
		case s.room != nil:
			doing = "practising"
		}
		present = append(present, Presence{s.Player.Handle, s.kind(), doing})
	}
	l.mu.Unlock()
	slices.SortFunc(present, func(a, b Presence) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return present
}

// Kick forfeits a player's matches and ends its sessions.
func (l *Lobby) Kick(player store.Player, why *Error) { l.Publish(News{Player: player, Kick: why}) }

func (l *Lobby) kick(p *person, why *Error) {
	for _, place := range p.places {
		place.match.Run.Leave(place.seat)
	}
	for _, s := range slices.Clone(p.sessions) {
		s.close(true)
		s.client.Notify(Unseated{why})
	}
}

// Mute silences a player who is here, in the lounge and in its matches, or lets it speak again.
func (l *Lobby) Mute(player store.Player, muted bool) { l.Publish(News{Player: player, Muted: &muted}) }

func (p *person) mute(muted bool) {
	event := games.Unmuted
	if p.muted = muted; muted {
		event = games.Muted
	}
	for _, place := range p.places {
		place.match.Run.Tell(place.seat, event)
	}
}

// Announce puts a line in the lounge's chat, and sends it to every session as a notice.
func (l *Lobby) Announce(ctx context.Context, text string) error {
	message := cleanChat(text)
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
