package outbox

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

// stalled is an outbox whose first write is waiting for the test to receive it.
func stalled() (o *Outbox, written chan string, aborted chan error) {
	written = make(chan string)
	aborted = make(chan error, 1)
	cut := make(chan struct{})
	o = New(Wire{
		Terminator: ";",
		Write: func(batch Batch) error {
			select {
			case written <- string(batch.Bytes):
				return nil
			case <-cut:
				return io.ErrClosedPipe
			}
		},
		Abort: func(cause error) { aborted <- cause; close(cut) },
	})
	o.Put([]byte("first"))
	synctest.Wait()
	return o, written, aborted
}

func tick(o *Outbox) {
	if o.Ready() {
		o.Send([]byte("t"))
	}
	o.Flush()
}

func TestASlowReaderMissesTicksButNoOtherMessage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o, written, _ := stalled()
		for range 100 {
			tick(o)
		}
		for _, view := range []string{"old", "new"} {
			o.PutLatest(func(dst []byte) []byte { return append(dst, view...) })
		}
		o.Put([]byte("end"))
		go o.Close()
		if got := <-written + <-written; got != "first;t;t;t;t;t;t;t;t;new;end;" {
			t.Error(got)
		}
	})
}

func TestAReaderIsDroppedByBytesOrByAge(t *testing.T) {
	for name, strain := range map[string]func(*Outbox){
		"bytes": func(o *Outbox) { o.Put(make([]byte, 1<<20)) },
		"age":   func(o *Outbox) { tick(o); time.Sleep(time.Second) },
	} {
		synctest.Test(t, func(t *testing.T) {
			o, _, aborted := stalled()
			for range 25 {
				strain(o)
			}
			if err := <-aborted; !errors.Is(err, ErrSlowReader) || len(o.pending.Bytes) > 0 {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}
