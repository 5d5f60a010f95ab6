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
