// Package toolkit is what the program's commands and its games' share: ports, logs, the flags of a private table,
// and output files.
package toolkit

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"

	"go.uber.org/zap"
)

// Port is a port number, 0 for any free one, or portOff.
type Port int

// PortOff is a port that is not opened.
const PortOff Port = -1

func (p *Port) UnmarshalText(text []byte) error {
	word := strings.ToLower(strings.TrimSpace(string(text)))
	if word == "off" || word == "false" {
		*p = PortOff
		return nil
	}
	number, err := strconv.ParseUint(word, 10, 16)
	if err != nil {
		return fmt.Errorf(`%q is neither a port from 0 to 65535 nor "off"`, text)
	}
	*p = Port(number)
	return nil
}

// On is the port's address on a host.
func (p Port) On(host string) string {
	return net.JoinHostPort(strings.Trim(host, "[]"), strconv.Itoa(int(p)))
}

// Listen opens the port and learns its number. It returns nil if the port is off. flag is how the
// operator would change it.
func (p *Port) Listen(host, flag string) (net.Listener, error) {
	if *p == PortOff {
		return nil, nil
	}
	listener, err := net.Listen("tcp", p.On(host))
	if err != nil {
		return nil, fmt.Errorf("%w (choose another port with --%s)", err, flag)
	}
	*p = Port(listener.Addr().(*net.TCPAddr).Port)
	return listener, nil
}

// StartHTTP serves on the port of a command's --port flag, until the server is closed.
func (p *Port) StartHTTP(host string, handler http.Handler, log *zap.Logger) (*http.Server, error) {
	listener, err := p.Listen(host, "port")
	if listener == nil {
		return nil, cmp.Or(err, errors.New("--port cannot be off"))
	}
	server := NewHTTPServer(handler, log)
	go func() { _ = server.Serve(listener) }() // it retries by itself
	return server, nil
}
