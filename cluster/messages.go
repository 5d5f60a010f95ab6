package cluster

import (
	"bytes"
	"strconv"
	"strings"

	"go.uber.org/zap"

	"github.com/arenad/arenad/lobby"
)

// The kinds of message. The first four are binary, and start with a route or a match id and a zero
// byte; the rest are JSON. Nodes of neighbouring versions talk during an upgrade, unless the changelog
// says to stop them all, so kinds and fields are only added.
const (
	kindInput     byte = iota // home to host: one wire message
	kindFrames                // host to home: a tick's messages, each after its u32 length
	kindRecording             // host to home: more of the recording, for a mirror
	kindWatched               // host to a node that watches: the same

	kindEvent   // matchmaker or host to home
	kindView    // matchmaker to home: the lounge that later events refer to
	kindPace    // home to host: whether the reader is behind
	kindTable   // matchmaker to host
	kindRelease // matchmaker or host to home: a table came to nothing
	kindFollow  // to a host: feed my mirror
	kindNews    // to everybody
	kindReply

	// These are calls, which get a reply.
	kindAskMatchmaker // home to matchmaker
	kindAskSeat       // home to host
	kindClaim         // host to home
	kindResume        // home to any node
	kindRedeem        // any node to any other
	kindFind          // the same
	kindPlaying       // the same: in which matches this player has a seat
	kindKept          // the same: which seats are kept for this session
	kindAwait         // home to host: answered once a claimed session has been seated or released
)

// routeID names one wait of a session at the matchmaker, and the match that comes of it. Messages
// about an earlier one are ignored.
type routeID string

func newRouteID(session string, count int) routeID {
	return routeID(session + "/" + strconv.Itoa(count))
}

func (id routeID) session() string {
	session, _, _ := strings.Cut(string(id), "/")
	return session
}

// prefix starts a binary message.
func (id routeID) prefix() []byte { return append([]byte(id), 0) }

func (h handler) Receive(from string, kind byte, body []byte) {
	switch n := h.Node; kind {
	case kindInput, kindFrames, kindRecording, kindWatched:
		name, payload, _ := bytes.Cut(body, []byte{0})
		n.onRelayed(kind, routeID(name), payload)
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
	case kindAskMatchmaker:
		onCall(n, from, body, n.onAskMatchmaker)
	case kindAskSeat:
		onCall(n, from, body, n.onAskSeat)
	case kindClaim:
		onCall(n, from, body, n.onClaim)
	case kindAwait:
		onCall(n, from, body, n.onAwait)
	case kindResume:
		onCall(n, from, body, n.onResume)
	case kindPlaying:
		onCall(n, from, body, n.onPlaying)
	case kindKept:
		onCall(n, from, body, n.onKept)
	case kindRedeem:
		onCall(n, from, body, n.onRedeem)
	default:
		n.log.Warn("unknown kind of message from another node", zap.String("node", from), zap.Uint8("kind", kind))
	}
}

func (n *Node) onRelayed(kind byte, name routeID, payload []byte) {
	if kind == kindInput {
		if session := n.proxy(name).remoteSession(); session != nil {
			_ = session.Receive(payload) // the match counts bad input
		}
	} else if kind == kindWatched {
		n.onWatched(string(name), payload)
	} else if t := n.router(name); t != nil {
		t.deliver(kind, name, payload)
	}
}

func (n *Node) onNews(_ string, news lobby.News) {
	if matchmaker := n.currentMatchmaker(); matchmaker != nil {
		matchmaker.hear(news)
	}
	n.lobby.Hear(news)
}
