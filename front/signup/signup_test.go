package signup

import "testing"

func TestNewcomersAreLimitedByAddressButNotOnLoopback(t *testing.T) {
	d, err := New(Settings{MaxAddressPlayers: 2}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range []struct {
		remote   string
		admitted bool
	}{
		{"192.0.2.1:1", true}, {"192.0.2.1:2", true}, {"192.0.2.1:3", false}, {"192.0.2.2:1", true},
		{"127.0.0.1:1", true}, {"127.0.0.1:1", true}, {"127.0.0.1:1", true},
	} {
		if err := d.AdmitGuest(c.remote); (err == nil) != c.admitted {
			t.Errorf("visitor %d from %s: %v", i, c.remote, err)
		}
	}
}
