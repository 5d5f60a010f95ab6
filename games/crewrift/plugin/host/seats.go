package host

import (
	"cmp"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/transport/ws"
)

// seat is who holds a slot, or last did.
type seat struct {
	house  bool
	name   string
	claim  claim    // as the holder made it
	socket *ws.Conn // nil while nobody is connected
}

// claim is what a client says of itself.
type claim struct {
	slot                 int // or rules.None
	token, name, address string
}

// refusal is an answer given instead of the upgrade. The 403 texts are the original's.
type refusal struct {
	status int
	text   string
}

var (
	badSlot       = &refusal{http.StatusForbidden, "Player slot must be between 0 and 15."}
	outsideRoster = &refusal{http.StatusForbidden, "Player slot is outside configured roster."}
	mismatch      = &refusal{http.StatusForbidden, "Player credentials do not match configured roster."}
	wasKicked     = &refusal{http.StatusConflict, "player was kicked"}
	slotTaken     = &refusal{http.StatusConflict, "Player slot is taken."}
	nameTaken     = &refusal{http.StatusConflict, "Player name is in use."}
	tableFull     = &refusal{http.StatusConflict, "No player slot is free."}
	showingReplay = &refusal{http.StatusConflict, "a replay is playing"}
	tableClosed   = &refusal{http.StatusServiceUnavailable, "the table has closed"}
)

func (r *refusal) send(w http.ResponseWriter) { http.Error(w, r.text, r.status) }

func readClaim(r *http.Request) (claim, *refusal) {
	query := r.URL.Query()
	c := claim{
		slot:  rules.None,
		token: strings.TrimSpace(query.Get("token")),
		name:  crewrift.CleanName(query.Get("name")),
	}
	c.address, _, _ = net.SplitHostPort(r.RemoteAddr) // the server always sets both
	if text := strings.TrimSpace(query.Get("slot")); text != "" {
		var err error
		c.slot, err = strconv.Atoi(text)
		if err != nil || c.slot < 0 || c.slot >= rules.MaxSeats {
			return c, badSlot
		}
	}
	return c, nil
}

func (t *Table) servePlayer(w http.ResponseWriter, r *http.Request) {
	slot, socket, conn := t.seatPlayer(w, r)
	if socket != nil {
		t.serve(socket, conn, t.config.Log.With(zap.Int("slot", slot)), func() {
			if t.seats[slot].socket == socket {
				t.seats[slot].socket = nil
			}
		})
	}
}

// seatPlayer holds the lock through the upgrade, so that a refusal can still be an HTTP answer.
func (t *Table) seatPlayer(w http.ResponseWriter, r *http.Request) (int, *ws.Conn, *match.Conn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c, refused := readClaim(r)
	slot, name := rules.None, ""
	if refused == nil {
		slot, name, refused = t.place(c)
	}
	if refused != nil {
		t.config.Log.Info("player refused", zap.String("why", refused.text))
		refused.send(w)
		return 0, nil, nil
	}
	socket, conn := t.connect(w, r, slot, "", func() {
		_ = t.run.Input(slot, crewrift.NameInput(name)) // the name is clean, and connect sees to an ended match
	})
	if socket != nil {
		if old := t.seats[slot].socket; old != nil {
			old.End(disconnect.Replaced, "another connection has taken over the seat")
		}
		t.seats[slot] = seat{name: name, claim: c, socket: socket}
		t.config.Log.Info("player connected", zap.Int("slot", slot), zap.String("name", name))
	}
	return slot, socket, conn
}

// place finds the slot and the name that a claim is good for.
func (t *Table) place(c claim) (slot int, name string, refused *refusal) {
	if t.game == nil {
		return 0, "", showingReplay
	}
	slot, refused = t.findSlot(c)
	if refused != nil {
		return 0, "", refused
	}
	held := t.seats[slot]
	name = cmp.Or(c.name, t.configuredName(slot))
	if name == "" && t.isTaken(slot) {
		name = held.name
	}
	for n := 1; name == ""; n++ {
		if unused := fmt.Sprint("Player", n); t.slotNamed(unused) == rules.None && !t.kicked[unused] {
			name = unused
		}
	}
	switch other := t.slotNamed(name); {
	case t.kicked[name]:
		return 0, "", wasKicked
	case held.house, t.isTaken(slot) && t.configuredToken(slot) == "" && !held.yieldsTo(c):
		return 0, "", slotTaken
	case t.isTaken(slot):
		return slot, held.name, nil
	case other != rules.None && t.configuredName(slot) == "":
		return 0, "", nameTaken
	}
	return slot, name, nil
}

// yieldsTo says whether a seat with no configured token goes to a new connection. That must come
// from the same machine with the same name and token. To cut a live one off, it needs a token and
// must have asked for this seat, since many bots may share one address and one made-up token.
func (s seat) yieldsTo(c claim) bool {
	same := s.claim.address == c.address && s.claim.name == c.name && sameSecret(s.claim.token, c.token)
	return same && (s.socket == nil || c.token != "" && (c.slot != rules.None || c.name != ""))
}

func (t *Table) findSlot(c claim) (int, *refusal) {
	tokens := t.config.File.Tokens
	owner := slices.IndexFunc(tokens, func(token string) bool { return token != "" && sameSecret(token, c.token) })
	slot := c.slot
	if slot == rules.None {
		slot = owner
	}
	if slot == rules.None && c.name != "" {
		slot = t.slotNamed(c.name)
	}
	switch {
	case slot >= len(t.seats):
		return 0, outsideRoster
	case c.slot != rules.None && t.configuredToken(slot) != "" && owner != slot:
		return 0, &refusal{http.StatusForbidden, fmt.Sprintf("Player token does not match configured slot %d.", slot)}
	case c.token != "" && cmp.Or(tokens...) != "" && (owner == rules.None || owner != slot):
		return 0, mismatch
	case slot == rules.None && t.config.File.ClosedRoster:
		return 0, mismatch
	case slot == rules.None:
		return t.openSlot(c)
	}
	name := t.configuredName(slot)
	wrongToken := t.configuredToken(slot) != "" && owner != slot
	wrongName := name != "" && c.name != name && (c.name != "" || owner != slot)
	if wrongToken || wrongName {
		return 0, mismatch
	}
	return slot, nil
}

// openSlot is the seat that a client without a slot has dropped from, or else the first free one.
func (t *Table) openSlot(c claim) (int, *refusal) {
	free := rules.None
	for slot, s := range t.seats {
		switch {
		case t.configuredName(slot) != "" || t.configuredToken(slot) != "":
		case t.isTaken(slot):
			if s.claim.slot == rules.None && s.yieldsTo(c) {
				return slot, nil
			}
		case free == rules.None:
			free = slot
		}
	}
	if free == rules.None {
		return 0, tableFull
	}
	return free, nil
}

// isTaken reports whether a slot has a house bot, a socket, or a dropped player still in the game.
func (t *Table) isTaken(slot int) bool {
	taken := t.seats[slot].house || t.seats[slot].socket != nil
	t.run.Inspect(func(games.Match, int) { taken = taken || t.game.Player(slot) != nil })
	return taken
}

// slotNamed is the slot that a name is configured for or in use at, or rules.None.
func (t *Table) slotNamed(name string) int {
	for slot, s := range t.seats {
		if t.configuredName(slot) == name || s.name == name && t.isTaken(slot) {
			return slot
		}
	}
	return rules.None
}

func (t *Table) configuredName(slot int) string { return crewrift.CleanName(t.config.File.Name(slot)) }

func (t *Table) configuredToken(slot int) string {
	if slot < len(t.config.File.Tokens) {
		return t.config.File.Tokens[slot]
	}
	return ""
}

func sameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
