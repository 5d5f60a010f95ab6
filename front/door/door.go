// Package door decides who may become a player or a guest.
package door

import (
	"bytes"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/arenad/arenad/internal/textfile"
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

// Door is safe for concurrent use.
type Door struct {
	settings  Settings
	store     *store.Store
	newcomers *share.Rate
}

// New checks the settings and makes a door. shares may be nil.
func New(settings Settings, db *store.Store, shares *share.Registry) (*Door, error) {
	if settings.MaxAddressPlayers < 1 {
		return nil, errors.New("max-address-players must be above 0")
	}
	limit := share.Limit{Name: "new_players", What: "new players", Address: int64(settings.MaxAddressPlayers)}
	d := &Door{settings, db, shares.Rate(limit, 24*time.Hour)}
	_, err := d.listed("")
	return d, err
}

// Visitor is somebody at the door.
type Visitor struct {
	Remote      string // "host:port"
	Fingerprint string // of a proven SSH key, if any
	Code        string // the join code, if given
}

// Closed reports whether registration is.
func (d *Door) Closed() bool { return d.settings.AuthorizedKeys != "" || d.settings.JoinCode != "" }

// SignIn is the store's, for a key that is a player's already or may become one.
func (d *Door) SignIn(ctx context.Context, v Visitor, wish string, asBot bool) (store.Player, error) {
	_, err := d.store.PlayerByFingerprint(ctx, v.Fingerprint)
	if errors.Is(err, store.ErrNotFound) {
		err = d.Admit(v)
	}
	if err != nil {
		return store.Player{}, err
	}
	return d.store.SignIn(ctx, v.Fingerprint, wish, asBot)
}

// Admit says why a visitor may not become a new player. A wrong code counts as an attempt, so codes
// cannot be guessed.
func (d *Door) Admit(v Visitor) error {
	listed, err := d.listed(v.Fingerprint)
	switch {
	case listed || err != nil:
		return err
	case d.Closed() && d.settings.JoinCode == "":
		return ErrClosed
	case d.Closed() && v.Code == "":
		return ErrNeedsCode
	}
	if err := d.newcomers.Take(share.From(v.Remote), 1); err != nil {
		return store.Refusal(err.Error())
	}
	if d.Closed() && subtle.ConstantTimeCompare([]byte(v.Code), []byte(d.settings.JoinCode)) != 1 {
		return ErrWrongCode
	}
	return nil
}

// AdmitGuest says why there may be no new guest from an address.
func (d *Door) AdmitGuest(remote string) error {
	if d.Closed() {
		return ErrNoGuests
	}
	return d.Admit(Visitor{Remote: remote})
}

// listed reports whether the authorized-keys file has a key.
func (d *Door) listed(fingerprint string) (found bool, err error) {
	path := d.settings.AuthorizedKeys
	if path == "" {
		return false, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return false, fmt.Errorf("authorized-keys: %w", err)
	}
	for i, line := range bytes.Split(textfile.Decode(data), []byte("\n")) {
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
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
