package outbox

import (
	"errors"
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func semicolon(batch []byte, _ int) []byte { return append(batch, ';') }

// stalled is an outbox whose first write is waiting for the test to receive it.
func stalled() (o *Outbox, written chan string, aborted chan error) {
	written = make(chan string)
	aborted = make(chan error, 1)
	cut := make(chan struct{})
	o = New(Wire{
		Seal: semicolon,
		Write: func(batch []byte) error {
			select {
			case written <- string(batch):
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
			if err := <-aborted; !errors.Is(err, ErrSlowReader) || len(o.pending) > 0 {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}

func TestATickIsWrittenAtOnceButOvertakesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got []string
		room, unblock := true, make(chan struct{})
		o := New(Wire{
			Seal: semicolon,
			Write: func(batch []byte) error {
				<-unblock
				got = append(got, "later "+string(batch))
				return nil
			},
			TryWrite: func(batch []byte) bool {
				if room {
					got = append(got, "at once "+string(batch))
				}
				return room
			},
		})
		send := func(message string) {
			o.Send([]byte(message))
			o.Flush()
			synctest.Wait()
		}
		send("1")
		room = false
		send("2")
		room = true
		send("3")
		close(unblock)
		synctest.Wait()
		send("4")
		o.Close()
		if want := []string{"at once 1;", "later 2;", "later 3;", "at once 4;"}; !slices.Equal(got, want) {
			t.Errorf("%q", got)
		}
	})
}
