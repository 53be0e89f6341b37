package unit_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func ofOne(f func(float64) float64) func(a, _ float64) float64 {
	return func(a, _ float64) float64 { return f(a) }
}

var formulas = map[string]func(a, b float64) float64{
	"abs(a)": ofOne(math.Abs), "floor(a)": ofOne(math.Floor), "ceil(a)": ofOne(math.Ceil), "sqrt(a)": ofOne(math.Sqrt),
	"sin(a)": ofOne(math.Sin), "cos(a)": ofOne(math.Cos), "tan(a)": ofOne(math.Tan), "tanh(a)": ofOne(math.Tanh),
	"exp(a)": ofOne(math.Exp), "log(a)": ofOne(math.Log), "log2(a)": ofOne(math.Log2), "log10(a)": ofOne(math.Log10),
	"pow(a, b)": math.Pow, "a ^ b": math.Pow, "min(a, b)": math.Min, "max(a, b)": math.Max,

	"sign(a)":                func(a, _ float64) float64 { return truth(a > 0) - truth(a < 0) },
	"round(a)":               func(a, _ float64) float64 { return math.Floor(a + 0.5) },
	"fract(a)":               func(a, _ float64) float64 { return a - math.Floor(a) },
	"clamp(a)":               func(a, _ float64) float64 { return min(max(a, 0), 1) },
	"drive(a, b)":            func(a, b float64) float64 { return math.Tanh(a * b) },
	"mix(a, b, 0.3)":         func(a, b float64) float64 { return 0.7*a + 0.3*b },
	"decibels(a)":            func(a, _ float64) float64 { return math.Pow(10, a/20) },
	"to_decibels(a)":         func(a, _ float64) float64 { return max(dB(math.Abs(a)), -200) },
	"semitones(a)":           func(a, _ float64) float64 { return math.Exp2(a / 12) },
	"key_freq(a + 60) / 1Hz": func(a, _ float64) float64 { return 261.6255653 * math.Exp2(a/12) },
	"curve(a, [-1, 0.5, 0.5, 3], [2, 5, -1, 4])": func(a, _ float64) float64 {
		if a < 0.5 {
			return max(4+2*a, 2)
		}
		return min(2*a-2, 4)
	},

	"-a":                                    func(a, _ float64) float64 { return -a },
	"a * b - a":                             func(a, b float64) float64 { return a*b - a },
	"a / b + b":                             func(a, b float64) float64 { return a/b + b },
	"a % b":                                 func(a, b float64) float64 { return a - b*math.Floor(a/b) },
	"a % 0.75":                              func(a, _ float64) float64 { return a - 0.75*math.Floor(a/0.75) },
	"a ^ 3":                                 func(a, _ float64) float64 { return a * a * a },
	"a ^ -2":                                func(a, _ float64) float64 { return 1 / a / a },
	"a ^ 0":                                 func(_, _ float64) float64 { return 1 },
	"3 ^ a":                                 func(a, _ float64) float64 { return math.Pow(3, a) },
	"(a < b) + 2 * (a <= b) + 4 * (a == b)": func(a, b float64) float64 { return truth(a < b) + 2*truth(a <= b) + 4*truth(a == b) },
	"(a > b) + 2 * (a >= b) + 4 * (a != b)": func(a, b float64) float64 { return truth(a > b) + 2*truth(a >= b) + 4*truth(a != b) },
	"(a and b) + 2 * (a or b) + 4 * !a": func(a, b float64) float64 {
		return truth(a != 0 && b != 0) + 2*truth(a != 0 || b != 0) + 4*truth(a == 0)
	},
}

// Each formula is worked out once a block, on every frame, and in a handler.
func TestMathsAgreesWithPackageMath(t *testing.T) {
	const event = `event e%[1]d {
  param a = 1 smooth 0; param b = 1 smooth 0
  on ask { emit answer(f%[1]d(a, b)) }
  zero = noise() > 2
  out = [f%[1]d(a, b), f%[1]d(a + zero, b + zero)] / %[2]d
}
def f%[1]d(a, b) = %[3]s
`
	type trial struct {
		what            string
		want, tolerance float64
	}
	var trials []trial
	var patch, score strings.Builder
	values := []float64{-3, -2.5, -0.5, 0, 1.0 / 1024, 0.5, 1, 2, 4.25}
	for i, formula := range slices.Sorted(maps.Keys(formulas)) {
		fmt.Fprintf(&patch, event, i, headroom, formula)
		tolerance := 1e-5
		if strings.Contains(formula, "tanh") || strings.Contains(formula, "drive") {
			tolerance = 1e-4
		}
		for _, a := range values {
			for _, b := range values {
				if want, time := formulas[formula](a, b), float64(len(trials))/100; math.Abs(want) < 0.8*headroom {
					fmt.Fprintf(&score, "%[1]v start v e%[2]d a=%[3]v b=%[4]v\n%[1]v send v ask\n%[5]v stop v\n", time, i, a, b, time+0.002)
					trials = append(trials, trial{fmt.Sprintf("%s of %v and %v", formula, a, b), want, tolerance * max(1, math.Abs(want))})
				}
			}
		}
	}
	sound := measure.Render(t, patch.String(), score.String(), float64(len(trials))/100)
	answers := sound.Of(engine.Emit)
	for i, c := range trials {
		near(t, c.what+" once a block", sound.Left.Samples[480*i+10]*headroom, c.want, c.tolerance)
		near(t, c.what+" on every frame", sound.Right.Samples[480*i+10]*headroom, c.want, c.tolerance)
		near(t, c.what+" in a handler", answers[i].Args[0].Number(), c.want, c.tolerance/100)
	}
}

func TestCurvePointsMustRise(t *testing.T) {
	r := at48k(t)
	for _, x := range []string{"noise()", "p", "0.5"} {
		r.refuses("curve("+x+", [0, 2, 1], [0, 1, 0])", "out of order")
	}
	r.refuses("0; on ask { emit answer(curve(p, [0, 2, p, 1], [0, 1, 0, 1])) }", "out of order")
}

func TestSampleRate(t *testing.T) {
	atEachRate(t, func(r rig) { near(r, "sample_rate", r.mono(0.01, "sample_rate() / 1kHz").Peak(), r.rate/1000, 1e-4) })
}
