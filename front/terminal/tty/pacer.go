package tty

import (
	"slices"
	"time"
)

const (
	// lagLimit is how much longer than the quickest round trip a frame may take before fewer are sent.
	lagLimit = 100 * time.Millisecond
	// maxWindow is enough for 30 frames a second from the far side of the world.
	maxWindow = 12
	// After this many prompt answers in a row, questions are askEvery apart: each costs the server
	// about as much as a quiet frame does.
	trustAfter = 30
	askEvery   = 150 * time.Millisecond
	// giveUpAfter is when an answer counts as lost.
	giveUpAfter = 10 * time.Second
)

// pacer keeps frames from queueing up on a slow link. SSH and TCP would take megabytes before a
// write blocked, so frames end with a question, which the terminal answers once it has drawn
// that far. A terminal that never answers is not paced.
type pacer struct {
	answers  bool        // the terminal has answered once
	asked    []time.Time // the unanswered frames, oldest first
	quickest time.Duration
	window   int // how many may be unanswered
	prompt   int // answers in a row
	askedAt  time.Time
}

func (p *pacer) awaiting() bool { return p.answers && len(p.asked) > 0 }

// trusts reports that the terminal has been prompt, and owes at most the latest answer.
func (p *pacer) trusts() bool { return p.prompt >= trustAfter && len(p.asked) <= 1 }

func (p *pacer) ready(now time.Time) bool {
	if p.awaiting() && now.Sub(p.asked[len(p.asked)-1]) > giveUpAfter {
		p.asked = p.asked[:0]
	}
	return !p.awaiting() || len(p.asked) < p.window && now.Sub(p.asked[0]) <= p.quickest+lagLimit
}

// send notes a frame, and reports whether it should carry the question.
func (p *pacer) send(now time.Time) bool {
	if !p.answers && len(p.asked) > 0 || p.prompt >= trustAfter && now.Sub(p.askedAt) < askEvery {
		return false
	}
	p.asked = append(p.asked, now)
	p.askedAt = now
	return true
}

func (p *pacer) answered(now time.Time) {
	if len(p.asked) == 0 {
		return
	}
	took := now.Sub(p.asked[0])
	p.asked = slices.Delete(p.asked, 0, 1)
	if !p.answers || took < p.quickest {
		p.answers, p.quickest = true, took
	}
	// Frames in flight beyond one round trip's worth can only be waiting in a queue.
	useful := min(int((p.quickest+lagLimit)*30/time.Second)+1, maxWindow)
	if took > p.quickest+lagLimit {
		p.window, p.prompt = max(1, p.window/2), 0
	} else {
		p.window, p.prompt = min(p.window+1, useful), p.prompt+1
	}
}
