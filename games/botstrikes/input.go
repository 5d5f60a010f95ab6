package botstrikes

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// An input is what a replay stores for a seat: records that each start with a tag.
//
//	tagCommand  a UserCmd, up to wire.MaxCommands of them
//	tagCheats   flags u8, then x, y and z as f32
//	tagChat     the rest of a ChatSay message, which comes last
//
// A command's Sequence and ViewTick are stored less the match's tick, so that a player who holds
// still repeats the same bytes.
const (
	tagCommand = 1
	tagCheats  = 2
	tagChat    = wire.TypeChat

	commandBytes = wire.CommandBytes
	cheatsBytes  = 13
)

// The flags of a cheats record.
const (
	cheatTeleport = 1 << iota
	cheatRefill
	cheatSuicide
)

var errBadInput = errors.New("not a BotStrikes input")

type input struct {
	commands wire.Commands
	cheats   sim.Cheats
	say      wire.ChatSay // without text if there is none
}

// appendCommand changes cmd to its stored form.
func appendCommand(dst []byte, cmd *wire.UserCmd, tick uint32) []byte {
	cmd.Sequence -= tick
	cmd.ViewTick -= uint16(tick)
	return cmd.Append(append(dst, tagCommand))
}

func appendCheats(dst []byte, cheats sim.Cheats) []byte {
	var flags byte
	for i, on := range [...]bool{cheats.Teleport, cheats.Refill, cheats.Suicide} {
		if on {
			flags |= 1 << i
		}
	}
	dst = append(dst, tagCheats, flags)
	for _, metres := range [...]float32{cheats.To.X, cheats.To.Y, cheats.To.Z} {
		dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(metres))
	}
	return dst
}

func decodeCheats(record []byte) sim.Cheats {
	metres := func(i int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(record[1+4*i:])) }
	cheats := sim.Cheats{Refill: record[0]&cheatRefill != 0, Suicide: record[0]&cheatSuicide != 0}
	to := (geom.Vec{X: metres(0), Y: metres(1), Z: metres(2)})
	if record[0]&cheatTeleport != 0 && to.Len() < 2*level.MaxCoordinate {
		cheats.Teleport, cheats.To = true, to
	}
	return cheats
}

func (in *input) decode(data []byte, tick uint32) error {
	for len(data) > 0 {
		switch tag, rest := data[0], data[1:]; {
		case tag == tagCommand && len(rest) >= commandBytes && in.commands.Count < wire.MaxCommands:
			cmd := &in.commands.Cmds[in.commands.Count]
			if err := cmd.Decode(rest[:commandBytes]); err != nil {
				return err
			}
			cmd.Sequence += tick
			cmd.ViewTick += uint16(tick)
			in.commands.Count++
			data = rest[commandBytes:]
		case tag == tagCheats && len(rest) >= cheatsBytes:
			in.cheats = decodeCheats(rest)
			data = rest[cheatsBytes:]
		case tag == tagChat:
			return in.say.Decode(data)
		default:
			return errBadInput
		}
	}
	return nil
}
