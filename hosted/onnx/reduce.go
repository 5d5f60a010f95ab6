package onnx

import (
	"math"
	"slices"
)

func reductions() map[string]operator {
	return map[string]operator{
		"ArgMax":            func(c *call) { arg(c, slices.Max) },
		"ArgMin":            func(c *call) { arg(c, slices.Min) },
		"GlobalAveragePool": func(c *call) { c.give(c.reduced(c.in(0), from(2, c.in(0)), true, mean)) },
		"GlobalMaxPool":     func(c *call) { c.give(c.reduced(c.in(0), from(2, c.in(0)), true, slices.Max)) },
		"LogSoftmax":        func(c *call) { c.give(logSoftmax(c)) },
		"Softmax":           func(c *call) { c.give(c.mapped(logSoftmax(c), math.Exp)) },
		"ReduceL2": reducing(func(row []float32) float32 {
			return float32(math.Sqrt(float64(dot(row, row))))
		}),
		"ReduceLogSumExp": reducing(logSumExp),
		"ReduceMax":       reducing(slices.Max),
		"ReduceMean":      reducing(mean),
		"ReduceMin":       reducing(slices.Min),
		"ReduceProd":      reducing(product),
		"ReduceSum":       reducing(sum),
	}
}

func sum(row []float32) float32 {
	total := 0.0
	for _, x := range row {
		total += float64(x)
	}
	return float32(total)
}

func product(row []float32) float32 {
	total := float32(1)
	for _, x := range row {
		total *= x
	}
	return total
}

func mean(row []float32) float32 { return sum(row) / float32(len(row)) }

func logSumExp(row []float32) float32 {
	most := slices.Max(row)
	total := 0.0
	for _, x := range row {
		total += math.Exp(float64(x - most))
	}
	return most + float32(math.Log(total))
}

// from lists a tensor's axes from one onwards.
func from(first int, t *tensor) (axes []int) {
	for axis := first; axis < len(t.shape); axis++ {
		axes = append(axes, axis)
	}
	return axes
}

// reduced makes one number of each row, where a row runs along the axes named.
func (c *call) reduced(t *tensor, axes []int, keepAxes bool, reduce func(row []float32) float32) *tensor {
	var kept, dropped, shape []int
	width := 1
	for axis, named := range marked(axes, len(t.shape)) {
		if !named {
			kept = append(kept, axis)
			shape = append(shape, t.shape[axis])
			continue
		}
		dropped = append(dropped, axis)
		width *= t.shape[axis]
		if keepAxes {
			shape = append(shape, 1)
		}
	}
	rows := c.transposed(t, append(kept, dropped...)...).data
	out := c.newTensor(shape, t.whole)
	c.spendWork(len(rows))
	c.step(out, func() {
		for i := range out.data {
			out.data[i] = reduce(rows[i*width:][:width])
		}
	})
	return out
}

func reducing(reduce func(row []float32) float32) operator {
	return func(c *call) {
		axes := c.list("axes", 1)
		if len(axes) == 0 && c.integer("noop_with_empty_axes", 0) == 0 {
			axes = from(0, c.in(0))
		}
		c.give(c.reduced(c.in(0), axes, c.integer("keepdims", 1) != 0, reduce))
	}
}

// arg gives -1 for a row with a NaN, which is then refused as an action.
func arg(c *call, best func(row []float32) float32) {
	last := c.integer("select_last_index", 0) != 0
	out := c.reduced(c.in(0), []int{c.integer("axis", 0)}, c.integer("keepdims", 1) != 0, func(row []float32) float32 {
		wanted := best(row)
		found := -1
		for i, x := range row {
			if x == wanted && (last || found < 0) {
				found = i
			}
		}
		return float32(found)
	})
	out.whole = true
	c.give(out)
}

func logSoftmax(c *call) *tensor {
	in := c.in(0)
	axes := []int{c.integer("axis", -1)}
	const oneAxisSince = 13
	if c.opset < oneAxisSince {
		axes = from(axis(c.integer("axis", 1), len(in.shape)), in)
	}
	return c.combined(in, c.reduced(in, axes, true, logSumExp), subtract)
}
