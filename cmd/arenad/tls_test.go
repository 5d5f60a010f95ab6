package main

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

func TestHTTPSCarriesRESTAndSeats(t *testing.T) {
	t.Parallel()
	cert := tempFile(t, "")
	key := tempFile(t, "")
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(testenv.WriteCertificate(t, cert, key))
	d := serveCrewrift(t, "--tls-cert", cert, "--tls-key", key, "--https-port=0")
	site := d.address("https")

	// Like a browser, this client would rather have HTTP/2.
	client := http.Client{Transport: &http.Transport{TLSClientConfig: trust.Clone(), ForceAttemptHTTP2: true}}
	response := must(client.Get("https://" + site + "/api/bot/schema"))
	response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Error(response.Status)
	}
	for accept, want := range map[string]string{"text/html,*/*": "https://" + site + "/account?a=b", "*/*": ""} {
		request := must(http.NewRequest(http.MethodGet, "http://"+d.address("http")+"/account?a=b", nil))
		request.Header.Set("Accept", accept)
		answer := must(client.Transport.RoundTrip(request))
		_ = answer.Body.Close()
		if got := answer.Header.Get("Location"); got != want {
			t.Errorf("the HTTP port sends a request for %s to %q, want %q", accept, got, want)
		}
	}
	says(t, newUser(t, "cat").ssh(d, "login"), true, "https://"+site+"/login?")

	a, _ := challengeToCrewrift(t, d)
	url := a.await("matchStart").Get("join.url").Str
	socket, _, err := (&websocket.Dialer{TLSClientConfig: trust}).Dial(url, nil)
	if err != nil || !strings.HasPrefix(url, "wss://"+site+"/") {
		t.Fatal(url, err)
	}
	defer socket.Close()
	if _, frame, err := socket.ReadMessage(); len(frame) == 0 {
		t.Error("no frame:", err)
	}
}

func TestBadHTTPSSettingsNameTheirCause(t *testing.T) {
	t.Parallel()
	absent := filepath.Join(t.TempDir(), "absent.pem")
	for want, args := range map[string][]string{
		"go together":         {"--tls-cert", absent},
		"absent.pem":          {"--tls-cert", absent, "--tls-key", absent},
		"needs --public-host": {"--acme"},
		"choose either":       {"--acme", "--tls-cert", absent, "--tls-key", absent},
	} {
		says(t, badStart(t, append(args, "--https-port=0", "--acme-directory=https://127.0.0.1:0")...), false, want)
	}
}
