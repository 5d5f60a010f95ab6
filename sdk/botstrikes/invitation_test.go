package botstrikes

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/transport/netcode"
)

func TestABadInvitationSaysWhy(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "")
	before := newTable(t, "")
	spent := tb.Invite(0)
	tb.connect(spent).Close()
	// The same address, as after a restart.
	stale := edited(before.Invite(0), func(token *netcode.Token) {
		own := must(readInvitation(spent))
		token.Servers = own.token.Servers
		token.Note = bytes.Replace(own.token.Note, []byte(own.Boot), []byte("earlier"), 1)
	})
	for name, c := range map[string]struct {
		token   []byte
		options Options
		want    error
	}{
		"empty":        {nil, Options{}, ErrInvalid},
		"text":         {[]byte("arenad: unknown command\r\n"), Options{}, ErrInvalid},
		"protocol 14":  {edited(tb.Invite(0), func(t *netcode.Token) { t.ProtocolID-- }), Options{}, ErrVersion},
		"another game": {edited(tb.Invite(0), func(t *netcode.Token) { t.ProtocolID = 7 }), Options{}, ErrVersion},
		"another map":  {tb.Invite(0), Options{Map: maps.Deathmatch}, ErrMap},
		"spent":        {spent, Options{}, ErrSpent},
		"restarted":    {stale, Options{}, ErrRestarted},
		"expired": {edited(tb.Invite(0), func(t *netcode.Token) {
			t.Created, t.Expires = t.Created.Add(-time.Hour), t.Expires.Add(-time.Hour)
		}), Options{}, ErrExpired},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.token = patient(c.token)
			if _, err := Connect(t.Context(), c.token, c.options); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
		})
	}
}

// patient gives a busy machine time to find the reason before the client gives up.
func patient(token []byte) []byte {
	if len(token) != netcode.TokenBytes {
		return token
	}
	return edited(token, func(t *netcode.Token) { t.Timeout = time.Minute })
}

func TestMapsAreFetchedAndCompared(t *testing.T) {
	t.Parallel()
	save := func(name string, data []byte) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	text := append(bytes.Clone(must(maps.BuiltIn(maps.Deathmatch)).Data), "\n# a copy\n"...)
	tb := newTable(t, fmt.Sprintf(`{"mode":"ffa","map":%q}`, save("my map.bsm", text)))

	inBase64 := base64.StdEncoding.EncodeToString(tb.Invite(0)) + "\r\n"
	world := tb.connect([]byte(inBase64)).Map()
	if world == nil || world.Title != must(maps.Load(maps.Deathmatch)).Title {
		t.Error("the map was not fetched")
	}
	fromWindows := save("copy.bsm", append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...))
	agent, err := Connect(t.Context(), tb.Invite(1), Options{Map: fromWindows})
	if err != nil {
		t.Fatal(err)
	}
	agent.Close()

	// A token from another server has no note.
	if tb.connect(edited(tb.Invite(2), func(t *netcode.Token) { t.Note = nil })).Map() != nil {
		t.Error("a map from nowhere")
	}
}

func FuzzReadInvitation(f *testing.F) {
	token := &netcode.Token{
		ProtocolID: wire.ProtocolID,
		Created:    time.Unix(1, 0),
		Expires:    time.Unix(2, 0),
		Note:       []byte(`{"map":"kiln"}`),
	}
	token.Servers = []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:1")}
	f.Add(must(token.Marshal()))
	f.Add(base64.StdEncoding.AppendEncode(nil, must(token.Marshal())))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := readInvitation(data); err != nil && !errors.Is(err, ErrInvalid) && !errors.Is(err, ErrVersion) {
			t.Error(err)
		}
	})
}
