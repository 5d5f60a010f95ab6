package stdio

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"time"
)

func TestMessagesComeAsTheyWereSent(t *testing.T) {
	var stream bytes.Buffer
	sender := NewClient(&bytes.Buffer{}, &stream)
	for _, message := range []string{"one", "", "three"} {
		if err := sender.Send([]byte(message)); err != nil {
			t.Fatal(err)
		}
	}
	if first, rest, found := Cut(stream.Bytes()); !found || string(first) != "one" || len(rest) != 13 {
		t.Errorf("cut %q, leaving %q", first, rest)
	}
	if _, _, found := Cut(stream.Bytes()[:6]); found {
		t.Error("half a message was cut")
	}
	client := NewClient(&stream, io.Discard)
	for _, want := range []string{"one", "", "three"} {
		client.Wait(time.Minute)
		if got, err := client.Receive(); got == nil || string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	if _, err := client.Next(); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
}
