package onnx

import (
	"math"
	"slices"
)

// window is how a convolution or a pool slides over the axes of [N C ...] that follow the channels.
type window struct {
	input, kernel, steps, dilations []int
	pads                            []int // before each axis, and then after each
	output                          []int
}

func (c *call) window(in *tensor, kernel []int) window {
	rank := len(kernel)
	if rank == 0 || len(in.shape) != rank+2 || size(kernel) == 0 {
		fail("a kernel of %v does not fit its input", kernel)
	}
	listed := func(name string, count, otherwise int) []int {
		values := c.integers(name)
		if values == nil {
			return slices.Repeat([]int{otherwise}, count)
		}
		if len(values) != count || slices.Min(values) < otherwise || slices.Max(values) > maxValues {
			fail("%s cannot be %v", name, values)
		}
		return values
	}
	w := window{
		input: in.shape[2:], kernel: kernel,
		steps: listed("strides", rank, 1), dilations: listed("dilations", rank, 1), pads: listed("pads", 2*rank, 0),
	}
	for i, length := range w.input {
		span, step := (kernel[i]-1)*w.dilations[i]+1, w.steps[i]
		missing := max(0, (length-1)/step*step+span-length)
		switch c.text("auto_pad", "") {
		case "SAME_UPPER":
			w.pads[i], w.pads[rank+i] = missing/2, missing-missing/2
		case "SAME_LOWER":
			w.pads[i], w.pads[rank+i] = missing-missing/2, missing/2
		}
		room := length + w.pads[i] + w.pads[rank+i] - span
		if room < 0 {
			fail("a kernel of %v is larger than its input", kernel)
		}
		count := room/step + 1
		if c.integer("ceil_mode", 0) != 0 && room%step != 0 && count*step < length+w.pads[i] {
			count++
		}
		w.output = append(w.output, count)
	}
	return w
}

// locate is the index of the input under one place of the kernel, at one place of the output.
func (w *window) locate(plane int, output, kernel []int) int {
	index := plane
	for i, length := range w.input {
		coordinate := output[i]*w.steps[i] + kernel[i]*w.dilations[i] - w.pads[i]
		if coordinate < 0 || coordinate >= length {
			return outside
		}
		index = index*length + coordinate
	}
	return index
}

// conv copies each patch of the input into a row, and multiplies those by the filters.
func conv(c *call) {
	in := c.in(0)
	filters := c.in(1)
	groups := c.integer("group", 1)
	if len(filters.shape) < 3 || len(in.shape) < 3 || filters.shape[1]*groups != in.shape[1] {
		fail("the filters do not fit the input's channels")
	}
	w := c.window(in, filters.shape[2:])
	batch := in.shape[0]
	channels := filters.shape[1]
	rank := len(w.kernel)
	layout := slices.Concat([]int{batch * groups}, w.output, []int{channels}, w.kernel)
	patches := c.rearranged(in, layout, 0, func(at []int) int {
		return w.locate(at[0]*channels+at[1+rank], at[1:], at[2+rank:])
	})
	width := channels * size(w.kernel)
	byPlace := c.product(
		patches.reshaped([]int{batch, groups, size(w.output), width}),
		filters.reshaped([]int{groups, filters.shape[0] / groups, width}),
	)
	out := c.flipped(byPlace).reshaped(slices.Concat([]int{batch, filters.shape[0]}, w.output))
	if bias := c.optional(2); bias != nil {
		out = c.combined(out, byChannel(bias, out), add)
	}
	c.give(out)
}

func (c *call) pooled(in *tensor, padding float32, reduce func(row []float32) float32) *tensor {
	w := c.window(in, c.integers("kernel_shape"))
	rank := len(w.kernel)
	layout := slices.Concat([]int{size(in.shape[:2])}, w.output, w.kernel)
	patches := c.rearranged(in, layout, padding, func(at []int) int { return w.locate(at[0], at[1:], at[1+rank:]) })
	return c.reduced(patches, from(1+rank, patches), false, reduce).reshaped(slices.Concat(in.shape[:2], w.output))
}

func maxPool(c *call) { c.give(c.pooled(c.in(0), float32(math.Inf(-1)), slices.Max)) }

func averagePool(c *call) {
	in := c.in(0)
	if c.integer("count_include_pad", 0) == 0 {
		counts := c.pooled(c.stretched(c.wholes(1), in.shape), 0, sum)
		c.give(c.combined(c.pooled(in, 0, sum), counts, func(total, count float64) float64 { return total / count }))
		return
	}
	if c.integer("ceil_mode", 0) != 0 {
		fail("ceil_mode is not supported together with count_include_pad")
	}
	c.give(c.pooled(in, 0, mean))
}
