package tree

import (
	"slices"
	"strings"

	"github.com/arenad/arenad/games/botstrikes/kv3"
)

// Library is everything that a tree may name.
type Library struct {
	Nodes []Def
	// Keys are the read-only blackboard keys that the game fills. Keys[i] has slot GameSlot(i).
	Keys  []string
	Cvars map[string]float64 // by lower-case name
	// Config reads a config file, which is known to be a table with a default block.
	Config func(root *kv3.Value, file File) any
}

// Def defines a node type for the compiler, the checker and the reference alike.
type Def struct {
	Name  string // its prefix gives the class
	Keys  []Key  // without child, children and a condition's negated, which the class implies
	Doc   string
	Fails string // why its own check fails, for traces; of a condition, empty
	Lacks string // what the game does not have, if the node is about such a thing
	Cheat bool   // refused in rated play
	Build func(Args) Behavior

	passive      bool // it has state, but no effect of its own
	worksInCheck bool // an action that has done its work once it is checked
}

// Behavior is what a compiled node does. Every function is optional.
type Behavior struct {
	// Start runs in the first check pass since the node was reset.
	Start func(*Agent, *State)
	// Test is the node's own part of the check pass. If it passes, the child is checked.
	Test func(*Agent, *State) bool
	// Run takes the place of running the child, or of succeeding without one.
	Run func(*Agent, *State) Status
	// Reset runs when a node that has run finishes, fails its check or is interrupted.
	Reset func(*Agent, *State)
	// Needs has the game's own bits for what the node needs of it. Tree.Needs gathers them.
	Needs uint8

	// linkChildren takes the place of checking the child. It compiles that check, and returns its first step.
	linkChildren func(pass *step, fail exit) *step

	selects        bool // in place of Run: it runs the child that State.Index names
	keys           [2]Slot
	senses         uint8 // bits of Agent.Present that end the idling
	testsEmpty     bool  // in place of Test: the first key is empty
	idleWhileEmpty bool  // Test passes and does nothing while both keys are empty
}

// Sensor is a node whose test passes, and does nothing while its output is empty and Agent.Present has none of some
// bits.
func Sensor(output Slot, senses uint8, test func(*Agent, *State) bool) Behavior {
	return Behavior{Test: test, idleWhileEmpty: true, keys: [2]Slot{output}, senses: senses}
}

// Class is a family of node types.
type Class uint8

// The classes, in the order of the reference.
const (
	Composite Class = iota
	Subtree
	Decorator
	Condition
	Action
)

// Class is the family that the type's name puts it in.
func (d *Def) Class() Class {
	switch prefix, _, _ := strings.Cut(d.Name, "_"); prefix {
	case "subtree":
		return Subtree
	case "decorator":
		return Decorator
	case "condition":
		return Condition
	case "action":
		return Action
	}
	return Composite
}

// allKeys adds the keys that the class implies.
func (d *Def) allKeys() []Key {
	implied := []Key{{Name: "type", Type: textType}}
	switch d.Class() {
	case Composite:
		implied = append(implied, Key{Name: "children", Type: nodeType, Depth: 1, Required: true})
	case Condition:
		implied = append(implied, Bool("negated"), Key{Name: "child", Type: nodeType})
	case Decorator:
		implied = append(implied, Key{Name: "child", Type: nodeType})
	}
	return slices.Concat(d.Keys, implied)
}

// Type is what a node's key holds, as the reference names it.
type Type string

const (
	boolType     Type = "bool"
	intType      Type = "int"
	floatType    Type = "float"
	numberType   Type = "number"
	positionType Type = "position"
	enumType     Type = "enum"
	textType     Type = "text"
	stringType   Type = "string"
	operandType  Type = "value"
	paramType    Type = "int or text"
	keyType      Type = "key"
	domainType   Type = "domain"
	recordType   Type = "record"
	nodeType     Type = "node"
	ignoredType  Type = "ignored"
)

// Key describes one key of a node.
type Key struct {
	Name     string
	Type     Type
	Depth    int // how many arrays are around it
	Required bool
	Default  float64
	Values   []string // of an enum; the first is the default
	Fields   []Key    // of a record
}

// Bool is a key that holds 0 or 1.
func Bool(name string) Key { return Key{Name: name, Type: boolType} }

// Int is a key that holds a literal integer.
func Int(name string) Key { return Key{Name: name, Type: intType} }

// Float is a key that holds a literal number.
func Float(name string) Key { return Key{Name: name, Type: floatType} }

// Number is a key that holds a literal number, a cvar or a blackboard key.
func Number(name string) Key { return Key{Name: name, Type: numberType} }

// Position is a key that holds a literal position, a blackboard key or a map point's name.
func Position(name string) Key { return Key{Name: name, Type: positionType} }

// Text is a key that holds plain text.
func Text(name string) Key { return Key{Name: name, Type: textType} }

// String is a key that holds a 'literal', or a blackboard key with text in it.
func String(name string) Key { return Key{Name: name, Type: stringType} }

// Name is a key that holds the name of a blackboard key.
func Name(name string) Key { return Key{Name: name, Type: keyType} }

// Domain is a key that names shared state.
func Domain(name string) Key { return Key{Name: name, Type: domainType} }

// Ignored is a key that real trees have and that does nothing.
func Ignored(name string) Key { return Key{Name: name, Type: ignoredType} }

// Enum is a key that holds one of some names.
func Enum(name string, values ...string) Key { return Key{Name: name, Type: enumType, Values: values} }

// Record is a key that holds a table.
func Record(name string, fields ...Key) Key { return Key{Name: name, Type: recordType, Fields: fields} }

// Must makes the key required.
func (k Key) Must() Key { k.Required = true; return k }

// Or gives the key a default other than 0.
func (k Key) Or(value float64) Key { k.Default = value; return k }

// Array makes the key hold an array of what it held.
func (k Key) Array() Key { k.Depth++; return k }

// CoreNodes are the node types that need no game.
func CoreNodes() []Def { return slices.Concat(flowNodes, valueNodes, listNodes, teamNodes) }
