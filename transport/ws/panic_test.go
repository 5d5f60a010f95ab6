package ws_test

import (
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/transport/ws"
)

func TestAPanicInAHandlerIsLoggedWithItsStack(t *testing.T) {
	var logged strings.Builder
	served := make(chan struct{})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(served)
		if conn, err := ws.Upgrade(w, r, ws.Binary); err == nil {
			conn.Serve(func([]byte) { panic("a bug") }, func() {})
		}
	}))
	server.Config.ErrorLog = log.New(&logged, "", 0)
	server.Start()
	defer server.Close()
	client, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(server.URL, "http"), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	_ = client.WriteMessage(websocket.BinaryMessage, []byte{1})
	<-served
	if text := logged.String(); !strings.Contains(text, "a bug") || !strings.Contains(text, "panic_test.go") {
		t.Errorf("logged %q", text)
	}
}
