package botstrikes

import (
	"fmt"
	"slices"

	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

const (
	maxPending = 64 // commands kept for prediction: a round trip of a second
	maxUnread  = 64 // lines of chat; past it the oldest are lost
	// maxDepth is how many commands may wait at the server. More is only delay, left by a hiccup.
	maxDepth = 3
)

// clientState is a client without its connection: it turns messages into observations, and actions into
// messages.
type clientState struct {
	world *maps.Map // nil if the map is unknown, and then only the view is predicted

	observation Observation
	newest      wire.Snapshot
	fresh       bool // newest has not been observed
	unread      []Message
	nextEvent   uint16
	heardEvent  bool // nextEvent is known

	packet    wire.Commands
	last      wire.UserCmd   // the newest command
	pending   []wire.UserCmd // not yet acknowledged, oldest first
	owes      bool           // no command has answered the observation
	trimmedAt uint32         // the sequence that must be applied before the depth is looked at again
	message   []byte         // scratch
}

// hear takes a message from the server. Ticks and event ids run on from one match to the next.
func (m *clientState) hear(message []byte) error {
	if message[0] == wire.TypeChat {
		return m.hearChat(message)
	}
	var s wire.Snapshot
	if err := s.Decode(message); err != nil {
		return err
	}
	if s.Player.Tick < m.newest.Player.Tick {
		return nil // overtaken on the way
	}
	if m.fresh { // these are sent only once, unlike events
		s.TracerCount += uint8(copy(s.Tracers[s.TracerCount:], m.newest.TracerList()))
		s.GunshotCount += uint8(copy(s.Gunshots[s.GunshotCount:], m.newest.GunshotList()))
	}
	m.newest, m.fresh = s, true
	return nil
}

func (m *clientState) hearChat(message []byte) error {
	var heard wire.ChatHeard
	if err := heard.Decode(message); err != nil {
		return err
	}
	line := Message{From: heard.From, Scope: heard.Scope}
	copy(line.Text[:], heard.Text)
	if len(m.unread) == maxUnread {
		m.unread = slices.Delete(m.unread, 0, 1)
	}
	m.unread = append(m.unread, line)
	return nil
}

// observe turns the newest snapshot into the observation.
func (m *clientState) observe() {
	o := &m.observation
	o.Snapshot = m.newest
	o.Joined = true
	o.ServerPosition = m.newest.Player.Position
	m.fresh, m.owes = false, true

	o.EventCount = uint8(len(slices.DeleteFunc(o.EventList(), func(e wire.Event) bool {
		return m.heardEvent && int16(e.ID-m.nextEvent) < 0
	})))
	if o.EventCount > 0 {
		m.nextEvent, m.heardEvent = o.Events[o.EventCount-1].ID+1, true
	}
	o.Chat = [MaxChat]Message{}
	o.ChatCount = uint8(copy(o.Chat[:], m.unread))
	m.unread = slices.Delete(m.unread, 0, int(o.ChatCount))
	m.predict()
}

func (m *clientState) predict() {
	o := &m.observation
	m.pending = slices.DeleteFunc(m.pending, func(cmd wire.UserCmd) bool { return cmd.Sequence <= o.Player.CommandAck })
	if !o.HasMotor { // the server takes such a seat's view as given, and does not send it back
		physics.Drive(&o.Motor, m.last, false)
	}
	for _, cmd := range m.pending {
		if m.world == nil {
			physics.Drive(&o.Motor, cmd, o.HasMotor)
		} else {
			physics.Predict(m.world.Level, &o.Snapshot, cmd)
		}
	}
	o.Player.Weapon = m.newest.Player.Weapon // its timers are the server's
	o.Eye = physics.Eye(o.Player.Position, o.Player.Crouched)
	o.Yaw = o.Motor.Yaw.Degrees()
	o.Pitch = o.Motor.Pitch.Degrees()
	o.Unacknowledged = uint8(len(m.pending))
}

// act makes the packet that answers the observation, or nil if one has already. One packet a
// snapshot keeps a client within the protocol's budget, and in step with a lockstep server.
func (m *clientState) act(action Action) ([]byte, error) {
	if err := checkAction(action); err != nil || !m.owes {
		return nil, err
	}
	m.owes = false
	seen := &m.observation.Player
	cmd := wire.UserCmd{
		Sequence: m.last.Sequence + 1, Buttons: action.Keys, Weapon: action.Weapon,
		Yaw: wire.YawOf(action.Yaw), Pitch: wire.PitchOf(action.Pitch), ViewTick: uint16(seen.Tick),
	}
	tooDeep := seen.InputDepth > maxDepth && seen.CommandAck >= m.trimmedAt && m.packet.Count > 0
	if tooDeep && cmd.Buttons == m.last.Buttons && cmd.Weapon == m.last.Weapon {
		m.trimmedAt = cmd.Sequence // leaving this one out loses no press
	} else {
		if len(m.pending) == maxPending {
			m.pending = slices.Delete(m.pending, 0, 1)
		}
		m.last = cmd
		m.pending = append(m.pending, cmd)
		m.packet.Push(cmd)
	}
	m.packet.SnapshotAck = seen.Tick
	m.message = m.packet.Append(m.message[:0])
	return m.message, nil
}

func checkAction(a Action) error {
	if a.Keys&^wire.AllButtons != 0 {
		return fmt.Errorf("keys %#x hold a bit that is no key", uint16(a.Keys))
	}
	if a.Weapon > wire.Knife {
		return fmt.Errorf(
			"there is no weapon %d: 0 keeps the current one, 1 is the rifle, 2 the pistol and 3 the knife", a.Weapon)
	}
	return nil
}

func (m *clientState) say(scope wire.Scope, text string) ([]byte, error) {
	line := wire.ChatSay{Scope: scope, Text: []byte(text)}
	if err := line.Validate(); err != nil {
		return nil, fmt.Errorf("chat is 1 to %d bytes of UTF-8, not all spaces and without control characters: %w",
			wire.MaxChatBytes, err)
	}
	m.message = line.Append(m.message[:0])
	return m.message, nil
}
