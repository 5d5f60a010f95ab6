// Command crewbot is a small Crewrift bot to start from. It reads Sprite v1, walks to its tasks and
// does them, reports the bodies that it passes, kills when it is an imposter, and skips every vote.
//
//	go run ./examples/crewbot -matches 0 'ws://127.0.0.1:8080/player?token=API_KEY'
//
// Built with GOOS=wasip1 GOARCH=wasm, it is a module that an arena can host.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/sdk/crewrift"
	"github.com/arenad/arenad/sdk/reconnect"
)

func main() {
	matches := flag.Int("matches", 1, "how many games to play; 0 for no end")
	flag.Parse()
	err := reconnect.Play(context.Background(), *matches, func() error {
		goodbye, err := play(flag.Arg(0))
		if err == nil {
			fmt.Println(goodbye)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}

// play answers frames until the server closes the socket, and returns what it said then.
func play(url string) (goodbye string, err error) {
	conn, err := crewrift.Dial(url)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	var b bot
	unanswered := 0
	for frame := range conn.Frames {
		// Each frame builds on the last, and each is owed a ready packet, which lets a lockstep table go on.
		if err := b.screen.Apply(frame); err != nil {
			return "", err
		}
		unanswered++
		if len(conn.Frames) > 0 {
			continue
		}
		// Buttons stay down until the next mask, so only changes are sent. A failed write shows up
		// in the next read.
		if buttons := b.decide(); buttons != b.held {
			b.held = buttons
			_ = conn.Send([]byte{byte(scene.Buttons), buttons})
		}
		_ = conn.Ready(unanswered, false)
		unanswered = 0
	}
	return conn.Goodbye()
}
