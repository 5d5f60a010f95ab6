package scene

import (
	"regexp"
	"strings"
	"testing"
)

func TestWideCharactersTakeTwoCellsAndArePlacedByThemselves(t *testing.T) {
	var g Grid
	var e CellEncoder
	g.Resize(8, 1)
	colors := regexp.MustCompile(`\x1b\[[0-9;]*m`)
	draw := func(texts map[int]string) string {
		g.Fill(g.Bounds(), RGB(0))
		for x := range g.Width {
			g.Print(x, 0, texts[x], RGB(0xffffff), false)
		}
		return strings.ReplaceAll(colors.ReplaceAllString(string(e.Append(nil, &g, true)), ""), "\x1b", "^")
	}
	for _, c := range []struct {
		texts map[int]string
		want  string
	}{
		{map[int]string{0: "a👍é\x1b"}, "^[1;1Ha^[1;1Ha👍^[1;4Hé^[1;5H?   "},
		{map[int]string{0: "a👍é\x1b"}, ""},
		{map[int]string{0: "a👍é\x1b", 2: "x", 7: "名"}, "^[1;2H xé^[1;5H?   "},
	} {
		if got := draw(c.texts); got != c.want {
			t.Errorf("%v is sent as %q, not %q", c.texts, got, c.want)
		}
	}
	if got := Columns("a👍e\u0301名"); got != 6 {
		t.Errorf("%d columns", got)
	}
}
