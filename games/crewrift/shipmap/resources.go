package shipmap

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/arenad/arenad/internal/input/textfile"
)

// A .resources file looks like a design tool's CSS export:
//
//	/* Med Bay */
//	left: 377px;
//	top: 300px;
//	width: 100px;
//	height: 78px;
//	background: rgba(255, 0, 0, 0.09);
//
// A block counts only if it has all four numbers, a colour and a positive size.
type block struct {
	Rect
	name     string
	line     int
	given    [len(numberKeys)]bool
	coloured bool
}

var numberKeys = [...]string{"left", "top", "width", "height"}

var colourPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`#[0-9a-f]{6}|^rgba?\(\s*[\d.]+\s*(,\s*[\d.]+\s*){2,3}\)`)
})

func readResources(data []byte) ([]block, error) {
	if len(data) > MaxResourceBytes {
		return nil, fmt.Errorf("larger than %d bytes", MaxResourceBytes)
	}
	var blocks []block
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(textfile.Decode(data)))
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if len(line) >= len("/**/") && strings.HasPrefix(line, "/*") && strings.HasSuffix(line, "*/") {
			blocks = append(blocks, block{name: strings.TrimSpace(line[2 : len(line)-2]), line: i + 1})
			continue
		}
		key, value, ok := strings.Cut(strings.ToLower(line), ":")
		if !ok || len(blocks) == 0 {
			continue
		}
		value, _, _ = strings.Cut(value, ";")
		if err := blocks[len(blocks)-1].set(strings.TrimSpace(key), strings.TrimSpace(value)); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return slices.DeleteFunc(blocks, func(b block) bool {
		return b.name == "" || !b.coloured || slices.Contains(b.given[:], false) || b.W <= 0 || b.H <= 0
	}), nil
}

func (b *block) set(key, value string) error {
	if key == "background" || key == "border" {
		if !colourPattern().MatchString(value) {
			return fmt.Errorf("%s is %.40q, not a colour such as #ff0000 or rgb(255, 0, 0)", key, value)
		}
		b.coloured = true
	}
	if i := slices.Index(numberKeys[:], key); i >= 0 {
		digits, hasUnit := strings.CutSuffix(value, "px")
		number, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 32)
		if err != nil || !hasUnit {
			return fmt.Errorf("%s is %.40q, not a whole number of pixels such as 14px", key, value)
		}
		*[...]*int{&b.X, &b.Y, &b.W, &b.H}[i] = int(number)
		b.given[i] = true
	}
	return nil
}
