package bitreplay

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
)

// maxInflatedBytes is some hundreds of times an ordinary game.
const maxInflatedBytes = 64 << 20

// Is reports whether a file, compressed or not, starts as a .bitreplay does.
func Is(file []byte) bool {
	if source := decompressor(file); source != nil {
		file, _ = io.ReadAll(io.LimitReader(source, int64(len(magic)))) // a failure leaves no magic
	}
	return bytes.HasPrefix(file, []byte(magic))
}

// decompressor is nil for a file that has neither a gzip nor a zlib header.
func decompressor(file []byte) io.Reader {
	if source, err := gzip.NewReader(bytes.NewReader(file)); err == nil {
		return source
	}
	if source, err := zlib.NewReader(bytes.NewReader(file)); err == nil {
		return source
	}
	return nil
}

func inflate(file []byte) ([]byte, error) {
	source := decompressor(file)
	if source == nil {
		return file, nil
	}
	plain, err := io.ReadAll(io.LimitReader(source, maxInflatedBytes+1))
	if err != nil {
		return nil, fmt.Errorf("the compressed .bitreplay is damaged or cut short: %w", err)
	}
	if len(plain) > maxInflatedBytes {
		return nil, fmt.Errorf("the .bitreplay inflates to more than the limit of %d MiB", maxInflatedBytes>>20)
	}
	return plain, nil
}
