package jsonfield

import (
	"net/netip"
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

func TestErrorsNameTheField(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:              "the options must be a JSON object",
		`{"round":3}`:     `unknown field "round" (did you mean "rounds"?); choose from names, rounds,`,
		`{"rounds":2.5}`:  "rounds must be a whole number",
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
