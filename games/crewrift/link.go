package crewrift

import (
	"fmt"
	"strconv"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/picture"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
)

// NewLink implements games.Match. Every link starts with a whole first frame.
func (m *Match) NewLink(slot int, format string, _ games.Counters) (games.Link, error) {
	switch {
	case slot < games.AllSeeing || slot >= len(m.seats):
		return nil, fmt.Errorf("there is no seat %d", slot)
	case format == "" || format == Sprite:
		return &link{match: m, slot: slot, screen: picture.NewScreen(m.game.Map, slot, picture.Sprite)}, nil
	case format == Bitscreen:
		return &link{match: m, slot: slot, screen: picture.NewScreen(m.game.Map, slot, picture.Bitscreen)}, nil
	case format == Rewards && slot == games.AllSeeing:
		return &rewardLink{game: m.game}, nil
	}
	return nil, fmt.Errorf("the format %.40q is neither %s nor %s", format, Sprite, Bitscreen)
}

// link takes the packets of both protocols, whichever it sends.
type link struct {
	match  *Match
	slot   int
	screen *picture.Screen
	debugs bool // the reader sends debug sprites of its own

	// A ready packet names no frame, so they are counted. Otherwise a bot that once missed a deadline
	// would answer each frame with the packet for an older one, and stay behind for good.
	unanswered int
	heardReady bool // since the latest frame
	readies    int  // in the latest message
}

// Receive reports the first thing wrong with a message. What came before that still counts.
func (l *link) Receive(dst, message []byte) (input []byte, answered bool, err error) {
	chatBytes, debugBytes := 0, 0
	l.readies = 0
	for packet, err := range scene.Packets(message) {
		if err == nil && packet.Type == scene.DebugSprites {
			err = checkRecords(packet.Data)
		}
		if err != nil {
			return dst, answered, err
		}
		_ = l.screen.Receive(packet) // it refuses only a flood of debug sprites, which costs the sender its echo
		if l.slot < 0 {
			continue
		}
		switch packet.Type {
		case scene.Ready:
			l.unanswered, l.heardReady = max(l.unanswered-1, 0), true
			answered = l.unanswered == 0
			l.readies++
		case scene.Buttons:
			dst = packet.Append(dst)
		case scene.Chat:
			packet.Data = packet.Data[:min(len(packet.Data), maxChatInput-chatBytes)]
			chatBytes += len(packet.Data)
			if len(packet.Data) > 0 {
				dst = packet.Append(dst)
			}
		case scene.DebugSprites:
			l.debugs, debugBytes = true, debugBytes+len(packet.Data)
			if len(packet.Data) > 0 && l.match.seats[l.slot].debugRecorded+debugBytes <= MaxDebugBytes {
				dst = packet.Append(dst)
			}
		}
	}
	return dst, answered, nil
}

// LastAnswer implements games.Answering.
func (l *link) LastAnswer() games.Answer { return games.Answer{Count: l.readies} }

// Presses implements games.Pressing.
func (*link) Presses(input []byte) bool {
	for packet, err := range scene.Packets(input) {
		if err == nil && (packet.Type == scene.Chat || packet.Type == scene.Buttons && packet.Buttons != 0) {
			return true
		}
	}
	return false
}

func (l *link) Observe(send func([]byte)) {
	// Whoever watches a seat in a replay is shown the debug sprites that its bot sent.
	if l.slot >= 0 && !l.debugs {
		if s := &l.match.seats[l.slot]; s.debugAt == l.match.steps-1 && len(s.debug) > 0 {
			_ = l.screen.Receive(scene.Packet{Type: scene.DebugSprites, Data: s.debug}) // checked by Input
		}
	}
	if l.heardReady {
		l.unanswered = 0 // a bot that has had a whole wait to catch up is one that skips frames
	}
	l.unanswered, l.heardReady = l.unanswered+1, false
	send(l.screen.Frame(l.match.game))
}

// rewardLink sends twelve lines of "KEY NAME TOTAL" for each player.
type rewardLink struct {
	game *rules.Game
	text []byte
}

func (*rewardLink) Receive(dst, _ []byte) ([]byte, bool, error) { return dst, false, nil }

func (l *rewardLink) Observe(send func([]byte)) {
	l.text = l.text[:0]
	for i := range l.game.Players {
		a := l.game.Account(&l.game.Players[i])
		for _, line := range [...]struct {
			key   string
			total int
		}{
			{"reward", a.Reward}, {"wins_imposter", a.ImposterWins}, {"wins_crewmate", a.CrewWins},
			{"games_imposter", a.ImposterGames}, {"games_crewmate", a.CrewGames}, {"kills",
				a.Kills}, {"tasks", a.Tasks},
			{"vote_players", a.PlayerVotes}, {"vote_skip", a.SkipVotes}, {"vote_timeout", a.MissedVotes},
			{"connect_timeout", a.ConnectTimeouts}, {"disconnect_timeout", a.DisconnectTimeouts},
		} {
			l.text = append(append(append(append(l.text, line.key...), ' '), a.Name...), ' ')
			l.text = append(strconv.AppendInt(l.text, int64(line.total), 10), '\n')
		}
	}
	send(l.text)
}
