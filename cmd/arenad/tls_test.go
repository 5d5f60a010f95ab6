package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/zap"
)

// writeCertificate makes a new one for 127.0.0.1, and returns it.
func writeCertificate(t *testing.T, certFile, keyFile string) *x509.Certificate {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	der := must(x509.CreateCertificate(rand.Reader, template, template, public, private))
	for path, block := range map[string]*pem.Block{
		certFile: {Type: "CERTIFICATE", Bytes: der},
		keyFile:  {Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))},
	} {
		if err := os.WriteFile(path, pem.EncodeToMemory(block), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return must(x509.ParseCertificate(der))
}

func TestHTTPSCarriesRESTAndSeats(t *testing.T) {
	t.Parallel()
	cert, key := tempFile(t, ""), tempFile(t, "")
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(writeCertificate(t, cert, key))
	d := serveCrewrift(t, "--tls-cert", cert, "--tls-key", key, "--https-port=0")
	site := d.address("https")

	// Like a browser, this client would rather have HTTP/2.
	client := http.Client{Transport: &http.Transport{TLSClientConfig: trust.Clone(), ForceAttemptHTTP2: true}}
	response := must(client.Get("https://" + site + "/api/bot/schema"))
	if response.Body.Close(); response.StatusCode != http.StatusOK {
		t.Error(response.Status)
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

func TestARenewedCertificateIsUsedAndABrokenOneIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := &certificateFiles{cert: tempFile(t, ""), key: tempFile(t, ""), log: zap.NewNop()}
		writeCertificate(t, files.cert, files.key)
		if err := files.read(); err != nil {
			t.Fatal(err)
		}
		renewed := writeCertificate(t, files.cert, files.key)
		for _, when := range []string{"after the renewal", "with the key gone"} {
			time.Sleep(rereadEvery + time.Second)
			if !must(files.get(nil)).Leaf.Equal(renewed) {
				t.Error("the wrong certificate", when)
			}
			_ = os.Remove(files.key)
		}
	})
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
