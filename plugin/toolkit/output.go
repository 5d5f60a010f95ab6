package toolkit

import (
	"fmt"
	"os"

	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/input/uri"
)

// SaveReplay writes a table's replay to a path or a URI.
func SaveReplay(name string, recording *replay.Replay) error {
	file, err := recording.File()
	if err != nil {
		return err
	}
	return SaveOutput(name, "application/octet-stream", file)
}

// SaveOutput writes to a path or a URI that the user has named.
func SaveOutput(name, contentType string, data []byte) error {
	earlier, err := uri.Write(name, contentType, data)
	TellKept(earlier)
	return err
}

// TellKept says where an earlier output has gone, if there was one.
func TellKept(earlier string) {
	if earlier != "" {
		fmt.Fprintf(os.Stderr, "The earlier file of that name is kept as %s.\n", earlier)
	}
}

// Counted is a number with its noun, such as "2 games".
func Counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
