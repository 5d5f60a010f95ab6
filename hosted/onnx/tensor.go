package onnx

import (
	"slices"
	"strconv"
)

// tensor is a value in the network. Its shape and its place in memory are fixed when the file is loaded.
// Whole numbers and truth values are held as float32 too, which is exact for any index within maxValues.
type tensor struct {
	shape    []int
	data     []float32
	whole    bool
	constant bool // it does not depend on the network's inputs
}

func checkRank(shape []int) {
	if len(shape) > maxRank {
		fail("a tensor has over %d dimensions", maxRank)
	}
}

// size is the number of elements of a shape.
func size(shape []int) int {
	count, bound := 1, 1
	for _, length := range shape {
		if length < 0 || length > maxValues || bound*length > maxValues {
			fail("a tensor cannot have the shape %v: the most is %d elements", shape, maxValues)
		}
		count *= length
		bound *= max(length, 1)
	}
	return count
}

// strides is how far apart neighbours lie along each axis.
func strides(shape []int) []int {
	steps := make([]int, len(shape))
	for axis := range shape {
		steps[axis] = size(shape[axis+1:])
	}
	return steps
}

// axis turns an axis that may count from the end into an index below rank.
func axis(given, rank int) int {
	if given < -rank || given >= rank {
		fail("there is no axis %d among %d", given, rank)
	}
	return (given + rank) % rank
}

// integers reads a tensor that decides a shape. One that is left out gives nil.
func (t *tensor) integers() []int {
	if t == nil {
		return nil
	}
	if !t.constant {
		fail("a shape may not depend on the observation")
	}
	if len(t.data) > maxPorts {
		fail("a list of %d lengths or axes is too long", len(t.data))
	}
	const bound = 1 << 40 // stands for the largest int64, by which exporters mean "to the end"
	values := make([]int, len(t.data))
	for i, value := range t.data {
		values[i] = int(max(-bound, min(value, bound)))
	}
	return values
}

// reshaped is the same elements in another shape.
func (t *tensor) reshaped(shape []int) *tensor {
	checkRank(shape)
	if size(shape) != len(t.data) {
		fail("the shape %v cannot become %v", t.shape, shape)
	}
	return &tensor{shape: shape, data: t.data, whole: t.whole, constant: t.constant}
}

// broadcast is the shape that two shapes stretch to.
func broadcast(a, b []int) []int {
	if len(a) < len(b) {
		a, b = b, a
	}
	shape := slices.Clone(a)
	for i, length := range b {
		at := len(a) - len(b) + i
		switch {
		case shape[at] == 1:
			shape[at] = length
		case length != 1 && length != shape[at]:
			fail("the shapes %v and %v do not fit each other", a, b)
		}
	}
	return shape
}

// readTensor reads a TensorProto.
func (c *compiler) readTensor(message []byte) *tensor {
	kind := elementKind(child(message, 2).scalar)
	t := &tensor{whole: kind.whole(), constant: true}
	var wholes []int
	external := map[string]string{}
	for f := range fields(message) {
		switch f.number {
		case 1:
			t.shape = f.appendInts(t.shape)
			checkRank(t.shape)
		case 4, 9, 10:
			c.spendMemory(len(f.bytes) / elementBytes[kind])
			t.data = kind.appendRaw(t.data, f.bytes)
		case 5, 7:
			wholes = f.appendInts(wholes)
		case 13:
			external[string(child(f.bytes, 1).bytes)] = string(child(f.bytes, 2).bytes)
		}
	}
	c.spendMemory(len(wholes))
	for _, value := range wholes {
		t.data = append(t.data, float32(value))
	}
	if len(external) > 0 {
		c.spendMemory(size(t.shape))
		t.data = kind.appendRaw(nil, c.externalBytes(external, size(t.shape)*elementBytes[kind]))
	}
	if len(t.data) != size(t.shape) {
		fail("a weight of the shape %v has %d elements", t.shape, len(t.data))
	}
	return t
}

// externalBytes finds weights that an exporter has put in a file of their own.
func (c *compiler) externalBytes(where map[string]string, length int) []byte {
	name := where["location"]
	file, found := c.beside[name]
	if !found {
		fail("its weights are in another file, %.80q: zip the two together, or export with external_data=False", name)
	}
	offset, _ := strconv.Atoi(where["offset"]) // 0 if left out
	if offset < 0 || offset > len(file)-length {
		fail("%.80q is too short to be this network's weights", name)
	}
	return file[offset : offset+length]
}
