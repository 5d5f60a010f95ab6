// Command fightbot is a small SSH Fighter bot to start from. Its arguments go to ssh.
//
//	go run ./examples/fightbot -i mybot -p 2223 MYBOT@127.0.0.1
//
// Built with GOOS=wasip1 GOARCH=wasm, it is a module that an arena can host.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"github.com/arenad/arenad/sdk/reconnect"
)

// version is what the bot calls itself. Change it with the bot, and the ladder measures it afresh.
const version = "1"

// message has the fields that this bot reads; docs/reference/sshfighter.md lists them all.
type message struct {
	T, Code, Msg string
	Frame        int
	You, Opp     fighter
	Result       json.RawMessage
}

type fighter struct {
	X, Y      float64
	Facing    int
	MovePhase string
	Blocking  bool
}

type input map[string]any

// decide chooses one tick's input, playing BYU.
func decide(you, opp fighter) input {
	gap := math.Abs(opp.X - you.X)
	forward := map[int]string{+1: "R", -1: "L"}[you.Facing]
	switch {
	case opp.MovePhase == "startup" || opp.MovePhase == "active":
		return input{"moveX": -you.Facing} // holding away blocks
	case opp.Blocking && gap < 28:
		return input{"throw": true}
	case opp.Y > 15 && gap < 40:
		return input{"punch": true, "motion": forward + "D" + forward} // an uppercut
	case gap < 40:
		return input{"kick": true}
	}
	return input{"moveX": you.Facing}
}

// listen reads ahead of the bot, so that it can tell when a state has been overtaken.
func listen(from io.Reader, inbox chan<- message) {
	for lines := json.NewDecoder(from); ; {
		var m message
		if err := lines.Decode(&m); err != nil {
			inbox <- message{T: "closed", Msg: "the connection has ended: " + err.Error()}
			return
		}
		inbox <- m
	}
}

// report prints a result, and the rating with its interval. A private table has no ratings.
func report(result json.RawMessage) {
	log.Print(string(result)) // not on standard output, which in a module is the connection
	var read struct{ Standing *struct{ Text string } }
	if err := json.Unmarshal(result, &read); err == nil && read.Standing != nil {
		log.Print("rating ", read.Standing.Text)
	}
}

// play fights one match after another, until the connection ends.
func play(from io.Reader, to io.Writer) error {
	inbox := make(chan message, 1024)
	replies := json.NewEncoder(to)
	go listen(from, inbox)
	closed := reconnect.Unreachable // until it is welcomed
	for {
		switch m := <-inbox; m.T {
		case "state":
			if len(inbox) > 0 {
				continue // there is newer news
			}
			reply := decide(m.You, m.Opp)
			reply["t"], reply["frame"] = "input", m.Frame
			_ = replies.Encode(reply) // a failed write shows up in the next read
		case "matchEnd":
			report(m.Result)
			fallthrough
		case "welcome":
			closed = reconnect.Lost
			_ = replies.Encode(input{"t": "queue", "char": "BYU", "version": version})
		case "error":
			if m.Code == "server_draining" || m.Code == "server_shutdown" {
				return closed(errors.New(m.Msg))
			}
			return errors.New(m.Msg)
		case "closed":
			return closed(errors.New(m.Msg))
		}
	}
}

func main() {
	log.SetFlags(0)
	if runtime.GOOS == "wasip1" {
		log.Fatal(play(os.Stdin, os.Stdout))
	}
	if len(os.Args) < 2 {
		log.Fatal("usage: fightbot -i KEY_FILE [SSH OPTIONS] NAME@HOST")
	}
	log.Fatal(reconnect.Play(context.Background(), 0, connect))
}

// connect plays for as long as one connection lasts.
func connect() error {
	// Playing marks a key as a bot's, so ssh must offer none but the one given with -i.
	options := []string{"-T", "-oIdentitiesOnly=yes", "-oIdentityAgent=none", "-oIdentityFile=none"}
	ssh := exec.Command("ssh", slices.Concat(options, os.Args[1:], []string{"play"})...)
	ssh.Stderr = os.Stderr
	to, inErr := ssh.StdinPipe()
	from, outErr := ssh.StdoutPipe()
	if err := errors.Join(inErr, outErr, ssh.Start()); err != nil {
		return err
	}
	err := play(from, to)
	_ = ssh.Process.Kill() // it may have ended already
	_ = ssh.Wait()
	return err
}
