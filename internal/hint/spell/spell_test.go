package spell

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"ssh-port", "http-port", "listen"}
	for word, want := range map[string]string{"SSH_PORT": "ssh-port", "lissen": "listen", "banana": ""} {
		if got := Nearest(word, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
