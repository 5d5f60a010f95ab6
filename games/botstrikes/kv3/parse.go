package kv3

import (
	"bytes"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/internal/input/textfile"
)

// Limits on one file.
const (
	MaxBytes    = 1 << 20
	MaxDepth    = 256 // tables and arrays inside one another
	maxWarnings = 100
)

var flags = []string{"resource", "resource_name", "panorama", "soundevent", "subclass", "entity_name"}

// Parse reads one file. name is only for messages. The error, if any, is a *Problem.
func Parse(name string, data []byte) (root *Value, warnings []Problem, err error) {
	s := scanner{file: name, pos: Pos{1, 1}}
	switch {
	case len(data) > MaxBytes:
		s.fail(s.pos, "the file is larger than the limit of %d bytes", MaxBytes)
	case bytes.HasPrefix(data, []byte("VKV\x03")) || len(data) > 3 && string(data[1:4]) == "3VK":
		s.fail(s.pos, "binary KV3 is not read; save the file as text")
	default:
		s.rest = string(textfile.Decode(data))
	}
	s.header()
	value := s.value(0)
	s.skip()
	if s.rest != "" {
		s.expected("the end of the file")
	}
	if s.err != nil {
		return nil, s.warnings, s.err
	}
	return &value, s.warnings, nil
}

func (s *scanner) header() {
	if !s.accept("<!--") {
		s.warn(Pos{1, 1}, "the <!-- kv3 ... --> header is missing")
		return
	}
	s.expect("kv3")
	pos := s.pos
	if encoding := s.headerField("encoding"); !strings.EqualFold(encoding, "text") {
		s.fail(pos, "the encoding is %.40q, but binary KV3 is not read; save the file as text", encoding)
	}
	s.headerField("format")
	s.expect("-->")
}

// headerField reads label:name:version{guid} and returns the name.
func (s *scanner) headerField(label string) string {
	s.expect(label)
	s.expect(":")
	name := s.word()
	s.expect(":")
	s.expect("version")
	s.expect("{")
	s.word()
	s.expect("}")
	return name
}

func (s *scanner) value(depth int) Value {
	for {
		s.skip()
		v := Value{Pos: s.pos}
		switch {
		case s.atQuote():
			v.Kind, v.SingleQuoted = String, s.rest[0] == '\''
			v.Text = s.quoted()
		case s.accept("{"):
			v.Kind, v.Items = Table, s.table(v.Pos, depth+1)
		case s.accept("["):
			v.Kind, v.Items = Array, s.array(v.Pos, depth+1)
		case s.accept("#["):
			v.Kind, v.Text = Blob, s.blob(v.Pos)
		default:
			v.Text = s.word()
			if v.Text == "" {
				s.expected("a value")
			} else if isFlag := s.accept(":") || s.accept("|"); isFlag {
				if !slices.Contains(flags, strings.ToLower(v.Text)) {
					s.fail(v.Pos, "unknown flag %.40q%s", v.Text, spell.Hint(v.Text, flags))
				}
				continue
			}
			v.Kind, v.Number = classify(v.Text)
		}
		return v
	}
}

// classify says what a bare word stands for.
func classify(word string) (Kind, float64) {
	switch word {
	case "null":
		return Null, 0
	case "false":
		return Bool, 0
	case "true":
		return Bool, 1
	}
	// Go also reads hexadecimal, underscores and "infinity", which are strings here.
	if strings.ContainsAny(word, "xX_yY") {
		return String, 0
	}
	number, err := strconv.ParseFloat(word, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return String, 0
	}
	if _, err := strconv.ParseUint(strings.TrimLeft(word, "+-"), 10, 64); err == nil {
		return Int, number
	}
	return Float, number
}

// more reports whether another item comes before the closing bracket of what opened at pos.
func (s *scanner) more(closing string, pos Pos, depth int) bool {
	switch {
	case depth > MaxDepth:
		s.fail(pos, "tables and arrays are nested more than %d deep", MaxDepth)
	case s.accept(closing):
	case s.rest == "":
		s.fail(s.pos, "the file ends before the %s that closes the bracket at line %d, column %d",
			closing, pos.Line, pos.Column)
	default:
		return true
	}
	return false
}

func (s *scanner) array(pos Pos, depth int) (items []Value) {
	for separated := true; s.more("]", pos, depth); separated = s.accept(",") {
		if s.rest[0] == '}' {
			s.expected(`"]" to close the array at line ` + strconv.Itoa(int(pos.Line)))
		}
		if !separated {
			s.warn(s.pos, "a comma is missing before this array item")
		}
		items = append(items, s.value(depth))
	}
	return items
}

func (s *scanner) table(pos Pos, depth int) (members []Value) {
	index := map[string]int{}
	for s.more("}", pos, depth) {
		keyPos, key := s.pos, ""
		if s.atQuote() {
			key = s.quoted()
		} else {
			key = s.word()
			if key == "" {
				s.expected(`a key, or "}" to close the table at line ` + strconv.Itoa(int(pos.Line)))
			}
		}
		s.expect("=")
		member := s.value(depth)
		member.Key, member.KeyPos = key, keyPos
		folded := strings.ToLower(key)
		if i, repeated := index[folded]; repeated {
			s.warn(keyPos, "key %.40q on line %d replaces the one on line %d", key, keyPos.Line, members[i].KeyPos.Line)
			members[i] = member
		} else {
			index[folded] = len(members)
			members = append(members, member)
		}
		s.skip()
		if comma := s.pos; s.accept(",") {
			s.warn(comma, "members of a table take no comma between them")
		}
	}
	return members
}

func (s *scanner) blob(pos Pos) string {
	var data []byte
	for s.more("]", pos, 0) {
		var err error
		if data, err = hex.AppendDecode(data, []byte(s.rest[:min(2, len(s.rest))])); err != nil {
			s.fail(s.pos, "a blob holds pairs of hexadecimal digits")
			break
		}
		s.take(2)
	}
	return string(data)
}
