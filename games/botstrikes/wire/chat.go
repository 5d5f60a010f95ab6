package wire

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// MaxChatBytes is the longest line of chat.
const MaxChatBytes = 120

// Scope is who a line of chat is meant for.
type Scope uint8

// The scopes.
const (
	ScopeTeam Scope = iota
	ScopeAll
)

// ChatSay is a line of chat on its way to the server.
type ChatSay struct {
	Scope Scope
	Text  []byte // after Decode, a part of the message
}

// ChatHeard is a line of chat on its way to a client.
type ChatHeard struct {
	From  uint8
	Scope Scope  // the one that was applied
	Text  []byte // after Decode, a part of the message
}

// Append encodes the line.
func (c *ChatSay) Append(dst []byte) []byte {
	return appendLine(append(dst, TypeChat), c.Scope, c.Text)
}

// Append encodes the line.
func (c *ChatHeard) Append(dst []byte) []byte {
	return appendLine(append(dst, TypeChat, c.From), c.Scope, c.Text)
}

func appendLine(dst []byte, scope Scope, text []byte) []byte {
	return append(append(dst, uint8(scope), uint8(len(text))), text...)
}

// Decode reads and validates a line.
func (c *ChatSay) Decode(message []byte) error {
	r := reader{data: message}
	r.begin(TypeChat)
	c.Scope, c.Text = r.line()
	return r.end()
}

// Decode reads and validates a line.
func (c *ChatHeard) Decode(message []byte) error {
	r := reader{data: message}
	r.begin(TypeChat)
	c.From = r.u8()
	r.seat(c.From)
	c.Scope, c.Text = r.line()
	return r.end()
}

// Validate names the rule that a decoder would reject the line by, if any.
func (c *ChatSay) Validate() error {
	var v validator
	v.chat(c.Scope, c.Text)
	return v.broken
}

func (r *reader) line() (Scope, []byte) {
	scope := Scope(r.u8())
	text := r.take(int(r.u8()))
	r.chat(scope, text)
	return scope, text
}

func (v *validator) chat(scope Scope, text []byte) {
	v.require(scope <= ScopeAll, Rule("chat-scope"))
	v.require(len(text) >= 1 && len(text) <= MaxChatBytes, Rule("chat-length"))
	v.require(!slices.ContainsFunc(text, func(b byte) bool { return b < ' ' || b == 0x7f }), Rule("chat-control"))
	v.require(len(bytes.TrimLeft(text, " ")) > 0, Rule("chat-blank"))
	v.require(utf8.Valid(text), Rule("chat-utf8"))
}
