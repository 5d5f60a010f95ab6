package alarm

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestItNeverWakesEarly(t *testing.T) {
	closed := New()
	closed.Close()
	for name, a := range map[string]Alarm{"new": New(), "zero": {}, "closed": closed} {
		for _, wait := range []time.Duration{time.Millisecond, 0, 1, 50 * time.Microsecond, -time.Second} {
			a.busyUntil = time.Time{}
			due := time.Now().Add(wait)
			if late := a.SleepUntil(due); late < 0 || late > time.Since(due) {
				t.Errorf("a %s alarm that was set for %v was late by %v", name, wait, late)
			}
		}
		a.Close()
	}
}

func TestALateWakeUpCountsAsBusy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var a Alarm
		a.SleepUntil(time.Now().Add(time.Second))
		if !a.busyUntil.IsZero() {
			t.Error("a prompt one does too")
		}
		a.SleepUntil(time.Now().Add(-2 * tooLate))
		if !a.busyUntil.After(time.Now()) {
			t.Error("it does not")
		}
	})
}
