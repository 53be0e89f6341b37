package unit

import (
	"math"

	"burble/engine/internal/kernel"
)

// share gives how much of a gap to close on each frame, for it to shrink by ratio in the given time.
func (g maths) share(seconds Signal, ratio float64) Signal {
	return g.one(kernel.Approach, g.div(g.Number(math.Log2(ratio)), g.atLeast(g.frames(seconds), 1e-3)))
}

// pace gives the step a frame that covers 1 in the given time.
func (g maths) pace(seconds Signal) Signal {
	return g.div(g.Number(1), g.atLeast(g.frames(seconds), 1e-20))
}

func (g maths) lag(in, rise, fall Signal) Signal {
	return g.one(kernel.Lag, in, g.share(rise, math.E), g.share(fall, math.E))
}

// orElse gives the first time, unless that is the negative default which stands for the second.
func (g maths) orElse(time, other Signal) Signal {
	if known, ok := g.Known(time); ok && known == LikeRise {
		return other
	}
	return time
}

// LikeRise is the default of a `fall` that follows its unit's `rise`.
const LikeRise = -1

func init() {
	trigger := needs("trigger", Plain)
	family("Envelopes",
		Unit{
			Name: "adsr",
			Help: "Rises to 1 in a line when `gate` opens, then curves down to `sustain`, and to 0 when it closes. " +
				"Each stage ends on time.",
			Example: "saw(220Hz) * adsr(gate, 10ms, 200ms, 0.6, 300ms)", Envelope: true,
			Inputs: []Input{needs("gate", Plain), needs("attack", Time), needs("decay", Time), needs("sustain", Plain), needs("release", Time)},
			Build: mono(func(g maths, in []Signal) Signal {
				const fall = (1 + kernel.Undershoot) / kernel.Undershoot
				return g.one(kernel.ADSR, in[0], g.pace(in[1]), g.share(in[2], fall), in[3], g.share(in[4], fall))
			}),
		},
		Unit{
			Name: "decay", Help: "1 on the frame where `trigger` rises above 0, and -60 dB after `time`.",
			Example: "noise() * decay(start, 300ms)", Inputs: []Input{trigger, needs("time", Time)}, Envelope: true,
			Build: mono(func(g maths, in []Signal) Signal { return g.one(kernel.Decay, in[0], g.share(in[1], 1000)) }),
		},
		Unit{
			Name: "envelope",
			Help: "Straight lines through `levels`, at `times` counted from the trigger. " +
				"Before the first trigger and after the last time it rests at the last level.",
			Example: "noise() * envelope(start, [0s, 50ms, 200ms, 1s], [0, 1, 0.3, 0])", Envelope: true,
			Inputs: []Input{trigger, needs("times", Time).list(), needs("levels", Other).list()}, Result: Other, Fault: disorder,
			Build: mono(func(g maths, in []Signal) Signal {
				times, levels := halves(in[1:])
				frames := make([]Signal, len(times))
				for i, time := range times {
					frames[i] = g.frames(time)
				}
				end := g.plus(frames[len(frames)-1], 1)
				return g.curve(g.one(kernel.Since, in[0], end, g.Number(1)), frames, levels)
			}),
		},
		Unit{
			Name: "hold", Help: "Sample and hold: the value that `in` had when `trigger` last rose above 0, and 0 before that.",
			Example: "sine(660Hz + 220Hz * noise().hold(phasor(8Hz) < 0.5))",
			Inputs:  []Input{needs("in", Same), trigger}, Result: Same, Build: direct(kernel.Hold),
		},
		Unit{
			Name: "slew", Help: "Follows `in` from 0 in straight lines, taking `rise` to go up by 1 and `fall` to go down by 1.",
			Example: "noise() * slew(phasor(1Hz) < 0.5, 50ms, 400ms)", Result: Same,
			Inputs: []Input{needs("in", Same), needs("rise", Time), takes("fall", Time, LikeRise)},
			Build: mono(func(g maths, in []Signal) Signal {
				return g.one(kernel.Slew, in[0], g.pace(in[1]), g.pace(g.orElse(in[2], in[1])))
			}),
		},
		Unit{
			Name: "lag", Help: "Follows `in` from 0 in curves, closing 63% of the gap in `rise` going up and in `fall` going down.",
			Example: "noise() * lag(gate, 200ms, 50ms)", Result: Same,
			Inputs: []Input{needs("in", Same), needs("rise", Time), takes("fall", Time, LikeRise)},
			Build:  mono(func(g maths, in []Signal) Signal { return g.lag(in[0], in[1], g.orElse(in[2], in[1])) }),
		},
		Unit{
			Name: "follow", Help: "An envelope follower: the level of a sound, rising in `attack` and falling in `release`.",
			Example: "noise() * (sine(220Hz) * decay(start, 1s)).follow()",
			Inputs:  []Input{needs("in", Plain), takes("attack", Time, 0.005), takes("release", Time, 0.1)},
			Build:   mono(func(g maths, in []Signal) Signal { return g.lag(g.one(kernel.Abs, in[0]), in[1], in[2]) }),
		},
	)
}
