// Package wire is SSH Fighter's messages: the input and state lines of bot protocol 2, a person's
// keys, and the JSON that describes the game to other programs.
package wire

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

// Why a line or a packed input was refused.
var (
	ErrNotJSON     = errors.New("the message is not valid JSON")
	ErrNotInput    = errors.New(`the message is not an object with "t":"input"`)
	ErrPackedInput = errors.New("the input is not two bytes of flags and motion")
)

// ParseInput reads an input line. No value is ever refused: each is read as JavaScript would.
// frame is that of the state which it answers, or 0 if it does not say.
func ParseInput(line []byte) (in rules.Input, frame int, err error) {
	// The string does not outlive this call, and spares a copy of every line.
	text := unsafe.String(unsafe.SliceData(line), len(line))
	if !gjson.Valid(text) {
		return rules.Input{}, 0, ErrNotJSON
	}
	in = rules.Input{Motion: rules.Neutral}
	isInput := false
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "t":
			isInput = value.Str == "input"
		case "frame":
			frame = int(min(max(value.Num, 0), math.MaxInt32))
		case "moveX":
			in.MoveX = sign(value)
		case "motion":
			in.Motion = rules.Neutral
			if value.Type == gjson.String {
				in.Motion = rules.ParseMotion(value.Str)
			}
		default:
			button := buttonNamed(key.Str)
			in.Buttons &^= button
			if truthy(value) {
				in.Buttons |= button
			}
		}
		return true
	})
	if !isInput {
		return rules.Input{}, 0, ErrNotInput
	}
	return in, frame, nil
}

func buttonNamed(name string) rules.Buttons {
	switch name {
	case "down":
		return rules.DownButton
	case "jump":
		return rules.JumpButton
	case "punch":
		return rules.PunchButton
	case "kick":
		return rules.KickButton
	case "throw":
		return rules.ThrowButton
	}
	return 0
}

func truthy(value gjson.Result) bool {
	return value.Type == gjson.True || value.Type == gjson.JSON || value.Num != 0 || value.Str != ""
}

func sign(value gjson.Result) int8 {
	number := value.Num
	if text := strings.TrimSpace(value.Str); text != "" && strings.Trim(text, "+-.0123456789eE") == "" {
		number, _ = strconv.ParseFloat(text, 64) // 0 if malformed, and an infinity if too large
	}
	switch {
	case number > 0 || value.Type == gjson.True:
		return +1
	case number < 0:
		return -1
	}
	return 0
}

// AppendInput packs an input into the two bytes that a match takes and a replay stores:
//
//	flags   bits 0-1 moveX + 1, then jump, down, punch, kick, throw
//	motion  a rules.Motion
func AppendInput(dst []byte, in rules.Input) []byte {
	return append(dst, Flags(in), byte(in.Motion))
}

// Flags is the first byte of a packed input.
func Flags(in rules.Input) byte { return byte(in.MoveX+1) | byte(in.Buttons)<<2 }

// UnpackInput reverses AppendInput.
func UnpackInput(packed []byte) (rules.Input, error) {
	if len(packed) != 2 || packed[0]&3 == 3 || packed[0]&0x80 != 0 || !rules.Motion(packed[1]).Valid() {
		return rules.Input{}, ErrPackedInput
	}
	return rules.Input{
		MoveX:   int8(packed[0]&3) - 1,
		Buttons: rules.Buttons(packed[0] >> 2),
		Motion:  rules.Motion(packed[1]),
	}, nil
}
