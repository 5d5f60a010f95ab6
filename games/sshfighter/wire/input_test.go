package wire

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/internal/testkit/racecheck"
)

var lenientFields = []struct {
	fields  string
	moveX   int8
	buttons rules.Buttons
	motion  string
}{
	{`"extra":{"punch":true}`, 0, 0, "N"},
	{`"moveX":0.3`, +1, 0, "N"},
	{`"moveX":-1e3`, -1, 0, "N"},
	{`"moveX":" -2.5 "`, -1, 0, "N"},
	{`"moveX":true`, +1, 0, "N"},
	{`"moveX":"left"`, 0, 0, "N"},
	{`"moveX":"inf"`, 0, 0, "N"},
	{`"moveX":null`, 0, 0, "N"},
	{`"moveX":{}`, 0, 0, "N"},
	{`"down":"false","jump":[],"punch":{},"kick":-1,"throw":"0"`, 0, 31, "N"},
	{`"down":false,"jump":null,"punch":0.0,"kick":"","throw":-0`, 0, 0, "N"},
	{`"kick":true,"kick":false,"motion":"D","motion":7`, 0, 0, "N"},
	{`"motion":""`, 0, 0, ""},
	{`"motion":"LLLRDR"`, 0, 0, "RDR"},
	{`"motion":"DxR"`, 0, 0, "R"},
	{`"motion":"dr"`, 0, 0, "N"},
	{`"motion":"éDU"`, 0, 0, "DU"},
	{`"motion":["DR"]`, 0, 0, "N"},
}

func TestNoValueIsRefused(t *testing.T) {
	for _, c := range lenientFields {
		line := []byte(` {` + c.fields + `, "t" : "input"}` + "\r")
		in, _, err := ParseInput(line)
		if err != nil || in.MoveX != c.moveX || in.Buttons != c.buttons || in.Motion.String() != c.motion {
			t.Errorf("%s gives %+v, %v", c.fields, in, err)
		}
		allocs := testing.AllocsPerRun(100, func() { _, _, _ = ParseInput(line) })
		if allocs > 0 && !racecheck.Enabled {
			t.Errorf("%s allocates", c.fields)
		}
	}
}

func TestEscapesAreRead(t *testing.T) {
	in, _, err := ParseInput([]byte(`{"\u0074":"inpu\u0074","motion":"D\u0052"}`))
	if err != nil || in.Motion.String() != "DR" {
		t.Errorf("%+v, %v", in, err)
	}
}

func TestOtherLinesAreRefused(t *testing.T) {
	for line, want := range map[string]error{
		``: ErrNotJSON, `{"t":"input"`: ErrNotJSON, `{"t":"input"}x`: ErrNotJSON,
		strings.Repeat("[", 65536): ErrNotJSON,
		`null`:                     ErrNotInput, `"input"`: ErrNotInput, `["t","input"]`: ErrNotInput,
		`{"t":"ping"}`: ErrNotInput,
		`{"moveX":1}`:  ErrNotInput,
	} {
		if _, _, err := ParseInput([]byte(line)); !errors.Is(err, want) {
			t.Errorf("%.20s gives %v, want %v", line, err, want)
		}
	}
}

func FuzzParseInput(f *testing.F) {
	for _, c := range lenientFields {
		f.Add([]byte(`{"t":"input",` + c.fields + `}`))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		in, _, err := ParseInput(line)
		if err != nil {
			return
		}
		if !json.Valid(line) {
			t.Fatalf("accepted %q", line)
		}
		if again, err := UnpackInput(AppendInput(nil, in)); err != nil || again != in {
			t.Fatalf("%+v unpacks as %+v, %v", in, again, err)
		}
	})
}

func TestOnlyRealInputsUnpack(t *testing.T) {
	valid := 0
	for packed := range 1 << 16 {
		if in, err := UnpackInput([]byte{byte(packed >> 8), byte(packed)}); err == nil {
			valid++
			if rules.ParseMotion(in.Motion.String()) != in.Motion {
				t.Fatalf("no string gives motion %#x", byte(in.Motion))
			}
		}
	}
	if want := 3 * 32 * (2 + 4 + 16 + 64); valid != want {
		t.Errorf("%d inputs, want %d", valid, want)
	}
}

func BenchmarkParseInput(b *testing.B) {
	line := []byte(
		`{"t":"input","moveX":-1,"down":false,"jump":false,"punch":true,"kick":false,"throw":false,"motion":"DR"}`)
	for b.Loop() {
		_, _, _ = ParseInput(line)
	}
}
