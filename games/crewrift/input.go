package crewrift

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
)

// An input is a run of Sprite v1 client packets for buttons, chat and debug sprites. Or else it is
// one of these bytes, which come from the table's host: no Link makes them.
const (
	nameInput    = 0xF0 // followed by the name
	kickInput    = 0xF1
	restartInput = 0xF2
)

const (
	// MaxDebugBytes is how much of a seat's debug sprites a replay keeps.
	MaxDebugBytes = 1 << 20
	// maxChatInput leaves room for the bytes that the rules strip from a line.
	maxChatInput = 4 * rules.MaxChatBytes
	maxNameBytes = 64
)

// Trim implements games.Trimming.
func (*link) Trim(input []byte) []byte {
	kept := input[:0]
	for packet, err := range scene.Packets(input) {
		if err == nil && packet.Type != scene.DebugSprites {
			kept = packet.Append(kept)
		}
	}
	return kept
}

// NameInput names whoever is next admitted to a seat.
func NameInput(name string) []byte { return append([]byte{nameInput}, name...) }

// KickInput removes a seat's player from the table.
func KickInput() []byte { return []byte{kickInput} }

// RestartInput, from any seat, abandons the game for a new lobby with the next seed.
func RestartInput() []byte { return []byte{restartInput} }

// CleanName makes a name one short printable word, with underscores for its inner white space.
func CleanName(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return '_'
		case !unicode.IsPrint(r):
			return -1
		}
		return r
	}, strings.TrimSpace(name))
	return strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], "")
}

// Input implements games.Match.
func (m *Match) Input(slot int, input []byte) error {
	if len(input) > 0 && input[0] >= nameInput {
		return m.hostInput(slot, input[0], input[1:])
	}
	// All the packets are checked before any is applied, so that an error changes nothing.
	s := &m.seats[slot]
	debugBytes := 0
	packets := make([]scene.Packet, 0, 4)
	for packet, err := range scene.Packets(input) {
		if err == nil && packet.Type == scene.DebugSprites {
			debugBytes += len(packet.Data)
			err = checkRecords(packet.Data)
		}
		if err != nil {
			return err
		}
		packets = append(packets, packet)
	}
	if s.debugRecorded+debugBytes > MaxDebugBytes {
		return fmt.Errorf("the seat has sent more than %d bytes of debug sprites", MaxDebugBytes)
	}
	spoke := false
	for _, packet := range packets {
		switch packet.Type {
		case scene.Buttons:
			m.game.SetButtons(slot, rules.Buttons(packet.Buttons))
		case scene.Chat:
			// The chat packets of one message are joined, and the last message before a tick counts.
			if !spoke {
				s.chat, spoke = s.chat[:0], true
			}
			s.chat = append(s.chat, packet.Data...)
		case scene.DebugSprites:
			if s.debugAt != m.steps {
				s.debug, s.debugAt = s.debug[:0], m.steps
			}
			s.debug = append(s.debug, packet.Data...)
			s.debugRecorded = s.debugRecorded + len(packet.Data)
		}
	}
	return nil
}

func checkRecords(records []byte) error {
	for _, err := range scene.Records(records) {
		if err != nil {
			return fmt.Errorf("debug sprites: %w", err)
		}
	}
	return nil
}

func (m *Match) hostInput(slot int, kind byte, rest []byte) error {
	switch name := CleanName(string(rest)); {
	case kind == nameInput && name != "":
		m.seats[slot].name = name
	case kind == kickInput && len(rest) == 0:
		m.seats[slot].present = false
		m.game.Remove(slot)
	case kind == restartInput && len(rest) == 0:
		if m.game.Decided() {
			return errors.New("the last game has ended")
		}
		m.game.Restart()
	default:
		return fmt.Errorf("malformed input of type 0x%02x", kind)
	}
	return nil
}
