package unit

import (
	"math"

	"burble/engine/internal/kernel"
)

// OperatorFamily is the family of the units that are written as signs, not called by name.
const OperatorFamily = "Operators"

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func operator(symbol string, eval func(a, b float64) float64, build func(g maths, a, b Signal) Signal) Unit {
	return Unit{
		Name: symbol, Inputs: []Input{needs("a", Any), needs("b", Any)},
		Eval:  func(in []float64) float64 { return eval(in[0], in[1]) },
		Build: mono(func(g maths, in []Signal) Signal { return build(g, in[0], in[1]) }),
	}
}

func comparison(symbol string, holds func(a, b float64) bool, build func(g maths, a, b Signal) Signal) Unit {
	u := operator(symbol, func(a, b float64) float64 { return truth(holds(a, b)) }, build)
	u.Compares = true
	return u
}

func init() {
	family(OperatorFamily,
		operator("+", func(a, b float64) float64 { return a + b }, maths.add),
		operator("-", func(a, b float64) float64 { return a - b }, maths.sub),
		operator("*", func(a, b float64) float64 { return a * b }, maths.mul),
		operator("/", func(a, b float64) float64 { return a / b }, maths.quotient),
		operator("%", func(a, b float64) float64 { return a - b*math.Floor(a/b) }, maths.remainder),
		operator("^", math.Pow, maths.power),
		comparison("<", func(a, b float64) bool { return a < b },
			func(g maths, a, b Signal) Signal { return g.one(kernel.Less, a, b) }),
		comparison(">", func(a, b float64) bool { return a > b },
			func(g maths, a, b Signal) Signal { return g.one(kernel.Less, b, a) }),
		// Signals and OSC carry 32-bit numbers, so handlers too find 0.1 equal to a 32-bit 0.1.
		comparison("<=", func(a, b float64) bool { return a <= b || same(a, b) },
			func(g maths, a, b Signal) Signal { return g.one(kernel.AtMost, a, b) }),
		comparison(">=", func(a, b float64) bool { return a >= b || same(a, b) },
			func(g maths, a, b Signal) Signal { return g.one(kernel.AtMost, b, a) }),
		comparison("==", same, func(g maths, a, b Signal) Signal { return g.one(kernel.Equal, a, b) }),
		comparison("!=", func(a, b float64) bool { return !same(a, b) },
			func(g maths, a, b Signal) Signal { return g.not(g.one(kernel.Equal, a, b)) }),
		operator("and", func(a, b float64) float64 { return truth(a != 0 && b != 0) },
			func(g maths, a, b Signal) Signal { return g.not(g.add(g.not(a), g.not(b))) }),
		operator("or", func(a, b float64) float64 { return truth(a != 0 || b != 0) },
			func(g maths, a, b Signal) Signal { return g.not(g.mul(g.not(a), g.not(b))) }),
		function("not", "", "", Any, Plain, func(x float64) float64 { return truth(x == 0) }, maths.not),
		function("negate", "", "", Same, Same, func(x float64) float64 { return -x },
			func(g maths, x Signal) Signal { return g.times(x, -1) }),
	)
}

// same tells whole numbers apart exactly, and others as 32 bits do.
func same(a, b float64) bool { return a == b || a != math.Trunc(a) && float32(a) == float32(b) }

// quotient saves a division on every frame when the divisor is a constant.
func (g maths) quotient(a, b Signal) Signal {
	if divisor, ok := g.Known(b); ok && g.PerSample(a) {
		return g.times(a, 1/divisor)
	}
	return g.div(a, b)
}

func (g maths) remainder(a, b Signal) Signal {
	return g.sub(a, g.mul(b, g.one(kernel.Floor, g.div(a, b))))
}

func (g maths) power(base, exponent Signal) Signal {
	if n, ok := g.Known(exponent); ok {
		switch {
		case n == 0.5:
			return g.one(kernel.Sqrt, base)
		case n == 1:
			return base
		case n > 1 && n <= 16 && n == math.Trunc(n):
			half := g.power(base, g.Number(math.Floor(n/2)))
			if square := g.mul(half, half); int(n)%2 == 0 {
				return square
			}
			return g.mul(g.mul(half, half), base)
		}
	}
	if b, ok := g.Known(base); ok && b > 0 {
		return g.one(kernel.Exp2, g.times(exponent, math.Log2(b)))
	}
	return g.one(kernel.Pow, base, exponent)
}
