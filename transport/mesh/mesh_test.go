package mesh

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/zap"

	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/internal/testkit/testnats"
)

// process writes down what the mesh tells it.
type process struct {
	*Mesh[string]
	t *testing.T

	mu   sync.Mutex
	told []string
}

func (p *process) Status() string { return "I am " + p.config.ID }

func (p *process) Receive(from string, kind byte, body []byte) {
	p.note(fmt.Sprintf("%s %d %s", from, kind, body))
}

func (p *process) Lost(peer string) { p.note("lost " + peer) }

func (p *process) note(what string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.told = append(p.told, what)
}

// expect waits for the next things that the process is told.
func (p *process) expect(want ...string) {
	p.t.Helper()
	var got []string
	testenv.Eventually(p.t, fmt.Sprintf("%s to be told %.20q", p.config.ID, want), func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		if len(p.told) < len(want) {
			return false
		}
		got, p.told = p.told[:len(want)], p.told[len(want):]
		return true
	})
	if !slices.Equal(got, want) {
		p.t.Fatalf("%s was told %.20q, want %.20q", p.config.ID, got, want)
	}
}

// say sends a message as soon as there is a stream for it.
func (p *process) say(to, text string) {
	p.t.Helper()
	testenv.Eventually(p.t, "a stream to "+to, func() bool { return p.Send(to, 7, []byte(text)) })
}

func join(t *testing.T, address, id string) *process {
	m, err := Connect[string](Config{URL: "nats://" + address, Name: "test", ID: id, Log: zap.NewNop()})
	if err != nil {
		t.Fatal(err)
	}
	p := &process{Mesh: m, t: t}
	m.Start(p)
	return p
}

// pair is two processes that have each heard from the other.
func pair(t *testing.T) (a, b *process) {
	address := testnats.Start(t)
	a, b = join(t, address, "a"), join(t, address, "b")
	t.Cleanup(a.Close)
	a.say("b", "hello")
	b.say("a", "hello")
	a.expect("b 7 hello")
	b.expect("a 7 hello")
	return a, b
}

func TestMessagesOfAnySizeArriveInOrderAndBeforeTheGoodbye(t *testing.T) {
	a, b := pair(t)
	testenv.Eventually(t, "a status", func() bool { return a.Peers()["b"] == "I am b" })
	var want []string
	for _, size := range []int{0, 1, maxPacket - 2*messageHeader, 5 * maxPacket, 3} {
		text := strings.Repeat("x", size)
		b.say("a", text)
		want = append(want, "b 7 "+text)
	}
	b.Close()
	a.expect(append(want, "lost b")...)
}

func TestAfterAGapBothEndsLoseEachOtherAndStartAfresh(t *testing.T) {
	a, b := pair(t)
	defer b.Close()
	a.publishing.Lock()
	a.mu.Lock()
	a.peers["b"].sent++ // as if NATS had dropped a packet
	a.mu.Unlock()
	a.publishing.Unlock()
	a.say("b", "after the gap")
	a.expect("lost b")
	b.expect("lost a")
	a.say("b", "afresh")
	b.say("a", "afresh")
	a.expect("b 7 afresh")
	b.expect("a 7 afresh")
}

func TestARepeatedResetChangesNothing(t *testing.T) {
	a, b := pair(t)
	defer b.Close()
	reset := func() {
		a.publishing.Lock()
		defer a.publishing.Unlock()
		a.publish("b", packetReset, 1, nil)
	}
	// To b this is a new request, and a learns of it from the next packet's number.
	reset()
	b.expect("lost a")
	reset()
	a.publishing.Lock()
	a.publish("b", packetData, 1, []byte{7, 2, 0, 0, 0, 'o', 'k'})
	a.publishing.Unlock()
	b.expect("a 7 ok")
	b.say("a", "from the start")
	a.expect("lost b")
}
