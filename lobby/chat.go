package lobby

import (
	"context"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/chat"
)

const (
	// ChatHistory is how many lines the lounge shows.
	ChatHistory = 100
	// MaxChatLine is the longest line of chat, in characters.
	MaxChatLine = 140
)

var chatLimit = chat.Limit[time.Duration]{Burst: 1, Every: 700 * time.Millisecond}

// chat takes the lock itself, and lets go of it while it waits for the database.
func (m *Matchmaker) chat(session, text string) error {
	message := chat.Line(text, MaxChatLine)
	var speaker *member
	err := m.withMember(session, func(from *member) error {
		speaker = from
		return m.lounge.admitLine(from, message)
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	defer cancel()
	line, err := m.config.Store.AddChat(ctx, speaker.player, message)
	if err != nil {
		m.config.Log.Warn("chat not stored", zap.Error(err))
		return ErrChatUnavailable
	}
	m.limits.stored.Charge(speaker.who, int64(chatRowBytes+len(message)))
	m.mu.Lock()
	defer m.mu.Unlock()
	speaker.notify(Notice("MESSAGE SENT"))
	m.lounge.addLine(line, speaker.who)
	return nil
}

// admitLine counts a line against the member's limits, or says why it cannot be said.
func (g *lounge) admitLine(from *member, message string) error {
	if message == "" {
		return ErrEmptyChat
	}
	if from.history.muted {
		return ErrMuted
	}
	wait := chatLimit.Take(&from.history.chatFull, g.uptime())
	if wait > 0 {
		wait = (wait + time.Millisecond - 1).Truncate(time.Millisecond)
		why := fmt.Sprintf("one message every %v: wait %v", chatLimit.Every, wait)
		return &Error{Code: "chat_rate_limited", Wait: wait, Message: why}
	}
	if err := g.limits.chat.Take(from.who, 1); err != nil {
		return overShare("chat_rate_limited", err)
	}
	return nil
}
