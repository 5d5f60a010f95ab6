package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/scene"
	agent "github.com/arenad/arenad/sdk/botstrikes"
)

// runTestBot makes the test binary one of the bots that duels run. Each says its process id on standard error.
// It must not be called from init, where every wait would cost two more switches of thread.
func runTestBot(kind string, args []string) {
	fmt.Fprintln(os.Stderr, "pid", os.Getpid())
	switch kind {
	case "crew":
		crewTestBot(os.Getenv(args[0]))
	case "shooter":
		shooter := must(agent.Connect(context.Background(), must(os.ReadFile(args[0])), agent.Options{Map: args[1]}))
		must(0, shooter.Run(context.Background(), func(*agent.Observation) agent.Action { return agent.Action{} }))
	default:
		fighterTestBot(kind, args[0], args[1])
	}
}

func testBot(args ...string) string {
	return must(os.Executable()) + " test-bot " + strings.Join(args, " ")
}

func fighterBot(habit string) string { return testBot(habit, "{tcp}", "{key}") }

// fighterTestBot walks up and kicks, unless its habit is another.
func fighterTestBot(habit, address, key string) {
	conn := must(net.Dial("tcp", address))
	const queue = `{"t":"queue","char":"MEN"}` + "\n"
	fmt.Fprintf(conn, `{"t":"hello","key":%q}`+"\n"+queue, key)
	toward, states := 0, 0
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		switch line := lines.Bytes(); {
		case bytes.HasPrefix(line, []byte(`{"t":"matchStart"`)):
			toward, states = -1, 0
			if bytes.Contains(line, []byte(`"role":"a"`)) {
				toward = 1
			}
		case bytes.HasPrefix(line, []byte(`{"t":"matchEnd"`)):
			fmt.Fprintf(os.Stderr, "%s\n", line)
			if habit == "once" {
				return
			}
			fmt.Fprint(conn, queue)
		case !bytes.HasPrefix(line, []byte(`{"t":"state"`)), habit == "silent":
		case habit == "crash" && states == 100, habit == "crash-on-b" && toward < 0:
			panic("out of ideas")
		case habit == "hang" && states == 100:
			fmt.Fprintln(os.Stderr, "thinking \x1b[2Jhard")
			time.Sleep(time.Hour)
		case habit == "leave" && states == 100:
			fmt.Fprintln(conn, `{"t":"leave"}`)
		case habit == "shout":
			fmt.Fprintln(conn, strings.Repeat("a", 70_000))
		case habit == "babble":
			fmt.Fprintln(conn, `{'t': 'input'}`)
		case habit == "idle":
			fmt.Fprintln(conn, `{"t":"input"}`)
		default:
			states++
			fmt.Fprintf(conn, `{"t":"input","moveX":%d,"kick":%t}`+"\n", toward, states%30 == 0)
		}
	}
}

func crewTestBot(url string) {
	socket, _, err := websocket.DefaultDialer.Dial(url, nil)
	for must(0, err); ; {
		if _, _, err := socket.NextReader(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return
		}
		_ = socket.WriteMessage(websocket.BinaryMessage, []byte{byte(scene.Ready)})
	}
}
