package train

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestThreadsChangeNothing(t *testing.T) {
	for _, config := range everyTask {
		config.Matches = 5
		config.FrameSkip = 16
		config.AutoReset = true
		var outs []Buffers
		for _, config.Threads = range []int{1, 3} {
			b := must(NewBatch(config))
			out := b.NewBuffers()
			must(0, b.Reset(1, out))
			actions := make([]int64, len(out.Rewards))
			for step := range 20 {
				actions[step%len(actions)] = int64(step % 9)
				b.workers.work = time.Second
				must(0, b.Step(actions, out))
			}
			outs = append(outs, out)
		}
		if !reflect.DeepEqual(outs[0], outs[1]) {
			t.Errorf("%s differs with more threads", config.Game)
		}
	}
}

func TestAPanicOnAnyThreadIsAnError(t *testing.T) {
	w := workers{limit: 3, work: time.Second}
	if err := w.run(9, func(int, int) error { panic("boom") }); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Error(err)
	}
}

func TestADamagedStateIsRefused(t *testing.T) {
	b := must(NewBatch(Config{Game: "sshfighter", Matches: 1, FrameSkip: 1}))
	must(0, b.Reset(1, b.NewBuffers()))
	encoded := string(must(must(b.Save(0)).Encode()))
	must(DecodeState([]byte(encoded), nil))
	for _, damaged := range []string{
		"", "{}", strings.Replace(encoded, `"seed":1`, `"seed":2`, 1),
		strings.Replace(encoded, `"config":0`, `"config":1`, 1),
		strings.Replace(encoded, `"actions":null`, `"actions":"fw=="`, 1),
	} {
		if _, err := DecodeState([]byte(damaged), nil); err == nil {
			t.Errorf("%s was decoded", damaged)
		}
	}
}
