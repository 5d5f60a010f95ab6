package onnx

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
)

var layers = map[string]operator{
	"AveragePool":           averagePool,
	"BatchNormalization":    batchNormalization,
	"Conv":                  conv,
	"Gemm":                  gemm,
	"GRU":                   gru,
	"InstanceNormalization": instanceNormalization,
	"LayerNormalization":    layerNormalization,
	"LSTM":                  lstm,
	"MatMul":                matMul,
	"MaxPool":               maxPool,
	"RNN":                   rnn,
}

func dot(a, b []float32) float32 { return gonum.Implementation{}.Sdot(len(a), a, 1, b, 1) }

// multiplyRows sets out to each row of a matrix times a vector. Gonum's own product of matrices
// starts goroutines, which costs more than it gains at a policy's sizes.
func multiplyRows(out, matrix, vector []float32) {
	for i := range out {
		out[i] = dot(matrix[i*len(vector):][:len(vector)], vector)
	}
}

// product multiplies the rows of a, [... M K], by the rows of b, [... N K], to give [... M N].
func (c *call) product(a, b *tensor) *tensor {
	leftLead, rightLead := a.shape[:len(a.shape)-2], b.shape[:len(b.shape)-2]
	rows := a.shape[len(leftLead)]
	columns := b.shape[len(rightLead)]
	width := a.shape[len(leftLead)+1]
	if other := b.shape[len(rightLead)+1]; other != width {
		fail("rows of %d cannot be multiplied by columns of %d", width, other)
	}
	lead := broadcast(leftLead, rightLead)
	left := c.stretched(a, slices.Concat(lead, []int{rows, width})).data
	right := c.stretched(b, slices.Concat(lead, []int{columns, width})).data
	out := c.newTensor(slices.Concat(lead, []int{rows, columns}), false)
	allRows := size(lead) * rows
	c.spendWork(len(out.data) * width)
	c.step(out, func() {
		for row := range allRows {
			multiplyRows(out.data[row*columns:][:columns], right[row/rows*columns*width:], left[row*width:][:width])
		}
	})
	return out
}

// flipped swaps the last two axes.
func (c *call) flipped(t *tensor) *tensor {
	order := from(0, t)
	slices.Reverse(order[len(order)-2:])
	return c.transposed(t, order...)
}

func (c *call) scaled(t *tensor, factor float32) *tensor {
	if factor == 1 {
		return t
	}
	return c.mapped(t, func(x float64) float64 { return x * float64(factor) })
}

func gemm(c *call) {
	a := c.in(0)
	b := c.in(1)
	if len(a.shape) != 2 || len(b.shape) != 2 {
		fail("expected two matrices")
	}
	if c.integer("transA", 0) != 0 {
		a = c.flipped(a)
	}
	if c.integer("transB", 0) == 0 {
		b = c.flipped(b)
	}
	out := c.scaled(c.product(a, b), c.float("alpha", 1))
	if bias := c.optional(2); bias != nil {
		out = c.combined(out, c.scaled(bias, c.float("beta", 1)), add)
	}
	c.give(out)
}

func matMul(c *call) {
	a := c.in(0)
	b := c.in(1)
	if len(a.shape) == 1 {
		a = a.reshaped([]int{1, len(a.data)})
	}
	if len(b.shape) == 1 {
		b = b.reshaped([]int{len(b.data), 1})
	}
	out := c.product(a, c.flipped(b))
	// A vector loses the axis that it was given.
	shape := slices.Clone(out.shape)
	rank := len(out.shape)
	if len(c.in(1).shape) == 1 {
		shape = shape[:rank-1]
	}
	if len(c.in(0).shape) == 1 {
		shape = slices.Delete(shape, rank-2, rank-1)
	}
	c.give(out.reshaped(shape))
}

// byChannel shapes a list so that it stretches over a tensor of [N C ...].
func byChannel(list, over *tensor) *tensor {
	return list.reshaped(append([]int{len(list.data)}, slices.Repeat([]int{1}, len(over.shape)-2)...))
}

// standardized is (t - centre) / sqrt(variance + epsilon), times scale, plus any bias.
func (c *call) standardized(centred, variance, scale, bias *tensor) *tensor {
	epsilon := float64(c.float("epsilon", 1e-5))
	factor := c.mapped(variance, func(v float64) float64 { return 1 / math.Sqrt(v+epsilon) })
	out := c.combined(centred, c.combined(factor, scale, multiply), multiply)
	if bias != nil {
		out = c.combined(out, bias, add)
	}
	return out
}

func (c *call) normalized(t *tensor, axes []int, scale, bias *tensor) *tensor {
	centred := c.combined(t, c.reduced(t, axes, true, mean), subtract)
	variance := c.reduced(centred, axes, true, func(row []float32) float32 { return dot(row, row) / float32(len(row)) })
	return c.standardized(centred, variance, scale, bias)
}

func layerNormalization(c *call) {
	in := c.in(0)
	c.give(c.normalized(in, from(axis(c.integer("axis", -1), len(in.shape)), in), c.in(1), c.optional(2)))
}

func instanceNormalization(c *call) {
	in := c.in(0)
	c.give(c.normalized(in, from(2, in), byChannel(c.in(1), in), byChannel(c.in(2), in)))
}

func batchNormalization(c *call) {
	if c.integer("training_mode", 0) != 0 {
		fail("it is in training mode: call eval() on the network before exporting it")
	}
	in := c.in(0)
	centred := c.combined(in, byChannel(c.in(3), in), subtract)
	c.give(c.standardized(centred, byChannel(c.in(4), in), byChannel(c.in(1), in), byChannel(c.in(2), in)))
}
