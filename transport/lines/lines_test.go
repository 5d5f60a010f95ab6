package lines

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestFraming(t *testing.T) {
	const limit = 10000
	full := strings.Repeat("x", limit)
	input := "\ufeffone\r\n\n  " + full + " \r\n" + full + "y\nafter\n" + full + full + "\nlast"
	want := []string{"one", "", full, "too long", "after", "too long", "last"}
	for _, source := range []io.Reader{strings.NewReader(input), iotest.OneByteReader(strings.NewReader(input))} {
		var got []string
		for reader := NewReader(source, limit); ; {
			line, err := reader.Next()
			if errors.Is(err, ErrTooLong) {
				line = []byte("too long")
			} else if err != nil {
				break
			}
			got = append(got, string(line))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %.9q", got)
		}
	}
}

func TestALongLineIsRefusedWithoutWaitingForItsEnd(t *testing.T) {
	for _, filler := range []string{strings.Repeat("x", 10001), strings.Repeat(" ", 20000)} {
		source := io.MultiReader(strings.NewReader(filler), iotest.ErrReader(errors.New("it read on")))
		if _, err := NewReader(source, 10000).Next(); !errors.Is(err, ErrTooLong) {
			t.Error(err)
		}
	}
}
