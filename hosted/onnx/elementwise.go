package onnx

import "math"

func elementwiseOperators() map[string]operator {
	return map[string]operator{
		"Abs":        mapping(math.Abs),
		"Ceil":       mapping(math.Ceil),
		"Cos":        mapping(math.Cos),
		"Erf":        mapping(math.Erf),
		"Exp":        mapping(math.Exp),
		"Floor":      mapping(math.Floor),
		"HardSwish":  mapping(func(x float64) float64 { return x * max(0, min(x/6+0.5, 1)) }),
		"IsInf":      mapping(func(x float64) float64 { return truth(math.IsInf(x, 0)) }),
		"IsNaN":      mapping(func(x float64) float64 { return truth(math.IsNaN(x)) }),
		"Log":        mapping(math.Log),
		"Mish":       mapping(func(x float64) float64 { return x * math.Tanh(softplus(x)) }),
		"Neg":        mapping(func(x float64) float64 { return -x }),
		"Not":        mapping(func(x float64) float64 { return truth(x == 0) }),
		"Reciprocal": mapping(func(x float64) float64 { return 1 / x }),
		"Round":      mapping(math.RoundToEven),
		"Sigmoid":    mapping(sigmoid),
		"Sign":       mapping(func(x float64) float64 { return truth(x > 0) - truth(x < 0) }),
		"Sin":        mapping(math.Sin),
		"Softplus":   mapping(softplus),
		"Softsign":   mapping(func(x float64) float64 { return x / (1 + math.Abs(x)) }),
		"Sqrt":       mapping(math.Sqrt),
		"Tanh":       mapping(math.Tanh),

		"Relu":        relu,
		"Cast":        cast,
		"CastLike":    func(c *call) { c.convert(c.in(1).whole, false) },
		"Clip":        clip,
		"Elu":         func(c *call) { elu(c, c.float("alpha", 1), 1) },
		"Selu":        func(c *call) { elu(c, c.float("alpha", 1.6732632), c.float("gamma", 1.050701)) },
		"Gelu":        gelu,
		"HardSigmoid": hardSigmoid,
		"LeakyRelu":   leakyRelu,
		"Where":       where,

		"Add":            combining(add),
		"Sub":            combining(subtract),
		"Mul":            combining(multiply),
		"Div":            divide,
		"Mod":            modulo,
		"Pow":            combining(math.Pow),
		"Max":            combining(math.Max),
		"Min":            combining(math.Min),
		"Sum":            combining(add),
		"PRelu":          combining(leak),
		"And":            combining(math.Min),
		"Or":             combining(math.Max),
		"Equal":          combining(func(a, b float64) float64 { return truth(a == b) }),
		"Greater":        combining(func(a, b float64) float64 { return truth(a > b) }),
		"GreaterOrEqual": combining(func(a, b float64) float64 { return truth(a >= b) }),
		"Less":           combining(func(a, b float64) float64 { return truth(a < b) }),
		"LessOrEqual":    combining(func(a, b float64) float64 { return truth(a <= b) }),
	}
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func add(a, b float64) float64      { return a + b }
func subtract(a, b float64) float64 { return a - b }
func multiply(a, b float64) float64 { return a * b }
func leak(x, slope float64) float64 { return max(x, 0) + slope*min(x, 0) }
func sigmoid(x float64) float64     { return 1 / (1 + math.Exp(-x)) }
func softplus(x float64) float64    { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// mapped applies a function to each element.
func (c *call) mapped(t *tensor, apply func(float64) float64) *tensor {
	out := c.newTensor(t.shape, t.whole)
	out.constant = t.constant
	c.step(out, func() {
		for i, x := range t.data {
			out.data[i] = float32(apply(float64(x)))
		}
	})
	return out
}

func mapping(apply func(float64) float64) operator {
	return func(c *call) { c.give(c.mapped(c.in(0), apply)) }
}

// combined applies a function to each pair of elements, stretching both tensors to fit.
func (c *call) combined(a, b *tensor, apply func(a, b float64) float64) *tensor {
	shape := broadcast(a.shape, b.shape)
	out := c.newTensor(shape, a.whole && b.whole)
	out.constant = a.constant && b.constant
	left := c.stretched(a, shape).data
	right := c.stretched(b, shape).data
	c.step(out, func() {
		for i, x := range left {
			out.data[i] = float32(apply(float64(x), float64(right[i])))
		}
	})
	return out
}

func combining(apply func(a, b float64) float64) operator {
	return func(c *call) {
		out := c.in(0)
		for i := 1; i < len(c.args); i++ {
			out = c.combined(out, c.in(i), apply)
		}
		c.give(out)
	}
}

// relu has a loop of its own, since a call for each element would cost more than a convolution's arithmetic.
func relu(c *call) {
	in := c.in(0)
	out := c.newTensor(in.shape, in.whole)
	c.step(out, func() {
		for i, x := range in.data {
			out.data[i] = max(x, 0)
		}
	})
	c.give(out)
}

func cast(c *call) {
	to := elementKind(c.integer("to", 0))
	c.convert(to.whole(), to == boolKind)
}

func (c *call) convert(whole, boolean bool) {
	out := c.in(0).reshaped(c.in(0).shape)
	switch {
	case boolean:
		out = c.mapped(out, func(x float64) float64 { return truth(x != 0) })
	case whole && !out.whole:
		out = c.mapped(out, math.Trunc)
	}
	out.whole = whole
	c.give(out)
}

func clip(c *call) {
	out := c.in(0)
	if c.has("min") || c.has("max") {
		low := float64(c.float("min", -math.MaxFloat32))
		high := float64(c.float("max", math.MaxFloat32))
		out = c.mapped(out, func(x float64) float64 { return min(max(x, low), high) })
	}
	if low := c.optional(1); low != nil {
		out = c.combined(out, low, math.Max)
	}
	if high := c.optional(2); high != nil {
		out = c.combined(out, high, math.Min)
	}
	c.give(out)
}

func elu(c *call, alpha, scale float32) {
	mapping(func(x float64) float64 {
		return float64(scale) * (max(x, 0) + float64(alpha)*math.Expm1(min(x, 0)))
	})(c)
}

func gelu(c *call) {
	curve := func(x float64) float64 { return math.Erf(x / math.Sqrt2) }
	if c.text("approximate", "none") == "tanh" {
		curve = func(x float64) float64 { return math.Tanh(math.Sqrt2 / math.SqrtPi * (x + 0.044715*x*x*x)) }
	}
	mapping(func(x float64) float64 { return x / 2 * (1 + curve(x)) })(c)
}

func hardSigmoid(c *call) {
	alpha := float64(c.float("alpha", 0.2))
	beta := float64(c.float("beta", 0.5))
	mapping(func(x float64) float64 { return max(0, min(alpha*x+beta, 1)) })(c)
}

func leakyRelu(c *call) {
	alpha := float64(c.float("alpha", 0.01))
	mapping(func(x float64) float64 { return leak(x, alpha) })(c)
}

func divide(c *call) {
	if c.in(0).whole {
		combining(func(a, b float64) float64 { return math.Trunc(a / b) })(c)
		return
	}
	combining(func(a, b float64) float64 { return a / b })(c)
}

func modulo(c *call) {
	if c.integer("fmod", 0) != 0 {
		combining(math.Mod)(c)
		return
	}
	combining(func(a, b float64) float64 { return a - b*math.Floor(a/b) })(c)
}

func where(c *call) {
	shape := broadcast(c.in(0).shape, broadcast(c.in(1).shape, c.in(2).shape))
	chosen := c.stretched(c.in(0), shape).data
	yes := c.stretched(c.in(1), shape).data
	no := c.stretched(c.in(2), shape).data
	out := c.newTensor(shape, c.in(1).whole)
	c.step(out, func() {
		for i, choice := range chosen {
			out.data[i] = no[i]
			if choice != 0 {
				out.data[i] = yes[i]
			}
		}
	})
	c.give(out)
}
