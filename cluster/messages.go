package cluster

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/lobby"
)

// The kinds of message. The first four are binary, and start with a trip or a match id and a zero byte; the rest
// are JSON. Nodes of neighbouring versions talk during an upgrade, so kinds and fields are only added.
const (
	kindInput   byte = iota // home to host: one wire message
	kindFrames              // host to home: a tick's messages, each after its u32 length
	kindTape                // host to home: more of the recording, for a mirror
	kindWatched             // host to a node that watches: the same

	kindEvent   // hall or host to home
	kindView    // hall to home: the lounge that later events refer to
	kindPace    // home to host: whether the reader is behind
	kindTable   // hall to host
	kindRelease // hall or host to home: a table came to nothing
	kindFollow  // to a host: feed my mirror
	kindNews    // to everybody
	kindReply

	// These are calls, which get a reply.
	kindAskHall // home to hall
	kindAskSeat // home to host
	kindClaim   // host to home
	kindResume  // home to any node
	kindRedeem  // any node to any other
	kindFind    // the same
	kindAwait   // home to host: answered once a claimed session has been seated or released
)

// callLimit is longer than a lobby waits for the database.
const callLimit = 4 * time.Second

// ErrAway is the answer when another node is needed and does not answer.
var ErrAway = &lobby.Error{Code: "bot_server_unavailable", Message: "the lobby cannot be reached just now: try again shortly", Wait: time.Second}

// trip names one visit of a session to the hall, and the match that comes of it. Messages about an
// earlier one are ignored.
type trip string

func newTrip(session string, count int) trip { return trip(session + "/" + strconv.Itoa(count)) }

func (t trip) session() string {
	session, _, _ := strings.Cut(string(t), "/")
	return session
}

// prefix starts a binary message.
func (t trip) prefix() []byte { return append([]byte(t), 0) }

// envelope wraps a call or its reply.
type envelope struct {
	Call    uint64          `json:",omitempty"` // 0 if no reply is wanted
	Body    json.RawMessage `json:",omitempty"`
	Refusal *lobby.Error    `json:",omitempty"`
}

type pending struct {
	to    string
	reply chan envelope
}

// calls are those that await their reply.
type calls struct {
	mu      sync.Mutex
	count   uint64
	waiting map[uint64]pending
}

func (c *calls) open(to string) (uint64, chan envelope) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count++
	c.waiting[c.count] = pending{to, make(chan envelope, 1)}
	return c.count, c.waiting[c.count].reply
}

func (c *calls) answer(reply envelope) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p, ok := c.waiting[reply.Call]; ok {
		delete(c.waiting, reply.Call)
		p.reply <- reply
	}
}

func (c *calls) fail(peer string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, p := range c.waiting {
		if p.to == peer {
			delete(c.waiting, id)
			p.reply <- envelope{Refusal: ErrAway}
		}
	}
}

func encode(message any) []byte {
	body, _ := json.Marshal(message) // plain data always encodes
	return body
}

func (n *Node) send(to string, kind byte, message any) bool {
	return n.mesh.Send(to, kind, encode(message))
}

// post is a call that wants no reply.
func (n *Node) post(to string, kind byte, request any) {
	n.send(to, kind, envelope{Body: encode(request)})
}

// call waits for a reply, which travels behind any events that the request causes. answer may be nil.
func (n *Node) call(to string, kind byte, request, answer any) error {
	id, replies := n.calls.open(to)
	giveUp := func() { n.calls.answer(envelope{Call: id, Refusal: ErrAway}) }
	if !n.send(to, kind, envelope{Call: id, Body: encode(request)}) {
		giveUp()
	}
	defer time.AfterFunc(callLimit, giveUp).Stop()
	reply := <-replies
	if reply.Refusal != nil {
		return reply.Refusal
	}
	if answer == nil {
		return nil
	}
	return json.Unmarshal(reply.Body, answer)
}

// askAll puts a question that at most one node can answer to all the others at once, so that a slow one holds up no
// other's answer. from is empty if none has answered.
func askAll[Answer any](n *Node, kind byte, request any) (from string, answer Answer) {
	type reply struct {
		from   string
		answer Answer
		err    error
	}
	others := n.others()
	replies := make(chan reply, len(others))
	for _, id := range others {
		go func() {
			r := reply{from: id}
			r.err = n.call(id, kind, request, &r.answer)
			replies <- r
		}()
	}
	for range others {
		if r := <-replies; r.err == nil {
			return r.from, r.answer
		}
	}
	return "", answer
}

// work is the part of a call that may wait.
type work func() (answer any, err error)

// onCall decodes a call. begin runs in the stream's order, and its work on a goroutine of its own.
func onCall[Request any](n *Node, from string, body []byte, begin func(from string, r Request) work) {
	on(n, from, body, func(_ string, call envelope) {
		on(n, from, call.Body, func(_ string, request Request) {
			finish := begin(from, request)
			go func() {
				answer, err := finish()
				refusal, ok := errors.AsType[*lobby.Error](err)
				if err != nil && !ok {
					n.log.Error("another node's request failed", zap.Error(err))
					refusal = ErrAway
				}
				if call.Call != 0 {
					n.send(from, kindReply, envelope{Call: call.Call, Body: encode(answer), Refusal: refusal})
				}
			}()
		})
	})
}

// done is work that has nothing left to do.
func done(err error) work { return func() (any, error) { return nil, err } }

func on[Message any](n *Node, from string, body []byte, handle func(from string, m Message)) {
	var message Message
	if err := json.Unmarshal(body, &message); err != nil {
		n.log.Error("unreadable message from another node", zap.String("node", from), zap.Error(err))
		return
	}
	handle(from, message)
}

func (h handler) Receive(from string, kind byte, body []byte) {
	switch n := h.Node; kind {
	case kindInput, kindFrames, kindTape, kindWatched:
		name, payload, _ := bytes.Cut(body, []byte{0})
		n.onRelayed(kind, trip(name), payload)
	case kindEvent:
		on(n, from, body, n.onEvent)
	case kindView:
		on(n, from, body, func(from string, view *lobby.LoungeView) { n.views[from] = view })
	case kindPace:
		on(n, from, body, n.onPace)
	case kindTable:
		on(n, from, body, func(_ string, t table) { go n.host(t) })
	case kindRelease:
		on(n, from, body, n.onRelease)
	case kindFollow:
		on(n, from, body, n.onFollow)
	case kindFind:
		onCall(n, from, body, n.onFind)
	case kindNews:
		on(n, from, body, n.onNews)
	case kindReply:
		on(n, from, body, func(_ string, reply envelope) { n.calls.answer(reply) })
	case kindAskHall:
		onCall(n, from, body, n.onAskHall)
	case kindAskSeat:
		onCall(n, from, body, n.onAskSeat)
	case kindClaim:
		onCall(n, from, body, n.onClaim)
	case kindAwait:
		onCall(n, from, body, n.onAwait)
	case kindResume:
		onCall(n, from, body, n.onResume)
	case kindRedeem:
		onCall(n, from, body, n.onRedeem)
	default:
		n.log.Warn("unknown kind of message from another node", zap.String("node", from), zap.Uint8("kind", kind))
	}
}

func (n *Node) onRelayed(kind byte, name trip, payload []byte) {
	if kind == kindInput {
		if session := n.envoy(name).standIn(); session != nil {
			_ = session.Receive(payload) // the match counts bad input
		}
	} else if kind == kindWatched {
		n.onWatched(string(name), payload)
	} else if t := n.traveller(name); t != nil {
		t.deliver(kind, name, payload)
	}
}

func (n *Node) onNews(_ string, news lobby.News) {
	if news.Journaled != nil {
		for _, t := range n.allTravellers() {
			t.noteJournaled(news.Journaled)
		}
		return
	}
	n.lobby.Hear(news)
	if hall := n.currentHall(); hall != nil {
		hall.hear(news)
	}
}
