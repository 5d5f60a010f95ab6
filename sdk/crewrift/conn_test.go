package crewrift

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAThinkingBotAnswersAtTheLaddersPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		readies := 0
		conn := Conn{Send: func(message []byte) error {
			readies += len(message)
			return nil
		}}
		for _, c := range []struct {
			thinking bool
			want     time.Duration
		}{{false, 0}, {true, 2 * time.Second}, {false, 0}, {true, 2 * time.Second}} {
			start := time.Now()
			for range 50 {
				_ = conn.Ready(1, c.thinking)
			}
			if took := time.Since(start).Round(time.Millisecond); took != c.want {
				t.Errorf("thinking %v: 50 frames took %v, not %v", c.thinking, took, c.want)
			}
		}
		if readies != 200 {
			t.Errorf("%d ready packets for 200 frames", readies)
		}
	})
}
