package unit

import (
	"fmt"
	"math"

	"burble/engine/internal/kernel"
)

// LongestDelay is the most seconds that one delay line may hold.
const LongestDelay = 60

// line sizes a delay line: by its time if that is a constant, else by its `max`.
func (g maths) line(in, time, most Signal) Line {
	longest, fixed := g.Known(time)
	if !fixed {
		longest, _ = g.Known(most)
	}
	if longest < 0 || longest > LongestDelay {
		g.Fail(fmt.Sprintf("a delay of %gs is not possible: the limit is %ds", longest, LongestDelay), fmt.Sprintf("write a time from 0 to %ds", LongestDelay))
		longest = 0
	}
	return Line{In: in, Frames: g.frames(time), Longest: longest * g.Rate()}
}

// allpass is Schroeder's, made from a comb. Interpolation would dull it, so it avoids that where it can.
func (g maths) allpass(in []Signal) Signal {
	line, feedback := g.line(in[0], in[1], in[3]), g.clamp(in[2], -1, 1)
	if frames, fixed := g.Known(line.Frames); fixed {
		line.Frames, line.Longest = g.Number(math.Round(frames)), math.Ceil(line.Longest)
	}
	line.Recirculates, line.Feedback, line.Damping = true, feedback, g.Number(0)
	return g.sub(g.mul(g.Line(line), g.sub(g.Number(1), g.mul(feedback, feedback))), g.mul(in[0], feedback))
}

func init() {
	in, time, most := needs("in", Same), needs("time", Time), takes("max", Time, 1).fixed()
	family("Effects",
		Unit{
			Name: "delay",
			Help: "The signal `time` later, interpolated. A time that varies stays within `max`. " +
				"A signal may feed back on itself through a delay of at least 64 frames.",
			Example: "(noise() * decay(start, 50ms)).delay(250ms)", Inputs: []Input{in, time, most}, Result: Same, Delay: true,
			Build: mono(func(g maths, in []Signal) Signal {
				if time, fixed := g.Known(in[1]); fixed && time == 0 {
					return in[0]
				}
				return g.Line(g.line(in[0], in[1], in[2]))
			}),
		},
		Unit{
			Name: "comb",
			Help: "A delay that feeds back on itself, at any time down to one frame. It gives the echoes alone: the first at full " +
				"level, and each later one times `feedback`. `damping`, from 0 to 1, dulls each echo.",
			Example: "(noise() * decay(start, 5ms)).comb(1 / 220Hz, feedback: 0.98)", Result: Same,
			Inputs: []Input{in, time, takes("feedback", Plain, 0.5), most, takes("damping", Plain, 0)},
			Build: mono(func(g maths, in []Signal) Signal {
				line := g.line(in[0], in[1], in[3])
				line.Recirculates, line.Feedback, line.Damping = true, in[2], g.clamp(in[4], 0, 1)
				return g.Line(line)
			}),
		},
		Unit{
			Name: "allpass",
			Help: "Smears a sound into echoes `time` apart, and leaves the level of every frequency as it was. " +
				"A constant time is rounded to whole frames.",
			Example: "(noise() * decay(start, 5ms)).allpass(7ms).allpass(11ms).allpass(17ms)", Result: Same,
			Inputs: []Input{in, time, takes("feedback", Plain, 0.5), most},
			Build:  mono(maths.allpass),
		},
		Unit{
			Name: "drive", Help: "Saturation: multiplies by `amount`, then bends the result softly into -1..1.",
			Example: "sine(110Hz).drive(4)", Inputs: []Input{needs("in", Plain), needs("amount", Plain)},
			Eval:  func(in []float64) float64 { return math.Tanh(in[0] * in[1]) },
			Build: mono(func(g maths, in []Signal) Signal { return g.one(kernel.Tanh, g.mul(in[0], in[1])) }),
		},
		Unit{
			Name: "pan", Help: "Makes stereo of a mono signal at equal power, from -1 at the left to 1 at the right.",
			Example: "noise().pan(lfo(0.5Hz))", Inputs: []Input{needs("in", Plain), needs("position", Plain)}, Channels: 2,
			Build: func(graph Graph, in []Signal) []Signal {
				g := maths{graph}
				position := g.clamp(in[1], -1, 1)
				side := func(toward float64) Signal {
					return g.mul(in[0], g.one(kernel.SinTurns, g.plus(g.times(position, toward/8), 1.0/8)))
				}
				return []Signal{side(-1), side(1)}
			},
		},
	)
}
