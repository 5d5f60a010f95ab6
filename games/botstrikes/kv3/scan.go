package kv3

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// scanner walks the text and knows its place in it. The first error moves it to the end of the
// text, so every loop stops without checking.
type scanner struct {
	file     string
	rest     string
	pos      Pos
	err      *Problem
	warnings []Problem
}

func (s *scanner) fail(pos Pos, format string, args ...any) {
	if s.err == nil {
		s.err = &Problem{s.file, pos, fmt.Sprintf(format, args...)}
	}
	s.rest = ""
}

func (s *scanner) warn(pos Pos, format string, args ...any) {
	if len(s.warnings) < maxWarnings {
		s.warnings = append(s.warnings, Problem{s.file, pos, fmt.Sprintf(format, args...)})
	}
}

// expected fails, naming what stands in the place of what was wanted.
func (s *scanner) expected(what string) {
	if s.rest == "" {
		s.fail(s.pos, "expected %s, found the end of the file", what)
		return
	}
	found, _ := utf8.DecodeRuneInString(s.rest)
	s.fail(s.pos, "expected %s, found %q", what, found)
}

// take moves past the next n bytes and returns them.
func (s *scanner) take(n int) string {
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	for i := range n {
		switch c := taken[i]; {
		case c == '\n':
			s.pos = Pos{s.pos.Line + 1, 1}
		case utf8.RuneStart(c):
			s.pos.Column++
		}
	}
	return taken
}

// skip moves past white space and comments.
func (s *scanner) skip() {
	for {
		s.take(len(s.rest) - len(strings.TrimLeft(s.rest, " \t\r\n")))
		switch {
		case strings.HasPrefix(s.rest, "//"):
			end := strings.IndexAny(s.rest, "\r\n")
			if end < 0 {
				end = len(s.rest)
			}
			s.take(end)
		case strings.HasPrefix(s.rest, "/*"):
			end := strings.Index(s.rest[2:], "*/")
			if end < 0 {
				s.fail(s.pos, "this comment is never closed with */")
				return
			}
			s.take(end + len("/**/"))
		default:
			return
		}
	}
}

// accept moves past token if it comes next.
func (s *scanner) accept(token string) bool {
	s.skip()
	if !strings.HasPrefix(s.rest, token) {
		return false
	}
	s.take(len(token))
	return true
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.expected(fmt.Sprintf("%q", token))
	}
}

// word reads a bare word, which may be empty.
func (s *scanner) word() string {
	s.skip()
	n := 0
	for n < len(s.rest) && isWordByte(s.rest[n]) {
		n++
	}
	return s.take(n)
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
		c == '_' || c == '.' || c == '+' || c == '-'
}

func (s *scanner) atQuote() bool {
	return s.rest != "" && (s.rest[0] == '"' || s.rest[0] == '\'')
}

// quoted reads a string in any of the three kinds of quote.
func (s *scanner) quoted() string {
	for _, opening := range [...]string{"\"\"\"\n", "\"\"\"\r\n"} {
		if strings.HasPrefix(s.rest, opening) {
			return s.multiline(len(opening))
		}
	}
	var text strings.Builder
	for i := 1; i < len(s.rest); i++ {
		c := s.rest[i]
		if c == s.rest[0] {
			s.take(i + 1)
			return text.String()
		}
		if c == '\\' && i+1 < len(s.rest) {
			i++
			c = s.rest[i]
			switch c {
			case 'n':
				c = '\n'
			case 't':
				c = '\t'
			}
		}
		text.WriteByte(c)
	}
	s.fail(s.pos, "this string is never closed with %c", s.rest[0])
	return ""
}

// multiline reads a string whose opening quotes and newline are the next start bytes.
func (s *scanner) multiline(start int) string {
	const closing = `"""`
	for end := start; end < len(s.rest); end++ {
		if strings.HasPrefix(s.rest[end:], closing) && s.rest[end-1] != '\\' {
			text := s.take(end + len(closing))[start:end]
			if text, cut := strings.CutSuffix(text, "\n"); cut {
				return strings.TrimSuffix(text, "\r")
			}
			return text
		}
	}
	s.fail(s.pos, "this string is never closed with %s", closing)
	return ""
}
