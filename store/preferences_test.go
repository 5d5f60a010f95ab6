package store

import (
	"errors"
	"testing"
)

func TestChoosingAHandleLeavesTheRename(t *testing.T) {
	f := open(t, t.TempDir())
	ctx := t.Context()
	ann := f.signIn("root", false)
	f.signIn("bob", false)
	for _, step := range []struct {
		handle string
		want   error
	}{{"a b", ErrBadHandle}, {"BOB", ErrHandleTaken}, {"Ann", nil}, {"Anna", ErrHandleChosen}} {
		if err := f.ChooseHandle(ctx, ann.ID, step.handle); !errors.Is(err, step.want) {
			t.Errorf("choosing %q: %v, want %v", step.handle, err, step.want)
		}
	}
	if got := must(f.Player(ctx, ann.ID)).Handle; got != "Ann" || !must(f.HasChosenHandle(ctx, ann.ID)) {
		t.Errorf("the handle is %q", got)
	}
	if err := f.Rename(ctx, ann.ID, "Anna"); err != nil {
		t.Error(err)
	}
}

func TestPreferencesAreKept(t *testing.T) {
	f := open(t, t.TempDir())
	ctx := t.Context()
	ann := f.signIn("ann", false)
	if _, err := f.Preferences(ctx, ann.ID); !errors.Is(err, ErrNotFound) {
		t.Errorf("a newcomer's preferences: %v", err)
	}
	for _, saved := range []string{`{"a":1}`, `{"a":2}`} {
		if err := f.SavePreferences(ctx, ann.ID, saved); err != nil {
			t.Fatal(err)
		}
		if got := must(f.Preferences(ctx, ann.ID)); got != saved {
			t.Errorf("got %s, want %s", got, saved)
		}
	}
}
