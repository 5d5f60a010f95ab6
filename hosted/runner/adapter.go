package runner

import (
	"archive/zip"
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/front/wsseat"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/sandbox"
	"github.com/arenad/arenad/internal/system/launch"
	"github.com/arenad/arenad/transport/invite"
	"github.com/arenad/arenad/transport/netcode"
	"github.com/arenad/arenad/transport/stdio"
)

// The adapter runs inside a program's sandbox. It offers the game's own wire on the sandbox's loopback, as a duel
// does, and joins the first connection to its standard input and output. It knows nothing that the program may not.
//
//	in:  adapterOrder | the zip | what a module would read
//	out: the format asked for | what a module would write

type adapterOrder struct {
	Command string
	Wire    games.Wire
	Wiring  launch.Wiring
	Map     *games.Map
	MapData []byte
}

// anyKey stands where a key is expected. Only the program is there to connect.
const anyKey = "rk_00000000000000000000000000000000"

type adapter struct {
	adapterOrder
	input     *bufio.Reader
	connected sync.Once
}

// adapt returns the program's exit status.
func adapt() int {
	a := &adapter{input: bufio.NewReader(os.Stdin)}
	err := a.run()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return exit.ExitCode()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "arenad:", err)
		return 1
	}
	return 0
}

func (a *adapter) run() error {
	if err := sandbox.Confine(); err != nil {
		return err
	}
	order, err := stdio.Read(a.input, MaxFileBytes)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(order, &a.adapterOrder); err != nil {
		return err
	}
	archive, err := stdio.Read(a.input, MaxFileBytes)
	if err != nil {
		return err
	}
	if err := unzip(archive); err != nil {
		return err
	}
	invitation, err := a.listen()
	if err != nil {
		return err
	}
	command := exec.Command("/bin/sh", "-c", invitation.Fill(a.Command))
	command.Env = append(os.Environ(), invitation.Env...)
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	return command.Run()
}

// entryPath allows for the backslashes of Windows' own zips.
func entryPath(entry *zip.File) string { return strings.ReplaceAll(entry.Name, `\`, "/") }

// unzip unpacks into the working folder. Every file may be run, since many zips keep no modes.
func unzip(file []byte) error {
	archive, err := openZip(file)
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		path := entryPath(entry)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if strings.HasSuffix(path, "/") {
			continue
		}
		content, err := readEntry(entry)
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o755); err != nil {
			return err
		}
	}
	return nil
}

var loopback = netip.MustParseAddrPort("127.0.0.1:0")

func (a *adapter) listen() (launch.Invitation, error) {
	if a.Wire == games.Datagrams {
		return a.listenForDatagrams()
	}
	listener, err := net.Listen("tcp", loopback.String())
	if err != nil {
		return launch.Invitation{}, err
	}
	address := listener.Addr().String()
	if a.Wire == games.WebSocket {
		go func() { _ = http.Serve(listener, http.HandlerFunc(a.joinWebSocket)) }() // until the process ends
		url := wsseat.JoinURL("http://"+address, anyKey)
		return launch.ForWebSocket(url, address, anyKey, a.Wiring.URLVariables), nil
	}
	go a.joinLines(listener)
	// This program's own file is not in the sandbox.
	path := launch.InstallSSH(fmt.Sprintf("/proc/%d/exe", os.Getpid()), os.TempDir())
	return launch.ForLines(address, anyKey, path), nil
}

// write sends one message to the worker. If that has gone, the sandbox is about to.
func write(message []byte) { _, _ = os.Stdout.Write(stdio.Append(nil, message)) }

// forward passes the worker's messages on, until the worker has gone.
func (a *adapter) forward(send func(message []byte)) {
	for {
		message, err := stdio.Read(a.input, maxUnreadBytes)
		if err != nil {
			os.Exit(1)
		}
		send(message)
	}
}

// hungUp ends the adapter. A program that is exiting has a moment to give its own status first.
func hungUp() {
	for began := time.Now(); time.Since(began) < 100*time.Millisecond; {
		// Asleep, it would look like a program that is idle, and the match would run on without it.
	}
	fmt.Fprintln(os.Stderr, "arenad: the program closed its connection")
	os.Exit(1)
}

func (a *adapter) joinLines(listener net.Listener) {
	conn, err := listener.Accept()
	if err != nil {
		return
	}
	write(nil)
	go func() { _, _ = io.Copy(conn, a.input) }() // a failure shows in the other direction
	_, _ = io.Copy(os.Stdout, conn)
	hungUp()
}

func (a *adapter) joinWebSocket(w http.ResponseWriter, r *http.Request) {
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // it has answered
	}
	a.connected.Do(func() {
		write([]byte(r.URL.Query().Get("protocol")))
		go a.forward(func(message []byte) { _ = socket.WriteMessage(websocket.BinaryMessage, message) })
		socket.SetReadLimit(maxTurnBytes)
		for {
			_, message, err := socket.ReadMessage()
			if err != nil {
				hungUp()
			}
			write(message)
		}
	})
}

func (a *adapter) listenForDatagrams() (launch.Invitation, error) {
	// The wait for a turn is as long as the other bots and the machine make it.
	server, err := netcode.Listen(netcode.Config{
		ProtocolID: a.Wiring.ProtocolID, Listen: loopback, MaxClients: 1, Timeout: jobLimit, Accept: a.joinDatagrams,
	})
	if err != nil {
		return launch.Invitation{}, err
	}
	token := server.Issue(&netcode.UserData{}, jobLimit)
	token.Note, _ = json.Marshal(invite.Note{Map: a.Map.Name, MapHash: a.Map.Hash}) // text always encodes
	encoded, err := token.Marshal()
	tokenFile := filepath.Join(os.TempDir(), "seat.token")
	mapFile := filepath.Join(os.TempDir(), filepath.Base(a.Map.Name)+a.Wiring.MapExtension)
	err = errors.Join(err, os.WriteFile(tokenFile, encoded, 0o600), os.WriteFile(mapFile, a.MapData, 0o600))
	return launch.ForDatagrams(tokenFile, mapFile), err
}

func (a *adapter) joinDatagrams(conn *netcode.Conn) netcode.Handler {
	write(nil)
	go a.forward(func(message []byte) {
		conn.Send(message)
		conn.Flush()
	})
	return datagramRelay{}
}

type datagramRelay struct{}

func (datagramRelay) Receive(payload []byte) { write(payload) }

func (datagramRelay) Closed(error) { hungUp() }
