package jsonfield

import (
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

type sample struct {
	Names   []string         `json:"names"`
	Rounds  *int             `json:"rounds,omitempty"`
	Seconds float64          `json:"seconds"`
	Fast    bool             `json:"fast"`
	Host    netip.Addr       `json:"host"`
	Seats   []map[string]int `json:"seats"`
}

func TestDecodeSetsOnlyWhatIsNamed(t *testing.T) {
	for text, want := range map[string]sample{
		``:                              {Fast: true},
		`null`:                          {Fast: true},
		`{"Rounds":3.0,"seconds":10.0}`: {Fast: true, Rounds: new(3), Seconds: 10},
		`{"fast":false,"names":["a"]}`:  {Names: []string{"a"}},
	} {
		got := sample{Fast: true}
		if err := Decode([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v (error %v), want %+v", text, got, err, want)
		}
	}
}

func TestAFilesMistakeHasItsPlaceAndCause(t *testing.T) {
	path := filepath.Join(t.TempDir(), "setup.json")
	for text, want := range map[string]string{
		"":                     "it is empty",
		"\ufeff \r\n":          "it is empty",
		"null":                 "line 1, column 1: it must be one JSON object",
		"{\r\n \"é\": 1,\r\n}": "line 2, column 8: JSON allows no trailing comma",
		`{"a": [1,]}`:          "line 1, column 9: JSON allows no trailing comma",
		"{\n// why\n}":         "line 2, column 1: JSON allows no comments",
		`{'a': 1}`:             "line 1, column 2: JSON needs straight double quotes",
		`{“a”: 1}`:             "line 1, column 2: JSON needs straight double quotes",
		"{\u00a0}":             "line 1, column 2: JSON allows no no-break space",
		"{\"a\": 1\n":          "line 1, column 8: the text ends too soon",
		`{"a": True}`:          "line 1, column 7: invalid character 'T'",
		"{}x":                  "line 1, column 3: invalid character 'x'",
	} {
		_ = os.WriteFile(path, []byte(text), 0o600)
		if _, err := ReadFile(path); err == nil || !strings.HasPrefix(err.Error(), path+": "+want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestErrorsNameTheField(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:              "the options: line 1, column 1: it must be one JSON object",
		`{"round":3}`:     `unknown field "round" (did you mean "rounds"?); choose from names, rounds,`,
		`{"rounds":2.5}`:  "rounds must be a whole number (line 1, column 11)",
		`{"seconds":"1"}`: "seconds must be a number",
		`{"fast":1}`:      "fast must be true or false",
		`{"names":"a"}`:   "names must be a list of strings",
		`{"seats":[1]}`:   "seats must be a list of objects",
		`{"host":1}`:      "host must be a string",
		`{"host":"x"}`:    "host: ",
	} {
		if err := Decode([]byte(text), new(sample)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
