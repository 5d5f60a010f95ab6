// Package onnx evaluates a policy network from an ONNX file, for one observation at a time.
//
// Loading fixes every shape, works out whatever does not depend on the observation, and leaves a list
// of steps over fixed buffers. Outputs other than the action and the recurrent state are never looked at.
package onnx

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Limits on a network.
const (
	maxNodes  = 10_000
	maxPorts  = 256 // a node's inputs, outputs and attributes
	maxRank   = 8
	maxValues = 1 << 24 // elements of one tensor
	maxMemory = 1 << 25 // elements of all tensors and index tables, of 4 bytes each
	maxWork   = 1 << 29 // multiplications, for one observation and the constants together
)

// ErrInputShape means that a network is not for this observation.
var ErrInputShape = errors.New("the first input has the shape")

// Spec is what a policy has to fit.
type Spec struct {
	Shape   []int // of an observation
	Actions int
}

// A Policy chooses actions. One goroutine at a time may use it, for any number of seats.
type Policy struct {
	actions       int
	input, output *tensor
	carried       []carried
	steps         []func()
}

// carried is an output that becomes an input at the next step.
type carried struct{ in, out []float32 }

// Is reports whether a file looks like an ONNX model: a version, and a graph further on.
func Is(file []byte) bool {
	const versionTag = 1 << 3
	found := false
	// A file that is cut short still counts, so that Load can say so.
	err := catch(func() { found = child(file, 7).bytes != nil })
	return len(file) > 1 && file[0] == versionTag && (found || err != nil)
}

// Metadata gives the values of a model's metadata_props that have these keys.
func Metadata(file []byte, keys ...string) (map[string]string, error) {
	values := map[string]string{}
	err := catch(func() {
		for f := range fields(file) {
			if f.number != 14 {
				continue
			}
			if key := string(child(f.bytes, 1).bytes); slices.Contains(keys, key) {
				values[key] = string(child(f.bytes, 2).bytes)
			}
		}
	})
	return values, err
}

// Operators lists those that a policy may use.
func Operators() []string { return slices.Sorted(maps.Keys(operators())) }

// Load prepares a network. beside holds the files that came with it, by name. Any bytes are safe, and
// the error is for the network's author.
func Load(file []byte, beside map[string][]byte, spec Spec) (*Policy, error) {
	p := &Policy{actions: spec.Actions}
	err := catch(func() { p.compile(file, beside, spec) })
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Policy) compile(file []byte, beside map[string][]byte, spec Spec) {
	g := readGraph(child(file, 7).bytes)
	c := newCompiler(g, opsetOf(file), beside)
	// Old exporters list the weights among the inputs.
	inputs := slices.DeleteFunc(g.inputs, func(in port) bool { return g.weights[in.name] != nil })
	if len(inputs) == 0 || len(g.outputs) == 0 {
		fail("the file has no network with an input and an output")
	}
	p.input = c.addInput(inputs[0], observationShape(inputs[0], spec))
	var states []*tensor
	for _, in := range inputs[1:] {
		states = append(states, c.addInput(in, closed(in.shape)))
	}
	p.output = c.value(g.outputs[0].name)
	if count := len(p.output.data); count != 1 && count != spec.Actions {
		fail("the first output has the shape %v: expected one action, or %d scores", p.output.shape, spec.Actions)
	}
	outputs := g.outputs[1:]
	for i, state := range states {
		next := slices.IndexFunc(outputs, func(out port) bool {
			return mayHold(out, state) && len(c.value(out.name).data) == len(state.data)
		})
		if next < 0 {
			fail("the input %.80q has no output of the shape %v to carry its state", inputs[1+i].name, state.shape)
		}
		p.carried = append(p.carried, carried{in: state.data, out: c.value(outputs[next].name).data})
		outputs = outputs[next+1:]
	}
	p.steps = c.steps
}

func opsetOf(file []byte) (version int) {
	for f := range fields(file) {
		if f.number != 8 {
			continue
		}
		if domain := string(child(f.bytes, 1).bytes); domain == "" || domain == "ai.onnx" {
			version = int(child(f.bytes, 2).scalar)
		}
	}
	return version
}

// closed gives each open dimension, such as the batch, a length of 1.
func closed(shape []int) []int {
	shape = slices.Clone(shape)
	for i := range shape {
		shape[i] = max(shape[i], 1)
	}
	return shape
}

// observationShape lets a network lay the observation out as it likes, such as [1 1 N] for a recurrent one.
func observationShape(in port, spec Spec) []int {
	shape := closed(in.shape)
	if size(shape) == size(spec.Shape) {
		return shape
	}
	if len(shape) >= len(spec.Shape) && slices.Max(in.shape) <= 1 && slices.Contains(in.shape, 0) {
		return append(shape[:len(shape)-len(spec.Shape)], spec.Shape...)
	}
	fail("%w %v: expected %v", ErrInputShape, shape, append([]int{1}, spec.Shape...))
	return nil
}

// mayHold goes by the declared shape, so that an output such as a value estimate need not be evaluated.
func mayHold(out port, state *tensor) bool {
	declared := size(closed(out.shape))
	if declared == 1 {
		return len(out.shape) == 0 && len(state.data) == 1 || len(out.shape) == len(state.shape) && isOpen(out.shape)
	}
	return len(state.data)%declared == 0
}

func isOpen(shape []int) bool { return len(shape) > 0 && shape[len(shape)-1] == 0 }

// Observation is where the caller writes the next one.
func (p *Policy) Observation() []float32 { return p.input.data }

// NewState is a seat's recurrent state at the start of a match. It is empty for most networks.
func (p *Policy) NewState() []float32 {
	count := 0
	for _, c := range p.carried {
		count += len(c.in)
	}
	return make([]float32, count)
}

// Act evaluates the network on Observation, and moves the state on. Of equal scores the first wins.
// Unless legal is nil, only the scores of the actions that it marks count; the first is always legal.
func (p *Policy) Act(state []float32, legal []bool) (action int, err error) {
	rest := state
	for _, c := range p.carried {
		rest = rest[copy(c.in, rest):]
	}
	for _, step := range p.steps {
		step()
	}
	for _, c := range p.carried {
		state = state[copy(state, c.out):]
	}
	out := p.output.data
	if len(out) == 1 {
		action = int(out[0])
		if float32(action) != out[0] || action < 0 || action >= p.actions {
			return 0, fmt.Errorf("the network chose action %v, but they run from 0 to %d", out[0], p.actions-1)
		}
		return action, nil
	}
	for i, score := range out {
		if score != score {
			return 0, fmt.Errorf("the network's score for action %d is not a number", i)
		}
		if score > out[action] && (legal == nil || legal[i]) {
			action = i
		}
	}
	return action, nil
}
