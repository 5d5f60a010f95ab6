// Command crewbot is a small Crewrift bot to start from. It reads Sprite v1, walks to its tasks and
// does them, reports the bodies that it passes, kills when it is an imposter, and skips every vote.
//
//	go run ./examples/crewbot 'ws://127.0.0.1:8080/player?token=API_KEY'
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/scene"
)

func main() {
	url := os.Getenv("COWORLD_PLAYER_WS_URL")
	if len(os.Args) > 1 {
		url = os.Args[1]
	}
	if url == "" {
		log.Fatal("usage: crewbot ws://HOST:PORT/player?token=TOKEN")
	}
	goodbye, err := play(url)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(goodbye)
}

// play answers frames until the server closes the socket, and returns what it said then.
func play(url string) (goodbye string, err error) {
	socket, response, err := websocket.DefaultDialer.Dial(url, nil)
	if errors.Is(err, websocket.ErrBadHandshake) {
		why, _ := io.ReadAll(response.Body)
		return "", fmt.Errorf("%s: %s", response.Status, why)
	} else if err != nil {
		return "", err
	}
	defer socket.Close()
	// Reading ahead lets a slow bot decide on the newest frame.
	frames := make(chan []byte, 1024)
	var ended error
	go func() {
		defer close(frames)
		for {
			var frame []byte
			_, frame, ended = socket.ReadMessage()
			if ended != nil {
				return
			}
			frames <- frame
		}
	}()
	var b bot
	var readies []byte
	for frame := range frames {
		// Each frame builds on the last, and each is owed a ready packet, which lets a lockstep table go on.
		if err := b.screen.Apply(frame); err != nil {
			return "", err
		}
		readies = append(readies, byte(scene.Ready))
		if len(frames) > 0 {
			continue
		}
		// Buttons stay down until the next mask, so only changes are sent. A failed write shows up
		// in the next read.
		if buttons := b.decide(); buttons != b.held {
			b.held = buttons
			_ = socket.WriteMessage(websocket.BinaryMessage, []byte{byte(scene.Buttons), buttons})
		}
		_ = socket.WriteMessage(websocket.BinaryMessage, readies)
		readies = readies[:0]
	}
	if closed, ok := errors.AsType[*websocket.CloseError](ended); ok && closed.Code == websocket.CloseNormalClosure {
		return closed.Text, nil
	}
	return "", ended
}
