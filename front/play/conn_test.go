package play

import (
	"io"
	"net"
	"strings"
	"testing"

	"github.com/arenad/arenad/internal/tug"
	"github.com/arenad/arenad/transport/tcp"
)

// refusals is a host that knows nobody.
type refusals chan error

func (refusals) SignIn(string) (string, bool)  { return "", false }
func (refusals) Queue(string, *Guest, int)     {}
func (r refusals) Refused(_ string, why error) { r <- why }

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
		host := make(refusals, 1)
		go func() {
			defer server.Close()
			ServePrivate(&tcp.Conn{Conn: server}, game, host)
		}()
		go func() { _, _ = io.WriteString(client, input) }()
		<-host // only now does the client read
		heard, _ := io.ReadAll(client)
		lines := strings.Split(strings.TrimSpace(string(heard)), "\n")
		if last := lines[len(lines)-1]; !strings.Contains(last, `"code":"`+code+`"`) {
			t.Errorf("want %s, got %.200s", code, last)
		}
	}
}
