package play

import (
	"io"
	"net"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/internal/testkit/tug"
	"github.com/arenad/arenad/transport/tcp"
)

func TestTheLastLineSaysWhyTheServerHungUp(t *testing.T) {
	game, err := tug.Settings{}.Open()
	if err != nil {
		t.Fatal(err)
	}
	for code, input := range map[string]string{
		"slow_reader":   strings.Repeat(`{"t":"help"}`+"\n", 50_000),
		"line_too_long": strings.Repeat("a", 2*maxLineBytes),
	} {
		client, server := net.Pipe()
		refused := make(chan struct{}, 1)
		private := &host.Private{Game: game}
		player := private.Add(host.Account{Name: "bot", Refused: func(error) { refused <- struct{}{} }})
		go func() {
			defer server.Close()
			(&Server{Host: private, Log: zap.NewNop()}).Serve(&tcp.Conn{Conn: server}, &player)
		}()
		go func() { _, _ = io.WriteString(client, input) }()
		<-refused // only now does the client read
		heard, _ := io.ReadAll(client)
		lines := strings.Split(strings.TrimSpace(string(heard)), "\n")
		if last := lines[len(lines)-1]; !strings.Contains(last, `"code":"`+code+`"`) {
			t.Errorf("want %s, got %.200s", code, last)
		}
	}
}
