package onnx

import (
	"math"
	"slices"
)

// shapeOperators make constants, or move elements without changing them.
var shapeOperators = map[string]operator{
	"Concat":          concat,
	"Constant":        constant,
	"ConstantOfShape": constantOfShape,
	"Dropout":         func(c *call) { c.give(c.in(0)) },
	"Expand":          func(c *call) { c.give(c.stretched(c.in(0), broadcast(c.in(0).shape, c.in(1).integers()))) },
	"Flatten":         flatten,
	"Gather":          gather,
	"Identity":        func(c *call) { c.give(c.in(0)) },
	"Pad":             pad,
	"Range":           sequence,
	"Reshape":         reshape,
	"Shape":           shapeOf,
	"Size":            func(c *call) { c.give(c.wholes(len(c.in(0).data)).reshaped(nil)) },
	"Slice":           slice,
	"Split":           split,
	"Squeeze":         squeeze,
	"Tile":            tile,
	"Transpose":       transpose,
	"Unsqueeze":       unsqueeze,
}

// wholes makes a constant list.
func (c *call) wholes(values ...int) *tensor {
	t := c.newTensor([]int{len(values)}, true)
	t.constant = true
	for i, value := range values {
		t.data[i] = float32(value)
	}
	return t
}

func constant(c *call) {
	switch {
	case c.has("value"):
		c.give(c.readTensor(child(c.attributes["value"], 5).bytes))
	case c.has("value_int"):
		c.give(c.wholes(c.integer("value_int", 0)).reshaped(nil))
	case c.has("value_ints"):
		c.give(c.wholes(c.integers("value_ints")...))
	case c.has("value_float"):
		c.give(&tensor{data: []float32{c.float("value_float", 0)}, constant: true})
	case c.has("value_floats"):
		values := c.floats("value_floats", 7)
		c.give(&tensor{shape: []int{len(values)}, data: values, constant: true})
	default:
		fail("only numbers are supported")
	}
}

func constantOfShape(c *call) {
	value := &tensor{data: []float32{0}, constant: true}
	if c.has("value") {
		value = c.readTensor(child(c.attributes["value"], 5).bytes).reshaped(nil)
	}
	c.give(c.stretched(value, c.in(0).integers()))
}

func sequence(c *call) {
	if !c.constant {
		fail("a shape may not depend on the observation")
	}
	start := c.in(0).data[0]
	limit := c.in(1).data[0]
	step := c.in(2).data[0]
	count := max(0, min(math.Ceil(float64((limit-start)/step)), maxValues+1))
	out := c.newTensor([]int{int(count)}, c.in(0).whole)
	for i := range out.data {
		out.data[i] = start + float32(i)*step
	}
	c.give(out)
}

// within turns a position that may count from the end into one from low to high.
func within(position, length, low, high int) int {
	if position < 0 {
		position += length
	}
	return max(low, min(position, high))
}

func shapeOf(c *call) {
	shape := c.in(0).shape
	rank := len(shape)
	start := within(c.integer("start", 0), rank, 0, rank)
	end := within(c.integer("end", rank), rank, start, rank)
	c.give(c.wholes(shape[start:end]...))
}

func reshape(c *call) {
	in := c.in(0)
	shape := c.in(1).integers()
	for i, length := range shape {
		if length == 0 && c.integer("allowzero", 0) == 0 {
			shape[i] = in.shape[axis(i, len(in.shape))]
		}
	}
	if open := slices.Index(shape, -1); open >= 0 {
		shape[open] = 1
		shape[open] = len(in.data) / max(size(shape), 1)
	}
	c.give(in.reshaped(shape))
}

func flatten(c *call) {
	in := c.in(0)
	at := within(c.integer("axis", 1), len(in.shape), 0, len(in.shape))
	c.give(in.reshaped([]int{size(in.shape[:at]), size(in.shape[at:])}))
}

// marked says which of rank axes a list names.
func marked(axes []int, rank int) []bool {
	marks := make([]bool, rank)
	for _, given := range axes {
		marks[axis(given, rank)] = true
	}
	return marks
}

func squeeze(c *call) {
	in := c.in(0)
	axes := c.list("axes", 1)
	var shape []int
	for i, named := range marked(axes, len(in.shape)) {
		if dropped := named || len(axes) == 0 && in.shape[i] == 1; !dropped {
			shape = append(shape, in.shape[i])
		}
	}
	c.give(in.reshaped(shape))
}

func unsqueeze(c *call) {
	in := c.in(0)
	axes := c.list("axes", 1)
	shape := slices.Clone(in.shape)
	checkRank(axes)
	for i, named := range marked(axes, len(in.shape)+len(axes)) {
		if named {
			shape = slices.Insert(shape, i, 1)
		}
	}
	c.give(in.reshaped(shape))
}

func transpose(c *call) {
	order := c.integers("perm")
	if order == nil {
		for axis := range slices.Backward(c.in(0).shape) {
			order = append(order, axis)
		}
	}
	c.give(c.transposed(c.in(0), order...))
}

func slice(c *call) {
	in := c.in(0)
	starts := c.list("starts", 1)
	ends := c.list("ends", 2)
	axes := c.list("axes", 3)
	steps := c.list("steps", 4)
	shape := slices.Clone(in.shape)
	walk := strides(in.shape)
	offset := 0
	for i := range starts {
		at, step := i, 1
		if axes != nil {
			at = axis(axes[i], len(shape))
		}
		if steps != nil {
			step = steps[i]
		}
		length := shape[at]
		start := within(starts[i], length, 0, length)
		end := within(ends[i], length, 0, length)
		if step < 0 {
			start, end = within(starts[i], length, 0, length-1), within(ends[i], length, -1, length-1)
		}
		shape[at] = max(0, int(math.Ceil(float64(end-start)/float64(step))))
		offset += start * walk[at]
		walk[at] *= step
	}
	c.give(c.strided(in, shape, walk, offset))
}

func split(c *call) {
	in := c.in(0)
	lengths := c.list("split", 1)
	at := axis(c.integer("axis", 0), len(in.shape))
	walk := strides(in.shape)
	start, even := 0, (in.shape[at]+len(c.outputs)-1)/len(c.outputs)
	for i := range c.outputs {
		shape := slices.Clone(in.shape)
		shape[at] = min(even, in.shape[at]-start)
		if lengths != nil {
			shape[at] = lengths[i]
		}
		c.give(c.strided(in, shape, walk, start*walk[at]))
		start += shape[at]
	}
	if start != in.shape[at] {
		fail("the parts do not add up to the whole")
	}
}

func concat(c *call) {
	shape := slices.Clone(c.in(0).shape)
	at := axis(c.integer("axis", 0), len(shape))
	for i := 1; i < len(c.args); i++ {
		part := c.in(i).shape
		if len(part) != len(shape) || !slices.Equal(part[:at], shape[:at]) || !slices.Equal(part[at+1:], shape[at+1:]) {
			fail("the shapes do not fit each other")
		}
		shape[at] += part[at]
	}
	out := c.newTensor(shape, c.in(0).whole)
	rows := size(shape[:at])
	parts := c.args
	c.spendWork(rows * len(parts))
	c.step(out, func() {
		rest := out.data
		for row := range rows {
			for _, part := range parts {
				width := len(part.data) / rows
				rest = rest[copy(rest, part.data[row*width:][:width]):]
			}
		}
	})
	c.give(out)
}

// gather holds an index to its axis, so that no observation can make a step fail.
func gather(c *call) {
	in := c.in(0)
	indices := c.in(1)
	at := axis(c.integer("axis", 0), len(in.shape))
	rows, length, width := size(in.shape[:at]), in.shape[at], size(in.shape[at+1:])
	out := c.newTensor(slices.Concat(in.shape[:at], indices.shape, in.shape[at+1:]), in.whole)
	c.step(out, func() {
		rest := out.data
		for row := range rows {
			for _, index := range indices.data {
				from := row*length + within(int(index), length, 0, length-1)
				rest = rest[copy(rest, in.data[from*width:][:width]):]
			}
		}
	})
	c.give(out)
}

func tile(c *call) {
	in := c.in(0)
	shape := c.in(1).integers()
	walk := strides(in.shape)
	for i, length := range in.shape {
		shape[i] *= length
	}
	c.give(c.rearranged(in, shape, 0, func(at []int) (index int) {
		for i, coordinate := range at {
			index += coordinate % in.shape[i] * walk[i]
		}
		return index
	}))
}

func pad(c *call) {
	in := c.in(0)
	pads := c.list("pads", 1)
	if c.text("mode", "constant") != "constant" || len(pads) != 2*len(in.shape) || c.optional(3) != nil {
		fail("only constant padding, given for every axis, is supported")
	}
	padding := c.float("value", 0)
	if value := c.optional(2); value != nil {
		padding = value.data[0]
	}
	shape := slices.Clone(in.shape)
	walk := strides(in.shape)
	for i := range shape {
		shape[i] += pads[i] + pads[len(shape)+i]
	}
	c.give(c.rearranged(in, shape, padding, func(at []int) (index int) {
		for i, coordinate := range at {
			coordinate -= pads[i]
			if coordinate < 0 || coordinate >= in.shape[i] {
				return outside
			}
			index += coordinate * walk[i]
		}
		return index
	}))
}
