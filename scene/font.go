package scene

import (
	"image"
	"image/color"
	"strings"
	"sync"
)

// LineHeight is the height of a line of text: five rows, one for descenders and one of spacing.
const LineHeight = 7

// Text is ASCII in either form. Any other byte is shown as a question mark.
type Text interface{ ~string | ~[]byte }

// Advance is the width of a character with the pixel of spacing that follows it.
func Advance(char byte) int { return font()[char].advance }

// TextWidth is the width of one line, without spacing after its last character.
func TextWidth[T Text](text T) int {
	glyphs := font()
	width := 0
	for i := range len(text) {
		width += glyphs[text[i]].advance
	}
	return max(width-1, 0)
}

// DrawText paints one line with its top-left corner at (x, y).
func DrawText[T Text](img *image.NRGBA, x, y int, text T, c color.NRGBA) {
	glyphs := font()
	for i := range len(text) {
		g := &glyphs[text[i]]
		for _, p := range g.pixels {
			img.SetNRGBA(x+p.X, y+p.Y, c)
		}
		x += g.advance
	}
}

type glyph struct {
	advance int
	pixels  []image.Point
}

var font = sync.OnceValue(func() *[256]glyph {
	var glyphs [256]glyph
	for char := range glyphs {
		art := glyphArt['?']
		if char >= ' ' && char <= '~' {
			art = glyphArt[char]
		}
		g, width := &glyphs[char], len(art)
		for y, row := range strings.Fields(art) {
			width = min(width, len(row))
			for x := range len(row) {
				if row[x] == '#' {
					g.pixels = append(g.pixels, image.Pt(x, y))
				}
			}
		}
		g.advance = width + 1
	}
	return &glyphs
})

// glyphArt gives each character's rows from the top. A glyph is as wide as its shortest row, and a
// longer row reaches into the spacing. The widths decide where text lands on the screen, which
// bots rely on, so they must not change.
var glyphArt = [...]string{
	' ':  "...",
	'!':  "# # # . #",
	'"':  "#.# #.#",
	'#':  ".#.#. ##### .#.#. ##### .#.#.",
	'$':  ".## ##. .#. .## ##. .#.",
	'%':  "#..# ..#. .##. .#.. #..#",
	'&':  ".#.. #.#. .#.# #.#. .#.#",
	'\'': "# #",
	'(':  ".# #. #. #. .#",
	')':  "#. .# .# .# #.",
	'*':  "#.# .#. #.#",
	'+':  "... .#. ### .#.",
	',':  ".. .. .. .. .# #.",
	'-':  "... ... ###",
	'.':  ". . . . #",
	'/':  ".# .# ## # #",
	'0':  "### #.# #.# #.# ###",
	'1':  ".# ## .# .# .#",
	'2':  "### ..# ### #.. ###",
	'3':  "### ..# .## ..# ###",
	'4':  "#.# #.# ### ..# ..#",
	'5':  "### #.. ### ..# ###",
	'6':  "### #.. ### #.# ###",
	'7':  "### ..# ..# .#. .#.",
	'8':  "### #.# ### #.# ###",
	'9':  "### #.# ### ..# ###",
	':':  ". # . #",
	';':  ".. .# .. .# #.",
	'<':  "..# .#. #.. .#. ..#",
	'=':  "... ### ... ###",
	'>':  "#.. .#. ..# .#. #..",
	'?':  "### ..# .#. ... .#.",
	'@':  ".##. #..# #.## #.## #... .##.",
	'A':  ".##. #..# #### #..# #..#",
	'B':  "###. #..# ###. #..# ####",
	'C':  ".### #... #... #... .###",
	'D':  "###. #..# #..# #..# ###.",
	'E':  "### #.. ##. #.. ###",
	'F':  "### #.. ##. #.. #..",
	'G':  ".### #... #.## #..# .###",
	'H':  "#..# #..# #### #..# #..#",
	'I':  "# # # # #",
	'J':  ".## ..# ..# #.# ###",
	'K':  "#..# #.#. ###. #..# #..#",
	'L':  "#.. #.. #.. #.. ###",
	'M':  "##.## #.#.# #.#.# #...# #...#",
	'N':  "#..# ##.# #.## #..# #..#",
	'O':  ".##. #..# #..# #..# .##.",
	'P':  "###. #..# #### #... #...",
	'Q':  ".##. #..# #..# #.#. .#.#",
	'R':  "###. #..# ###. #..# #..#",
	'S':  ".### #... .##. ...# ###.",
	'T':  "### .#. .#. .#. .#.",
	'U':  "#..# #..# #..# #..# .###",
	'V':  "#.# #.# #.# #.# .#.",
	'W':  "#...# #...# #.#.# #.#.# ##.##",
	'X':  "#.# #.# .#. #.# #.#",
	'Y':  "#.# #.# ### .#. .#.",
	'Z':  "### ..# .#. #.. ###",
	'[':  "## #. #. #. ##",
	'\\': "#. #. ## .# .#",
	']':  "## .# .# .# ##",
	'^':  ".#. #.#",
	'_':  "... ... ... ... ... ###",
	'`':  "#. .#",
	'a':  "... ##. .## #.# ###",
	'b':  "#.. ##. #.# #.# ###",
	'c':  "... .## #.. #.. ###",
	'd':  "..# .## #.# #.# ###",
	'e':  "... .## ### #.. ###",
	'f':  ".# #. ## #. #.",
	'g':  "... ### #.# ### ..# ##.",
	'h':  "#.. ##. #.# #.# #.#",
	'i':  "# . # # #",
	'j':  ".# .. .# .# .# ##",
	'k':  "#.. #.# ##. #.# #.#",
	'l':  "# # # # #",
	'm':  "..... ####. #.#.# #.#.# #.#.#",
	'n':  "... ##. #.# #.# #.#",
	'o':  "... ### #.# #.# ###",
	'p':  "... ### #.# #.# ##. #..",
	'q':  "... ### #.# #.# .## ..#",
	'r':  ".. ## #. #. #.",
	's':  "... .## ##. ..# ###",
	't':  "#. ## #. #. ##",
	'u':  "... #.# #.# #.# .##",
	'v':  "... #.# #.# #.# .#.",
	'w':  "..... #...# #.#.# #.#.# .####",
	'x':  "... #.# .#. #.# #.#",
	'y':  "... #.# #.# ### ..# ##.",
	'z':  "... ### .#. #.. ###",
	'{':  ".## .#. ##. .#. .##",
	'|':  "# # # # # #",
	'}':  "##. .#. .## .#. ##.",
	'~':  ".. .# ## #.",
}
