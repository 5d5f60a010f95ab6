// Package signup decides who may become a player or a guest.
package signup

import (
	"bytes"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/arenad/arenad/internal/input/textfile"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// Settings are the operator's choices. With either of the first two, registration is closed: those
// who are players already stay so, and there are no guests.
type Settings struct {
	AuthorizedKeys    string `placeholder:"FILE" help:"Close registration to all but the public keys in this file, which is read anew each time."`
	JoinCode          string `placeholder:"CODE" help:"Close registration to all but those who know this code."`
	MaxAddressPlayers int    `default:"200" help:"New players and guests a day from one address."`
}

// Why a newcomer is refused.
const (
	ErrClosed    store.Refusal = "registration is closed: ask the operator to add your public key"
	ErrNeedsCode store.Refusal = "registration needs the operator's join code: `ssh HOST join CODE`"
	ErrWrongCode store.Refusal = "that is not the join code"
	ErrNoGuests  store.Refusal = "this arena is closed to guests"
)

// Registrar is safe for concurrent use.
type Registrar struct {
	settings  Settings
	store     *store.Store
	newcomers *share.Rate
}

// New checks the settings and makes a registrar. shares may be nil.
func New(settings Settings, db *store.Store, shares *share.Registry) (*Registrar, error) {
	if settings.MaxAddressPlayers < 1 {
		return nil, errors.New("max-address-players must be above 0")
	}
	limit := share.Limit{Name: "new_players", What: "new players", Address: int64(settings.MaxAddressPlayers)}
	r := &Registrar{settings, db, shares.Rate(limit, 24*time.Hour)}
	_, err := r.listed("")
	return r, err
}

// Visitor is somebody who asks to be let in.
type Visitor struct {
	Remote      string // "host:port"
	Fingerprint string // of a proven SSH key, if any
	Code        string // the join code, if given
}

// Closed reports whether registration is.
func (r *Registrar) Closed() bool {
	return r.settings.AuthorizedKeys != "" || r.settings.JoinCode != ""
}

// SignIn is the store's, for a key that is a player's already or may become one.
func (r *Registrar) SignIn(ctx context.Context, v Visitor, wanted string, asBot bool) (store.Player, error) {
	_, err := r.store.PlayerByFingerprint(ctx, v.Fingerprint)
	if errors.Is(err, store.ErrNotFound) {
		err = r.Admit(v)
	}
	if err != nil {
		return store.Player{}, err
	}
	return r.store.SignIn(ctx, v.Fingerprint, wanted, asBot)
}

// Admit says why a visitor may not become a new player. A wrong code counts as an attempt, so codes
// cannot be guessed.
func (r *Registrar) Admit(v Visitor) error {
	listed, err := r.listed(v.Fingerprint)
	switch {
	case listed || err != nil:
		return err
	case r.Closed() && r.settings.JoinCode == "":
		return ErrClosed
	case r.Closed() && v.Code == "":
		return ErrNeedsCode
	}
	if err := r.newcomers.Take(share.From(v.Remote), 1); err != nil {
		return store.Refusal(err.Error())
	}
	if r.Closed() && subtle.ConstantTimeCompare([]byte(v.Code), []byte(r.settings.JoinCode)) != 1 {
		return ErrWrongCode
	}
	return nil
}

// AdmitGuest says why there may be no new guest from an address.
func (r *Registrar) AdmitGuest(remote string) error {
	if r.Closed() {
		return ErrNoGuests
	}
	return r.Admit(Visitor{Remote: remote})
}

// listed reports whether the authorized-keys file has a key.
func (r *Registrar) listed(fingerprint string) (found bool, err error) {
	path := r.settings.AuthorizedKeys
	if path == "" {
		return false, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return false, fmt.Errorf("authorized-keys: %w", err)
	}
	for i, line := range bytes.Split(textfile.Decode(data), []byte("\n")) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		key, _, _, _, err := ssh.ParseAuthorizedKey(line)
		if err != nil {
			return false, fmt.Errorf("%s:%d: not a public key, which looks like `ssh-ed25519 AAAA...`", path, i+1)
		}
		found = found || ssh.FingerprintSHA256(key) == fingerprint
	}
	return found, nil
}
