package onnx

import (
	"math"
	"slices"
)

// cell is one direction of a recurrent layer, at one moment. Each gate takes len(hidden) elements.
type cell struct {
	fromInput, fromHidden []float32 // the gates' two sums, each with its bias
	hidden, memory        []float32
	weights, bias         []float32 // those of fromHidden
	scratch               []float32
}

func (s *cell) gate(gate, unit int) float64 {
	at := gate*len(s.hidden) + unit
	return float64(s.fromInput[at] + s.fromHidden[at])
}

func addTo(sums, bias []float32) {
	for i := range sums {
		sums[i] += bias[i]
	}
}

func rnn(c *call) {
	activate := math.Tanh
	if slices.Contains(c.texts("activations"), "Relu") {
		activate = func(x float64) float64 { return max(x, 0) }
	}
	c.recurrent(1, []string{"Tanh", "Relu"}, func(s *cell) {
		for unit := range s.hidden {
			s.hidden[unit] = float32(activate(s.gate(0, unit)))
		}
	})
}

func lstm(c *call) {
	if c.optional(7) != nil || c.integer("input_forget", 0) != 0 {
		fail("peepholes and input_forget are not supported")
	}
	const input, output, forget, candidate = 0, 1, 2, 3
	c.recurrent(4, []string{"Sigmoid", "Tanh"}, func(s *cell) {
		for unit := range s.hidden {
			memory := sigmoid(s.gate(forget, unit)) * float64(s.memory[unit])
			memory += sigmoid(s.gate(input, unit)) * math.Tanh(s.gate(candidate, unit))
			s.memory[unit] = float32(memory)
			s.hidden[unit] = float32(sigmoid(s.gate(output, unit)) * math.Tanh(memory))
		}
	})
}

func gru(c *call) {
	const update, reset, candidate = 0, 1, 2
	resetsSum := c.integer("linear_before_reset", 0) != 0
	c.recurrent(3, []string{"Sigmoid", "Tanh"}, func(s *cell) {
		units := len(s.hidden)
		sums := s.fromHidden[candidate*units:]
		for unit := range units {
			kept := float32(sigmoid(s.gate(reset, unit)))
			sums[unit] *= kept
			s.scratch[unit] = s.hidden[unit] * kept
		}
		if !resetsSum {
			multiplyRows(sums, s.weights[candidate*units*units:], s.scratch)
			addTo(sums, s.bias[candidate*units:])
		}
		for unit, before := range s.hidden {
			kept := sigmoid(s.gate(update, unit))
			s.hidden[unit] = float32((1-kept)*math.Tanh(s.gate(candidate, unit)) + kept*float64(before))
		}
	})
}

// recurrent runs a cell along a sequence of [time batch features], in one direction or both.
func (c *call) recurrent(gates int, activations []string, advance func(*cell)) {
	unknown := slices.ContainsFunc(c.texts("activations"), func(name string) bool {
		return !slices.Contains(activations, name)
	})
	if unknown || c.has("clip") || c.integer("layout", 0) != 0 {
		fail("clip, layout 1 and activations other than %v are not supported", activations)
	}
	if len(c.in(0).shape) != 3 || len(c.in(2).shape) != 3 {
		fail("expected a sequence of [time batch features], and weights of three dimensions")
	}
	length := c.in(0).shape[0]
	batch := c.in(0).shape[1]
	features := c.in(0).shape[2]
	directions := c.in(2).shape[0]
	units := c.in(2).shape[2]
	width := gates * units
	stateShape := []int{directions, batch, units}
	if slices.ContainsFunc(c.optional(4).integers(), func(given int) bool { return given != length }) {
		fail("sequences of unequal length are not supported")
	}
	inputs := c.in(0).data
	inputWeights := c.in(1).reshaped([]int{directions, width, features}).data
	hiddenWeights := c.in(2).reshaped([]int{directions, width, units}).data
	biases := c.orZeros(3, []int{directions, 2, width})
	firstHidden := c.orZeros(5, stateShape)
	firstMemory := c.orZeros(6, stateShape)
	all := c.newTensor([]int{length, directions, batch, units}, false)
	hidden := c.newTensor(stateShape, false)
	memory := c.newTensor(stateShape, false)
	s := &cell{fromInput: c.buffer(width), fromHidden: c.buffer(width), scratch: c.buffer(units)}
	backwards := c.text("direction", "forward") == "reverse"
	c.spendWork(len(all.data) * gates * (features + units))

	c.step(all, func() {
		copy(hidden.data, firstHidden)
		copy(memory.data, firstMemory)
		for lane := range directions * batch {
			direction := lane / batch
			s.hidden, s.memory = hidden.data[lane*units:][:units], memory.data[lane*units:][:units]
			s.weights, s.bias = hiddenWeights[direction*width*units:], biases[(2*direction+1)*width:]
			for moment := range length {
				if backwards || direction == 1 {
					moment = length - 1 - moment
				}
				input := inputs[(moment*batch+lane%batch)*features:][:features]
				multiplyRows(s.fromInput, inputWeights[direction*width*features:], input)
				addTo(s.fromInput, biases[2*direction*width:])
				multiplyRows(s.fromHidden, s.weights, s.hidden)
				addTo(s.fromHidden, s.bias)
				advance(s)
				copy(all.data[(moment*directions*batch+lane)*units:], s.hidden)
			}
		}
	})
	c.give(all)
	c.give(hidden)
	c.give(memory)
}

func (c *call) orZeros(input int, shape []int) []float32 {
	if t := c.optional(input); t != nil {
		return t.reshaped(shape).data
	}
	return c.buffer(size(shape))
}
