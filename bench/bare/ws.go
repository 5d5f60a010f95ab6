package main

import (
	"net/http"

	"github.com/gorilla/websocket"
)

// frameBytes is the mean size of a Sprite v1 frame under that load.
const frameBytes = 2700

func crewrift() http.HandlerFunc {
	frame := make([]byte, frameBytes)
	ticks := newBeat(24)
	upgrader := websocket.Upgrader{WriteBufferSize: 8 << 10}
	return func(w http.ResponseWriter, r *http.Request) {
		socket, err := upgrader.Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer socket.Close()
		go func() {
			for err := error(nil); err == nil; {
				_, _, err = socket.NextReader()
			}
		}()
		ticks.follow(func() error { return socket.WriteMessage(websocket.BinaryMessage, frame) })
	}
}
