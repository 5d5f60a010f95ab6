// Package lines frames a byte stream as lines of bounded length.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// padding is how much white space may surround a line of the greatest length.
const padding = 1024

// ErrTooLong stands for a line over the limit. Reading may go on with the next.
var ErrTooLong = errors.New("line too long")

// Reader reads lines.
type Reader struct {
	source  *bufio.Reader
	limit   int
	midLine bool // the rest of a refused line is still to come
}

// NewReader reads lines of at most limit bytes, not counting the white space around them.
func NewReader(source io.Reader, limit int) *Reader {
	return &Reader{source: bufio.NewReader(source), limit: limit}
}

// Next returns a line without the white space around it, which is good until the next call. It may
// be empty. A last line needs no newline.
func (r *Reader) Next() ([]byte, error) {
	for r.midLine {
		_, err := r.source.ReadSlice('\n')
		r.midLine = errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !r.midLine {
			return nil, err
		}
	}
	line, err := r.source.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		line, err = r.readLong(bytes.Clone(line))
	}
	if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
		return nil, err
	}
	// Some Windows tools start a stream with a byte order mark.
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	if len(line) > r.limit {
		return nil, ErrTooLong
	}
	return line, nil
}

// readLong finishes a line that outgrew the buffer. It looks at whatever has arrived, so that a
// sender who passes the limit and then waits is refused at once.
func (r *Reader) readLong(line []byte) ([]byte, error) {
	for len(line) <= r.limit+padding && len(bytes.TrimSpace(line)) <= r.limit {
		if _, err := r.source.Peek(1); err != nil {
			return line, err
		}
		chunk, _ := r.source.Peek(r.source.Buffered())
		if end := bytes.IndexByte(chunk, '\n'); end >= 0 {
			chunk = chunk[:end+1]
		}
		line = append(line, chunk...)
		_, _ = r.source.Discard(len(chunk)) // it is buffered
		if line[len(line)-1] == '\n' {
			return line, nil
		}
	}
	r.midLine = true
	return nil, ErrTooLong
}

// HasLine reports whether Next can return without waiting.
func (r *Reader) HasLine() bool {
	buffered, _ := r.source.Peek(r.source.Buffered())
	return !r.midLine && bytes.IndexByte(buffered, '\n') >= 0
}
