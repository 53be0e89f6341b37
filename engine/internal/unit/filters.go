package unit

import (
	"math"

	"burble/engine/internal/kernel"
)

// twoPole makes a filter from the input, the coefficients and the damping that they all share.
func twoPole(name, help, example string, build func(g maths, tuned []Signal, damping Signal) Signal) Unit {
	return Unit{
		Name: name, Help: help, Example: example, Result: Same,
		Inputs: []Input{needs("in", Same), needs("freq", Frequency), takes("q", Plain, 0.707)},
		Build: mono(func(g maths, in []Signal) Signal {
			tuning, damping := g.tune(in[1], in[2])
			return build(g, append([]Signal{in[0]}, tuning...), damping)
		}),
	}
}

func (g maths) tune(freq, q Signal) (tuning []Signal, damping Signal) {
	damping = g.div(g.Number(0.5), g.clamp(q, 0.01, 1e5))
	return g.Call(kernel.TwoPoleTuning, freq, g.times(g.Doppler(), math.Pi/g.Rate()), damping), damping
}

// lowShelf is one pass of the high-pass kernel, whose last operand sets how much of the band it takes
// away. Its poles move with the gain, after the tangent, so that half the gain stays at freq.
func (g maths) lowShelf(in, freq, gain, q Signal) Signal {
	tuning, damping := g.tune(freq, q)
	root := g.one(kernel.Sqrt, gain)
	tangent := g.div(g.times(tuning[3], 2), g.one(kernel.Sqrt, root))
	moved := g.Call(kernel.TwoPoleOfTangent, tangent, damping)
	high := g.one(kernel.Highpass, in, moved[0], moved[1], moved[2], moved[3], g.div(damping, g.plus(root, 1)))
	return g.add(g.mul(in, gain), g.mul(high, g.sub(g.Number(1), gain)))
}

func shelf(name, help, example string, build func(g maths, in, freq, gain, q Signal) Signal) Unit {
	return Unit{
		Name: name, Help: help, Example: example, Result: Same,
		Inputs: []Input{needs("in", Same), needs("freq", Frequency), needs("gain", Plain), takes("q", Plain, 0.707)},
		Build:  mono(func(g maths, in []Signal) Signal { return build(g, in[0], in[1], g.clamp(in[2], 1e-3, 1e3), in[3]) }),
	}
}

func (g maths) band(tuned []Signal, damping Signal) Signal {
	return g.mul(g.one(kernel.Bandpass, tuned...), damping)
}

func init() {
	family("Filters",
		twoPole("lowpass", "Passes what lies below `freq`, and falls by 12 dB an octave above. A `q` above 0.707 rings.",
			"saw(110Hz).lowpass(800Hz, q: 2)",
			func(g maths, tuned []Signal, _ Signal) Signal { return g.one(kernel.Lowpass, tuned...) }),
		twoPole("highpass", "Passes what lies above `freq`, and falls by 12 dB an octave below.", "noise().highpass(4kHz)",
			func(g maths, tuned []Signal, damping Signal) Signal {
				return g.one(kernel.Highpass, append(tuned, damping)...)
			}),
		twoPole("bandpass", "Passes a band `freq / q` wide, with its peak at 0 dB.", "noise().bandpass(900Hz, q: 8)", maths.band),
		twoPole("notch", "Removes a band `freq / q` wide.", "noise().notch(1kHz, q: 0.5)",
			func(g maths, tuned []Signal, damping Signal) Signal {
				return g.add(tuned[0], g.band(tuned, g.times(damping, -1)))
			}),
		shelf("lowshelf", "Multiplies what lies below `freq` by `gain`, from -60dB to 60dB. At `freq` it has half of those decibels.",
			"saw(110Hz).lowshelf(300Hz, -9dB)", maths.lowShelf),
		shelf("highshelf", "Multiplies what lies above `freq` by `gain`, from -60dB to 60dB. At `freq` it has half of those decibels.",
			"noise().highshelf(3kHz, -12dB)",
			func(g maths, in, freq, gain, q Signal) Signal {
				return g.mul(g.lowShelf(in, freq, g.div(g.Number(1), gain), q), gain)
			}),
		Unit{
			Name: "onepole", Help: "A gentle low-pass, 6 dB an octave. `x - x.onepole(f)` is the high-pass.",
			Example: "noise().onepole(500Hz)", Inputs: []Input{needs("in", Same), needs("freq", Frequency)}, Result: Same,
			Build: mono(func(g maths, in []Signal) Signal {
				pole := g.one(kernel.Exp2, g.times(g.atLeast(in[1], 0), -2*math.Pi*math.Log2E/g.Rate()))
				return g.one(kernel.OnePole, in[0], pole)
			}),
		},
		Unit{
			Name: "previous", Help: "The signal one frame earlier. `x < previous(x)` marks where a phasor wraps.",
			Example: "(noise() + previous(noise())) / 2", Inputs: []Input{needs("in", Same)}, Result: Same, Build: direct(kernel.Previous),
		},
	)
}
