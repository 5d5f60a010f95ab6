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

func FuzzReader(f *testing.F) {
	f.Add("\ufeffone\r\n\n two ", uint16(3), uint16(4))
	f.Add("x\ny", uint16(4090), uint16(4100))
	f.Fuzz(func(t *testing.T, text string, stretch, limit uint16) {
		// The filler makes lines that outgrow the reader's buffer.
		text = strings.Repeat("-", int(stretch)) + text
		reader := NewReader(strings.NewReader(text), int(limit))
		for raw := range strings.Lines(text) {
			want := strings.TrimSpace(strings.TrimPrefix(raw, "\ufeff"))
			got, err := reader.Next()
			if errors.Is(err, ErrTooLong) && len(raw) > int(limit) {
				continue
			}
			if err != nil || string(got) != want || len(got) > int(limit) {
				t.Fatalf("got %.40q, %v, want %.40q", got, err, want)
			}
		}
		if _, err := reader.Next(); !errors.Is(err, io.EOF) {
			t.Errorf("%v at the end", err)
		}
	})
}
