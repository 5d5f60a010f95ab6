package netcode

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/chacha20poly1305"
	"pgregory.net/rapid"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

type hexNumber uint64

func (h *hexNumber) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 0, 64)
	*h = hexNumber(n)
	return err
}

type packetVector struct {
	Name, Key    string
	Type         packetType
	Sequence     hexNumber
	Body, Packet hexBytes
	Now          int64
}

// known holds answers that the C reference implementation gave.
var known = func() (v struct {
	ProtocolID hexNumber `json:"protocol_id"`
	Keys       map[string]hexBytes
	UserData   hexBytes `json:"user_data"`
	Tokens     []struct {
		ClientID     hexNumber `json:"client_id"`
		Timeout      int       `json:"timeout_seconds"`
		Created      int64     `json:"create_timestamp"`
		Expires      int64     `json:"expire_timestamp"`
		Request      hexBytes  `json:"request_packet"`
		Servers      []netip.AddrPort
		Nonce, Token hexBytes
	}
	Challenge struct {
		ClientID hexNumber `json:"client_id"`
		Sequence hexNumber
		Sealed   hexBytes
	} `json:"challenge_token"`
	Packets         []packetVector
	IgnoredPackets  []packetVector `json:"ignored_packets"`
	IgnoredRequests []packetVector `json:"ignored_requests"`
	Window          []struct {
		Sequence hexNumber
		Accepted bool
	} `json:"replay_window"`
}) {
	data, err := os.ReadFile("testdata/vectors.json")
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	if err != nil {
		panic(err)
	}
	return v
}()

var (
	protocolID    = uint64(known.ProtocolID)
	knownTokenKey = must(chacha20poly1305.NewX(known.Keys["private"]))
)

func knownBox(key string) box { return newBox((*[keyBytes]byte)(known.Keys[key]), protocolID) }

func TestKnownTokens(t *testing.T) {
	for _, v := range known.Tokens {
		token := &Token{
			ProtocolID: protocolID, Created: time.Unix(v.Created, 0), Expires: time.Unix(v.Expires, 0),
			nonce: [tokenNonceBytes]byte(v.Nonce),
			Route: Route{
				time.Duration(v.Timeout) * time.Second, v.Servers,
				[keyBytes]byte(known.Keys["client_to_server"]), [keyBytes]byte(known.Keys["server_to_client"]),
			},
		}
		token.seal(knownTokenKey, uint64(v.ClientID), (*UserData)(known.UserData))
		if got, err := token.Marshal(); err != nil || !bytes.Equal(got, v.Token) {
			t.Errorf("token: %x, %v", got, err)
		}
		parsed, err := ParseToken(v.Token)
		if err != nil || fmt.Sprint(parsed) != fmt.Sprint(token) || !bytes.Equal(parsed.request(), v.Request) {
			t.Errorf("parsed: %+v, %v", parsed, err)
		}
		g, use, reason := openRequest(bytes.Clone(v.Request), knownTokenKey, protocolID,
			token.Expires.Add(-time.Second))
		want := &grant{uint64(v.ClientID), token.Route, UserData(known.UserData)}
		if reason != accepted || fmt.Sprint(g) != fmt.Sprint(want) || use.id != token.ID() ||
			!use.expires.Equal(token.Expires) {
			t.Errorf("request: %+v, %v", g, reason)
		}
	}
}

func TestKnownChallenge(t *testing.T) {
	c := challenger{knownBox("challenge"), uint64(known.Challenge.Sequence)}
	g := &grant{clientID: uint64(known.Challenge.ClientID), userData: UserData(known.UserData)}
	body := c.issue(g)
	if !bytes.Equal(body[8:], known.Challenge.Sealed) || !c.answers(bytes.Clone(body), g) {
		t.Errorf("challenge: %x", body)
	}
	g.clientID++
	if c.answers(body, g) {
		t.Error("another client's challenge was taken")
	}
}

func TestKnownPackets(t *testing.T) {
	for _, v := range known.Packets {
		s := sealer{knownBox(v.Key), uint64(v.Sequence)}
		if got := s.seal(nil, v.Type, v.Body); !bytes.Equal(got, v.Packet) {
			t.Errorf("%s: sealed as %x", v.Name, got)
		}
		o := opener{box: knownBox(v.Key), takes: fromClient | fromServer}
		kind, body, reason := o.open(bytes.Clone(v.Packet))
		if reason != accepted || kind != v.Type || !bytes.Equal(body, v.Body) {
			t.Errorf("%s: opened as %d %x, %v", v.Name, kind, body, reason)
		}
	}
}

func TestKnownBadPacketsAreIgnored(t *testing.T) {
	for _, v := range known.IgnoredPackets {
		o := opener{box: knownBox(v.Key), takes: fromClient | fromServer}
		if _, _, reason := o.open(bytes.Clone(v.Packet)); reason == accepted {
			t.Errorf("%s was accepted", v.Name)
		}
	}
	reasons := []Drop{DropExpired, DropMalformed, DropVersion, DropProtocol, DropForged, DropForged}
	for i, v := range known.IgnoredRequests {
		_, _, reason := openRequest(bytes.Clone(v.Packet), knownTokenKey, protocolID, time.Unix(v.Now, 0))
		if reason != reasons[i] {
			t.Errorf("%s: %v", v.Name, reason)
		}
	}
}

func TestReplayWindow(t *testing.T) {
	var w replayWindow
	for _, v := range known.Window {
		if w.seen(uint64(v.Sequence)) == v.Accepted {
			t.Fatalf("%+v", v)
		}
		if v.Accepted {
			w.mark(uint64(v.Sequence))
		}
	}
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		var w replayWindow
		arrived, newest := map[uint64]bool{}, uint64(0)
		for _, step := range rapid.SliceOf(rapid.IntRange(-300, 300)).Draw(t, "steps") {
			sequence := uint64(max(int(newest)+step, 0))
			if want := arrived[sequence] || sequence+windowSize <= newest; w.seen(sequence) != want {
				t.Fatalf("sequence %d after %d", sequence, newest)
			} else if !want {
				w.mark(sequence)
				arrived[sequence], newest = true, max(newest, sequence)
			}
		}
	})
}

func TestBadTokensSayWhy(t *testing.T) {
	const createdAt, countAt = 21, 1089
	for want, edit := range map[string]func([]byte) []byte{
		"this has 2047":  func(b []byte) []byte { return b[1:] },
		"starts with":    func(b []byte) []byte { b[11] = '1'; return b },
		"expires before": func(b []byte) []byte { b[createdAt+4] = 1; return b },
		"names 0":        func(b []byte) []byte { b[countAt] = 0; return b },
		"names 33":       func(b []byte) []byte { b[countAt] = 33; return b },
		"unknown type 3": func(b []byte) []byte { b[countAt+4] = 3; return b },
	} {
		_, err := ParseToken(edit(bytes.Clone(known.Tokens[0].Token)))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzParseToken(f *testing.F) {
	for _, v := range known.Tokens {
		f.Add([]byte(v.Token))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		token, err := ParseToken(data)
		if err != nil {
			return
		}
		encoded, err := token.Marshal()
		if again, _ := ParseToken(encoded); err != nil || fmt.Sprint(again) != fmt.Sprint(token) {
			t.Errorf("the token changed: %v", err)
		}
	})
}
