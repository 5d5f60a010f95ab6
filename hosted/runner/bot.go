// Package runner plays hosted bots in worker processes, so that strangers' code never runs in its caller.
//
// A worker is this same program at the lowest priority, with nothing but two pipes. It holds a table and
// plays whole matches in lockstep (Pool.Play), or follows a live match's recording and sends back one bot's
// inputs (Pool.Attend). Policies, modules and trees run inside it and can make no system call. A program
// runs beside it, in a sandbox.
package runner

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/onnx"
	"github.com/arenad/arenad/internal/hint/spell"
)

// Limits on a bot. Those on a network are in package onnx, and those on a program's processes in sandbox.
const (
	MaxFileBytes     = 32 << 20
	maxUnzippedBytes = 128 << 20
	maxFrameSkip     = 1 << 10
	maxCommandBytes  = 1000

	loadTime       = 30 * time.Second // of CPU, to compile
	timeBank       = 5 * time.Second  // of CPU: see Job.Bank
	startupSeconds = 10               // of waiting for something other than the CPU, before asking for a match

	maxModuleBytes = 128 << 20 // of one seat's memory
	maxTurnBytes   = 256 << 10 // of output for one tick
	maxUnreadBytes = 8 << 20

	// A seat's inputs, and its log, may take a first amount and then a steady one.
	inputBurstBytes, inputBytesPerSecond = 64 << 10, 4 << 10
	logBurstBytes, logBytesPerSecond     = 1 << 20, 64 << 10
)

// Kind is what sort of file a bot is.
type Kind string

// The kinds.
const (
	Policy  Kind = "policy"  // an ONNX network
	Module  Kind = "module"  // a WASI command
	Tree    Kind = "tree"    // whatever a games.Programmable compiles
	Program Kind = "program" // a zip and a command
)

// Options are an author's choices. With the file, they decide how a bot plays.
type Options struct {
	Pick        string   `json:"pick,omitempty"`
	FrameSkip   int      `json:"frameSkip,omitempty"`   // a policy's ticks for each decision; 0 is 1
	Observation string   `json:"observation,omitempty"` // a policy's; empty for the first that fits
	Actions     string   `json:"actions,omitempty"`     // the same
	Run         string   `json:"run,omitempty"`         // a program's command
	Args        []string `json:"args,omitempty"`        // for games.Programmable.Compile
}

// A Bot is a file with its options.
type Bot struct {
	// Key is the same for the same game, bytes and options.
	Key     string
	Kind    Kind
	Options Options
	// Read gives the file. It is called only when a worker has not got it already.
	Read func() ([]byte, error)
}

// NewBot tells a file's kind by its content, and checks that the options suit it. Its error is for the author.
func NewBot(game games.Game, file []byte, options Options) (*Bot, error) {
	kind, err := kindFor(game, file, options)
	if err != nil {
		return nil, err
	}
	if kind == Policy && onnx.Is(file) {
		options, err = options.completedBy(file)
		if err != nil {
			return nil, err
		}
	}
	options, err = options.checked(game.Info(), kind)
	if err != nil {
		return nil, err
	}
	described, _ := json.Marshal([]any{game.Info().Name, options}) // plain values always encode
	hash := sha256.New()
	hash.Write(described)
	hash.Write(file)
	read := func() ([]byte, error) { return file, nil }
	return &Bot{Key: hex.EncodeToString(hash.Sum(nil)), Kind: kind, Options: options, Read: read}, nil
}

// KindOf tells a file's kind by its content, in any game. Any other zip is a Program, and any other file has no kind.
func KindOf(file []byte) Kind {
	archive, notZip := openZip(file)
	switch {
	case bytes.HasPrefix(file, []byte("\x00asm")):
		return Module
	case onnx.Is(file), notZip == nil && isZippedNetwork(archive):
		return Policy
	case notZip == nil:
		return Program
	}
	return ""
}

func kindFor(game games.Game, file []byte, options Options) (Kind, error) {
	_, programmable := game.(games.Programmable)
	archive, notZip := openZip(file)
	switch kind := KindOf(file); {
	case len(file) == 0:
		return "", errors.New("the file is empty")
	case len(file) > MaxFileBytes:
		return "", fmt.Errorf("the file is over %d MB", MaxFileBytes>>20)
	case options.Run != "" && notZip != nil:
		return "", errors.New("--run is for a program, whose files come as a zip, and this is not one")
	case options.Run != "":
		return Program, nil
	case kind == Module || kind == Policy:
		return kind, nil
	case notZip == nil && slices.ContainsFunc(archive.File, isCheckpoint):
		return "", errors.New("this is a saved PyTorch or Stable-Baselines3 model: export it to ONNX first")
	case programmable:
		return Tree, nil
	case notZip == nil:
		return "", errors.New("a zip is a program, which needs its command, such as --run 'python3 bot.py'")
	}
	return "", errors.New("the file is not an ONNX policy, a WebAssembly module or the zip of a program")
}

// isZippedNetwork reports whether a zip has a network, and no script that might be the one to load it.
func isZippedNetwork(archive *zip.Reader) bool {
	return slices.ContainsFunc(archive.File, isNetwork) &&
		!slices.ContainsFunc(archive.File, func(entry *zip.File) bool {
			return slices.Contains([]string{".py", ".js", ".mjs", ".sh"}, path.Ext(entry.Name))
		})
}

func openZip(file []byte) (*zip.Reader, error) {
	return zip.NewReader(bytes.NewReader(file), int64(len(file)))
}

// isNetwork passes over the hidden twin that macOS zips with each file.
func isNetwork(entry *zip.File) bool {
	return strings.EqualFold(path.Ext(entry.Name), ".onnx") && !strings.HasPrefix(path.Base(entry.Name), ".")
}

func isCheckpoint(entry *zip.File) bool {
	return path.Base(entry.Name) == "policy.pth" || path.Base(entry.Name) == "data.pkl"
}

// checked also writes each option in one way, so that equal choices make equal keys.
func (o Options) checked(game *games.Info, kind Kind) (Options, error) {
	o.Observation = strings.ToLower(o.Observation)
	o.Actions = strings.ToLower(o.Actions)
	if o.FrameSkip == 1 {
		o.FrameSkip = 0
	}
	switch {
	case kind != Policy && (o.FrameSkip != 0 || o.Observation != "" || o.Actions != ""):
		return o, fmt.Errorf("--frame-skip, --observation and --actions are for a policy, and this is a %s", kind)
	case o.FrameSkip < 0 || o.FrameSkip > maxFrameSkip:
		return o, fmt.Errorf("--frame-skip must be from 1 to %d, not %d", maxFrameSkip, o.FrameSkip)
	case kind != Tree && len(o.Args) > 0:
		return o, fmt.Errorf("unexpected %.40q for a %s", o.Args[0], kind)
	case len(o.Run) > maxCommandBytes:
		return o, fmt.Errorf("--run is over %d bytes", maxCommandBytes)
	case o.Pick == "":
		return o, nil
	case len(game.Picks) == 0:
		return o, fmt.Errorf("%s has nothing to pick", game.Name)
	}
	pick, err := spell.Choose("pick", o.Pick, game.Picks)
	if err != nil {
		return o, err
	}
	o.Pick = game.Picks[pick]
	return o, nil
}

// SeatsOf is how many seats one bot plays: a whole side, or one seat where sides are secret, so that
// its copies cannot signal to each other.
func SeatsOf(game *games.Info) int {
	if game.DealsSides {
		return 1
	}
	return game.Seats / 2
}
