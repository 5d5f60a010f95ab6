package main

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

// port is a port number, 0 for any free one, or portOff.
type port int

const portOff port = -1

func (p *port) UnmarshalText(text []byte) error {
	word := strings.ToLower(strings.TrimSpace(string(text)))
	if word == "off" || word == "false" {
		*p = portOff
		return nil
	}
	number, err := strconv.ParseUint(word, 10, 16)
	if err != nil {
		return fmt.Errorf(`%q is neither a port from 0 to 65535 nor "off"`, text)
	}
	*p = port(number)
	return nil
}

func (p port) on(host string) string {
	return net.JoinHostPort(strings.Trim(host, "[]"), strconv.Itoa(int(p)))
}

// listen opens the port and learns its number. It returns nil if the port is off. flag is how the
// operator would change it.
func (p *port) listen(host, flag string) (net.Listener, error) {
	if *p == portOff {
		return nil, nil
	}
	listener, err := net.Listen("tcp", p.on(host))
	if err != nil {
		return nil, fmt.Errorf("%w (choose another port with --%s)", err, flag)
	}
	*p = port(listener.Addr().(*net.TCPAddr).Port)
	return listener, nil
}

// serveHTTP serves on the port of a command's --port flag, until the server is closed.
func (p *port) serveHTTP(host string, handler http.Handler, log *zap.Logger) (*http.Server, error) {
	listener, err := p.listen(host, "port")
	if listener == nil {
		return nil, cmp.Or(err, errors.New("--port cannot be off"))
	}
	server := newHTTPServer(handler, log)
	go func() { _ = server.Serve(listener) }() // it retries by itself
	return server, nil
}
