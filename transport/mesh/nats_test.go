package mesh

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"go.uber.org/zap"

	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/internal/testkit/testnats"
)

// allowing lets the user "arena" in with the password "secret".
func allowing(permissions *server.Permissions) *server.Options {
	return &server.Options{Users: []*server.User{{Username: "arena", Password: "secret", Permissions: permissions}}}
}

func nothing() *server.SubjectPermission { return &server.SubjectPermission{Deny: []string{">"}} }

func (p *process) awaitTrouble(want string) {
	p.t.Helper()
	testenv.Eventually(p.t, "trouble with "+want, func() bool {
		return strings.Contains(strings.ToLower(fmt.Sprint(p.Trouble())), want)
	})
}

func TestABadServerIsNamedAndAMendedOneIsUsedAgain(t *testing.T) {
	t.Parallel()
	for cause, bad := range map[string]*server.Options{
		"authorization violation":                {Username: "arena", Password: "changed"},
		"max_payload is 1000 bytes":              {MaxPayload: 1000},
		"permissions violation for publish":      allowing(&server.Permissions{Publish: nothing()}),
		"permissions violation for subscription": allowing(&server.Permissions{Subscribe: nothing()}),
		"maximum subscriptions exceeded":         {MaxSubs: 1},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			nats := testnats.New(t, allowing(nil))
			a := join(t, "arena:secret@"+nats.Address, "a")
			defer a.Close()
			a.awaitTrouble("<nil>")
			nats.Restart(bad)
			a.awaitTrouble(cause)
			// By default the client library gives up at the second refusal.
			testenv.Eventually(t, "more tries", func() bool {
				return bad.Password == "" || a.conn.Load().Stats().Reconnects > 2
			})
			nats.Restart(allowing(nil))
			a.awaitTrouble("<nil>")
		})
	}
}

func TestABadServerFailsTheStart(t *testing.T) {
	t.Parallel()
	for cause, bad := range map[string]*server.Options{
		"Authorization Violation":   {Username: "arena", Password: "changed"},
		"max_payload is 1000 bytes": {MaxPayload: 1000},
		"Subscription to":           allowing(&server.Permissions{Subscribe: nothing()}),
	} {
		url := "nats://arena:secret@" + testnats.New(t, bad).Address
		_, err := Connect[string](Config{URL: url, Name: "test", ID: "a", Log: zap.NewNop()})
		if text := fmt.Sprint(err); !strings.Contains(text, cause) || strings.Contains(text, "secret") {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestAConnectionThatIsClosedForGoodIsReplaced(t *testing.T) {
	t.Parallel()
	a, b := pair(t)
	defer b.Close()
	a.conn.Load().Close()
	b.expect("lost a")
	a.say("b", "again")
	b.expect("a 7 again")
}

func TestLongMessagesPassASmallMaxPayload(t *testing.T) {
	t.Parallel()
	a := join(t, testnats.New(t, &server.Options{MaxPayload: minPayload}).Address, "a")
	defer a.Close()
	text := strings.Repeat("x", 2*maxPacket)
	a.say("a", text)
	a.expect("a 7 " + text)
}
