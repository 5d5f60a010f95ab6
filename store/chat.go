package store

import (
	"context"
	"database/sql"
	"math"
	"slices"
	"time"
)

// ChatLine is one message of the lounge.
type ChatLine struct {
	ID        int64  `json:"id"`
	Username  string `json:"username"`
	Message   string `json:"message"`
	CreatedAt int64  `json:"created_at"`
}

// AddChat stores a message.
func (s *Store) AddChat(ctx context.Context, from Player, message string) (line ChatLine, err error) {
	line = ChatLine{Username: from.Handle, Message: message, CreatedAt: time.Now().UnixMilli()}
	err = s.write(ctx, func(tx *sql.Tx) error {
		line.ID, err = one(ctx, tx, value[int64],
			`INSERT INTO chat (player_id, username, message, created_at) VALUES ($1, $2, $3, $4) RETURNING id`,
			nullID(from.ID), line.Username, line.Message, line.CreatedAt)
		return err
	})
	return line, err
}

// Chat returns the latest messages, oldest first.
func (s *Store) Chat(ctx context.Context, limit int) ([]ChatLine, error) {
	return s.ChatBefore(ctx, math.MaxInt64, limit)
}

// ChatBefore is the lines that came before the one with an id, oldest first.
func (s *Store) ChatBefore(ctx context.Context, id int64, limit int) ([]ChatLine, error) {
	lines, err := all(ctx, s.reader,
		func(l *ChatLine) []any { return []any{&l.ID, &l.Username, &l.Message, &l.CreatedAt} },
		`SELECT id, username, message, created_at FROM chat WHERE id < $1 ORDER BY id DESC LIMIT $2`, id, limit)
	slices.Reverse(lines)
	return lines, err
}
