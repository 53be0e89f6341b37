package unit

import "burble/engine/internal/kernel"

const cycle = 1 << 32 // steps of a phase

// step gives the phase step of an audible frequency, and its reciprocal.
func (g maths) step(freq Signal) (step, perStep Signal) {
	out := g.Call(kernel.Step, freq, g.times(g.Doppler(), cycle/g.Rate()))
	return out[0], out[1]
}

func bandLimited(id kernel.ID) func(Graph, []Signal) []Signal {
	return mono(func(g maths, in []Signal) Signal {
		step, perStep := g.step(in[0])
		return g.one(id, append([]Signal{step, perStep}, in[1:]...)...)
	})
}

func init() {
	freq := needs("freq", Frequency)
	family("Oscillators",
		Unit{
			Name: "sine", Help: "A pure tone that starts at phase 0. `phase` is added on every frame, in radians, which makes FM.",
			Example: "sine(220Hz, phase: sine(440Hz) * 2)", Inputs: []Input{freq, takes("phase", Plain, 0)},
			Build: mono(func(g maths, in []Signal) Signal {
				step, _ := g.step(in[0])
				if phase, ok := g.Known(in[1]); ok && phase == 0 {
					return g.one(kernel.Sine, step)
				}
				return g.one(kernel.SineShifted, step, in[1])
			}),
		},
		Unit{
			Name: "saw", Help: "A bright, band-limited saw with every harmonic, in -1..1.",
			Example: "saw(110Hz)", Inputs: []Input{freq}, Build: bandLimited(kernel.Saw),
		},
		Unit{
			Name: "pulse", Help: "A band-limited pulse in -1..1 that is high for `width` of each cycle.",
			Example: "pulse(110Hz, width: 0.5 + 0.3 * lfo(1Hz))", Inputs: []Input{freq, takes("width", Plain, 0.5)},
			Build: bandLimited(kernel.Pulse),
		},
		Unit{
			Name: "triangle", Help: "A soft, band-limited triangle in -1..1.",
			Example: "triangle(220Hz)", Inputs: []Input{freq}, Build: bandLimited(kernel.Triangle),
		},
		Unit{
			Name: "phasor", Help: "Rises from 0 to 1 once a cycle. It is not band-limited: use it to time things. `phasor(f) < 0.5` is a clock.",
			Example: "noise() * decay(phasor(4Hz) < 0.5, 100ms)", Inputs: []Input{freq},
			Build: mono(func(g maths, in []Signal) Signal {
				step, _ := g.step(in[0])
				return g.one(kernel.Phasor, step)
			}),
		},
		Unit{
			Name: "lfo", Help: "A slow sine in -1..1. It is computed once a block, so all that it drives is cheap too.",
			Example: "saw(110Hz).lowpass(900Hz + 600Hz * lfo(0.5Hz))", Inputs: []Input{freq},
			Build: mono(func(g maths, in []Signal) Signal {
				step := g.one(kernel.Step, in[0], g.Number(cycle/g.Rate()))
				if g.PerSample(step) {
					return g.one(kernel.Sine, step)
				}
				return g.one(kernel.SineOfPhase, g.BlockPhase(step))
			}),
		},
	)
	family("Noises",
		Unit{
			Name: "noise", Help: "White noise, even over -1..1. Each call and each instance has its own.",
			Example: "noise().bandpass(2kHz, q: 4)", Build: direct(kernel.Noise),
		},
	)
}
