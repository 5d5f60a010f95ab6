package onnx

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

// fail stops loading. The checks lie deep in small helpers, so it unwinds to catch.
func fail(format string, args ...any) { panic(fmt.Errorf(format, args...)) }

// catch also takes a runtime error. Every step is run once at loading and touches the same elements
// whatever their values, so a shape that no check has refused shows here and never in play.
func catch(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = cause
		default:
			err = fmt.Errorf("%v", cause)
		}
	}()
	work()
	return nil
}

// An operator makes a node's outputs, and adds the steps that fill them.
type operator func(c *call)

var operators = sync.OnceValue(func() map[string]operator {
	all := map[string]operator{}
	for _, some := range []map[string]operator{elementwiseOperators(), shapeOperators, reductions(), layers} {
		maps.Copy(all, some)
	}
	return all
})

// compiler works back from the outputs that are wanted.
type compiler struct {
	opset        int
	beside       map[string][]byte
	weights      map[string][]byte
	producers    map[string]*node
	values       map[string]*tensor
	steps        []func()
	memory, work int
	nodes        int
}

func newCompiler(g graph, opset int, beside map[string][]byte) *compiler {
	c := &compiler{
		opset: opset, beside: beside,
		weights: map[string][]byte{}, producers: map[string]*node{}, values: map[string]*tensor{},
	}
	c.addGraph(g)
	return c
}

func (c *compiler) addGraph(g graph) {
	c.nodes += len(g.nodes) + len(g.weights)
	if c.nodes > maxNodes {
		fail("the network has over %d nodes and weights", maxNodes)
	}
	maps.Copy(c.weights, g.weights)
	for _, n := range g.nodes {
		for _, name := range n.outputs {
			c.producers[name] = n
		}
	}
}

func (c *compiler) addInput(in port, shape []int) *tensor {
	t := &tensor{shape: shape, data: c.buffer(size(shape)), whole: in.kind.whole()}
	c.values[in.name] = t
	return t
}

func (c *compiler) spendMemory(elements int) {
	c.memory += elements
	if c.memory > maxMemory {
		fail("the network needs over %d MB of memory", maxMemory*4>>20)
	}
}

func (c *compiler) spendWork(multiplications int) {
	c.work += multiplications
	if c.work > maxWork {
		fail("the network needs over %d million multiplications for a step", maxWork/1_000_000)
	}
}

func (c *compiler) buffer(elements int) []float32 {
	c.spendMemory(elements)
	return make([]float32, elements)
}

// value compiles all that a named value depends on.
func (c *compiler) value(name string) *tensor {
	if t := c.values[name]; t != nil {
		return t
	}
	n := c.producers[name]
	switch {
	case c.weights[name] != nil:
		c.values[name] = c.readTensor(c.weights[name])
	case n == nil:
		fail("nothing in the network makes %.80q", name)
	case n.started:
		fail("%.80q depends on itself, or is an output that %.40s cannot make here", name, n.operator)
	default:
		n.started = true
		c.compileNode(n)
	}
	return c.value(name)
}

func (c *compiler) compileNode(n *node) {
	build := operators()[n.operator]
	if build == nil && n.operator != "If" {
		fail("the operator %.60q is not supported", n.operator)
	}
	current := &call{compiler: c, node: n, constant: true}
	var shapes [][]int
	for _, name := range n.inputs {
		var t *tensor
		if name != "" {
			t = c.value(name)
			current.constant = current.constant && t.constant
			shapes = append(shapes, t.shape)
		}
		current.args = append(current.args, t)
	}
	if build == nil {
		current.branch()
	} else if err := catch(func() { build(current) }); err != nil {
		fail("%s, with inputs of the shapes %v: %v", n.operator, shapes, err)
	}
	for i, t := range current.results[:min(len(current.results), len(n.outputs))] {
		c.values[n.outputs[i]] = t
	}
}

// call is one node, as its operator sees it.
type call struct {
	*compiler
	*node
	args     []*tensor // nil for one that is left out
	results  []*tensor
	constant bool // all of its inputs are
}

// branch compiles an If, which exporters write around a shape that they did not know.
func (c *call) branch() {
	name := "else_branch"
	if slices.Equal(c.in(0).integers(), []int{1}) {
		name = "then_branch"
	}
	g := readGraph(child(c.attributes[name], 6).bytes)
	c.addGraph(g)
	for _, out := range g.outputs {
		c.give(c.value(out.name))
	}
}

func (c *call) optional(i int) *tensor {
	if i >= len(c.args) {
		return nil
	}
	return c.args[i]
}

func (c *call) in(i int) *tensor {
	t := c.optional(i)
	if t == nil {
		fail("input %d is missing", i)
	}
	return t
}

// list reads what older opsets give as an attribute, and newer ones as an input.
func (c *call) list(attribute string, input int) []int {
	if c.has(attribute) {
		return c.integers(attribute)
	}
	return c.optional(input).integers()
}

// newTensor makes a tensor for the node's steps to fill.
func (c *call) newTensor(shape []int, whole bool) *tensor {
	checkRank(shape)
	return &tensor{shape: shape, data: c.buffer(size(shape)), whole: whole, constant: c.constant}
}

// give adds the node's next output.
func (c *call) give(t *tensor) { c.results = append(c.results, t) }

// step runs work now, and for every observation unless its result is constant.
func (c *call) step(result *tensor, work func()) {
	work()
	if !result.constant {
		c.steps = append(c.steps, work)
	}
}

// table lists, for each element of a shape in order, the index that locate gives its coordinates.
func (c *call) table(shape []int, locate func(at []int) int) []int32 {
	c.spendMemory(size(shape))
	indices := make([]int32, size(shape))
	at := make([]int, len(shape))
	for i := range indices {
		indices[i] = int32(locate(at))
		for axis := len(at) - 1; axis >= 0; axis-- {
			at[axis]++
			if at[axis] < shape[axis] {
				break
			}
			at[axis] = 0
		}
	}
	return indices
}

// outside is the index of an element that lies in the padding.
const outside = -1

// rearranged copies a tensor's elements into a new shape, from the places that locate gives.
func (c *call) rearranged(t *tensor, shape []int, padding float32, locate func(at []int) int) *tensor {
	indices := c.table(shape, locate)
	out := c.newTensor(shape, t.whole)
	out.constant = t.constant
	c.step(out, func() {
		from, to := t.data, out.data[:len(indices)]
		for i, index := range indices {
			if index == outside {
				to[i] = padding
			} else {
				to[i] = from[index]
			}
		}
	})
	return out
}

// strided is rearranged for a regular walk through the elements.
func (c *call) strided(t *tensor, shape, steps []int, offset int) *tensor {
	inOrder := offset == 0 && size(shape) == len(t.data)
	for axis, step := range strides(shape) {
		inOrder = inOrder && (shape[axis] == 1 || step == steps[axis])
	}
	if inOrder {
		return t.reshaped(shape)
	}
	return c.rearranged(t, shape, 0, func(at []int) int {
		index := offset
		for axis, coordinate := range at {
			index += coordinate * steps[axis]
		}
		return index
	})
}

// stretched repeats a tensor along its axes of length 1, to fill a shape.
func (c *call) stretched(t *tensor, shape []int) *tensor {
	if !slices.Equal(broadcast(t.shape, shape), shape) {
		fail("the shape %v does not stretch to %v", t.shape, shape)
	}
	steps := make([]int, len(shape))
	for axis, step := range strides(t.shape) {
		if t.shape[axis] != 1 {
			steps[len(shape)-len(t.shape)+axis] = step
		}
	}
	return c.strided(t, shape, steps, 0)
}

// transposed puts a tensor's axes in another order.
func (c *call) transposed(t *tensor, order ...int) *tensor {
	for i, next := range slices.Sorted(slices.Values(order)) {
		if next != i || len(order) != len(t.shape) {
			fail("%v is not an order of %d axes", order, len(t.shape))
		}
	}
	var shape, steps []int
	for _, axis := range order {
		shape = append(shape, t.shape[axis])
		steps = append(steps, strides(t.shape)[axis])
	}
	return c.strided(t, shape, steps, 0)
}
