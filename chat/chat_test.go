package chat

import "testing"

func TestBurstThenSteadyRate(t *testing.T) {
	limit := Limit[int]{Burst: 3, Every: 64}
	var full int
	for i, step := range []struct{ now, wait int }{
		{0, 0}, {0, 0}, {0, 0}, {0, 64}, {63, 1}, {64, 0}, {64, 64},
		{1000, 0}, {1000, 0}, {1000, 0}, {1001, 63},
	} {
		if wait := limit.Take(&full, step.now); wait != step.wait {
			t.Errorf("message %d at %d: wait %d, want %d", i, step.now, wait, step.wait)
		}
	}
}

func TestAppendASCIIDropsControlsAndCuts(t *testing.T) {
	if got := string(AppendASCII([]byte(">"), "é\x1b[2Ja\x7f\nbcdef", 6)); got != ">[2Jabc" {
		t.Errorf("got %q", got)
	}
}

func TestALineKeepsWhatIsPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"I’m here — café 👍":               "I’m here — café 👍",
		" \x1b[2J\u009bhi\r\n\xff ":       "[2Jhi",
		"cafe\u0301 \u202egnp.exe":        "café gnp.exe",
		"👩\u200d🚀":                        "👩\u200d🚀",
		"\u200d\u2028\t":                  "",
		"x\u0363\u0363\u0363\u0363\u0363": "x\u0363\u0363\u0363\u0363",
		"名前名前名前名前名前名前名前名前名前名前名前": "名前名前名前名前名前名前名前名前名前名前",
	} {
		if got := Line(text, 20); got != want {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
}
