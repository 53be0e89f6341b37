package unit

import (
	"math"
	"slices"

	"burble/engine/internal/kernel"
)

// function makes a unit of one input and no memory.
func function(name, help, example string, in, result Kind, eval func(float64) float64, build func(g maths, x Signal) Signal) Unit {
	return Unit{
		Name: name, Help: help, Example: example, Inputs: []Input{needs("x", in)}, Result: result,
		Eval:  func(in []float64) float64 { return eval(in[0]) },
		Build: mono(func(g maths, in []Signal) Signal { return build(g, in[0]) }),
	}
}

func by(id kernel.ID) func(maths, Signal) Signal {
	return func(g maths, x Signal) Signal { return g.one(id, x) }
}

func logarithm(base float64) func(maths, Signal) Signal {
	return func(g maths, x Signal) Signal { return g.times(g.one(kernel.Log2, x), 1/math.Log2(base)) }
}

func (g maths) sin(x Signal) Signal { return g.one(kernel.SinTurns, g.times(x, 1/(2*math.Pi))) }

func (g maths) cos(x Signal) Signal {
	return g.one(kernel.SinTurns, g.plus(g.times(x, 1/(2*math.Pi)), 0.25))
}

func init() {
	family("Maths",
		function("abs", "The value without its sign.", "abs(sine(110Hz)) - 0.6", Same, Same, math.Abs, by(kernel.Abs)),
		function("sign", "-1, 0 or 1, as the value is below, at or above 0.", "sine(440Hz) * sign(lfo(4Hz))", Any, Plain,
			func(x float64) float64 { return truth(x > 0) - truth(x < 0) },
			func(g maths, x Signal) Signal {
				return g.sub(g.one(kernel.Less, g.Number(0), x), g.one(kernel.Less, x, g.Number(0)))
			}),
		function("floor", "Rounds down.", "sine(220Hz * floor(1 + age))", Same, Same, math.Floor, by(kernel.Floor)),
		function("ceil", "Rounds up.", "sine(220Hz * ceil(age))", Same, Same, math.Ceil,
			func(g maths, x Signal) Signal { return g.times(g.one(kernel.Floor, g.times(x, -1)), -1) }),
		function("round", "Rounds to the nearest whole number; a half goes up.", "round(sine(220Hz) * 4) / 4", Same, Same,
			func(x float64) float64 { return math.Floor(x + 0.5) },
			func(g maths, x Signal) Signal { return g.one(kernel.Floor, g.plus(x, 0.5)) }),
		function("fract", "What lies after the point, from 0 to 1.", "noise() * fract(age * 2)", Any, Plain,
			func(x float64) float64 { return x - math.Floor(x) },
			func(g maths, x Signal) Signal { return g.sub(x, g.one(kernel.Floor, x)) }),
		function("sqrt", "The square root.", "noise() * sqrt(decay(start, 1s))", Any, Plain, math.Sqrt, by(kernel.Sqrt)),
		function("sin", "The sine of an angle in radians.", "sin(triangle(110Hz) * 4)", Any, Plain, math.Sin, maths.sin),
		function("cos", "The cosine of an angle in radians.", "cos(triangle(110Hz) * 4)", Any, Plain, math.Cos, maths.cos),
		function("tan", "The tangent of an angle in radians.", "tan(sine(110Hz) * 0.7)", Any, Plain, math.Tan,
			func(g maths, x Signal) Signal { return g.div(g.sin(x), g.cos(x)) }),
		function("tanh", "Bends any value softly into -1..1.", "tanh(saw(110Hz) * 3)", Any, Plain, math.Tanh, by(kernel.Tanh)),
		function("exp", "e to a power.", "noise() * exp(-3 * age)", Any, Plain, math.Exp,
			func(g maths, x Signal) Signal { return g.one(kernel.Exp2, g.times(x, math.Log2E)) }),
		function("log", "The natural logarithm.", "sine(220Hz * log(3 + age))", Any, Plain, math.Log, logarithm(math.E)),
		function("log2", "The logarithm to base 2: a ratio in octaves.", "sine(220Hz * log2(2 + age))", Any, Plain, math.Log2, logarithm(2)),
		function("log10", "The logarithm to base 10.", "sine(220Hz * log10(10 + age))", Any, Plain, math.Log10, logarithm(10)),
		Unit{
			Name: "pow", Help: "`x` to a power, as `x ^ power` is.", Example: "noise() * pow(decay(start, 1s), 2)",
			Inputs: []Input{needs("x", Any), needs("power", Plain)},
			Eval:   func(in []float64) float64 { return math.Pow(in[0], in[1]) },
			Build:  mono(func(g maths, in []Signal) Signal { return g.power(in[0], in[1]) }),
		},
		Unit{
			Name: "min", Help: "The lesser of two values.", Example: "min(sine(110Hz), 0.3)",
			Inputs: []Input{needs("a", Same), needs("b", Same)}, Result: Same,
			Eval: func(in []float64) float64 { return min(in[0], in[1]) }, Build: direct(kernel.Min),
		},
		Unit{
			Name: "max", Help: "The greater of two values.", Example: "max(sine(110Hz), -0.3)",
			Inputs: []Input{needs("a", Same), needs("b", Same)}, Result: Same,
			Eval: func(in []float64) float64 { return max(in[0], in[1]) }, Build: direct(kernel.Max),
		},
		Unit{
			Name: "clamp", Help: "Keeps a value from `low` to `high`.", Example: "clamp(sine(110Hz) * 2, -0.5, 0.5)",
			Inputs: []Input{needs("x", Same), takes("low", Same, 0), takes("high", Same, 1)}, Result: Same,
			Eval: func(in []float64) float64 { return min(max(in[0], in[1]), in[2]) }, Build: direct(kernel.Clamp),
		},
		Unit{
			Name: "sample_rate", Help: "The engine's sample rate, as a frequency. Only signals can read it.",
			Example: "noise().delay(8 / sample_rate())", Result: Frequency,
			Build: mono(func(g maths, _ []Signal) Signal { return g.Number(g.Rate()) }),
		},
		Unit{
			Name:    "curve",
			Help:    "Maps `x` through straight lines between the points `xs`, `ys`, and stays level beyond the ends. `xs` must rise.",
			Example: "saw(curve(age, [0s, 1s, 2s], [110Hz, 440Hz, 220Hz]))",
			Inputs:  []Input{needs("x", Same), needs("xs", Same).list(), needs("ys", Other).list()}, Result: Other,
			Compares: true, Fault: disorder,
			Eval:  func(in []float64) float64 { xs, ys := halves(in[1:]); return along(in[0], xs, ys) },
			Build: mono(func(g maths, in []Signal) Signal { xs, ys := halves(in[1:]); return g.curve(in[0], xs, ys) }),
		},
	)
}

// halves parts two lists that stand in line.
func halves[T any](items []T) (first, second []T) { return items[:len(items)/2], items[len(items)/2:] }

const outOfOrder, howToOrder = "these points are out of order", "list them from the lowest to the highest"

// disorder finds constant points that do not rise, in the first of two lists after one input.
func disorder(in []float64) (message, hint string) {
	xs, _ := halves(in[1:])
	if slices.IsSorted(slices.DeleteFunc(slices.Clone(xs), math.IsNaN)) {
		return "", ""
	}
	return outOfOrder, howToOrder
}

func along(x float64, xs, ys []float64) float64 {
	y := ys[0]
	for i := 1; i < len(xs); i++ {
		if x >= xs[i] {
			y = ys[i]
		} else if x >= xs[i-1] {
			y = ys[i-1] + (ys[i]-ys[i-1])*(x-xs[i-1])/(xs[i]-xs[i-1])
		}
	}
	return y
}

func (g maths) curve(x Signal, xs, ys []Signal) Signal {
	y := ys[0]
	for i := 1; i < len(xs); i++ {
		width := g.sub(xs[i], xs[i-1])
		if known, ok := g.Known(width); ok && known < 0 {
			g.Fail(outOfOrder, howToOrder)
		}
		y = g.one(kernel.Segment, x, y, xs[i-1], g.div(g.Number(1), width), ys[i-1], ys[i])
	}
	return y
}
