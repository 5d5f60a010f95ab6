package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/arenad/arenad/front/signup"
	"github.com/arenad/arenad/store"
)

const (
	sessionCookie = "arenad_session"
	guestCookie   = "arenad_guest"
)

// LoginLink is the address that signs a browser in with a link's secret.
func (a Address) LoginLink(secret string) string { return a.URL + "/login?code=" + secret }

// setCookie with no life lasts until the browser closes, and with a negative one removes the cookie.
func setCookie(w http.ResponseWriter, r *http.Request, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
		Secure:   r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

// signedIn is the request's player, or the zero one.
func (s *Site) signedIn(r *http.Request) (store.Player, error) {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return store.Player{}, nil
	}
	player, err := s.Store.PlayerBySession(r.Context(), cookie.Value)
	if errors.Is(err, store.ErrNotFound) {
		return store.Player{}, nil
	}
	return player, err
}

// guestNames signs guests' names, so that a guest keeps its name and seat from page to page with
// nothing stored. The key dies with the process, as the names' meaning does.
type guestNames struct{ key []byte }

func newGuestNames() guestNames { return guestNames{[]byte(rand.Text())} }

func (g guestNames) sign(name string) string {
	mac := hmac.New(sha256.New, g.key)
	mac.Write([]byte(name))
	return name + "." + hex.EncodeToString(mac.Sum(nil)[:16])
}

// known is the visitor if signed in, or else the guest that the browser was last named. It has no handle if the
// browser is neither.
func (s *Site) known(r *http.Request, visitor store.Player) store.Player {
	cookie, err := r.Cookie(guestCookie)
	if visitor.ID != 0 || err != nil {
		return visitor
	}
	name, _, _ := strings.Cut(cookie.Value, ".")
	if !hmac.Equal([]byte(s.guests.sign(name)), []byte(cookie.Value)) {
		return visitor
	}
	return store.Player{Handle: name}
}

// orGuest is known, but names a new guest if need be.
func (s *Site) orGuest(w http.ResponseWriter, r *http.Request, visitor store.Player) (store.Player, error) {
	if player := s.known(r, visitor); player.Handle != "" {
		return player, nil
	}
	if err := s.Signup.AdmitGuest(r.RemoteAddr); err != nil {
		return store.Player{}, err
	}
	guest := s.Lobby.NewGuest()
	setCookie(w, r, guestCookie, s.guests.sign(guest.Handle), 0)
	return guest, nil
}

type accountPage struct {
	Address
	Player   store.Player
	Closed   bool   // registration is
	Wanted   string // a handle that was refused
	Refusal  string
	Recovery string // a link, shown this once
	Nonce    store.Nonce
}

func (a accountPage) page(status int) *Page {
	a.Nonce = store.NewNonce()
	return &Page{Template: "account", Title: "Account", Section: "account", Status: status, Data: a}
}

func (s *Site) account(_ http.ResponseWriter, _ *http.Request, visitor store.Player) (*Page, error) {
	return accountPage{Address: s.Address(), Player: visitor, Closed: s.Signup.Closed()}.page(http.StatusOK), nil
}

func nonceOf(r *http.Request) store.Nonce { return store.Nonce(r.PostFormValue("nonce")) }

// errSignedIn keeps a claim from replacing the browser's only session of another player.
var errSignedIn = errors.New("the browser is signed in")

func (s *Site) claim(w http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	view := accountPage{
		Address: s.Address(), Closed: s.Signup.Closed(), Wanted: strings.TrimSpace(r.PostFormValue("handle")),
	}
	session, recovery, err := s.Store.Claim(r.Context(), view.Wanted, nonceOf(r), func() error {
		if visitor.ID != 0 {
			return errSignedIn
		}
		return s.Signup.Admit(signup.Visitor{Remote: r.RemoteAddr, Code: strings.TrimSpace(r.PostFormValue("code"))})
	})
	if errors.Is(err, errSignedIn) {
		return redirect(w, r, "/account")
	}
	if refusal, ok := errors.AsType[store.Refusal](err); ok {
		view.Refusal = sentence(refusal.Error())
		return view.page(http.StatusBadRequest), nil
	}
	if err != nil {
		return nil, err
	}
	setCookie(w, r, sessionCookie, session, store.Session.Life())
	view.Player.Handle, view.Recovery = view.Wanted, view.LoginLink(recovery)
	p := view.page(http.StatusOK)
	p.Handle = view.Wanted
	return p, nil
}

func (s *Site) newRecoveryLink(w http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	if visitor.ID == 0 {
		return redirect(w, r, "/account")
	}
	secret, err := s.Store.NewLogin(r.Context(), visitor.ID, store.RecoveryLink, nonceOf(r))
	return accountPage{
		Address: s.Address(), Player: visitor, Recovery: s.Address().LoginLink(secret),
	}.page(http.StatusOK), err
}

func (s *Site) logOut(w http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	cookie, err := r.Cookie(sessionCookie)
	switch {
	case err != nil:
		return redirect(w, r, "/")
	case r.PostFormValue("everywhere") != "":
		err = s.Store.EndSessions(r.Context(), visitor.ID)
	default:
		err = s.Store.EndSession(r.Context(), cookie.Value)
	}
	if err != nil {
		return nil, err
	}
	s.Lobby.SignedOut(visitor)
	setCookie(w, r, sessionCookie, "", -time.Second)
	return redirect(w, r, "/")
}

const deadLink = "This link has been used, has expired or has been replaced. With an SSH key, the login command " +
	"gives a new one."

// confirmLogin changes nothing, so a chat program that previews the link does not use it up, and
// nobody is signed in to a stranger's account unawares.
func (s *Site) confirmLogin(_ http.ResponseWriter, r *http.Request, _ store.Player) (*Page, error) {
	code := r.URL.Query().Get("code")
	player, err := s.Store.PlayerByLink(r.Context(), code)
	return &Page{
		Template: "login", Title: "Sign in", Data: struct {
			Handle, Code string
			Nonce        store.Nonce
		}{player.Handle, code, store.NewNonce()},
	}, orNotFound(err, deadLink)
}

func (s *Site) logIn(w http.ResponseWriter, r *http.Request, _ store.Player) (*Page, error) {
	session, err := s.Store.FollowLink(r.Context(), r.PostFormValue("code"), nonceOf(r))
	if err != nil {
		return nil, orNotFound(err, deadLink)
	}
	setCookie(w, r, sessionCookie, session, store.Session.Life())
	return redirect(w, r, "/lounge")
}

func redirect(w http.ResponseWriter, r *http.Request, path string) (*Page, error) {
	http.Redirect(w, r, path, http.StatusSeeOther)
	return nil, nil
}
