// Package tree compiles and runs behavior trees in the KV3 format of Counter-Strike 2.
//
// It holds the nodes that need no game: control flow, the blackboard, lists and shared state. A
// game adds its own through a Library. A Tree is immutable and shared; each bot runs it through an
// Agent. Lengths and axes are the files' own, and time is counted in ticks.
package tree

import (
	"fmt"
	"math"
	"strings"

	"github.com/arenad/arenad/games/botstrikes/kv3"
)

// TickRate is how many times a second a tree runs.
const TickRate = 64

// Limits on one tree. The first four count with subtrees expanded.
const (
	MaxNodes   = 20_000
	MaxDepth   = 256
	maxValues  = 200_000 // numbers, strings and records under the nodes' keys
	MaxNames   = 4096    // distinct keys, tokens and other names
	MaxFiles   = 256
	MaxBytes   = 4 << 20 // all files together
	maxText    = 256     // bytes in one string
	MaxEntries = 64      // in one list
	MaxSteps   = 20_000  // for one bot in one tick
)

// Ticks converts seconds, to at most a day and never below zero.
func Ticks(seconds float64) int32 {
	return int32(math.Round(min(max(seconds, 0), 86_400) * TickRate))
}

// Status is what a node reports from the run pass.
type Status uint8

// The three results.
const (
	Running Status = iota
	Success
	Failure
)

// Tree is a compiled tree file with its subtrees and config.
type Tree struct {
	Kind   FileKind // of File; other than TreeFile only from Check
	File   string   // its path in the bundle
	Files  []string // every file that it was made from
	Config any      // what Library.Config made of the config file
	Nodes  []*Node  // in the order of the file; the first is the root
	Places []Place  // for a map to check
	Needs  uint8    // of all its nodes

	firstStep *step   // of the check pass
	parents   []int32 // by id; the root is its own

	names    []string        // by slot, as first written, and safe to print
	slots    map[string]Slot // by lower-case name
	read     map[Slot]bool
	lists    []Slot // the slots that some node writes
	cheat    *Node
	watches  []func(*Agent) // run after every tick, for nodes that need a history
	gameKeys int
}

// Place is a position that a tree states outright, or a name that only the map can explain.
type Place struct {
	Word  *Word
	Floor bool // a bot is sent to stand there
	Where Where
}

// Reads reports whether any node reads a slot, so a game can skip the keys that nobody wants.
func (t *Tree) Reads(slot Slot) bool { return t.read[slot] }

// Word makes a text value at run time.
func (t *Tree) Word(text string) *Word {
	folded := strings.ToLower(text)
	return &Word{Text: text, Folded: folded, slot: t.slots[folded]}
}

// CheckRated returns an error if the tree holds a node that rated play refuses.
func (t *Tree) CheckRated() error {
	if t.cheat == nil {
		return nil
	}
	return Diagnostic{Error, t.cheat.Where, t.cheat.Def.Name + " is a cheat, so the tree is refused in rated play"}
}

// Node is one node of a compiled tree. Each inclusion of a subtree has nodes of its own.
type Node struct {
	// What the run pass reads comes first, in one cache line. It skips to the first node from here down that has a
	// part in it.
	run     func(*Agent, *State) Status // that node's; may be nil
	runID   int32                       // that node's id
	runCost int32                       // the nodes down to that one
	id, end int32                       // the node and its descendants are Tree.Nodes[id:end]
	choices []*Node                     // its children, if that node is a selector
	child   *Node                       // the only child, unless this is a composite

	Behavior
	Children   []*Node
	childSteps []*step // of a sequencer: where each child's check begins
	negated    bool    // of a condition
	plain      bool    // nothing here or below has state or acts, so the run pass only succeeds
	watches    bool    // nothing here or below acts or draws, so checking it again is harmless
	Parent     *Node
	Def        *Def
	Where      Where
	source     *kv3.Value
}

// Where is a place in a bundle, and how the tree got there.
type Where struct {
	File string
	kv3.Pos
	From *Where // the subtree node that included the file, or nil
}

func (w Where) String() string {
	if w.Line == 0 {
		return w.File
	}
	return fmt.Sprintf("%s:%d:%d", w.File, w.Line, w.Column)
}

// Severity is how much a diagnostic matters.
type Severity uint8

// Only an Error stops a tree from loading.
const (
	Note Severity = iota
	Warning
	Error
)

func (s Severity) String() string { return [...]string{"note", "warning", "error"}[s] }

// Diagnostic is something that a tree's author should know.
type Diagnostic struct {
	Severity Severity
	Where    Where
	Message  string
}

func (d Diagnostic) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%v: %v: %s", d.Where, d.Severity, d.Message)
	for from := d.Where.From; from != nil; from = from.From {
		fmt.Fprintf(&text, "\n\tincluded from %v", from)
	}
	return text.String()
}
