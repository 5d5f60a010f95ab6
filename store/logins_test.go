package store

import (
	"errors"
	"testing"
	"time"
)

func TestALoginServesOnlyAsItsOwnKindAndOnlyForItsLife(t *testing.T) {
	ctx := t.Context()
	s := open(t, t.TempDir())
	session, recovery, err := s.Claim(ctx, "Ann", "", func() error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	ann, err := s.PlayerBySession(ctx, session)
	if err != nil || ann.Handle != "Ann" {
		t.Fatal(ann, err)
	}
	if _, err := s.PlayerBySession(ctx, recovery); !errors.Is(err, ErrNotFound) {
		t.Errorf("a link as a session: %v", err)
	}
	if _, err := s.FollowLink(ctx, session, ""); !errors.Is(err, ErrNotFound) {
		t.Errorf("a session as a link: %v", err)
	}

	link, err := s.NewLogin(ctx, ann.ID, OneTimeLink, "")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.writer.ExecContext(ctx, `UPDATE logins SET expires_at = expires_at - $1`,
		(11 * time.Minute).Milliseconds()); err != nil {
		t.Fatal(err)
	}
	if _, err := s.FollowLink(ctx, link, ""); !errors.Is(err, ErrNotFound) {
		t.Errorf("a one-time link after 11 minutes: %v", err)
	}
	for range Session.kept() {
		if _, err := s.FollowLink(ctx, recovery, ""); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := s.PlayerBySession(ctx, session); !errors.Is(err, ErrNotFound) {
		t.Errorf("the oldest of too many sessions: %v", err)
	}
}
