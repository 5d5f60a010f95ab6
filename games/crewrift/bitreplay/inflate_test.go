package bitreplay

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// oneTick is a file with a config and a single hash.
func oneTick(config string) []byte {
	file := append([]byte(magic+"\x03\x00\x08\x00crewrift\x01\x001"), make([]byte, 8)...)
	file = append(binary.LittleEndian.AppendUint16(file, uint16(len(config))), config...)
	return append(file, hashRecord, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
}

func compress[W io.WriteCloser](open func(io.Writer) W, data []byte) []byte {
	var packed bytes.Buffer
	w := open(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func TestCompressedFilesAreReadWithinALimit(t *testing.T) {
	plain := oneTick(`{"seed": 7}`)
	for _, file := range [][]byte{plain, compress(gzip.NewWriter, plain), compress(zlib.NewWriter, plain)} {
		if converted, err := Convert(file, "kestrel"); !Is(file) || err != nil || converted.Ticks() != 1 {
			t.Errorf("%x: %v", file[:2], err)
		}
		if _, err := Convert(file[:len(file)-3], "kestrel"); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%x, cut short: %v", file[:2], err)
		}
	}
	if Is(compress(gzip.NewWriter, []byte("something else"))) {
		t.Error("any gzip file is taken for a .bitreplay")
	}
	bomb := bytes.Repeat(compress(gzip.NewWriter, make([]byte, 1<<20)), 1000)
	if _, err := Convert(bomb, "kestrel"); err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
		t.Errorf("a gigabyte: %v", err)
	}
}

func TestAConfigWithoutGameInfoTicksHasNoInfoScreen(t *testing.T) {
	for config, want := range map[string]string{`{"seed": 7}`: "0", `{"seed": 7, "gameInfoTicks": 5}`: "5"} {
		converted, err := Convert(oneTick(config), "kestrel")
		if err != nil {
			t.Fatal(err)
		}
		if got := gjson.GetBytes(converted.Setup.Options, "gameInfoTicks").Raw; got != want {
			t.Errorf("%s: got %s", config, got)
		}
	}
}
