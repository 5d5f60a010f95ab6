package kv3

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

const header = "<!-- kv3 encoding:text:version{e21c7f3c-8a33-41c5-9977-a76d3a32aa0d} " +
	"format:generic:version{7412167c-06e9-4698-aff2-e63eb59037e7} -->\n"

// show writes a value in a compact form that tells the kinds apart.
func show(v *Value) string {
	var items []string
	for i := range v.Items {
		item := show(&v.Items[i])
		if v.Kind == Table {
			item = v.Items[i].Key + "=" + item
		}
		items = append(items, item)
	}
	switch v.Kind {
	case Table:
		return "{" + strings.Join(items, " ") + "}"
	case Array:
		return "[" + strings.Join(items, " ") + "]"
	case String:
		return fmt.Sprintf("%q", v.Text)
	case Blob:
		return fmt.Sprintf("#%x", v.Text)
	case Float:
		return fmt.Sprintf("%gf", v.Number)
	case Int:
		return fmt.Sprintf("%g", v.Number)
	}
	return v.Text
}

var valid = map[string]string{
	`[3, 3., .50, 2e+3, -0, +7, NaN, -INF]`:         `[3 3f 0.5f 2000f -0 7 NaNf -Inff]`,
	`[18446744073709551615, 18446744073709551616]`:  `[1.8446744073709552e+19 1.8446744073709552e+19f]`,
	`[123foobar, 0x10, 1_0, infinity, 3.14e, a.b]`:  `["123foobar" "0x10" "1_0" "infinity" "3.14e" "a.b"]`,
	`[true, false, null,]`:                          `[true false null]`,
	`{ path = "a//b" /* x /* y */ c = 'd"e' } // z`: `{path="a//b" c="d\"e"}`,
	`"\n\t\\\"\q"`:                                   `"\n\t\\\"q"`,
	"\"\"\"\r\na\\n\r\nb\r\n\"\"\"":                  `"a\\n\r\nb"`,
	"\"\"\"\n\\\"\"\"x\"\"\"":                        `"\\\"\"\"x"`,
	"[\"\"\"\n\"\"\", \"\"]":                         `["" ""]`,
	`{ 1 = RESOURCE:subclass|{ "" = #[ 00 fF10 ] }}`: `{1={=#00ff10}}`,
}

func TestValues(t *testing.T) {
	for text, want := range valid {
		root, warnings, err := Parse("f", []byte(header+text))
		if err != nil || len(warnings) > 0 {
			t.Errorf("%s: error %v, warnings %v", text, err, warnings)
		} else if got := show(root); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	root, warnings, err := Parse("f", []byte("{\r\n a = [1 2],\r\n A = 3 }"))
	if err != nil || show(root) != "{A=3}" {
		t.Fatal(root, err)
	}
	want := []string{
		"f:1:1: the <!-- kv3", "f:2:9: a comma is missing", "f:2:11: members",
		`f:3:2: key "A" on line 3 replaces the one on line 2`,
	}
	if len(warnings) != len(want) {
		t.Fatal(warnings)
	}
	for i := range want {
		if !strings.HasPrefix(warnings[i].Error(), want[i]) {
			t.Errorf("got %v, want %s", &warnings[i], want[i])
		}
	}
}

func TestErrorsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "f:1:1: expected a value, found the end of the file",
		"{\n  a = 1\n  b : 2 }": `f:3:5: expected "=", found ':'`,
		"{ é = 1 }":             "f:1:3: expected a key",
		"[\"é\", ?]":            "f:1:7: expected a value, found '?'",
		"{\n a = [\n":           "f:3:1: the file ends before the ] that closes the bracket at line 2, column 6",
		"{ a = [ 1 }":           `f:1:11: expected "]" to close the array at line 1`,
		"{ a = \"b }":           "f:1:7: this string is never closed",
		"\"\"\"\nabc":           "f:1:1: this string is never closed",
		"1 /* a":                "f:1:3: this comment is never closed",
		"{} {}":                 "f:1:4: expected the end of the file",
		"#[ 0 ]":                "f:1:4: a blob holds pairs",
		"resorce:1":             `f:1:1: unknown flag "resorce" (did you mean "resource"?)`,
		"\x033VK":               "f:1:1: binary KV3 is not read",
		"<!-- kv3 encoding:binary:version{0} format:generic:version{0} --> 1": "f:1:9: the encoding is \"binary\"",
		strings.Repeat("[", MaxDepth+
			1): "f:1:257: tables and arrays are nested more than 256 deep",
		strings.Repeat(" ", MaxBytes+1): "f:1:1: the file is larger",
	} {
		if _, _, err := Parse("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestByteOrderMarks(t *testing.T) {
	text := header + `{ Key = "é" }`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	for _, data := range [][]byte{utf16, []byte("\ufeff// a comment\n" + text)} {
		if root, _, err := Parse("f", data); err != nil || root.Get("KEY").Text != "é" {
			t.Errorf("got %v, %v", root, err)
		}
	}
}

func TestOtherReadersFiles(t *testing.T) {
	dir := testenv.Corpus(t, "behavior-trees/kv3")
	names, _ := filepath.Glob(filepath.Join(dir, "*", "*.kv3"))
	if len(names) < 13 {
		t.Fatalf("only %d files", len(names))
	}
	roots := map[string]*Value{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if roots[filepath.Base(name)], _, err = Parse(name, data); err != nil {
			t.Fatal(err)
		}
	}
	if v := roots["numbers.kv3"].Get("minus_inf"); !math.IsInf(v.Number, -1) {
		t.Errorf("minus_inf is %v", v)
	}
	if v := roots["types.kv3"].Get("positiveMaxInt"); v.Kind != Int {
		t.Errorf("positiveMaxInt is %v", v)
	}
	if v := roots["KeyValues3_LF.kv3"].Get("binaryBlobValue"); v.Kind != Blob || len(v.Text) != 40 {
		t.Errorf("binaryBlobValue is %v", v)
	}
	if v := roots["KeyValues3_CRLF.kv3"].Get("multiLineStringValue"); strings.Count(v.Text, "\n") != 1 {
		t.Errorf("multiLineStringValue is %q", v.Text)
	}
}

func FuzzParse(f *testing.F) {
	for text := range valid {
		f.Add([]byte(text))
	}
	f.Add([]byte(header + "{ a = [1 2], a = 3 }"))
	f.Fuzz(func(t *testing.T, data []byte) {
		root, _, err := Parse("f", data)
		var problem *Problem
		if (root == nil) != errors.As(err, &problem) {
			t.Fatalf("root %v with error %v", root, err)
		}
		if problem != nil && (problem.Line < 1 || problem.Column < 1 || int(problem.Line) > len(data)+1) {
			t.Fatalf("the place is outside the file: %v", problem)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, nodes := range []int{100, 15000} {
		data := []byte(header + "[" +
			strings.Repeat("{ type = \"action_wait\" wait_time_min = 0.5 }, // a node\n", nodes) + "]")
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if _, _, err := Parse("f", data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
