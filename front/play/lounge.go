package play

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"sync"

	"github.com/arenad/arenad/lobby"
)

const usualEntryBytes = 144

// viewCache encodes a view of the lounge once for all who are sent it.
type viewCache struct {
	mu     sync.Mutex
	latest *encodedView
}

// encodedView is a lounge message in pieces, since each receiver's leaves itself out.
type encodedView struct {
	view   *lobby.LoungeView
	once   sync.Once // most views are outdated before anybody can be sent them
	roster []byte    // every entry, each followed by a comma
	starts []int     // of each entry, and then the end
	chat   []byte
}

// of must be called as the views are announced, since only the latest is kept.
func (c *viewCache) of(view *lobby.LoungeView) *encodedView {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest == nil || c.latest.view != view {
		c.latest = &encodedView{view: view}
	}
	return c.latest
}

func (e *encodedView) encode() {
	view := e.view
	e.starts = make([]int, 1, len(view.Members)+1)
	e.roster = make([]byte, 0, usualEntryBytes*len(view.Members))
	for _, m := range view.Members {
		e.roster = appendMember(e.roster, m)
		e.starts = append(e.starts, len(e.roster))
	}
	type line struct {
		Username string `json:"username"`
		Message  string `json:"message"`
	}
	lines := make([]line, len(view.Chat))
	for i, said := range view.Chat {
		lines[i] = line{said.Username, said.Message}
	}
	e.chat, _ = json.Marshal(lines) // strings always encode
}

// appendMember escapes nothing: ids, handles and game names hold no character that needs it.
func appendMember(dst []byte, m lobby.Member) []byte {
	dst = append(append(dst, `{"id":"`...), m.ID...)
	dst = append(append(dst, `","name":"`...), m.Name...)
	dst = strconv.AppendInt(append(dst, `","cursor":`...), int64(m.Pick), 10)
	if m.Rating.Elo() == 0 {
		dst = append(dst, `,"elo":null`...)
	} else {
		dst = strconv.AppendInt(append(dst, `,"elo":`...), int64(m.Rating.Elo()), 10)
		dst = strconv.AppendFloat(append(dst, `,"eloMargin":`...), m.Rating.Margin(), 'f', 0, 64)
	}
	if m.Rating.Provisional() {
		dst = append(dst, `,"provisional":true`...)
	}
	if m.Hosted {
		dst = append(dst, `,"hosted":true`...)
	}
	dst = strconv.AppendBool(append(dst, `,"isBot":`...), m.Bot)
	dst = append(append(dst, `,"game":"`...), m.Game...)
	return append(dst, `"},`...)
}

func (e *encodedView) appendFor(dst []byte, receiverID string) []byte {
	e.once.Do(e.encode)
	dst = slices.Grow(dst, len(e.roster)+len(e.chat)+usualEntryBytes) // one entry's room covers the framing
	before, after := e.roster, []byte(nil)
	if self := slices.IndexFunc(e.view.Members, func(m lobby.Member) bool { return m.ID == receiverID }); self >= 0 {
		before, after = e.roster[:e.starts[self]], e.roster[e.starts[self+1]:]
	}
	dst = append(append(append(dst, `{"t":"lounge","roster":[`...), before...), after...)
	return append(append(append(bytes.TrimSuffix(dst, []byte(",")), `],"chat":`...), e.chat...), '}')
}
