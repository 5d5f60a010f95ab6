package jsonfield

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/internal/input/textfile"
)

// ErrEmpty refuses text with nothing in it, which is more often an accident than a wish for the defaults.
var ErrEmpty = errors.New("it is empty: write {} for the defaults")

// ReadFile returns the text of a file that holds one JSON object. Its errors name the file.
func ReadFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := textfile.Decode(data)
	if _, err := Object(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Object returns the members of a JSON object. An error gives the line, the column and the cause.
func Object(text []byte) (members map[string]json.RawMessage, err error) {
	start := len(text) - len(bytes.TrimLeftFunc(text, unicode.IsSpace))
	if start == len(text) {
		return nil, ErrEmpty
	}
	// With the space, an error at the very end is told from one in the last character.
	err = json.Unmarshal(append(text[:len(text):len(text)], ' '), &members)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, cause := explain(text, syntax)
		return nil, fmt.Errorf("%s: %s", position(text, offset), cause)
	}
	if err != nil || members == nil {
		return nil, fmt.Errorf("%s: it must be one JSON object, in braces", position(text, start))
	}
	return members, nil
}

// explain puts the mistakes that people make in their own terms, and says where each is.
func explain(text []byte, syntax *json.SyntaxError) (offset int, cause string) {
	offset = max(int(syntax.Offset)-1, 0)
	if offset >= len(text) {
		end := len(bytes.TrimRightFunc(text, unicode.IsSpace))
		return end, "the text ends too soon: a bracket or a quote is not closed"
	}
	before := bytes.TrimRightFunc(text[:offset], unicode.IsSpace)
	switch found, _ := utf8.DecodeRune(text[offset:]); {
	case (found == '}' || found == ']') && bytes.HasSuffix(before, []byte(",")):
		return len(before) - 1, "JSON allows no trailing comma"
	case found == '/' || found == '#':
		return offset, "JSON allows no comments"
	case bytes.ContainsRune([]byte("'‘’“”„"), found):
		return offset, fmt.Sprintf(`JSON needs straight double quotes ("), not %c`, found)
	case found == '\u00a0':
		return offset, "JSON allows no no-break space, which text from a web page often has"
	case found >= utf8.RuneSelf:
		return offset, fmt.Sprintf("invalid character %q", found) // the library shows only its first byte
	}
	return offset, syntax.Error()
}

// Locate adds to an error the position of the value at a gjson path, if the text has one.
func Locate(err error, text []byte, path string) error {
	if offset := gjson.GetBytes(text, path).Index; offset > 0 {
		return fmt.Errorf("%w (%s)", err, position(text, offset))
	}
	return err
}

func position(text []byte, offset int) string {
	before := text[:offset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", 1+bytes.Count(before, []byte("\n")), 1+utf8.RuneCount(line))
}
