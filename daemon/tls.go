package daemon

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"github.com/arenad/arenad/plugin/toolkit"
)

// rereadEvery is how soon a renewed certificate file is used.
const rereadEvery = time.Minute

type tlsSettings struct {
	HTTPSPort     toolkit.Port `name:"https-port" default:"443" help:"Opened only with a certificate or ACME."`
	TLSCert       string       `name:"tls-cert" placeholder:"FILE" help:"A PEM certificate chain, read again when it is renewed."`
	TLSKey        string       `name:"tls-key" placeholder:"FILE" help:"Its private key."`
	ACME          bool         `name:"acme" help:"Get a certificate for --public-host from an ACME authority, accepting its terms."`
	ACMEEmail     string       `name:"acme-email" placeholder:"ADDRESS" help:"Where the authority may write to you."`
	ACMEDirectory string       `name:"acme-directory" placeholder:"URL" help:"The authority, if not Let's Encrypt."`
}

// prepareTLS returns nil, and turns the HTTPS port off, if it has no certificate to offer.
func (a *arena) prepareTLS() (*tls.Config, error) {
	s := &a.settings.TLS
	switch {
	case (s.TLSCert == "") != (s.TLSKey == ""):
		return nil, errors.New("--tls-cert and --tls-key go together")
	case s.ACME && s.TLSCert != "":
		return nil, errors.New("choose either --acme or --tls-cert")
	case s.ACME && a.settings.PublicHost == "":
		return nil, errors.New("--acme needs --public-host, the name to certify")
	case s.ACME:
		manager := &autocert.Manager{
			Prompt: autocert.AcceptTOS, Email: s.ACMEEmail, Client: &acme.Client{DirectoryURL: s.ACMEDirectory},
			HostPolicy: autocert.HostWhitelist(a.settings.PublicHost),
			Cache:      autocert.DirCache(filepath.Join(a.settings.Data, "acme")),
		}
		a.web.Handle("/.well-known/acme-challenge/", manager.HTTPHandler(nil))
		// WebSockets need HTTP/1.1.
		return &tls.Config{
			GetCertificate: manager.GetCertificate, NextProtos: []string{"http/1.1", acme.ALPNProto},
		}, nil
	case s.TLSCert != "":
		files := &certificateFiles{cert: s.TLSCert, key: s.TLSKey, log: a.log}
		return &tls.Config{GetCertificate: files.get}, files.read()
	}
	s.HTTPSPort = toolkit.PortOff
	return nil, nil
}

// browsersToHTTPS keeps sign-ins and their cookies off the unencrypted port. Bots do not ask for pages, and are
// served there, since many follow no redirect.
func (a *arena) browsersToHTTPS(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		wantsPage := strings.Contains(r.Header.Get("Accept"), "text/html")
		proxyEncrypts := r.Header.Get("X-Forwarded-Proto") == "https"
		site := a.settings.site()
		if wantsPage && !proxyEncrypts && strings.HasPrefix(site, "https://") {
			http.Redirect(w, r, site+r.URL.RequestURI(), http.StatusTemporaryRedirect)
			return
		}
		next.ServeHTTP(w, r)
	})
}

type certificateFiles struct {
	cert, key string
	log       *zap.Logger

	mu      sync.Mutex
	current *tls.Certificate
	readAt  time.Time
}

func (c *certificateFiles) read() error {
	c.readAt = time.Now()
	certificate, err := tls.LoadX509KeyPair(c.cert, c.key)
	if err != nil {
		return fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	c.current = &certificate
	return nil
}

func (c *certificateFiles) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.readAt) > rereadEvery {
		if err := c.read(); err != nil {
			c.log.Warn("keeping the certificate that was read before", zap.Error(err))
		}
	}
	return c.current, nil
}
