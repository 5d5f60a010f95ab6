package cluster

import (
	"encoding/json"
	"errors"
	"iter"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/lobby"
)

// callLimit is longer than a lobby waits for the database.
const callLimit = 4 * time.Second

// ErrAway is the answer when another node is needed and does not answer.
var ErrAway = &lobby.Error{
	Code: "bot_server_unavailable", Wait: time.Second,
	Message: "the lobby cannot be reached just now: try again shortly",
}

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
	sent := n.send(to, kind, envelope{Call: id, Body: encode(request)})
	if !sent {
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

// askAll puts a question to all the other nodes at once, so that a slow one holds up no other's answer.
// It yields those that do not refuse, as they answer.
func askAll[Answer any](n *Node, kind byte, request any) iter.Seq2[string, Answer] {
	type reply struct {
		from   string
		answer Answer
		err    error
	}
	return func(yield func(string, Answer) bool) {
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
			r := <-replies
			if r.err == nil && !yield(r.from, r.answer) {
				return
			}
		}
	}
}

// askAny is askAll for a question that at most one node can answer. from is empty if none has.
func askAny[Answer any](n *Node, kind byte, request any) (from string, answer Answer) {
	for from, answer = range askAll[Answer](n, kind, request) {
		break
	}
	return from, answer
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
