package onnx

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file reads the few fields of onnx.proto that evaluation needs. The numbers are its field numbers.

// field is one field of a protobuf message.
type field struct {
	number protowire.Number
	wire   protowire.Type
	scalar uint64
	bytes  []byte
}

// fields yields a message's fields in the order of the file.
func fields(message []byte) func(yield func(field) bool) {
	return func(yield func(field) bool) {
		for len(message) > 0 {
			var f field
			var size int
			f.number, f.wire, size = protowire.ConsumeTag(message)
			message = skip(message, size)
			switch f.wire {
			case protowire.VarintType:
				f.scalar, size = protowire.ConsumeVarint(message)
			case protowire.BytesType:
				f.bytes, size = protowire.ConsumeBytes(message)
			case protowire.Fixed32Type, protowire.Fixed64Type:
				size = protowire.ConsumeFieldValue(f.number, f.wire, message)
				f.bytes = message[:max(size, 0)]
			default:
				size = -1
			}
			message = skip(message, size)
			if !yield(f) {
				return
			}
		}
	}
}

func skip(message []byte, size int) []byte {
	if size < 0 {
		fail("the file is damaged or cut short")
	}
	return message[size:]
}

// child is the first field with a number, at each step of a path into a message.
func child(message []byte, path ...protowire.Number) field {
	found := field{bytes: message}
	for _, number := range path {
		message, found = found.bytes, field{}
		for f := range fields(message) {
			if f.number == number {
				found = f
				break
			}
		}
	}
	return found
}

// appendInts reads a repeated integer, packed or not.
func (f field) appendInts(dst []int) []int {
	if f.wire == protowire.VarintType {
		return append(dst, int(f.scalar))
	}
	for rest := f.bytes; len(rest) > 0; {
		value, size := protowire.ConsumeVarint(rest)
		rest = skip(rest, size)
		dst = append(dst, int(value))
		if len(dst) > maxValues {
			fail("a list has over %d numbers", maxValues)
		}
	}
	return dst
}

// graph is a GraphProto.
type graph struct {
	nodes           []*node
	weights         map[string][]byte // TensorProtos, read when they are needed
	inputs, outputs []port
}

// port is a graph's input or output.
type port struct {
	name  string
	kind  elementKind
	shape []int // 0 where the file leaves a dimension open
}

func readGraph(message []byte) graph {
	g := graph{weights: map[string][]byte{}}
	for f := range fields(message) {
		switch f.number {
		case 1:
			g.nodes = append(g.nodes, readNode(f.bytes))
		case 5:
			g.weights[string(child(f.bytes, 8).bytes)] = f.bytes
		case 11:
			g.inputs = append(g.inputs, readPort(f.bytes))
		case 12:
			g.outputs = append(g.outputs, readPort(f.bytes))
		}
		if len(g.nodes)+len(g.weights)+len(g.inputs)+len(g.outputs) > maxNodes {
			fail("the network has over %d nodes and weights", maxNodes)
		}
	}
	return g
}

func readPort(message []byte) port {
	tensorType := child(message, 2, 1).bytes
	p := port{name: string(child(message, 1).bytes), kind: elementKind(child(tensorType, 1).scalar)}
	for dimension := range fields(child(tensorType, 2).bytes) {
		p.shape = append(p.shape, int(child(dimension.bytes, 1).scalar))
		checkRank(p.shape)
	}
	return p
}

// node is a NodeProto.
type node struct {
	operator        string
	inputs, outputs []string
	attributes      map[string][]byte // AttributeProtos
	started         bool              // its outputs are being worked out, or have been
}

func readNode(message []byte) *node {
	n := &node{attributes: map[string][]byte{}}
	domain := ""
	for f := range fields(message) {
		switch f.number {
		case 1:
			n.inputs = append(n.inputs, string(f.bytes))
		case 2:
			n.outputs = append(n.outputs, string(f.bytes))
		case 4:
			n.operator = string(f.bytes)
		case 5:
			n.attributes[string(child(f.bytes, 1).bytes)] = f.bytes
		case 7:
			domain = string(f.bytes)
		}
		if len(n.inputs)+len(n.outputs)+len(n.attributes) > maxPorts {
			fail("a node has over %d inputs, outputs and attributes", maxPorts)
		}
	}
	if domain != "" && domain != "ai.onnx" {
		n.operator = domain + "." + n.operator
	}
	return n
}

func (n *node) has(name string) bool { return n.attributes[name] != nil }

func (n *node) integer(name string, otherwise int) int {
	if !n.has(name) {
		return otherwise
	}
	return int(child(n.attributes[name], 3).scalar)
}

func (n *node) float(name string, otherwise float32) float32 {
	if !n.has(name) {
		return otherwise
	}
	if values := n.floats(name, 2); len(values) > 0 {
		return values[0]
	}
	return 0
}

func (n *node) floats(name string, number protowire.Number) (values []float32) {
	for f := range fields(n.attributes[name]) {
		if f.number == number {
			values = float32Kind.appendRaw(values, f.bytes)
		}
	}
	return values
}

func (n *node) text(name, otherwise string) string {
	if !n.has(name) {
		return otherwise
	}
	return string(child(n.attributes[name], 4).bytes)
}

func (n *node) integers(name string) (values []int) {
	for f := range fields(n.attributes[name]) {
		if f.number == 8 {
			values = f.appendInts(values)
		}
	}
	return values
}

func (n *node) texts(name string) (values []string) {
	for f := range fields(n.attributes[name]) {
		if f.number == 9 && len(values) < maxPorts {
			values = append(values, string(f.bytes))
		}
	}
	return values
}

// elementKind is a TensorProto.DataType.
type elementKind int

const (
	float32Kind elementKind = 1
	uint8Kind   elementKind = 2
	int8Kind    elementKind = 3
	int32Kind   elementKind = 6
	int64Kind   elementKind = 7
	boolKind    elementKind = 9
	float64Kind elementKind = 11
)

var elementBytes = map[elementKind]int{
	float32Kind: 4, uint8Kind: 1, int8Kind: 1, int32Kind: 4, int64Kind: 8, boolKind: 1, float64Kind: 8,
}

// whole reports whether the kind holds whole numbers. It refuses one that cannot be evaluated.
func (k elementKind) whole() bool {
	if elementBytes[k] == 0 {
		fail("element type %d is not supported: export the network in float32", k)
	}
	return k != float32Kind && k != float64Kind
}

func (k elementKind) appendRaw(dst []float32, raw []byte) []float32 {
	for size := elementBytes[k]; len(raw) >= size; raw = raw[size:] {
		var value float32
		switch k {
		case float32Kind:
			value = math.Float32frombits(binary.LittleEndian.Uint32(raw))
		case float64Kind:
			value = float32(math.Float64frombits(binary.LittleEndian.Uint64(raw)))
		case int32Kind:
			value = float32(int32(binary.LittleEndian.Uint32(raw)))
		case int64Kind:
			value = float32(int64(binary.LittleEndian.Uint64(raw)))
		case int8Kind:
			value = float32(int8(raw[0]))
		default:
			value = float32(raw[0])
		}
		dst = append(dst, value)
	}
	return dst
}
